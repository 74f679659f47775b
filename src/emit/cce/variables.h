// The variables that hold values. In a vector scope, values of one name share a register where they can, as
// they did in the author's code.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "emit/cce/blocks.h"
#include "emit/cce/closed_forms.h"
#include "emit/cce/lifetimes.h"
#include "emit/cce/names.h"
#include "emit/cce/scalars.h"
#include "ir/views.h"

namespace lanesmith::emit::cce {

/// It declares each variable in `blocks`.
class Variables {
 public:
  Variables(const ClosedForms& forms, Blocks& blocks);

  [[nodiscard]] Names& names() { return names_; }
  /// Of the vector scope that is being printed, or is next.
  [[nodiscard]] Scalars& scalars();
  /// Nothing that is declared before the scope gets one of these names.
  void avoid(Words words) { avoided_ = std::move(words); }

  /// Says that `op` is printed next.
  void reach(const ir::Op& op) { now_ = lifetimes_.timeOf(op); }
  /// Names the registers that `op` gives after the buffer that their data came from.
  void inheritSubject(const ir::Op& op);
  /// Forgets the scope's registers. If it has braces, their names are free again.
  void leaveScope(bool hasBraces);

  /// An integer from a closed form may have any type. `stem` names what it needs from before the scope.
  [[nodiscard]] Expression valueOf(ir::ValueId value, const std::string& stem = "value");
  /// An integer has the width of its value.
  [[nodiscard]] Expression typed(ir::ValueId value);
  [[nodiscard]] std::string stemOf(ir::ValueId value) const;
  [[nodiscard]] ir::ValueId originOf(ir::ValueId value) const { return lifetimes_.originOf(value); }
  [[nodiscard]] const ir::Op* makerOf(ir::ValueId value) const { return slots_[value].maker; }
  [[nodiscard]] bool isUsed(ir::ValueId value) const { return slots_[value].uses > 0; }
  /// Whether a variable holds it that no other value shares.
  [[nodiscard]] bool hasVariable(ir::ValueId value) const { return slots_[value].isVariable; }
  /// What holds it so far. Its text is empty if nothing does.
  [[nodiscard]] const Expression& holderOf(ir::ValueId value) const { return slots_[value].expression; }

  /// Says that `expression`, which is declared already, holds `value`.
  void bind(ir::ValueId value, Expression expression) { slots_[value].expression = std::move(expression); }
  /// The same, for what the author's code holds before the scope.
  void bindOutside(ir::ValueId value, Expression expression);
  /// `value` is `expression`, which gets a name if it is long or is used often, unless it `isSimple`.
  void define(ir::ValueId value, const Expression& expression, bool isSimple);
  /// Gives `value` a variable, and returns its name. With a `maker`, that may be one of its operands'.
  std::string declare(ir::ValueId value, const std::string& initializer = {}, const ir::Op* maker = nullptr);
  std::string declareOwn(ir::ValueId value, const std::string& initializer);
  /// Gives `to` a variable that starts as `from`: the same one, where nothing else needs it.
  std::string takeOver(ir::ValueId from, ir::ValueId to);
  /// These give one variable to all the roles of a carried value: before its loop, and after.
  void carryIn(const ir::ForOp::Carried& carried);
  void carryOut(const ir::ForOp::Carried& carried);

 private:
  /// A register or a mask of a vector scope, which values hold one after another.
  struct Variable {
    Expression expression;
    std::string stem;
    ir::ValueId holder = 0;
    int busyUntil = 0;
  };

  /// What is known about one SSA value.
  struct Slot {
    Expression expression;
    const ir::Region* home = nullptr;
    const ir::Op* maker = nullptr;
    Stem stem;  ///< For its name, if the program gives none.
    Variable* variable = nullptr;
    std::optional<ir::ValueId> destination;  ///< The carried value that it becomes in the next trip.
    int uses = 0;
    bool isUsedInside = false;  ///< By an op nested deeper than its own region.
    bool isVariable = false;    ///< The expression is a variable that no other value shares.
  };

  void countUses(const ir::Region& region);
  [[nodiscard]] Variable* freeVariable(ir::ValueId value, const ir::Op* maker);
  void hold(Variable& variable, ir::ValueId value);
  std::string hoist(const ir::Type& type, const std::string& stem, const std::string& initializer);
  Expression recompute(ir::ValueId value);

  const ClosedForms& forms_;
  const ir::Function& function_;
  const Lifetimes lifetimes_;
  Blocks& blocks_;
  std::vector<Slot> slots_;
  Names names_;
  Words avoided_;
  int now_ = 0;
  std::optional<Scalars> scalars_;
  std::deque<Variable> variables_;
};

}  // namespace lanesmith::emit::cce
