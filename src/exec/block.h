// A program's ops beside their specs. For the files of this folder.
#pragma once

#include <optional>
#include <vector>

#include "exec/program.h"

namespace lanesmith::exec {

struct Step {
  enum class Kind : uint8_t { Instruction, Scope, For, If, While };
  Kind kind = Kind::Instruction;
  const ir::Op* op = nullptr;
  std::optional<isa::Instruction> instruction;
  /// It only computes registers, or masks from registers, so no address or branch can depend on it.
  bool dataOnly = false;

  std::vector<Program::Block> blocks;
};

struct Program::Block {
  const ir::Region* region = nullptr;
  std::vector<Step> steps;
  std::vector<ir::ValueId> yielded;  ///< The operands of the terminator.
};

/// For each value of `function`, whose body is `body`: whether it steers, as in `Program::steers`.
[[nodiscard]] std::vector<bool> findSteering(const ir::Function& function, const Program::Block& body);

}  // namespace lanesmith::exec
