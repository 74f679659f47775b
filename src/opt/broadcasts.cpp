// The results of reductions: cheaper ways to make them, and to spread them over a register.
#include <algorithm>
#include <map>

#include "opt/rewriter.h"
#include "opt/shuffles.h"
#include "opt/uses.h"

namespace lanesmith::opt {
namespace {

using ir::Element;

/// Rewrites a value of which only the first lane is read.
class FirstLane {
 public:
  FirstLane(Rewriter& rewriter, const Uses& uses, Element element, bool nansEqual)
      : rewriter_(rewriter), uses_(uses), laneBytes_(ir::bytes(element)), nansEqual_(nansEqual) {}

  ValueId of(ValueId value) {
    const Statement* maker = rewriter_.definition(value);
    const auto hasOtherLanes = [&](const ir::Type& type) {
      return isVector(type) && ir::bytes(type.element) != laneBytes_;
    };
    if (maker == nullptr || maker->results.size() != 1 || !rewriter_.isUnmasked(*maker) ||
        std::ranges::any_of(maker->info->form.operands, hasOtherLanes) ||
        hasOtherLanes(maker->info->form.results[0]))
      return value;
    if (broadcastsFirstLane(*maker)) return maker->value(0);
    if (!maker->is(OpClass::LaneWise) || uses_.count(value) != 1) return value;
    Statement copy = *maker;
    for (size_t i = 0; i < copy.operands.size(); ++i) {
      if (isVector(copy.info->form.operands[i])) copy.operands[i] = of(copy.value(i));
    }
    if (const std::optional<ValueId> merged = reducedOnce(copy)) return *merged;
    return copy.operands == maker->operands ? value : rewriter_.add(std::move(copy))[0];
  }

 private:
  /// The greater of two maxima is the maximum of the greater lanes. Likewise for minima.
  std::optional<ValueId> reducedOnce(Statement pairwise) {
    const char* name = pairwise.isNamed("pto.vmax")   ? "pto.vcmax"
                       : pairwise.isNamed("pto.vmin") ? "pto.vcmin"
                                                      : nullptr;
    const ir::Type& type = pairwise.info->form.results[0];
    if (name == nullptr || (!nansEqual_ && !ir::isInteger(type.element))) return std::nullopt;
    Statement reduction;
    for (const size_t side : {0, 1}) {
      const Statement* maker = rewriter_.definition(pairwise.value(side));
      if (maker == nullptr || !maker->isNamed(name) || maker->info->form.results[0] != type ||
          !rewriter_.isUnmasked(*maker) || uses_.count(pairwise.value(side)) > 1)
        return std::nullopt;
      reduction = *maker;
      pairwise.operands[side] = maker->operands[0];
    }
    reduction.operands[0] = rewriter_.add(std::move(pairwise))[0];
    return rewriter_.add(std::move(reduction))[0];
  }

  Rewriter& rewriter_;
  const Uses& uses_;
  int laneBytes_;
  bool nansEqual_;
};

bool storesFirstLane(Rewriter& rewriter, const Statement& store) {
  if (!store.isNamed("pto.vsts")) return false;
  const int laneBytes = ir::bytes(store.info->form.operands[0].element);
  if (store.info->extent == laneBytes) return true;
  const isa::Value* mask = store.mask() ? rewriter.constantOf(*store.mask()) : nullptr;
  return mask != nullptr && store.info->extent == ir::kRegisterBytes && !store.info->traits().ignoresMask &&
         store.info->traits().maskLaneBytes <= laneBytes &&
         std::all_of(mask->terms.begin() + laneBytes, mask->terms.end(),
                     [](term::Term bit) { return bit.is(0); });
}

/// A register that has the lanes of `from`, from `first` on, each `2^depth` times.
struct Repeat {
  ValueId from;
  int depth = 0;
  int first = 0;
  int lanes = 0;
};

std::optional<Values> permuteRepeat(Rewriter& rewriter, const Statement& doubling,
                                    std::map<ValueId, Repeat>& known) {
  if (!doubling.isNamed("pto.vintlv") || doubling.value(0) != doubling.value(1)) return std::nullopt;
  const ir::Type& type = doubling.info->form.results[0];
  const auto found = known.find(doubling.value(0));
  Repeat repeat = found != known.end() && found->second.lanes == type.lanes
                      ? found->second
                      : Repeat{doubling.value(0), 0, 0, type.lanes};
  if (type.lanes >> ++repeat.depth == 0) return std::nullopt;
  const int laneBytes = ir::bytes(type.element);
  const Element word = unsignedOf(laneBytes);
  Values results = doubling.results;
  for (ValueId& result : results) {
    if (repeat.depth > 1) {
      ValueId indices = rewriter.compute("pto.vshrs", word, {rewriter.iota(laneBytes), Index(repeat.depth)});
      if (repeat.first != 0) indices = rewriter.compute("pto.vadds", word, {indices, Index(repeat.first)});
      result = rewriter.permute(type.element, repeat.from, indices);
    }
    known.insert_or_assign(result, repeat);
    repeat.first += type.lanes >> repeat.depth;
  }
  return repeat.depth > 1 ? std::optional(results) : std::nullopt;
}

}  // namespace

bool computeFirstLanes(LoopNest& nest, bool nansEqual) {
  const Uses uses(nest.body);
  return Rewriter::run(nest, [&](Rewriter& rewriter, const Statement& reader) -> std::optional<Values> {
    if (!broadcastsFirstLane(reader) && !storesFirstLane(rewriter, reader)) return std::nullopt;
    Statement copy = reader;
    copy.operands[0] =
        FirstLane(rewriter, uses, reader.info->form.operands[0].element, nansEqual).of(reader.value(0));
    return copy.operands == reader.operands ? std::nullopt : std::optional(rewriter.add(std::move(copy)));
  });
}

bool permuteRepeats(LoopNest& nest) {
  std::map<ValueId, Repeat> known;
  return Rewriter::run(
      nest, [&](Rewriter& rewriter, const Statement& each) { return permuteRepeat(rewriter, each, known); });
}

}  // namespace lanesmith::opt
