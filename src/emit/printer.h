#pragma once

#include <functional>
#include <string>

#include "emit/op_text.h"
#include "emit/value_names.h"

namespace lanesmith::emit {

/// Prints the ops and regions of one function. Each method takes the indentation of the line it starts on,
/// and returns text that starts past that indentation and has no final line end.
class Printer {
 public:
  using TypeSpelling = std::function<std::string(ir::ValueId)>;

  /// By default, types are spelled as in VPTO.
  Printer(const ir::Function& function, ValueNames& names, Form form, TypeSpelling typeOf = {});

  [[nodiscard]] std::string op(const ir::Op& op, const std::string& indent);
  /// The function's body, from `{` to `}`. `labelled` names its arguments inside, as the generic form does.
  [[nodiscard]] std::string body(bool labelled, const std::string& indent);
  /// The whole function, with `attributes` (`name` or `name = value`).
  [[nodiscard]] std::string function(const std::vector<std::string>& attributes, const std::string& indent);

 private:
  [[nodiscard]] SpelledOp spell(const ir::Op& op);
  [[nodiscard]] std::string arguments(const ir::Region& region);
  [[nodiscard]] std::string region(const ir::Region& region, bool labelled, std::string_view terminator,
                                   const std::string& indent);
  [[nodiscard]] std::string assignments(const ir::Op& op, size_t firstOperand, size_t firstArgument);
  [[nodiscard]] std::string withRegions(const ir::Op& op, const std::string& indent);
  [[nodiscard]] std::string genericWithRegions(const ir::Op& op, const std::string& indent);

  const ir::Function& function_;
  ValueNames& names_;
  Form form_;
  TypeSpelling typeOf_;
};

}  // namespace lanesmith::emit
