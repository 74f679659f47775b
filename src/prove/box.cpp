#include "prove/box.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>
#include <set>

#include "exec/symbols.h"
#include "term/rewrite.h"

namespace lanesmith::prove {
namespace {

namespace space = exec::space;
using Need = exec::Undecided::Need;
using term::Range;
using term::Symbol;
using term::Term;
using term::Wide;

constexpr int64_t kLongestPeriod = 1 << 16;

Wide nearestZero(const Range& range) { return std::clamp<Wide>(0, range.low, range.high); }

template <typename BoxType>
auto& rangeIn(BoxType& box, Symbol variable) {
  auto& axis = box.axes.at(variable.index);
  return variable.space == space::kRemainder ? axis.remainder : axis.count;
}

/// `starts` are the first values of the second part and those after it.
std::vector<Box> cut(const Box& box, Symbol variable, std::vector<Wide> starts) {
  std::vector<Box> parts;
  Wide low = rangeIn(box, variable).low;
  starts.push_back(rangeIn(box, variable).high + 1);
  for (const Wide start : starts) rangeIn(parts.emplace_back(box), variable) = {std::exchange(low, start), start - 1};
  return parts;
}

/// Where behaviour most often changes: at zero, past the lengths that fit in a few registers, and past 32 bits.
std::optional<Wide> landmark(const Range& range) {
  for (const Wide at : {Wide{0}, Wide{term::kTabulatedValues}, Wide{1} << 31, -(Wide{1} << 31)}) {
    if (range.low < at && at <= range.high) return at;
  }
  return std::nullopt;
}

/// The multiple of the greatest power of two, since that is where narrower integers wrap.
Wide middle(const Range& range) {
  if (const auto at = landmark(range)) return *at;
  const int bit = std::bit_width(static_cast<uint64_t>(range.low ^ range.high)) - 1;
  return range.high >> bit << bit;
}

/// The same values with a period `factor` times as long.
std::vector<Box> regroup(const Box& box, size_t index, int64_t factor) {
  const Axis& axis = box.axes[index];
  std::vector<Box> parts;
  for (int64_t phase = 0; phase < factor; ++phase) {
    const Range count{-term::floorDivide(phase - axis.count.low, factor), term::floorDivide(axis.count.high - phase, factor)};
    const Range remainder{axis.remainder.low + Wide{phase} * axis.period, axis.remainder.high + Wide{phase} * axis.period};
    if (count.size() <= 0) continue;
    Axis* last = parts.empty() ? nullptr : &parts.back().axes[index];
    if (last != nullptr && last->count == count && last->remainder.high + 1 == remainder.low) {
      last->remainder.high = remainder.high;
    } else {
      parts.emplace_back(box).axes[index] = {axis.period * factor, count, remainder};
    }
  }
  return parts;
}

/// How many periods of `count` it takes for every quotient and remainder in `term` to repeat.
int64_t repeatsAfter(Term term, Symbol count) {
  int64_t factor = 1;
  const auto divides = [&](Term dividend, uint64_t divisor) {
    if (dividend.isConstant() || !isBounded(dividend) || divisor == 0 || divisor > kLongestPeriod) return;
    for (const auto& [node, coefficient] : toLinear(dividend).parts) {
      if (node->kind != term::Kind::Variable || node->symbol != count || factor > kLongestPeriod) continue;
      const auto modulus = static_cast<int64_t>(divisor);
      factor = std::lcm(factor, modulus / std::gcd(coefficient % modulus, modulus));
    }
  };
  constexpr int kWidestRemainder = 14;
  visitNodes(std::array{term}, [&](const term::Node& node) {
    const bool byConstant = node.operands.size() == 2 && node.operands[1].isConstant();
    if (byConstant && node.kind >= term::Kind::UDiv && node.kind <= term::Kind::SRem) {
      divides(node.operands[0], node.operands[1].value());
    } else if (byConstant && (node.kind == term::Kind::LShr || node.kind == term::Kind::AShr)) {
      divides(node.operands[0], term::fold(term::Kind::Shl, 64, 1, node.operands[1].value()));
    }
    for (const Term operand : node.operands) {
      if (!operand.isConstant() && operand.width() <= kWidestRemainder && operand.node().width == 64) {
        divides(Term::sliceOf(&operand.node(), 0, 64), uint64_t{1} << std::min(operand.low() + operand.width(), 63));
      }
    }
    return true;
  });
  return factor;
}

/// Where a tabulated term leaves each stretch in which its values lie within `slack` of each other.
std::vector<Wide> stretches(Term term, const Range& variable, int64_t slack) {
  std::vector<Wide> starts;
  uint64_t least = tabulated(term, 0);
  uint64_t most = least;
  for (size_t at = 1; at < static_cast<size_t>(variable.size()); ++at) {
    const uint64_t value = tabulated(term, at);
    least = std::min(least, value);
    most = std::max(most, value);
    if (most - least <= static_cast<uint64_t>(slack) && (least ^ most) >> 63 == 0) continue;
    starts.push_back(variable.low + at);
    least = most = value;
  }
  return starts;
}

/// The variables of the box that `term` depends on, the one that spans most values first. A value that a
/// summarised loop left arbitrary depends on every count.
std::vector<Symbol> variablesOf(const Box& box, Term term) {
  std::set<Symbol> found;
  visitNodes(std::array{term}, [&](const term::Node& node) {
    if (node.kind != term::Kind::Variable) return true;
    if (node.bounds != nullptr) {
      found.insert({node.symbol.space == space::kPeriod ? space::kCount : node.symbol.space, node.symbol.index});
    } else if (node.symbol.space == space::kCarried) {
      found.insert({space::kCount, node.symbol.index % space::kCarriedStride});
    }
    return false;
  });
  std::vector<Symbol> variables(found.begin(), found.end());
  std::ranges::sort(variables, {}, [&](Symbol variable) {
    const int64_t scale = variable.space == space::kCount ? box.axes[variable.index].period : 1;
    return std::pair((1 - rangeIn(box, variable).size()) * scale, variable);
  });
  return variables;
}

std::vector<Box> narrow(const Box& box, const exec::Undecided& undecided) {
  const std::vector<Symbol> variables = variablesOf(box, undecided.term);
  if (variables.empty() || (undecided.need == Need::Narrow && !isBounded(undecided.term) && variables[0].space != space::kCount)) return {};
  for (const Symbol variable : variables) {
    const int64_t factor = variable.space == space::kCount ? repeatsAfter(undecided.term, variable) : 1;
    const Axis& axis = box.axes[variable.index];
    if (factor > 1 && axis.count.size() > Wide{4} * factor && Wide{axis.period} * factor <= kLongestPeriod) {
      return regroup(box, variable.index, factor);
    }
  }
  const Range& range = rangeIn(box, variables[0]);
  const term::Node* sole = soleVariable(undecided.term);
  if (undecided.need == Need::Narrow && sole != nullptr && sole->symbol == variables[0]) {
    const std::vector<Wide> starts = stretches(undecided.term, range, undecided.amount);
    if (!starts.empty()) return cut(box, variables[0], starts);
  }
  return cut(box, variables[0], {middle(range)});
}

}  // namespace

Box Box::at(const std::vector<int64_t>& integers) {
  Box box;
  for (const int64_t value : integers) box.axes.push_back({.count = {value, value}});
  return box;
}

std::vector<Term> Box::terms(term::Pool& pool) const {
  std::vector<Term> values;
  for (const Axis& axis : axes) {
    const int64_t index = std::ssize(values);
    const Term count = boundedVariable(pool, {space::kCount, index}, axis.count);
    values.push_back(count * term::constant(64, axis.period) + boundedVariable(pool, {space::kRemainder, index}, axis.remainder));
  }
  return values;
}

Model Box::complete(Model model) const {
  for (int64_t index = 0; index < std::ssize(axes); ++index) {
    const auto settle = [&](int32_t kind, const Range& range, Wide otherwise) {
      const auto [entry, isNew] = model.try_emplace({kind, index});
      if (isNew || !range.contains(static_cast<int64_t>(entry->second))) entry->second = static_cast<uint64_t>(otherwise);
      return static_cast<int64_t>(entry->second);
    };
    const Axis& axis = axes[index];
    const int64_t count = settle(space::kCount, axis.count, nearestZero(axis.count));
    settle(space::kRemainder, axis.remainder, count < 0 ? axis.remainder.high : axis.remainder.low);
    settle(space::kPeriod, {0, Wide{count} - 1}, 0);
  }
  return model;
}

std::vector<int64_t> Box::integers(const Model& model) const {
  const Model all = complete(model);
  std::vector<int64_t> values;
  for (const Axis& axis : axes) {
    const int64_t index = std::ssize(values);
    values.push_back(static_cast<int64_t>(all.at({space::kCount, index}) * axis.period + all.at({space::kRemainder, index})));
  }
  return values;
}

Wide Box::magnitude() const {
  Wide sum = 0;
  for (const Axis& axis : axes) {
    const Wide nearest = nearestZero(axis.values());
    sum += nearest < 0 ? -nearest : nearest;
  }
  return sum;
}

std::vector<Box> Box::divide(const exec::Undecided& undecided) const {
  if (undecided.need == Need::Narrow || undecided.need == Need::Fewer) return narrow(*this, undecided);
  Box changed = *this;
  if (undecided.need == Need::Mask) {
    for (const Symbol variable : variablesOf(*this, undecided.term)) {
      if (const auto at = landmark(rangeIn(*this, variable))) return cut(*this, variable, {*at});
    }
    changed.refineMasks = false;
    return {changed};
  }
  const Symbol count = undecided.term.node().symbol;
  Axis& axis = changed.axes[count.index];
  if (undecided.need == Need::Cut) return cut(*this, count, {undecided.amount});
  const Wide moved = Wide{axis.period} * undecided.amount;
  if (moved > Wide{kLongestPeriod} * kLongestPeriod || (undecided.need == Need::Multiple && undecided.amount > kLongestPeriod)) {
    return cut(*this, count, {middle(axis.count)});
  }
  if (undecided.need == Need::Multiple) return regroup(*this, count.index, undecided.amount);
  axis.count = {axis.count.low - undecided.amount, axis.count.high - undecided.amount};
  axis.remainder = {axis.remainder.low + moved, axis.remainder.high + moved};
  return {changed};
}

}  // namespace lanesmith::prove
