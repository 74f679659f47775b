#include "prove/box.h"

#include <utility>

#include "exec/symbols.h"

namespace lanesmith::prove {

namespace space = exec::space;
using term::Term;

const Range& Box::valuesOf(term::Symbol variable) const {
  const Axis& axis = axes.at(variable.index);
  if (variable.space >= space::kLaps) return axis.laps.at(variable.space - space::kLaps).count;
  return variable.space == space::kRemainder ? axis.remainder : axis.count;
}

Range& Box::valuesOf(term::Symbol variable) {
  return const_cast<Range&>(std::as_const(*this).valuesOf(variable));
}

Range Axis::values() const {
  Range all{period * count.low + remainder.low, period * count.high + remainder.high};
  for (const Laps& each : laps)
    all = {all.low + each.length * each.count.low, all.high + each.length * each.count.high};
  return all;
}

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
    values.push_back(count * term::wide(axis.period) +
                     boundedVariable(pool, {space::kRemainder, index}, axis.remainder));
    for (int32_t level = space::kLaps; const Laps& laps : axis.laps) {
      values.back() =
          values.back() + boundedVariable(pool, {level++, index}, laps.count) * term::wide(laps.length);
    }
  }
  return values;
}

Model Box::complete(Model model) const {
  for (int64_t index = 0; index < std::ssize(axes); ++index) {
    const auto settle = [&](int32_t kind, const Range& range, Wide otherwise) {
      const auto [entry, isNew] = model.try_emplace({kind, index});
      if (isNew || !range.contains(static_cast<int64_t>(entry->second)))
        entry->second = static_cast<uint64_t>(otherwise);
      return static_cast<int64_t>(entry->second);
    };
    const Axis& axis = axes[index];
    const int64_t count = settle(space::kCount, axis.count, axis.count.nearest(0));
    settle(space::kRemainder, axis.remainder, count < 0 ? axis.remainder.high : axis.remainder.nearest(0));
    settle(space::kPeriod, {0, Wide{count} - 1}, 0);
    for (int32_t level = space::kLaps; const Laps& laps : axis.laps)
      settle(level++, laps.count, laps.count.nearest(0));
  }
  return model;
}

std::vector<int64_t> Box::integers(const Model& model) const {
  Box point = *this;
  for (const auto& [symbol, value] : complete(model)) {
    const bool isOurs = symbol.space == space::kCount || symbol.space == space::kRemainder ||
                        (symbol.space >= space::kLaps && symbol.space < space::kFramed);
    if (isOurs) point.valuesOf(symbol) = {static_cast<int64_t>(value), static_cast<int64_t>(value)};
  }
  std::vector<int64_t> values;
  for (const Axis& axis : point.axes) values.push_back(static_cast<int64_t>(axis.values().low));
  return values;
}

Wide Box::magnitude() const {
  Wide sum = 0;
  for (const Axis& axis : axes) {
    const Wide nearest = axis.values().nearest(0);
    sum += nearest < 0 ? -nearest : nearest;
  }
  return sum;
}

}  // namespace lanesmith::prove
