// Where each value of a function comes from and goes to.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "analysis/evolution.h"

namespace lanesmith::lift {

using analysis::Atom;
using analysis::CountedLoop;
using analysis::evaluate;
using analysis::Evaluation;
using analysis::filled;
using analysis::Index;

/// It refers to the function and its ops, which must stay in place. Safe to share between threads.
class Analysis {
 public:
  Analysis(const isa::Isa& isa, const ir::Function& function, const analysis::ArgumentFacts& arguments = {});

  [[nodiscard]] const isa::Isa& isa() const { return isa_; }
  [[nodiscard]] const ir::Function& function() const { return function_; }
  [[nodiscard]] const ir::Type& typeOf(ir::ValueId value) const { return function_.typeOf(value); }

  /// Null for an argument of the function or of a region.
  [[nodiscard]] const ir::Op* definition(ir::ValueId value) const { return values_[value].definition; }
  /// The op in whose region `value` is defined; null at the top of the function.
  [[nodiscard]] const ir::Op* owner(ir::ValueId value) const { return values_[value].owner; }
  [[nodiscard]] const ir::Op* parent(const ir::Op& op) const { return ops_.at(&op).parent; }
  [[nodiscard]] bool definedInside(ir::ValueId value, const ir::Op& op) const;
  [[nodiscard]] bool isUsed(ir::ValueId value) const { return values_[value].used; }
  /// How many ops stand before `op` in the text.
  [[nodiscard]] int position(const ir::Op& op) const { return ops_.at(&op).position; }
  /// How many ops that order memory or change CTRL stand before `op` in the text.
  [[nodiscard]] int fencesBefore(const ir::Op& op) const { return ops_.at(&op).fences; }

  /// Null for an op with regions and for a terminator.
  [[nodiscard]] const isa::Instruction* instruction(const ir::Op& op) const;
  [[nodiscard]] const analysis::Evolution& evolution() const { return evolution_; }

  /// As `Evolution::of`, but an absolute address has no root: all of those lie in one buffer.
  [[nodiscard]] const Index& form(ir::ValueId value) const { return values_[value].form; }
  /// Whether `index` depends on a value or a counter that `op` defines in its regions.
  [[nodiscard]] bool dependsOn(const Index& index, const ir::Op& op) const;
  /// What the operands of a load or store that are not constant add to each address it touches.
  [[nodiscard]] std::optional<Index> addressOffset(const ir::Op& op) const;

 private:
  struct ValueFacts {
    const ir::Op* definition = nullptr;
    const ir::Op* owner = nullptr;
    Index form;
    bool used = false;
  };
  struct OpFacts {
    const ir::Op* parent = nullptr;
    int position = 0;
    int fences = 0;
    std::optional<isa::Instruction> instruction;
  };

  void visit(const ir::Region& region, const ir::Op* owner);

  const isa::Isa& isa_;
  const ir::Function& function_;
  analysis::OpTable table_;
  analysis::Evolution evolution_;
  std::vector<ValueFacts> values_;
  std::unordered_map<const ir::Op*, OpFacts> ops_;
  int fences_ = 0;
};

/// The greatest power of two, up to 32, that `address` is evidently a multiple of.
[[nodiscard]] int alignmentOf(const Index& address);

/// A copy of all of `op` but its regions.
[[nodiscard]] ir::Op withoutRegions(const ir::Op& op);

/// The ops that `values` are made by, directly or not, through registers and masks, in the order of the text.
/// It does not look behind an op of the name `boundary`.
[[nodiscard]] std::vector<const ir::Op*> cone(const Analysis& analysis, std::vector<ir::ValueId> values,
                                              std::string_view boundary = {});

}  // namespace lanesmith::lift
