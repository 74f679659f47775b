// Divides a box into parts on which an execution can go further.
#include <algorithm>
#include <bit>
#include <optional>
#include <set>

#include "exec/symbols.h"
#include "prove/box.h"
#include "prove/breaks.h"
#include "support/arithmetic.h"
#include "term/rewrite.h"

namespace lanesmith::prove {
namespace {

namespace space = exec::space;
using Need = exec::Undecided::Need;
using term::Symbol;
using term::Term;

/// `starts` are the first values of the second part and those after it.
std::vector<Box> cut(const Box& box, Symbol variable, std::vector<Wide> starts) {
  std::vector<Box> parts;
  Wide low = box.valuesOf(variable).low;
  starts.push_back(box.valuesOf(variable).high + 1);
  for (const Wide start : starts)
    parts.emplace_back(box).valuesOf(variable) = {std::exchange(low, start), start - 1};
  return parts;
}

/// Where behaviour most often changes: at zero, past the lengths that fit in a few registers, and past 32
/// bits.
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
    const Range count{-floorDiv(phase - axis.count.low, factor), floorDiv(axis.count.high - phase, factor)};
    const Range remainder{axis.remainder.low + Wide{phase} * axis.period,
                          axis.remainder.high + Wide{phase} * axis.period};
    if (count.size() <= 0) continue;
    Axis* last = parts.empty() ? nullptr : &parts.back().axes[index];
    if (last != nullptr && last->count == count && last->remainder.high + 1 == remainder.low) {
      last->remainder.high = remainder.high;
    } else {
      parts.emplace_back(box).axes[index] = {axis.period * factor, count, remainder, axis.domain, axis.laps};
    }
  }
  return parts;
}

/// The same values, with every `periods` periods counted as one lap. The first lap is a box of its own, since
/// that is where a length is still what it seems.
std::vector<Box> wind(const Box& box, size_t index, int64_t periods) {
  const Axis& axis = box.axes[index];
  const Range all{floorDiv(axis.count.low, periods), floorDiv(axis.count.high, periods)};
  const std::set<Wide> starts{all.low, all.low + 1, all.nearest(0), all.nearest(1), all.high, all.high + 1};
  std::vector<Box> parts;
  for (auto start = starts.begin(); *start <= all.high; ++start) {
    Axis& part = parts.emplace_back(box).axes[index];
    part.laps.push_back({axis.period * periods, {*start, *std::next(start) - 1}});
    part.count = {std::max<Wide>(0, axis.count.low - *start * periods),
                  std::min<Wide>(periods - 1, axis.count.high - *start * periods)};
  }
  return parts;
}

/// The variables of the box that `term` depends on, the one that spans most values first. A value that a
/// summarised loop left arbitrary depends on every count.
std::vector<Symbol> variablesOf(const Box& box, Term term) {
  std::set<Symbol> found;
  visitNodes(std::array{term}, [&](const term::Node& node) {
    if (node.kind != term::Kind::Variable) return true;
    if (node.bounds != nullptr) {
      found.insert(
          {node.symbol.space == space::kPeriod ? space::kCount : node.symbol.space, node.symbol.index});
    } else if (node.symbol.space == space::kCarried) {
      found.insert({space::kCount, node.symbol.index % space::kCarriedStride});
    }
    return false;
  });
  std::vector<Symbol> variables(found.begin(), found.end());
  std::ranges::sort(variables, {}, [&](Symbol variable) {
    const Axis& axis = box.axes[variable.index];
    const int64_t scale = variable.space >= space::kLaps    ? axis.laps[variable.space - space::kLaps].length
                          : variable.space == space::kCount ? axis.period
                                                            : 1;
    return std::pair((1 - box.valuesOf(variable).size()) * scale, variable);
  });
  return variables;
}

