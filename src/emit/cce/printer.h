// One function, or one of its vector scopes, as C++ statements.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "emit/cce/closed_forms.h"
#include "emit/cce/comments.h"
#include "emit/cce/lifetimes.h"
#include "emit/cce/names.h"
#include "emit/cce/register_api.h"
#include "emit/cce/scalars.h"
#include "front/cce/intrinsics.h"

namespace lanesmith::emit::cce {

class Printer {
 public:
  Printer(const isa::Isa& isa, const ir::Function& function, Style style, Comments comments = {});

  [[nodiscard]] std::string print() &&;
  /// The statements to follow `head`: the declaration that the function was read from.
  [[nodiscard]] Lines printBody(std::string_view head) &&;
  /// The function's one scope, from what `source` has where that starts. Nothing that is declared before the
  /// scope gets a name that is `avoided`.
  [[nodiscard]] Lines printScope(const front::cce::Extracted& source, bool opensScope, Words avoided) &&;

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

  /// The statements between two braces. Its registers are declared first, grouped by type.
  struct Block {
    Lines traits;
    std::vector<std::pair<std::string, std::vector<std::string>>> registers;
    Lines lines;
  };

  // printer.cpp
  void countUses(const ir::Region& region);
  void line(std::string text) { blocks_.back().lines.push_back({std::move(text)}); }
  void openBlock() { blocks_.emplace_back(); }
  [[nodiscard]] Lines takeBlock();
  void closeBlock(const std::string& head);
  void statements(const ir::Region& region);
  void statement(const ir::Op& op);
  void compute(const ir::Op& op, std::span<const Expression> operands);
  /// Gives `argument` a name, and returns its declaration.
  std::string parameter(ir::ValueId argument);
  void functionBody();
  [[nodiscard]] Lines finish();

  // variables.cpp
  [[nodiscard]] std::string stemOf(ir::ValueId value) const;
  void inheritSubject(const ir::Op& op);
  /// An integer from a closed form may have any type. `stem` names what it needs from before the scope.
  [[nodiscard]] Expression valueOf(ir::ValueId value, const std::string& stem = "value");
  /// An integer has the width of its value.
  [[nodiscard]] Expression typed(ir::ValueId value);
  [[nodiscard]] Variable* freeVariable(ir::ValueId value, const ir::Op* maker);
  void hold(Variable& variable, ir::ValueId value);
  /// Gives `value` a variable, and returns its name. With a `maker`, that may be one of its operands'.
  std::string declare(ir::ValueId value, const std::string& initializer = {}, const ir::Op* maker = nullptr);
  std::string declareOwn(ir::ValueId value, const std::string& initializer);
  void declareRegister(Block& block, const std::string& type, const std::string& name);
  /// Gives `to` a variable that starts as `from`: the same one, where nothing else needs it.
  std::string takeOver(ir::ValueId from, ir::ValueId to);
  void define(ir::ValueId value, const Expression& expression, bool isSimple);

  // surroundings.cpp
  void startScalars();
  void adopt(const front::cce::Extracted& source);
  std::string hoist(const ir::Type& type, const std::string& stem, const std::string& initializer);
  Expression recompute(ir::ValueId value);

  // control.cpp
  void assign(std::span<const ir::ValueId> variables, std::span<const ir::ValueId> values);
  void body(const ir::Region& region, std::span<const ir::ValueId> variables);
  std::string openLoop(const ir::Op& loop, const std::string& counter);
  void countedLoop(const ir::Op& loop);
  void whileLoop(const ir::Op& loop);
  void branch(const ir::Op& op);
  void vectorScope(const ir::Op& op);

  // calls.cpp
  void call(const ir::Op& op);
  std::optional<std::string> argument(const ir::Op& op, const front::cce::Parameter& parameter);
  std::string laneScalar(const ir::Op& op, ir::ValueId value);
  void addressWords(const ir::Op& op, const front::cce::Intrinsic& form, ApiCall& call);
  void typeWords(const ir::Op& op, const front::cce::Intrinsic& form, ApiCall& call);
  std::string castTrait(const std::string& stem, const std::string& fields);

  const isa::Isa& isa_;
  const ClosedForms forms_;
  const ir::Function& function_;
  const Lifetimes lifetimes_;
  const Style style_;
  Comments comments_;
  std::vector<Slot> slots_;
  Names names_;
  Words avoided_;
  std::vector<Block> blocks_;
  std::set<ir::ValueId> streamed_;  ///< The registers that `vstur` stores.
  /// The author's constants, by their types and bits. Two with one value leave an empty name.
  std::map<std::pair<ir::Element, int64_t>, std::string> constants_;
  int now_ = 0;
  bool opensVectorScopes_ = true;

  // Of the vector scope that is being printed.
  std::optional<size_t> scope_;  ///< Its block.
  std::optional<Scalars> scalars_;
  std::deque<Variable> variables_;
  std::map<std::string, std::string> traits_;
};

}  // namespace lanesmith::emit::cce
