#include "opt/recipe.h"

#include <fmt/ranges.h>

#include "opt/extremes.h"
#include "opt/lane_rule.h"
#include "opt/shuffles.h"
#include "opt/simplify.h"
#include "opt/statistics.h"

namespace lanesmith::opt {

LoopNest transform(LoopNest nest, const Recipe& recipe, const Freedoms& freedoms, const Progress& progress) {
  using enum Capability;
  std::string description;
  const auto apply = [&](Capability capability, const char* text, const std::function<bool()>& pass) {
    description = text;
    if (!recipe.enabled[bit(capability)] || !pass()) return false;
    simplify(nest);
    progress(capability, description, nest);
    return true;
  };
  const auto hoist = [&] {
    apply(Hoist, "moved invariants out of loops",
          [&] { return hoistInvariants(nest, recipe.hoistedRegisters); });
  };

  simplify(nest);
  apply(Unroll, "unrolled short inner loops", [&] { return unrollInnerLoops(nest, recipe.unrollLimit); });
  apply(Forward, "kept stored values in registers, and removed needless stores and barriers",
        [&] { return keepInRegisters(nest, freedoms.scratch); });
  apply(Fuse, "fused loops", [&] {
    if (recipe.pairsPasses) pairPasses(nest);
    return fuseLoops(nest, freedoms.scratch);
  });
  apply(Forward, "kept in registers what was loaded twice", [&] {
    if (!recipe.sharesLoads) return false;
    const bool merged = mergeLoads(nest);
    return numberValues(nest.body, Loads::Share) || merged;
  });
  apply(Algebra, "", [&] {
    const std::vector<std::string> rules = applyLaneRules(nest, builtinLaneRules(), freedoms.nansEqual);
    description = fmt::format("simplified the arithmetic ({})", fmt::join(rules, ", "));
    return !rules.empty();
  });
  apply(Algebra, "took a maximum or minimum before the widening",
        [&] { return freedoms.nansEqual && recipe.narrowsExtremes && narrowExtremes(nest); });
  apply(Shuffles, "replaced gathers or permutations by shuffles", [&] { return replaceGathers(nest); });
  apply(Shuffles, "interleaved in stores", [&] { return recipe.pairsStores && interleaveInStores(nest); });
  apply(Shuffles, "repeated lanes by one permutation",
        [&] { return recipe.permutesRepeats && permuteRepeats(nest); });
  apply(Reductions, "computed only the first lane where no other is read",
        [&] { return computeFirstLanes(nest, freedoms.nansEqual); });
  apply(Streams, "kept unaligned streams open across loops", [&] { return joinStreams(nest); });
  hoist();
  apply(Split, "split a loop over rows into passes, at the statistics that it stores",
        [&] { return recipe.splitsRows && splitRowLoops(nest); });
  apply(Split, "computed the statistics of 64 rows at once",
        [&] { return recipe.batchesStatistics && batchStatistics(nest); });
  const bool packed =
      apply(Reductions, "reduced eight rows at a time", [&] { return recipe.packsRows && packRows(nest); });
  const bool skewed =
      apply(Banks, "moved blocks along diagonals, to avoid bank conflicts", [&] { return skewBlocks(nest); });
  apply(Shuffles, "deinterleaved in loads", [&] { return deinterleaveInLoads(nest); });
  if (packed || skewed) hoist();
  return nest;
}

std::vector<std::function<void(Recipe&)>> recipeVariations() {
  const auto without = [](Capability capability) {
    return [=](Recipe& recipe) { recipe.enabled.reset(bit(capability)); };
  };
  return {[](Recipe& recipe) { recipe.packsRows = false; },
          without(Capability::Reductions),
          without(Capability::Banks),
          [](Recipe& recipe) { recipe.pairsPasses = true; },
          [](Recipe& recipe) { recipe.unrollLimit = 256; },
          [](Recipe& recipe) { recipe.batchesStatistics = true; },
          [](Recipe& recipe) { recipe.splitsRows = recipe.batchesStatistics = true; },
          [](Recipe& recipe) { recipe.pairsStores = true; },
          [](Recipe& recipe) { recipe.permutesRepeats = true; },
          without(Capability::Shuffles),
          without(Capability::Unroll),
          without(Capability::Fuse),

          [](Recipe& recipe) { recipe.sharesLoads = false; },
          [](Recipe& recipe) { recipe.hoistedRegisters = 8; },
          [](Recipe& recipe) { recipe.narrowsExtremes = false; },
          without(Capability::Algebra)};
}

}  // namespace lanesmith::opt
