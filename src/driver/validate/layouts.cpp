#include "driver/validate/layouts.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <fmt/format.h>

#include "prove/placement.h"
#include "support/text.h"

namespace lanesmith::driver {
namespace {

using ir::Layout;
using ir::Type;
using Types = std::span<const Type>;

constexpr size_t kMostGuesses = 4096;

/// `logical` under each layout of PTOAS that puts its lanes somewhere else, contiguous first.
std::vector<Type> withEachLayout(Type logical) {
  using enum Layout::Kind;
  std::vector<Type> types;
  std::set<std::vector<std::pair<int, int>>> seen;
  for (const int stride : {1, 2, 4}) {
    for (const Layout& layout :
         {Layout{Contiguous, 1, stride}, Layout{Deinterleaved, 2, stride}, Layout{Deinterleaved, 4, stride},
          Layout{BlockDeinterleaved, 2}, Layout{BlockDeinterleaved, 4},
          Layout{GroupSlots, logical.lanes, stride, 8}, Layout{GroupSlots, logical.lanes, stride, 1}}) {
      if (stride > 1 && stride * ir::bytes(logical.element) > 4) continue;
      logical.layout = layout;
      std::vector<std::pair<int, int>> places;
      for (int lane = 0; lane < logical.lanes; ++lane) {
        const ir::Place place = placeOf(logical, lane);
        places.emplace_back(place.reg, place.lane);
      }
      if (seen.insert(std::move(places)).second) types.push_back(logical);
    }
  }
  return types;
}

/// Walks along two signatures, and chooses a layout wherever a value with none meets physical registers.
class Guesser {
 public:
  Guesser(const ir::Function& source, const ir::Function& target)
      : lists_{{{source.argumentTypes(), target.argumentTypes()}, {source.resultTypes, target.resultTypes}}} {
  }

  std::vector<LayoutGuess> all() && {
    pair(0, {});
    return std::move(found_);
  }

 private:
  /// `next` is the position in the source's list and in the target's.
  void pair(size_t list, std::array<size_t, 2> next) {
    if (found_.size() == kMostGuesses || ++steps_ > 16 * kMostGuesses) return;
    if (list == lists_.size()) {
      if (!chosen_.empty()) found_.push_back(chosen_);
      return;
    }
    const std::array rest{Types(lists_[list][0]).subspan(next[0]), Types(lists_[list][1]).subspan(next[1])};
    if (rest[0].empty() && rest[1].empty()) return pair(list + 1, {});
    if (rest[0].empty() || rest[1].empty()) return;
    if (isLogical(rest[0][0]) == isLogical(rest[1][0])) return pair(list, {next[0] + 1, next[1] + 1});

    const size_t side = isLogical(rest[0][0]) ? 0 : 1;
    const Types physical = rest[1 - side];
    if (!isData(physical[0])) return;
    const Type logical = prove::laidOut(rest[side][0], physical[0]);
    for (const Type& type : logical.layout ? std::vector{logical} : withEachLayout(logical)) {
      const auto count = static_cast<size_t>(ir::registerCount(type));
      const auto holds = [&](const Type& each) { return isData(each) && isMask(each) == isMask(type); };
      if (count > physical.size() || !std::ranges::all_of(physical.first(count), holds)) continue;
      std::array after = next;
      after[side] += 1;
      after[1 - side] += count;
      if (!logical.layout) chosen_.push_back({side == 0, list == 1, next[side], type});
      pair(list, after);
      if (!logical.layout) chosen_.pop_back();
    }
  }

  std::array<std::array<std::vector<Type>, 2>, 2> lists_;  ///< Arguments and results, of each function.
  LayoutGuess chosen_;
  std::vector<LayoutGuess> found_;
  size_t steps_ = 0;
};

/// Values of one length and width mostly share a layout, since lane-wise ops need them to.
size_t variety(const LayoutGuess& guess) {
  std::set<std::tuple<int, int, Layout::Kind, int, int>> kinds;
  for (const LaidOutValue& value : guess) {
    const Layout layout = value.type.layout.value_or(Layout{});
    kinds.emplace(value.type.lanes, ir::bytes(value.type.element), layout.kind, layout.factor,
                  layout.laneStride);
  }
  return kinds.size();
}

ir::Op relayout(ir::ValueId from, ir::ValueId to, const ir::Function& function) {
  return {.name = isMask(function.typeOf(to)) ? "pto.vmi.ensure_mask_layout" : "pto.vmi.ensure_layout",
          .operands = {from},
          .results = {to},
          .location = function.location};
}

}  // namespace

std::vector<LayoutGuess> guessLayouts(const ir::Function& source, const ir::Function& target) {
  std::multimap<size_t, LayoutGuess> byVariety;
  for (const LayoutGuess& guess : Guesser(source, target).all()) byVariety.emplace(variety(guess), guess);
  std::vector<LayoutGuess> guesses;
  for (auto& [count, guess] : byVariety) guesses.push_back(std::move(guess));
  return guesses;
}

void applyLayouts(const LayoutGuess& guess, ir::Function& source, ir::Function& target) {
  for (const LaidOutValue& value : guess) {
    ir::Function& function = value.inSource ? source : target;
    std::vector<ir::Op>& ops = function.body.ops;
    ir::ValueId& slot = (value.isResult ? ops.back().operands : function.body.arguments)[value.position];
    const ir::ValueId old = slot;
    const ir::ValueId laidOut = slot = function.addValue(value.type, function.values[old].name);
    if (value.isResult) {
      function.resultTypes[value.position] = value.type;
      ops.insert(ops.end() - 1, relayout(old, laidOut, function));
    } else {
      ops.insert(ops.begin(), relayout(laidOut, old, function));
    }
  }
}

bool isContiguous(const LayoutGuess& guess) {
  return std::ranges::all_of(guess, [](const LaidOutValue& value) { return value.type.layout == Layout{}; });
}

std::string describe(const LayoutGuess& guess) {
  std::vector<std::string> values;
  for (const LaidOutValue& value : guess)
    values.push_back(fmt::format("{} {} is {}", value.isResult ? "result" : "argument", value.position,
                                 spelling(value.type)));
  return enumerated(values, "and");
}

}  // namespace lanesmith::driver
