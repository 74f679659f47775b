#pragma once

#include <string_view>
#include <vector>

#include "front/mlir/statement.h"
#include "ir/builder.h"

namespace lanesmith::front::mlir {

/// What the types of a family of dialects mean, and its ops other than calls and control flow. This base is
/// VPTO and VMI, where each statement is one op of the IR.
class Dialect {
 public:
  explicit Dialect(const Source& source) : source_(source) {}
  Dialect(const Dialect&) = delete;
  Dialect& operator=(const Dialect&) = delete;
  virtual ~Dialect() = default;

  [[nodiscard]] virtual ir::Language language() const { return ir::Language::Pto; }
  [[nodiscard]] virtual ir::Type type(std::string_view text) const;
  /// Whether an attribute of a loop or a call is a note to some pass, though its name has no dialect.
  [[nodiscard]] virtual bool isAnnotation(std::string_view /*name*/) const { return false; }
  /// Appends the ops that `statement` stands for, and returns its results.
  virtual std::vector<ir::ValueId> translate(const Statement& statement, std::vector<ir::ValueId> operands,
                                             ir::Builder& builder);
  /// Called once `function` has been built from a text with these `arguments`.
  virtual void finish(ir::Function& /*function*/, const std::vector<Typed>& /*arguments*/) const {}

 protected:
  [[nodiscard]] const Source& source() const { return source_; }

 private:
  const Source& source_;
};

}  // namespace lanesmith::front::mlir
