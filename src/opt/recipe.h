// The transformations that change what a nest computes with, in the one order in which they run.
#pragma once

#include <functional>

#include "opt/capability.h"
#include "opt/memory.h"

namespace lanesmith::opt {

/// The choices that only the cost model can make.
struct Recipe {
  Capabilities enabled;
  int unrollLimit = 64;       ///< In instructions.
  int hoistedRegisters = 24;  ///< For each loop.
  bool sharesLoads = true;    ///< A value that is loaded twice stays in its register.
  bool pairsPasses = false;
  bool packsRows = true;
  bool splitsRows = false;
  bool batchesStatistics = false;
  bool pairsStores = false;
  bool permutesRepeats = false;
  bool narrowsExtremes = true;

  bool operator==(const Recipe&) const = default;
};

/// What the proof will allow.
struct Freedoms {
  Scratch scratch;
  bool nansEqual = false;
};

/// Receives each transformation that changed the nest, with the nest after it.
using Progress = std::function<void(Capability, const std::string& description, const LoopNest&)>;

[[nodiscard]] LoopNest transform(LoopNest nest, const Recipe& recipe, const Freedoms& freedoms,
                                 const Progress& progress);

/// Each changes one choice of the default recipe.
[[nodiscard]] std::vector<std::function<void(Recipe&)>> recipeVariations();

}  // namespace lanesmith::opt
