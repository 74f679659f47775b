#include "isa/complaint.h"

#include <algorithm>
#include <array>
#include <ranges>

#include <fmt/format.h>

#include "isa/signature.h"
#include "support/text.h"

namespace lanesmith::isa {
namespace {

// In the order of `Clause::Sort`.
constexpr auto kSorts = std::to_array<std::string_view>({"an integer", "a string", "an array of integers"});

std::string bare(const Item& item) { return item.is<std::string>() ? item.text() : item.describe(); }

void replace(std::string& text, std::string_view name, std::string_view value) {
  const std::string hole = fmt::format("{{{}}}", name);
  for (size_t at = text.find(hole); at != std::string::npos; at = text.find(hole, at + value.size())) {
    text.replace(at, hole.size(), value);
  }
}

std::string alternatives(std::span<const std::string> choices) {
  return choices.empty() ? "nothing" : enumerated(choices, "or");
}

}  // namespace

void Complaint::add(int depth, std::string pattern, std::span<const Item> allowed) {
  if (pattern_.empty() || depth > depth_) {
    depth_ = depth;
    pattern_ = pattern;
    allowed_.clear();
  }
  if (depth < depth_ || pattern != pattern_) return;
  for (const Item& item : allowed) {
    if (std::ranges::count(allowed_, bare(item)) == 0) allowed_.push_back(bare(item));
  }
}

void Complaint::aboutShape(const Names& names, const OpSpec& spec) {
  std::string shape = fmt::format("{} -> {}", describe(names, spec.operands), describe(names, spec.results));
  if (std::ranges::count(shapes_, shape) == 0) shapes_.push_back(std::move(shape));
}

void Complaint::aboutValue(int depth, const std::string& subject, const Item& actual,
                           std::span<const Item> allowed) {
  if (actual.is<None>())
    return add(depth, fmt::format("{} is missing; it must be {{allowed}}", subject), allowed);
  add(depth, fmt::format("{} must be {{allowed}} here, not {}", subject, bare(actual)), allowed);
}

void Complaint::aboutAttribute(int depth, std::string_view name, const Item& actual, const Clause& clause,
                               const std::vector<Item>* allowed) {
  if (allowed != nullptr && allowed->empty()) return aboutExtraAttribute(depth, name);
  const std::vector<Item> sort{{std::string(kSorts[static_cast<size_t>(clause.sort)])}};
  aboutValue(depth, fmt::format("'{}'", name), actual, allowed != nullptr ? *allowed : sort);
}

void Complaint::aboutExtraAttribute(int depth, std::string_view name) {
  add(depth, fmt::format("this form takes no attribute '{}'", name));
}

void Complaint::aboutClause(int depth, const Library& library, const Evaluator& evaluator,
                            const Clause& clause, std::span<const Item> allowed) {
  std::string text(clause.message);
  if (text.empty())
    text = fmt::format("this form does not meet the condition at {}", clause.position.location().str());
  if (clause.kind == Clause::Kind::Unsupported) text.insert(0, "unsupported: ");
  const auto& locals = evaluator.locals();
  for (auto binding = locals.rbegin(); binding != locals.rend(); ++binding) {
    replace(text, library.spelling(binding->name), bare(binding->item));
  }
  add(depth, std::move(text), allowed);
}

std::string Complaint::message(const Form& form) const {
  if (pattern_.empty()) {
    return fmt::format("{} takes {}, not {}", form.name, alternatives(shapes_), typeSpelling(form));
  }
  std::string text = pattern_;
  replace(text, "allowed", alternatives(allowed_));
  return fmt::format("{}: {}", form.name, text);
}

}  // namespace lanesmith::isa
