#include "prove/guess/preconditions.h"

#include <algorithm>
#include <functional>
#include <ranges>

#include <fmt/format.h>

#include "ir/steering.h"
#include "prove/guess/atoms.h"
#include "support/arithmetic.h"
#include "term/facts.h"

namespace lanesmith::prove {
namespace {

using term::Node;
using term::Term;
using term::wide;

constexpr int64_t kLargestMultiple = 256;
constexpr Wide kLargestBound = 1 << 16;
constexpr int kWidestSize = 33;  ///< In bits, with the sign.
/// A bound below this would not describe a row. It would hide a race.
constexpr Wide kShortestRow = 64;
/// And a size that must be above this would leave little to check.
constexpr Wide kLongestRow = 1 << 14;

class Proposer {
 public:
  Proposer(Trial& trial, const Goal& goal, std::span<const Term> counts)
      : trial_(trial), goal_(goal), counted_(parametersIn(trial.symbols(), counts)) {}

  /// The least multiple that makes one parameter drop out of the address's remainder. A stride is preferred
  /// to a length.
  [[nodiscard]] std::string alignment() const {
    const auto strays = [&](Term address) { return directlyIn(urem(address, wide(goal_.risk->alignment))); };
    std::vector<size_t> suspects = strays(goal_.risk->address);
    std::ranges::sort(suspects, {}, [&](size_t index) { return std::pair(counted_.contains(index), index); });
    for (const size_t index : suspects) {
      const Axis& axis = trial_.values().axes()[index];
      for (int64_t multiple = 2; multiple <= kLargestMultiple; multiple *= 2) {
        exec::Substitution scaled(trial_.symbols());
        for (const Node* part : partsIn(trial_.symbols(), trial_.integers().subspan(index, 1)))
          scaled.set(
              whole(*part),
              whole(*part) * wide(cycleOf(partOf(*part)->isRemainder ? axis.step : axis.period, multiple)));
        if (std::ranges::count(strays(scaled(goal_.risk->address)), index) == 0)
          return isMultiple(index, multiple);
      }
    }
    // An argument may reach the address through a narrow type or a quotient. A new search shows if this
    // helps.
    for (const size_t index : suspects) {
      const int64_t multiple = std::max<int64_t>(goal_.risk->alignment, 2 * divisorOf(index));
      if (multiple <= kLargestMultiple && !counted_.contains(index)) return isMultiple(index, multiple);
    }
    return "";
  }

  /// The weakest bound on a stride or an offset that keeps two accesses apart.
  [[nodiscard]] std::string separation() const {
    const std::vector<size_t> placing =
        directlyIn(goal_.race->earlier->at.frame + goal_.race->later->at.frame * wide(3));
    const std::vector<size_t> widths = this->widths();
    for (const bool isLength : {false, true}) {
      for (const size_t stride : placing) {
        if (counted_.contains(stride) != isLength) continue;
        if (const std::string found = atLeast(stride, widths); !found.empty()) return found;
        if (const std::string found = isLength ? "" : lowerBound(stride); !found.empty()) return found;
      }
    }
    // Rows at a constant stride must not be too long.
    for (size_t index = 0; index < trial_.integers().size(); ++index) {
      const bool isWidth = isWidthOf(*goal_.race->earlier, index) && isWidthOf(*goal_.race->later, index);
      const std::optional<Range> faulty = isWidth ? rangeWhere(valueOf(index), goal_.actual) : std::nullopt;
      if (faulty && faulty->low > kShortestRow)
        return fmt::format("{} <= {}", nameOf(index), static_cast<int64_t>(faulty->low - 1));
    }
    // Rows that lie end to end are apart if they are whole registers.
    for (const size_t stride : placing) {
      for (int64_t multiple = 2; multiple <= kLargestMultiple && goal_.side == Side::Source; multiple *= 2) {
        const Term holds = eq(urem(valueOf(stride), wide(multiple)), wide(0));
        if (!mayHold(goal_.actual & holds)) return isMultiple(stride, multiple);
      }
    }
    for (const size_t stride : placing) {
      if (const std::string found = counted_.contains(stride) ? "" : leastStride(stride); !found.empty())
        return found;
    }
    // A product of sizes that have all 64 bits may wrap to anything.
    std::vector<size_t> sizes = widths;
    sizes.insert(sizes.end(), counted_.begin(), counted_.end());
    for (const size_t index : sizes) {
      const Range range = rangeOf(valueOf(index));
      if (range.within(signedRange(kWidestSize)) || trial_.question().parameters[index].constrained) continue;
      return range.low < 0 ? nameOf(index) + " >= 0"
                           : fmt::format("{} <= {}", nameOf(index), static_cast<int64_t>(kLargestBound - 1));
    }
    // A stride that is computed must not be zero.
    for (const size_t index : widths) {
      if (rangeOf(valueOf(index)).low <= 0 && !mayHold(goal_.actual & slt(wide(0), valueOf(index))))
        return nameOf(index) + " >= 1";
    }
    return "";
  }

