// Interned ops, each with its class. All of it is found by running the op's spec, and none from its name.
#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "analysis/evaluate.h"

namespace lanesmith::analysis {

enum class OpClass : uint8_t {
  Scalar,     ///< It computes on scalars and pointers alone.
  Bitcast,    ///< It changes only the type of a register or a mask.
  LaneWise,   ///< It treats all 32-bit lanes alike, each by itself. So does a broadcast of a scalar.
  CrossLane,  ///< Any other computation: a shuffle, a reduction, an iota or a partial mask.
  TailMask,   ///< It makes a mask from a count, and gives what is left of the count.
  Load,
  Store,
  Indexed,  ///< A gather or a scatter.
  Stream,   ///< It has the state of an unaligned stream.
  Barrier,
  Stateful,  ///< It changes a special register, or uses a pipe other than the vector unit's.
};

struct OpInfo {
  isa::Form form;
  isa::Instruction instruction;
  uint64_t hash = 0;
  OpClass opClass = OpClass::Scalar;

  /// The positions of its pointer, and of an integer that is added to its address; -1 for none.
  int pointerOperand = -1;
  int offsetOperand = -1;
  /// For each operand, the bytes that one unit of it adds to the address, and to the pointer that is given.
  std::vector<int64_t> addressScales;
  std::vector<int64_t> advanceScales;
  /// The bytes that the pointer which is given moves by in any case.
  int64_t advance = 0;
  /// How many adjacent bytes a load or store touches under a full mask. 0 if that depends on an operand.
  int extent = 0;
  /// It loads or stores one whole register at an offset, with its bytes in their order.
  bool movesVerbatim = false;
  /// Nothing that it gives or stores depends on the inactive lanes of its operands.
  bool hidesInactiveLanes = false;

  [[nodiscard]] const isa::Traits& traits() const { return instruction.traits(); }
  [[nodiscard]] bool is(OpClass other) const { return opClass == other; }
  [[nodiscard]] bool accessesMemory() const { return traits().loads || traits().stores; }
  /// Empty if it has no such attribute.
  [[nodiscard]] std::string_view text(std::string_view attribute) const;
};

/// The ops of one function's language, under its CTRL on entry. An `OpInfo` lives as long as its table. Safe
/// to share between threads.
class OpTable {
 public:
  OpTable(const isa::Isa& isa, const ir::Function& function)
      : isa_(isa), language_(function.language), ctrl_(function.entryCtrl) {}

  /// Throws a located `Error` for a form that the language lacks.
  [[nodiscard]] const OpInfo& of(const isa::Form& form, const Location& where = {}) const;
  [[nodiscard]] const OpInfo& of(const ir::Function& function, const ir::Op& op) const {
    return of(isa::Form::of(function, op), op.location);
  }
  /// Null unless both PTOAS and the vendor have the form, so that it may be written into any kernel.
  [[nodiscard]] const OpInfo* find(const isa::Form& form) const;

  /// The forms that `find` gives and that differ from `info` in this attribute alone, or not at all.
  [[nodiscard]] std::vector<const OpInfo*> variants(const OpInfo& info, std::string_view attribute) const;

  [[nodiscard]] Evaluation run(const OpInfo& info, term::Pool& pool,
                               std::span<const isa::Value> operands) const {
    return evaluate(info.instruction, ctrl_, pool, operands, info.form.results.size());
  }

 private:
  const isa::Isa& isa_;
  ir::Language language_;
  uint64_t ctrl_;
  mutable std::mutex mutex_;
  mutable std::unordered_map<isa::Form, std::unique_ptr<const OpInfo>, isa::FormHash> known_;
};

}  // namespace lanesmith::analysis
