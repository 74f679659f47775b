#include "isa/clauses.h"

#include <utility>

#include <fmt/format.h>

#include "support/limits.h"

namespace lanesmith::isa {

ClauseWalk::ClauseWalk(const Library& library, const OpSpec& spec, std::string_view fullName,
                       ir::Language language)
    : library_(library), spec_(spec), evaluator_(library, assembler_) {
  evaluator_.declare(library.opVariable(), {std::string(fullName.substr(spec.dialect.size() + 1))});
  evaluator_.declare(library.vptoVariable(), truth(language == ir::Language::Pto));
}

std::vector<Item> ClauseWalk::allowedBy(const Expression& argument) {
  const Item value = evaluator_.known(argument);
  return value.is<List>() ? value.list() : std::vector{value};
}

bool ClauseWalk::enter(const Block& block) {
  path_.push_back(&block);
  const bool done = from(block, 0);
  path_.pop_back();
  return done;
}

bool ClauseWalk::pass(const Block& block, size_t index) {
  if (++progress_ > limits::kNesting)
    throw Error(fmt::format("a form may have {} clauses", limits::kNesting));
  const bool done = from(block, index + 1);
  --progress_;
  return done;
}

bool ClauseWalk::from(const Block& block, size_t index) {
  if (index == block.clauses.size()) {
    for (const Block& form : block.forms) {
      if (enter(form)) return true;
    }
    return block.forms.empty() && finish();
  }
  const Clause& clause = block.clauses[index];
  return locating(clause.position, [&] {
    const Item value = clause.value ? evaluator_.known(*clause.value) : truth(true);
    switch (clause.kind) {
      case Clause::Kind::Member: return member(block, index, value.list());
      case Clause::Kind::Equal: return member(block, index, {value});
      case Clause::Kind::Attribute: return attribute(block, index, clause.value ? &value.list() : nullptr);
      case Clause::Kind::Unlisted: {
        const int outer = std::exchange(unlisted_, unlisted_ + (value.integer() != 0 ? 1 : 0));
        const bool done = pass(block, index);
        unlisted_ = outer;
        return done;
      }
      case Clause::Kind::Condition:
        if (value.integer() != 0) return pass(block, index);
        break;
      case Clause::Kind::Unsupported: break;
    }
    rejected(clause, 0, {});
    return false;
  });
}

bool ClauseWalk::attribute(const Block& block, size_t index, const std::vector<Item>* allowed) {
  const Clause& clause = block.clauses[index];
  const size_t outer = evaluator_.locals().size();
  for (Item& value : attributeValues(clause, allowed)) {
    attributes_.push_back(clause.names[0]);
    evaluator_.declare(clause.names[0], std::move(value));
    const bool done = pass(block, index);
    evaluator_.forget(outer);
    attributes_.pop_back();
    if (done) return true;
  }
  return false;
}

bool ClauseWalk::member(const Block& block, size_t index, const std::vector<Item>& candidates) {
  const Clause& clause = block.clauses[index];
  if (clause.names.size() == 1) {
    if (const Binding* bound = evaluator_.find(clause.names[0])) {
      if (contains(candidates, bound->item)) return pass(block, index);
      rejected(clause, clause.names[0], candidates);
      return false;
    }
    if (clause.head) return attribute(block, index, &candidates);
  }
  const size_t outer = evaluator_.locals().size();
  for (const Item& candidate : candidates) {
    const bool done = unify(clause, candidate) && pass(block, index);
    evaluator_.forget(outer);
    if (done) return true;
  }
  if (candidates.empty()) rejected(clause, 0, {});
  return false;
}

bool ClauseWalk::unify(const Clause& clause, const Item& candidate) {
  const auto values = clause.names.size() == 1 ? std::span(&candidate, 1) : std::span(candidate.list());
  if (values.size() != clause.names.size())
    candidate.expected(fmt::format("a list of {}", clause.names.size()));
  for (size_t index = 0; index < values.size(); ++index) {
    const Binding* bound = evaluator_.find(clause.names[index]);
    if (bound == nullptr) {
      evaluator_.declare(clause.names[index], values[index]);
    } else if (!same(bound->item, values[index])) {
      rejected(clause, clause.names[index], values.subspan(index, 1));
      return false;
    }
  }
  return true;
}

}  // namespace lanesmith::isa
