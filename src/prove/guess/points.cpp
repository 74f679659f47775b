#include "prove/guess/points.h"

#include <algorithm>

#include "prove/guess/atoms.h"
#include "term/facts.h"
#include "term/solver.h"

namespace lanesmith::prove {
namespace {

using term::Node;
using term::Term;
using term::wide;

constexpr int kTriesEach = 12;
constexpr int kTries = 200;
constexpr unsigned kEffort = 20'000'000;
constexpr int64_t kTypicalCount = 3;
constexpr int64_t kTypicalLength = 255;

class Search {
 public:
  Search(Trial& trial, std::function<Wide(const Node&)> wish)
      : trial_(trial), wish_(std::move(wish)), parts_(partsIn(trial.symbols(), trial.integers())) {}

  /// The ranges are only bounds, so a value may lead nowhere, and the next is tried.
  std::optional<Point> from(size_t next, Term where) {
    if (next == parts_.size()) return point();
    const Term variable = whole(*parts_[next]);
    const Wide wish = wish_(*parts_[next]);
    std::array sides{sle(wide(wish), variable), slt(variable, wide(wish))};
    for (int attempt = 0; attempt < kTriesEach && --triesLeft_ > 0; ++attempt) {
      std::optional<Wide> value;
      for (Term& side : sides) {
        const std::optional<Range> range =
            (where & side).is(0) ? std::nullopt : rangeWhere(variable, where & side);
        if (!range) side = term::boolean(false);
        const auto distance = [&](Wide other) { return std::max(other - wish, wish - other); };
        if (range && (!value || distance(range->nearest(wish)) < distance(*value)))
          value = range->nearest(wish);
        if (value == wish) break;
      }
      if (!value) break;
      values_[parts_[next]] = *value;
      const Term there = where & eq(variable, wide(*value));
      if (std::optional<Point> found = mayHold(there) ? from(next + 1, there) : std::nullopt) return found;
      Term& side = sides[*value >= wish ? 0 : 1];
      side = side & (*value >= wish ? slt(wide(*value), variable) : slt(variable, wide(*value)));
    }
    return std::nullopt;
  }

 private:
  std::optional<Point> point() {
    exec::Substitution there(trial_.symbols());
    for (const Node* part : parts_) there.set(whole(*part), wide(values_[part]));
    if (std::ranges::any_of(factsOf(trial_.pool()), [&](Term fact) { return there(fact).is(0); }))
      return std::nullopt;
    Point integers;
    for (const Term integer : trial_.integers()) integers.push_back(there(integer).signedValue());
    term::Pool pool;
    return Case(trial_.question(), integers).enter(pool) ? std::optional(integers) : std::nullopt;
  }

  Trial& trial_;
  std::function<Wide(const Node&)> wish_;
  std::vector<const Node*> parts_;
  std::map<const Node*, Wide> values_;
  int triesLeft_ = kTries;
};

Wide magnitudeOf(const Point& point) {
  Wide sum = 0;
  for (const Wide value : point) sum += std::max(value, -value);
  return sum;
}

}  // namespace

void keepSmaller(std::optional<Point>& kept, const std::optional<Point>& other) {
  if (other && (!kept || magnitudeOf(*other) < magnitudeOf(*kept))) kept = other;
}

std::optional<Point> smallestPoint(Trial& trial, Term where) {
  return mayHold(where) ? Search(trial, [](const Node&) { return 0; }).from(0, where) : std::nullopt;
}

std::optional<Point> typicalPoint(Trial& trial, Term where, std::span<const Term> counts) {
  if (!mayHold(where)) return std::nullopt;
  for (const Term count : counts) {
    if (const Term longer = where & sle(wide(kTypicalCount), count); mayHold(longer)) where = longer;
  }
  const std::set<size_t> counted = parametersIn(trial.symbols(), counts);
  const auto wish = [&](const Node& node) -> Wide {
    const auto [parameter, isRemainder] = *partOf(node);
    const int64_t period = trial.values().axes()[parameter].period;
    if (isRemainder) return period / trial.values().axes()[parameter].step - 1;
    return counted.contains(parameter) || trial.question().parameters[parameter].isBlock()
               ? kTypicalCount
               : kTypicalLength / period;
  };
  return Search(trial, wish).from(0, where);
}

void requireSatisfiable(const Question& question) {
  if (question.assumptions.empty()) return;
  Trial trial(question, Case(question));
  if (!trial.isEmpty() && smallestPoint(trial, term::boolean(true))) return;
  if (!trial.isEmpty()) {
    const term::Solution solution = term::solve(factsOf(trial.pool()), question.options.deadline, kEffort);
    if (solution.answer == term::Solution::Answer::Satisfiable) return;
    if (solution.answer == term::Solution::Answer::Unknown)
      throw Error("no arguments were found that satisfy --assume");
  }
  throw Error("no arguments satisfy --assume, within their types and the ranges of --arg");
}

}  // namespace lanesmith::prove
