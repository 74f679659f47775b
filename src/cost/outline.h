// A program cut down to what decides its cycles: control flow, addresses and vector instructions.
#pragma once

#include <vector>

#include "cost/trace.h"
#include "isa/isa.h"

namespace lanesmith::cost {

struct Node;

struct Body {
  std::vector<Node> nodes;
  std::span<const ir::ValueId> arguments;
  std::span<const ir::ValueId> yielded;
  Control work;  ///< Its own scalar ops and divisions, if it lies in a loop of a vector scope.
};

struct Node {
  enum class Kind : uint8_t {
    // The integer ops of which addresses are made. They are too frequent to go through their specs.
    Add,
    Subtract,
    Multiply,
    SignExtend,
    ZeroExtend,

    Scalar,    ///< Any other op on scalars.
    Pointer,   ///< It gives a pointer that is linear in its operands.
    Vector,    ///< It has a register, mask or align state, or it is a barrier.
    Boundary,  ///< DMA or a sync, which ends a run of vector instructions that have no scope around them.
    Wait,      ///< A scalar load, which keeps the next scope from being queued early.
    Scope,
    If,
    For,
    While,
  };

  Kind kind = Kind::Scalar;
  const ir::Op* op = nullptr;
  const isa::Instruction* instruction = nullptr;
  /// Only its first execution has to be evaluated. Of a loop: its bounds are constants.
  bool once = false;
  bool givesScalar = false;   ///< Of a vector op: an address or a branch depends on a scalar result.
  bool givesIndices = false;  ///< Of a vector op: the banks of a gather or scatter depend on its result.
  /// Of an integer op: the bits of a word that its first operand, and its result, do not use.
  uint8_t operandSlack = 0;
  uint8_t resultSlack = 0;
  /// Of a vector op: into `Outline::sites`. Of a loop: into `Outline::loops`, unless it is scalar code.
  int index = kNoLoop;
  std::vector<Body> bodies;
};

struct Outline {
  Body body;
  std::vector<Site> sites;
  std::vector<Loop> loops;
  std::vector<bool> varies;  ///< By value: whether it may differ between two executions of its op.
};

/// It refers to `program`.
[[nodiscard]] Outline outlineOf(const Model& model, const exec::Program& program);

/// The register that holds the indices of `op`, a gather or a scatter.
[[nodiscard]] std::optional<ir::ValueId> indexOperand(const ir::Function& function, const ir::Op& op,
                                                      const isa::Traits& traits);

}  // namespace lanesmith::cost