  /// Bounds that keep an operand legal.
  [[nodiscard]] std::string legality() const {
    if (std::string exact = spell(trial_, ~goal_.actual); !exact.empty()) return exact;
    for (const size_t index : directlyIn(goal_.actual)) {
      if (std::string found = lowerBound(index); !found.empty()) return found;
      const std::optional<Range> illegal = rangeWhere(valueOf(index), goal_.actual);
      if (illegal && illegal->low > 1 && illegal->low > rangeOf(valueOf(index)).low)
        return fmt::format("{} <= {}", nameOf(index), static_cast<int64_t>(illegal->low - 1));
    }
    return "";
  }

 private:
  [[nodiscard]] const std::string& nameOf(size_t index) const {
    return trial_.question().parameters[index].name;
  }
  /// A number that is known to divide the parameter.
  [[nodiscard]] int64_t divisorOf(size_t index) const {
    const Axis& axis = trial_.values().axes()[index];
    return axis.remainder == Range{0, 0} ? axis.period : axis.step;
  }
  [[nodiscard]] Term valueOf(size_t index) const { return trial_.integers()[index]; }
  [[nodiscard]] std::string isMultiple(size_t index, int64_t multiple) const {
    return fmt::format("{} % {} == 0", nameOf(index), multiple);
  }

  /// The arguments and fields in `term`, but not those that only the counts of its loops hold.
  [[nodiscard]] std::vector<size_t> directlyIn(Term term) const {
    std::set<size_t> found;
    for (const Node* node : nodesOf(std::array{term})) {
      const std::optional<Part> part = partOf(*node);
      if (part && !trial_.question().parameters[part->parameter].isBlock()) found.insert(part->parameter);
    }
    return {found.begin(), found.end()};
  }

  [[nodiscard]] bool avoids(Term fact) const { return mayHold(fact) && !mayHold(goal_.actual & fact); }

  /// The parameters that say how much lies between two steps of the race's loop.
  [[nodiscard]] std::vector<size_t> widths() const {
    std::vector<size_t> found = directlyIn(goal_.actual);
    for (const exec::Footprint* access : {goal_.race->earlier, goal_.race->later}) {
      for (const exec::Loop* loop : nestOf(access->loop)) {
        if (loop != goal_.race->across) std::ranges::copy(directlyIn(loop->count), std::back_inserter(found));
      }
    }
    return found;
  }

  /// Whether `access` is in a loop over rows at a constant stride, and the parameter does not count them.
  [[nodiscard]] bool isWidthOf(const exec::Footprint& access, size_t index) const {
    const exec::Loop* rows = goal_.race->across;
    if (rows == nullptr && access.loop != nullptr) rows = nestOf(access.loop).front();
    return rows != nullptr && isBounded(access.at.frame) &&
           toLinear(access.at.frame).coefficient(&rows->variable.node()) != 0 &&
           std::ranges::count(directlyIn(rows->count), index) == 0;
  }

