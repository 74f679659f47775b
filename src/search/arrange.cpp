#include "search/arrange.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace lanesmith::search {
namespace {

using ir::Type;

/// The vector unit looks far enough ahead to overlap chains of this many instructions by itself.
constexpr int kShortChain = 7;

/// Fills in the registers needed when the steps run in order. An invariant that the tile uses is always live.
void countRegisters(Lowering& lowering) {
  const int end = static_cast<int>(lowering.steps.size());
  std::map<Operand, int> lastUse;
  for (int at = 0; at < end; ++at) {
    const Step& step = lowering.steps[at];
    if (step.invariant || step.name == kBitcast) continue;
    for (const Operand& each : step.operands) lastUse[uncast(lowering, each)] = at;
  }
  for (const std::vector<Operand>& registers : lowering.outputs)
    for (const Operand& each : registers) lastUse[uncast(lowering, each)] = end;

  std::vector<int> vectors(end + 1);
  std::vector<int> masks(end + 1);
  for (const auto& [value, last] : lastUse) {
    const auto* result = std::get_if<operand::Result>(&value);
    if (result == nullptr && !std::holds_alternative<operand::Register>(value)) continue;
    const Step* step = result != nullptr ? &lowering.steps[result->step] : nullptr;
    const bool hoisted = step != nullptr && step->invariant;
    std::vector<int>& live =
        step != nullptr && step->results[result->index].is(Type::Kind::Mask) ? masks : vectors;
    for (int at = hoisted || step == nullptr ? 0 : result->step; at <= (hoisted ? end : last); ++at)
      ++live[at];
  }
  lowering.registers = {std::ranges::max(vectors), std::ranges::max(masks)};
}

bool fits(Lowering& lowering, const RegisterCount& limits) {
  countRegisters(lowering);
  return lowering.registers.fits(limits);
}

/// For each step, the instructions on the longest path from it to the end of the tile.
std::vector<int> heightsOf(const std::vector<Step>& steps) {
  std::vector<int> heights(steps.size());
  for (size_t at = steps.size(); at-- > 0;) {
    if (!steps[at].invariant && steps[at].name != kBitcast) ++heights[at];
    for (const Operand& each : steps[at].operands)
      if (const auto* result = std::get_if<operand::Result>(&each))
        heights[result->step] = std::max(heights[result->step], heights[at]);
  }
  return heights;
}

/// The steps for each run of `width` stores, highest first.
Lowering interleaved(const Lowering& lowering, const std::vector<int>& heights, int width) {
  std::vector<std::tuple<int, int, int>> order;
  int stores = 0;
  for (int at = 0; at < std::ssize(lowering.steps); ++at) {
    order.emplace_back(stores / width, -heights[at], at);
    if (lowering.steps[at].results.empty()) ++stores;
  }
  std::ranges::sort(order);

  Lowering sorted = lowering;
  std::vector<int> places(order.size());
  const auto renumber = [&](std::vector<Operand>& operands) {
    for (Operand& each : operands)
      if (auto* result = std::get_if<operand::Result>(&each)) result->step = places[result->step];
  };
  for (int place = 0; place < std::ssize(order); ++place) {
    const int at = std::get<2>(order[place]);
    places[at] = place;
    sorted.steps[place] = lowering.steps[at];
    renumber(sorted.steps[place].operands);
  }
  std::ranges::for_each(sorted.outputs, renumber);
  return sorted;
}

}  // namespace

const Operand& uncast(const Lowering& lowering, const Operand& value) {
  const auto* result = std::get_if<operand::Result>(&value);
  if (result == nullptr || lowering.steps[result->step].name != kBitcast) return value;
  return lowering.steps[result->step].operands.front();
}

bool arrange(Lowering& lowering, const RegisterCount& limits) {
  const std::vector<int> heights = heightsOf(lowering.steps);
  const bool isLong = std::ranges::any_of(heights, [](int height) { return height > kShortChain; });
  for (int width = isLong ? std::max(lowering.stores, 1) : 0; width > 0; width /= 2) {
    Lowering sorted = interleaved(lowering, heights, width);
    if (!fits(sorted, limits)) continue;
    lowering = std::move(sorted);
    return true;
  }
  return fits(lowering, limits);
}

}  // namespace lanesmith::search
