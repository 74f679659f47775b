// What the search answers: straight-line VPTO for one tile.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cost/timing.h"
#include "ir/builder.h"
#include "search/lanes.h"
#include "search/problem.h"

namespace lanesmith::search {

namespace operand {

/// Result `index` of an earlier step.
struct Result {
  int step = 0;
  int index = 0;
  auto operator<=>(const Result&) const = default;
};

/// Register `index` of an input.
struct Register {
  int input = 0;
  int index = 0;
  auto operator<=>(const Register&) const = default;
};

struct Scalar {
  int scalar = 0;
  auto operator<=>(const Scalar&) const = default;
};

struct Constant {
  ir::Element element = ir::Element::I32;
  int64_t bits = 0;
  auto operator<=>(const Constant&) const = default;
};

/// A place in a stream. It becomes a pointer and an offset, or one advanced pointer if not `indexed`.
struct Address {
  bool output = false;
  int port = 0;
  int64_t offset = 0;  ///< In the stream's elements.
  bool indexed = true;
  auto operator<=>(const Address&) const = default;
};

/// The i32 from which a store's tail mask is made: `scale * clamp(remaining - first, 0, count)`.
struct Tail {
  int output = 0;
  int first = 0;
  int count = 0;
  int scale = 1;
  auto operator<=>(const Tail&) const = default;
};

}  // namespace operand

using Operand = std::variant<operand::Result, operand::Register, operand::Scalar, operand::Constant,
                             operand::Address, operand::Tail>;

/// One VPTO op.
struct Step {
  std::string name;
  std::vector<Operand> operands;
  std::vector<ir::Type> results;
  std::vector<ir::Attribute> attributes;
  /// The same for every tile, as a mask or an index vector is, so that it can be hoisted.
  bool invariant = false;

  bool operator==(const Step&) const = default;
};

struct Lowering {
  std::vector<Step> steps;
  /// For each output, its registers; none for a stream.
  std::vector<std::vector<Operand>> outputs;

  /// Vector instructions for each tile: neither invariant steps nor bitcasts count.
  int instructions = 0;
  int loads = 0;
  int stores = 0;
  /// Of those instructions, under the default scenario.
  cost::Use use{};
  /// The most that are live at once, counting the invariants.
  RegisterCount registers{0, 0};

  /// The port bound of one tile, in cycles.
  [[nodiscard]] double cycles() const;
};

/// The values that stand for a port.
struct PortBinding {
  /// For a stream: a pointer to its element type, and an `index` offset from it in elements.
  ir::ValueId pointer = 0;
  std::optional<ir::ValueId> offset;
  /// For an output stream of a prefix problem: how many of its elements to write, as an i32 or an `index`. It
  /// may be negative or above the lane count.
  ir::ValueId remaining = 0;
  /// For an input in registers, typed as its element.
  std::vector<ir::ValueId> registers;
};

struct Bindings {
  std::vector<PortBinding> inputs;
  std::vector<PortBinding> outputs;
  std::vector<ir::ValueId> scalars;
};

/// Appends the steps to `builder`, and returns the registers of each output.
std::vector<std::vector<ir::ValueId>> instantiate(const Lowering& lowering, const Bindings& bindings,
                                                  ir::Builder& builder);

/// The instructions of one tile, such as `2 vldsx2 DINTLV_B32, 4 vcvt, 2 vor, 2 vsts PK_B16`.
[[nodiscard]] std::string summarize(const Lowering& lowering);

}  // namespace lanesmith::search