  [[nodiscard]] std::string atLeast(size_t stride, std::vector<size_t> widths) const {
    std::erase(widths, stride);
    const Term value = valueOf(stride);
    const auto says = [&](const std::string& bound) {
      return fmt::format("{} >= {}", nameOf(stride), bound);
    };
    for (int64_t multiple = 1; multiple <= kLargestMultiple; multiple *= 2) {
      for (const size_t width : widths) {
        if (!avoids(
                sle(floorQuotient(valueOf(width) + wide(multiple - 1), multiple) * wide(multiple), value)))
          continue;
        return says(multiple == 1
                        ? nameOf(width)
                        : fmt::format("({0} + {1}) / {2} * {2}", nameOf(width), multiple - 1, multiple));
      }
    }
    for (const size_t width : widths) {
      for (int64_t times = 2; times <= kLargestMultiple; times *= 2) {
        if (avoids(sle(valueOf(width) * wide(times), value)))
          return says(fmt::format("{} * {}", times, nameOf(width)));
      }
      for (const size_t other : widths) {
        if (other > width && avoids(sle(valueOf(width) * valueOf(other), value)))
          return says(fmt::format("{} * {}", nameOf(width), nameOf(other)));
      }
    }
    // A row may end in a tail that its count leaves out.
    for (const size_t width : widths) {
      for (int64_t times = 2; times <= kLargestMultiple; times *= 2) {
        if (avoids(sle((valueOf(width) + wide(1)) * wide(times), value)))
          return says(fmt::format("{} * ({} + 1)", times, nameOf(width)));
      }
    }
    return "";
  }

  [[nodiscard]] std::string lowerBound(size_t index) const {
    const std::optional<Range> faulty = rangeWhere(valueOf(index), goal_.actual);
    if (!faulty || faulty->high >= std::min(kLongestRow, rangeOf(valueOf(index)).high)) return "";
    return fmt::format("{} >= {}", nameOf(index), static_cast<int64_t>(faulty->high + 1));
  }

  /// By bisection, which sees through the product of a stride and a counter.
  [[nodiscard]] std::string leastStride(size_t index) const {
    const auto suffices = [&](int64_t least) {
      return !mayHold(goal_.actual & sle(wide(least), valueOf(index)));
    };
    const auto bounds = std::views::iota(1, static_cast<int>(kLongestRow));
    const auto found = std::ranges::partition_point(bounds, std::not_fn(suffices));
    return found != bounds.end() && mayHold(sle(wide(*found), valueOf(index)))
               ? fmt::format("{} >= {}", nameOf(index), roundUp(int64_t{*found}, divisorOf(index)))
               : "";
  }

  Trial& trial_;
  const Goal& goal_;
  std::set<size_t> counted_;
};

}  // namespace

std::string preconditionFor(Trial& trial, const Goal& goal, std::span<const Term> counts) {
  if (goal.kind != Goal::Kind::Fault) return "";
  const Proposer proposer(trial, goal, counts);
  // Data may decide whether the access takes place, as long as it has no part in the address.
  if (goal.risk != nullptr && goal.risk->alignment > 1)
    return isFromData(goal.risk->address) ? "" : proposer.alignment();
  if (isFromData(goal.actual)) return "";
  if (goal.race && goal.race->kind != exec::Race::Kind::Indexed) return proposer.separation();
  return goal.fault->kind == exec::Fault::Kind::Illegal ? proposer.legality() : "";
}

std::vector<std::string> boundsOnSizes(const Question& question) {
  const ir::Function& function = question.function();
  const std::set<ir::ValueId> steering = ir::steeringValues(function);
  std::vector<std::string> bounds;
  for (const Parameter& each : question.parameters) {
    if (each.constrained || each.isBlock() ||
        (!each.field && !steering.contains(function.body.arguments[each.argument])))
      continue;
    if (each.range.low < 0 && isSigned(each.type)) bounds.push_back(each.name + " >= 0");
    if (each.range.high >= kLargestBound)
      bounds.push_back(fmt::format("{} <= {}", each.name, static_cast<int64_t>(kLargestBound - 1)));
  }
  return bounds;
}

std::vector<std::string> withoutImplied(const Question& question, std::vector<std::string> inferred) {
  for (size_t i = 0; i < inferred.size();) {
    Question others = question;
    for (size_t j = 0; j < inferred.size(); ++j)
      others.assume(i == j ? "!(" + inferred[j] + ")" : inferred[j]);
    term::Pool pool;
    if (Case(others).enter(pool)) {
      ++i;
    } else {
      inferred.erase(inferred.begin() + static_cast<ptrdiff_t>(i));
    }
  }
  return inferred;
}

}  // namespace lanesmith::prove
