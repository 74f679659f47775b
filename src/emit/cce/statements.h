// Ops as statements. The values that cross a region's boundary are variables declared outside it.
#pragma once

#include <span>

#include "emit/cce/calls.h"

namespace lanesmith::emit::cce {

class Statements {
 public:
  /// Unless it `opensVectorScopes`, the code is already inside one.
  Statements(const ClosedForms& forms, const Style& style, Variables& variables, Blocks& blocks,
             bool opensVectorScopes)
      : forms_(forms),
        function_(forms.function()),
        style_(style),
        variables_(variables),
        blocks_(blocks),
        calls_(forms, style, variables, blocks),
        opensVectorScopes_(opensVectorScopes) {}

  [[nodiscard]] Calls& calls() { return calls_; }
  /// All but its terminator.
  void print(const ir::Region& region);
  void vectorScope(const ir::Op& op);

 private:
  void statement(const ir::Op& op);
  void compute(const ir::Op& op, std::span<const Expression> operands);
  void assign(std::span<const ir::ValueId> variables, std::span<const ir::ValueId> values);
  void body(const ir::Region& region, std::span<const ir::ValueId> variables);
  std::string openLoop(const ir::Op& op, const std::string& counter);
  void countedLoop(const ir::Op& op);
  void whileLoop(const ir::Op& loop);
  void branch(const ir::Op& op);

  const ClosedForms& forms_;
  const ir::Function& function_;
  const Style& style_;
  Variables& variables_;
  Blocks& blocks_;
  Calls calls_;
  bool opensVectorScopes_;
};

}  // namespace lanesmith::emit::cce
