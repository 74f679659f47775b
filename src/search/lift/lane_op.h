// Which ops work lane by lane, and the VPTO op that does the same: both read from the specs.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "isa/isa.h"

namespace lanesmith::lift {

struct LaneOperand {
  enum class Kind : uint8_t { Vector, Scalar, Mask };
  Kind kind = Kind::Vector;
  ir::Element element = ir::Element::I1;
  int position = 0;  ///< Among the operands of the op that was lifted.
  /// For each lane of the result, the lane of a vector or the bit of a mask that it reads; -1 for none.
  std::vector<int> lanes;
};

/// A VPTO op as it acts on one lane: it has no `part`.
struct LaneOp {
  std::string name;
  std::vector<ir::Attribute> attributes;
  std::vector<LaneOperand> operands;  ///< In VPTO's order.
  ir::Element result = ir::Element::I1;
};

/// The op of VPTO that has the mnemonic of this op of VMI. It may not exist.
[[nodiscard]] std::string namesakeOf(std::string_view logical);

/// Remembers each answer, which lives as long as it does. One thread at a time.
class LaneOps {
 public:
  LaneOps(const isa::Isa& isa, const ir::Function& function)
      : isa_(isa), language_(function.language), ctrl_(function.entryCtrl) {}

  /// Null if a lane of the result depends on several of an operand, or if no VPTO op computes it.
  [[nodiscard]] const LaneOp* find(const isa::Form& form);

 private:
  const isa::Isa& isa_;
  ir::Language language_;
  uint64_t ctrl_;
  std::map<std::string, std::optional<LaneOp>> known_;
};

}  // namespace lanesmith::lift
