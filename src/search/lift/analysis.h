// Where each value of a function comes from, and closed forms for its integers and pointers.
#pragma once

#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "analysis/evaluate.h"
#include "ir/views.h"
#include "search/lift/affine.h"

namespace lanesmith::lift {

using analysis::evaluate;
using analysis::Evaluation;
using analysis::filled;

/// An `scf.for` with a constant step.
struct Loop {
  ir::ValueId counter = 0;  ///< The atom that counts its trips.
  Affine lower;
  Affine extent;  ///< The upper bound less the lower.
  int64_t step = 1;

  /// If known.
  [[nodiscard]] std::optional<int64_t> trips() const;
};

/// It refers to the function and its ops, which must stay in place. Safe to share between threads.
class Analysis {
 public:
  Analysis(const isa::Isa& isa, const ir::Function& function);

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
  /// Null unless `op` is such a loop.
  [[nodiscard]] const Loop* loop(const ir::Op& op) const;
  /// The loop whose trips `atom` counts, if any.
  [[nodiscard]] const Loop* loopCountedBy(ir::ValueId atom) const;

  /// Of a scalar or a pointer. A float is a constant, its bits, or an atom.
  [[nodiscard]] const Affine& form(ir::ValueId value) const { return values_[value].form; }
  /// Whether the program widens this atom with zeros.
  [[nodiscard]] bool isUnsigned(ir::ValueId atom) const { return unsigned_.contains(atom); }
  /// The pointer from which an address is made; none for an absolute address.
  [[nodiscard]] std::optional<ir::ValueId> root(const Affine& address) const;
  /// The greatest power of two, up to 32, that `address` is evidently a multiple of.
  [[nodiscard]] int alignmentOf(const Affine& address) const;
  /// What the operands of a load or store that are not constant add to each address it touches.
  [[nodiscard]] std::optional<Affine> addressOffset(const ir::Op& op) const;

 private:
  struct ValueFacts {
    const ir::Op* definition = nullptr;
    const ir::Op* owner = nullptr;
    Affine form;
    bool used = false;
  };
  struct OpFacts {
    const ir::Op* parent = nullptr;
    int position = 0;
    int fences = 0;
    std::optional<isa::Instruction> instruction;
    std::optional<Loop> loop;
  };

  void visit(const ir::Region& region, const ir::Op* owner);
  void visitLoop(const ir::Op& op);
  void closeCarried(const ir::Op& op, const Loop& loop);
  void deriveResults(const ir::Op& op);
  [[nodiscard]] std::optional<Affine> arithmetic(const ir::Op& op);
  [[nodiscard]] bool variesWithLoop(const Affine& form) const;

  const isa::Isa& isa_;
  const ir::Function& function_;
  std::vector<ValueFacts> values_;
  std::unordered_map<const ir::Op*, OpFacts> ops_;
  std::set<ir::ValueId> unsigned_;
  int fences_ = 0;
};

/// The name of an op without its dialect.
[[nodiscard]] inline std::string stemOf(const std::string& name) { return name.substr(name.rfind('.') + 1); }

/// A copy of all of `op` but its regions.
[[nodiscard]] ir::Op withoutRegions(const ir::Op& op);

/// The ops that `values` are made by, directly or not, through registers and masks, in the order of the text.
/// It does not look behind an op of the name `boundary`.
[[nodiscard]] std::vector<const ir::Op*> cone(const Analysis& analysis, std::vector<ir::ValueId> values,
                                              std::string_view boundary = {});

}  // namespace lanesmith::lift
