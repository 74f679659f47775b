#include "front/mlir/interfaces.h"

#include <fmt/format.h>

namespace lanesmith::front::mlir {
namespace {

using ir::Type;

Types joined(Types first, const Types& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

}  // namespace

std::vector<Interface> interfaces(const Source& source, const Statement& statement, const Types& operands,
                                  const Types& results) {
  const Type condition = Type::scalar(ir::Element::I1);
  const auto requireOperands = [&](const Types& wanted) {
    requireTypes(source, statement.at, fmt::format("the operands of {}", statement.name), operands, wanted);
  };
  if (statement.name == "scf.for") {
    const bool countable = !operands.empty() && ir::isIntegerScalar(operands[0]);
    const Type counter = countable ? operands[0] : Type::scalar(ir::Element::Index);
    requireOperands(joined({counter, counter, counter}, results));
    return {{joined({counter}, results), {"scf.yield", results}}};
  }
  if (statement.name == "scf.if") {
    requireOperands({condition});
    const Interface arm{{}, {"scf.yield", results}};
    return {arm, arm};
  }
  if (statement.name == "scf.while") {
    return {{operands, {"scf.condition", joined({condition}, results)}}, {results, {"scf.yield", operands}}};
  }
  requireTypes(source, statement.at, fmt::format("the results of {}", statement.name), results, {});
  if (statement.name != "pto.strict_vecscope") requireOperands({});
  return {{operands, {}}};
}

void requireTypes(const Source& source, std::string_view at, std::string_view what, const Types& found,
                  const Types& wanted) {
  if (found == wanted) return;
  source.fail(at, fmt::format("type mismatch: {} must be {}, not {}", what, ir::spelling(wanted),
                              ir::spelling(found)));
}

}  // namespace lanesmith::front::mlir
