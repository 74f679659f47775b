// What is being asked: the programs, how their arguments pair, and the integers that range.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "exec/program.h"
#include "exec/run.h"
#include "prove/options.h"
#include "prove/predicate.h"

namespace lanesmith::prove {

/// Arguments or results that stand for one value: one on each side, or a logical one and the registers that
/// hold it.
struct Pair {
  int source = 0;
  int sourceCount = 1;
  int target = 0;
  int targetCount = 1;
};

/// An integer that the proof ranges over: an argument, a special register that tells blocks apart, or a field
/// in memory that steers the program, as tiling data does.
struct Parameter {
  std::string name;
  int argument = -1;  ///< Its position in the source, if it is an argument.
  Range range;
  bool constrained = false;  ///< By the user, and not only by its types.
  ir::Element type = ir::Element::S64;
  std::optional<exec::InputByte> field;
  std::optional<int64_t>
      lost;  ///< A value that the user asked for, and that only the source's type can hold.

  [[nodiscard]] bool isBlock() const { return argument < 0 && !field; }
};

struct Question {
  /// Throws `Error` if the signatures do not pair, or an assumption cannot be read. `second` is null to ask
  /// about one program alone.
  Question(const exec::Program& first, const exec::Program* second, Options given);

  const exec::Program* source;
  const exec::Program* target;
  Options options;
  std::vector<Pair> arguments;
  std::vector<Pair> results;
  std::vector<Parameter> parameters;
  std::vector<Predicate> assumptions;
  /// If set, the second pointer argument is the buffer of the first.
  std::optional<std::pair<int, int>> aliased;

  [[nodiscard]] const ir::Function& function() const { return source->function(); }
  /// Makes a parameter of the integer that memory holds at `at`. False if it overlaps one, or there are many.
  bool addField(exec::InputByte at, ir::Element type);
  void assume(const std::string& text);
  /// Whether the user has given a range to every integer argument.
  [[nodiscard]] bool isBounded() const;
  [[nodiscard]] bool compares(isa::BufferId buffer) const;
  /// The parameter that an integer argument is.
  [[nodiscard]] std::optional<size_t> axisOf(int argument) const;
  /// The parameter for the block's index, if a program asks for it. The next one is the number of blocks.
  [[nodiscard]] std::optional<size_t> blockAxis() const;
  /// The name and the value of each parameter.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> spell(
      const std::vector<int64_t>& integers) const;
};

}  // namespace lanesmith::prove
