// A rule's instructions: straight-line VPTO in which `$from`, `$to`, `$rnd` and `$sat` stand for an instance.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ir/program.h"
#include "rules/key.h"

namespace lanesmith::rules {

struct Step {
  std::string op;
  std::vector<std::string> inputs;
  std::vector<Output> outputs;
  /// A constant operand that follows the first pointer among the inputs.
  std::optional<int64_t> offset;
  std::vector<ir::Attribute> attributes;  ///< Sorted by name.
  Location location;

  bool operator==(const Step& other) const;
};

struct Recipe {
  std::vector<Step> steps;
  std::vector<std::string> results;  ///< The result's registers, in PTOAS's order.

  bool operator==(const Recipe&) const = default;
};

/// What a recipe starts from, in order: `src` or the registers `x0`, `x1`, ..., then `dst`, then `count`.
/// A general rule names its own.
[[nodiscard]] std::vector<Output> parameters(const Key& key, Mask mask);

/// The function that `recipe` is for one instance. Throws a located `Error` for an undefined name or type.
[[nodiscard]] ir::Function instantiate(const Recipe& recipe, const Key& key, Mask mask,
                                       const Instance& instance);

/// The two functions that a lane-wise rule says are equal: its logical op on a vector in two deinterleaved
/// registers, and its instructions on each of those.
[[nodiscard]] std::pair<ir::Function, ir::Function> instantiateLaneWise(const Recipe& match,
                                                                        const Recipe& recipe, const Key& key,
                                                                        const Instance& instance);

/// The inverse of `instantiate`, for a function without regions.
[[nodiscard]] Recipe generalize(const ir::Function& function, const Key& key, Mask mask,
                                const Instance& instance);

/// `unit`, which goes from memory to memory, once for each `unitLanes` of `lanes`. The value that it names
/// `rest` is the `count` of the next repeat. Steps that depend on no parameter are not repeated.
[[nodiscard]] Recipe repeat(const Recipe& unit, int unitLanes, int lanes);

/// For each step, whether it depends on no parameter, and so can be hoisted out of any loop.
[[nodiscard]] std::vector<bool> findInvariantSteps(const Recipe& recipe);

/// As in a listing: `v2 = vcvt v0, m0 {part = P0}`.
[[nodiscard]] std::string spelling(const Step& step);

}  // namespace lanesmith::rules
