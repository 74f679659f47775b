#include "emit/ave.h"

#include <algorithm>

#include <fmt/format.h>

#include "emit/ave_ops.h"
#include "emit/printer.h"
#include "emit/splicer.h"

namespace lanesmith::emit {
namespace {

Printer printerFor(const ir::Function& function, ValueNames& names) {
  const auto spell = [&function](ir::ValueId value) {
    const ir::Type& type = function.typeOf(value);
    if (type.is(ir::Type::Kind::Pointer)) return function.values[value].memref;
    if (type.is(ir::Type::Kind::Register))
      return fmt::format("vector<{}x{}>", type.lanes, ir::spelling(type.element));
    if (type.is(ir::Type::Kind::Mask))
      return fmt::format("vector<{}xi1>", ir::kRegisterBytes / ir::bytes(type.element));
    return ir::spelling(type);
  };
  return {function, names, Form::Custom, spell};
}

}  // namespace

std::string printAve(const ir::Function& function) {
  const ir::Function made = inAveOps(function);
  ValueNames names(made);
  const std::vector<std::string> attributes{"hivm.func_core_type = #hivm.func_core_type<AIV>",
                                            "hivm.vector_function", "no_inline"};
  return printerFor(made, names).function(attributes, "") + '\n';
}

std::string spliceAve(std::string_view text, const ir::Function& function) {
  if (function.bodySpan.empty() || std::ranges::count(function.markers, "hivm.vector_function") == 0)
    return printAve(function);
  const ir::Function made = inAveOps(function);
  ValueNames names(made);
  for (const ir::ValueId argument : made.body.arguments) names.keep(argument);
  Printer printer = printerFor(made, names);
  return withNewBody(text, function, printer);
}

}  // namespace lanesmith::emit
