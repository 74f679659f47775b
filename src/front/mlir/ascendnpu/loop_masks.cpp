#include "front/mlir/ascendnpu/loop_masks.h"

#include <utility>

#include <fmt/format.h>

#include "ir/views.h"

namespace lanesmith::front::mlir::ascendnpu {
namespace {

using ir::Element;
using ir::Type;

bool countsWholeVectors(const ir::Op& loop, int lanes, const Facts& facts) {
  const auto isMultiple = [&](ir::ValueId value) {
    const auto found = facts.constants.find(value);
    return found != facts.constants.end() && found->second >= 0 && found->second % lanes == 0;
  };
  return isMultiple(loop.operands[0]) && isMultiple(loop.operands[2]);
}

void simplify(ir::Function& function, ir::Op& loop, const Facts& facts) {
  ir::Region& body = loop.regions.front();
  const Values own{body.arguments.front(), loop.operands[1]};
  for (ir::Op& op : std::exchange(body.ops, {})) {
    const auto given =
        op.results.empty() ? facts.pltmOperands.end() : facts.pltmOperands.find(op.results.front());
    if (given != facts.pltmOperands.end() && given->second == own) {
      const int bits = ir::bits(function.typeOf(op.results.front()).element);
      const int lanes = 8 * ir::kRegisterBytes / bits;
      if (countsWholeVectors(loop, lanes, facts)) {
        ir::Builder builder(function, body, op.location);
        const Type index = Type::scalar(Element::Index);
        const ir::ValueId left = builder.value("arith.subi", {own[1], own[0]}, index);
        op.name = fmt::format("pto.plt_b{}", bits);
        op.operands = {builder.value("arith.index_cast", {left}, Type::scalar(Element::I32))};
        op.results.push_back(function.addValue(Type::scalar(Element::I32)));
      }
    }
    body.ops.push_back(std::move(op));
  }
}

}  // namespace

void simplifyLoopMasks(ir::Function& function, const Facts& facts) {
  ir::walk(function.body, [&](ir::Op& op) {
    if (ir::isFor(op)) simplify(function, op, facts);
  });
}

}  // namespace lanesmith::front::mlir::ascendnpu
