#include "prove/check/normal_form.h"

#include <algorithm>
#include <array>

namespace lanesmith::prove {

using term::Node;
using term::Term;

NormalForms::NormalForms(term::Pool& pool)
    : reassociate(pool),
      pool_(pool),
      pruned_(
          pool, [this](const Node& node, std::span<const Term> operands) { return prune(node, operands); },
          [this](const Node& node) { return hasLiterals(node); }) {}

bool NormalForms::hasLiterals(const Node& root) {
  if (root.id < literals_.size() && literals_[root.id] != 0) return literals_[root.id] == 2;
  literals_.resize(pool_.size());
  for (std::vector<const Node*> pending{&root}; !pending.empty();) {
    const Node& node = *pending.back();
    bool found = node.width == 1 && asLiteral(whole(node)).has_value();
    for (const Term operand : literals_[node.id] == 0 ? node.operands : std::span<const Term>{}) {
      if (operand.isConstant()) continue;
      if (literals_[operand.node().id] == 0) pending.push_back(&operand.node());
      found |= literals_[operand.node().id] == 2;
    }
    if (pending.back() != &node) continue;
    if (literals_[node.id] == 0) literals_[node.id] = found ? 2 : 1;
    pending.pop_back();
  }
  return literals_[root.id] == 2;
}

Term NormalForms::given(const Node& subject, const Range& range, Term term) {
  const auto rule = [&subject, range](const Node& node, std::span<const Term> operands) {
    const std::optional<term::Literal> literal = node.width == 1 ? asLiteral(whole(node)) : std::nullopt;
    if (literal && literal->subject == &subject &&
        (range.low > literal->threshold || range.high <= literal->threshold))
      return term::boolean((range.low > literal->threshold) == literal->holds);
    return std::ranges::equal(operands, node.operands) ? whole(node) : Term{};
  };
  term::Rewriter& rewriter =
      cases_
          .try_emplace({&subject, range}, pool_, rule, [this](const Node& node) { return hasLiterals(node); })
          .first->second;
  return rewriter(term);
}

Term NormalForms::prune(const Node& node, std::span<const Term> operands) {
  const std::optional<term::Literal> test =
      node.kind == term::Kind::Ite ? asLiteral(operands[0]) : std::nullopt;
  if (!test || !test->holds || node.bounds != nullptr)
    return std::ranges::equal(operands, node.operands) ? whole(node) : Term{};
  return ite(operands[0], given(*test->subject, {Wide{test->threshold} + 1, INT64_MAX}, operands[1]),
             given(*test->subject, {INT64_MIN, test->threshold}, operands[2]));
}

}  // namespace lanesmith::prove
