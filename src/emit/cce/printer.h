// One function as CCE statements.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "emit/cce/expression.h"
#include "emit/cce/names.h"
#include "front/cce/intrinsics.h"

namespace lanesmith::emit::cce {

class Printer {
 public:
  explicit Printer(const ir::Function& function);

  [[nodiscard]] std::string print() &&;
  /// From `{` to `}`, to follow `head`: the declaration that the function was read from.
  [[nodiscard]] std::vector<std::string> printBody(std::string_view head) &&;

 private:
  /// What is known about one SSA value.
  struct Slot {
    Expression expression;
    const ir::Region* home = nullptr;
    std::string stem;  ///< For its name, if the program gives none.
    const ir::Op* maker = nullptr;
    int uses = 0;
    bool isComputedOn = false;  ///< By scalar arithmetic or control flow, to which its width matters.
    bool isUsedInside = false;  ///< By an op nested deeper than its own region.
    bool isVariable = false;    ///< The expression is a variable that no other value shares.
  };

  /// The statements between two braces. Its registers are declared first, grouped by type.
  struct Block {
    std::map<std::string, std::vector<std::string>> registers;
    std::vector<std::string> lines;
  };

  // printer.cpp
  void countUses(const ir::Region& region);

  [[nodiscard]] std::string stemOf(ir::ValueId value) const;
  [[nodiscard]] const Expression& operator[](ir::ValueId value) const { return slots_[value].expression; }
  void line(std::string text) { blocks_.back().lines.push_back(std::move(text)); }
  /// Makes a variable for `value`. Returns its name.
  std::string declare(ir::ValueId value, const std::string& initializer = {});
  /// Gives `to` a variable that starts as `from`: the same one, where nothing else needs it.
  std::string takeOver(ir::ValueId from, ir::ValueId to);
  void define(ir::ValueId value, const Expression& expression, bool isSimple);
  void openBlock() { blocks_.emplace_back(); }
  void closeBlock(const std::string& head);
  void statements(const ir::Region& region);
  void statement(const ir::Op& op);
  /// Gives `argument` a name, and returns its declaration.
  std::string parameter(ir::ValueId argument);
  void functionBody();

  // control.cpp
  void assign(std::span<const ir::ValueId> variables, std::span<const ir::ValueId> values);
  void body(const ir::Region& region, std::span<const ir::ValueId> variables);
  std::string loopHead(const ir::Op& loop);
  void countedLoop(const ir::Op& loop);
  void whileLoop(const ir::Op& loop);
  void branch(const ir::Op& op);
  void vectorScope(const ir::Op& op);

  // calls.cpp
  void call(const ir::Op& op);
  std::optional<std::string> argument(const ir::Op& op, const front::cce::Parameter& parameter);

  const ir::Function& function_;
  std::vector<Slot> slots_;
  Names names_;
  std::vector<Block> blocks_;
  std::set<ir::ValueId> streamed_;  ///< The registers that `vstur` stores.
  bool inVectorScope_ = false;
  bool opensVectorScopes_ = true;
};

}  // namespace lanesmith::emit::cce
