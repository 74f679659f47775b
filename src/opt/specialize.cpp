#include <algorithm>

#include "ir/builder.h"
#include "ir/scopes.h"
#include "opt/optimizer.h"

namespace lanesmith::opt {

ir::Function specialize(const isa::Isa& isa, ir::Function function,
                        const analysis::ArgumentFacts& arguments) {
  if (std::ranges::none_of(arguments, [](const auto& each) { return each.second.range.size() == 1; }))
    return function;
  const analysis::OpTable ops(isa, function);
  const ir::Function original = function;
  const analysis::Evolution open(ops, original);
  const analysis::Evolution fixed(ops, original, arguments);
  for (ir::Op* scope : ir::scopesOf(function.body)) {
    ir::Region constants;
    ir::Builder builder(function, constants, scope->location);
    std::vector<ir::Op>& body = scope->regions.front().ops;
    ir::walk(scope->regions.front(), [&](ir::Op& op) {
      for (ValueId& operand : op.operands) {
        const ir::Type& type = original.typeOf(operand);
        if (isIntegerScalar(type) && fixed.of(operand).isConstant() && !open.of(operand).isConstant())
          operand = builder.constant(type.element, fixed.of(operand).constant());
      }
    });
    body.insert(body.begin(), constants.ops.begin(), constants.ops.end());
  }
  return function;
}

}  // namespace lanesmith::opt
