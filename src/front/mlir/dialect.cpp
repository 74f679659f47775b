#include "front/mlir/dialect.h"

#include "front/mlir/attributes.h"
#include "front/mlir/types.h"

namespace lanesmith::front::mlir {

ir::Type Dialect::type(std::string_view text) const { return parseType(source_, text); }

std::vector<ir::ValueId> Dialect::translate(const Statement& statement, std::vector<ir::ValueId> operands,
                                            ir::Builder& builder) {
  std::vector<ir::Type> results;
  results.reserve(statement.resultTypes.size());
  for (const std::string_view written : statement.resultTypes) results.push_back(type(written));
  return builder.op(std::string(statement.name), std::move(operands), results,
                    readAttributes(source_, statement, results.empty() ? ir::Type{} : results.front()));
}

}  // namespace lanesmith::front::mlir