/// Stretches of consecutive values, each short enough to tabulate. A remainder is never taken by periods.
std::vector<Box> unroll(const Box& box, Symbol count) {
  constexpr Wide kStretch = term::kTabulatedValues;
  constexpr Wide kMostStretches = 512;
  const Axis& axis = box.axes[count.index];
  if (axis.values().size() > kStretch * kMostStretches) return cut(box, count, {middle(axis.count)});
  std::vector<Box> parts;
  for (Wide low = floorDiv(axis.values().low, kStretch) * kStretch; low <= axis.values().high;
       low += kStretch) {
    const Range stretch{std::max(low, axis.domain.low), std::min(low + kStretch - 1, axis.domain.high)};
    Box& part = parts.emplace_back(Box{.axes = box.axes, .guardLoops = true});
    part.axes[count.index] = {.remainder = stretch, .domain = axis.domain};
  }
  return parts;
}

bool isPeriod(const term::Node& node) {
  return node.kind == term::Kind::Variable && node.symbol.space == space::kPeriod;
}

std::vector<Box> narrow(const Box& box, const exec::Undecided& undecided) {
  const std::vector<Symbol> variables = variablesOf(box, undecided.term);
  if (variables.empty() ||
      (undecided.need == Need::Narrow && !isBounded(undecided.term) && variables[0].space != space::kCount))
    return {};
  for (const Symbol variable : variables) {
    if (variable.space != space::kCount) continue;
    const Cycles cycles = cyclesOf(undecided.term, variable);
    const Axis& axis = box.axes[variable.index];
    const auto recurs = [&](int64_t periods) { return periods > 1 && axis.count.size() > Wide{4} * periods; };
    if (recurs(cycles.wraps)) return wind(box, variable.index, cycles.wraps);
    if (recurs(cycles.quotients) && Wide{axis.period} * cycles.quotients <= kLongestPeriod)
      return regroup(box, variable.index, cycles.quotients);
  }
  // What differs from one period to the next either comes round again, or rules out taking the loop by
  // periods.
  if (const term::Node* period = findNode(std::array{undecided.term}, isPeriod);
      period != nullptr && undecided.need == Need::Narrow) {
    const int64_t cycle = cyclesOf(undecided.term, period->symbol).quotients;
    const bool recurs = cycle > 1 && Wide{box.axes[period->symbol.index].period} * cycle <= kLongestPeriod;
    return recurs ? regroup(box, period->symbol.index, cycle)
                  : unroll(box, {space::kCount, period->symbol.index});
  }
  const Range& range = box.valuesOf(variables[0]);
  const term::Node* sole = soleVariable(undecided.term);
  if (undecided.need == Need::Narrow && sole != nullptr && sole->symbol == variables[0]) {
    const std::vector<Wide> starts = stretches(undecided.term, range, undecided.amount);
    if (!starts.empty()) return cut(box, variables[0], starts);
  }
  for (const Symbol variable : variables) {
    const std::vector<Wide> starts = thresholds(undecided.term, variable);
    if (!starts.empty()) return cut(box, variable, starts);
  }
  return cut(box, variables[0], {middle(range)});
}

}  // namespace
std::vector<Box> Box::divide(const exec::Undecided& undecided) const {
  if (undecided.need == Need::Narrow || undecided.need == Need::Fewer) return narrow(*this, undecided);
  if (undecided.need == Need::Unroll) return unroll(*this, variablesOf(*this, undecided.term).at(0));
  Box changed = *this;
  if (undecided.need == Need::Mask) {
    for (const Symbol variable : variablesOf(*this, undecided.term)) {
      if (const auto at = landmark(valuesOf(variable))) return cut(*this, variable, {*at});
    }
    changed.refineMasks = false;
    return {changed};
  }
  const Symbol count = undecided.term.node().symbol;
  Axis& axis = changed.axes[count.index];
  if (undecided.need == Need::Cut) return cut(*this, count, {undecided.amount});
  const Wide moved = Wide{axis.period} * undecided.amount;
  if (moved > Wide{kLongestPeriod} * kLongestPeriod ||
      (undecided.need == Need::Multiple && undecided.amount > kLongestPeriod)) {
    return cut(*this, count, {middle(axis.count)});
  }
  if (undecided.need == Need::Multiple) return regroup(*this, count.index, undecided.amount);
  axis.count = {axis.count.low - undecided.amount, axis.count.high - undecided.amount};
  axis.remainder = {axis.remainder.low + moved, axis.remainder.high + moved};
  return {changed};
}

}  // namespace lanesmith::prove
