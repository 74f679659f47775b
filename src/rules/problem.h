// The problems that `discover` solves, and the file that states them as families.
#pragma once

#include <string>
#include <vector>

#include "rules/key.h"
#include "rules/recipe.h"
#include "support/files.h"

namespace lanesmith::rules {

inline constexpr int kProblemVersion = 1;

/// The keys that one rule could cover: those of a family that differ only in types of the same widths, in
/// modes and in gaps.
struct Problem {
  std::string name;  ///< Its rules' names start with it.
  Key key;
  /// What a rule may demand and must promise. Each needs a rule; the easiest to meet comes first.
  std::vector<Conditions> variants;
  Recipe match;  ///< For a rewrite or a lane-wise rule.
  Recipe given;  ///< The instructions of a general rule, which are proved and not searched for.
  Location location;
};

/// The part of a problem's name that follows its family's: `b32-b8.x256.d4-c`.
[[nodiscard]] std::string shapeName(const Key& key, Mask mask);

/// The problems of every family in `file`, in its order. Throws a located `Error`.
[[nodiscard]] std::vector<Problem> parseProblems(const NamedText& file);

}  // namespace lanesmith::rules

namespace lanesmith::embedded {
/// The files of `search/`, named relative to it.
[[nodiscard]] std::vector<NamedText> catalog();
}  // namespace lanesmith::embedded
