// What is being asked: the programs, how their arguments pair, and the integers that range.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "exec/program.h"
#include "prove/box.h"
#include "prove/options.h"

namespace lanesmith::prove {

/// Arguments or results that stand for one value: one on each side, or a logical one and the registers that
/// hold it.
struct Pair {
  int source = 0;
  int sourceCount = 1;
  int target = 0;
  int targetCount = 1;
};

/// An integer argument, or a special register that tells blocks apart.
struct Parameter {
  std::string name;
  int argument = -1;  ///< Its position in the source; -1 for a special register.
  Range range;
  bool constrained = false;  ///< By the user, and not only by its types.
};

struct Question {
  /// Throws `Error` if the signatures do not pair. `second` is null to ask about one program alone.
  Question(const exec::Program& first, const exec::Program* second, Options given);

  const exec::Program* source;
  const exec::Program* target;
  Options options;
  std::vector<Pair> arguments;
  std::vector<Pair> results;
  std::vector<Parameter> parameters;  ///< One for each axis of a box.

  [[nodiscard]] const ir::Function& function() const { return source->function(); }
  [[nodiscard]] Box wholeBox() const;
  /// Whether the user has given a range to every integer argument.
  [[nodiscard]] bool isBounded() const;
  [[nodiscard]] bool compares(isa::BufferId buffer) const;
  /// The axis of an integer argument.
  [[nodiscard]] std::optional<size_t> axisOf(int argument) const;
  /// Names and values, as `--arg` takes them.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> spell(
      const std::vector<int64_t>& integers) const;
};

}  // namespace lanesmith::prove
