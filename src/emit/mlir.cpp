#include "emit/mlir.h"

#include <fmt/format.h>

#include "emit/printer.h"

namespace lanesmith::emit {

std::string printMlir(const ir::Function& function, Form form) {
  constexpr std::string_view kAttributes =
      "{pto.kernel_kind = #pto.kernel_kind<vector>, pto.target_arch = \"a5\"}";
  std::vector<std::string> markers = function.markers;
  std::erase_if(markers, [](const std::string& marker) {
    return !marker.starts_with("pto.") && marker != "hacc.entry";
  });
  ValueNames names(function);
  const std::string text = Printer(function, names, form).function(markers, "  ");
  if (form == Form::Generic)
    return fmt::format("\"builtin.module\"() ({{\n  {}\n}}) {} : () -> ()\n", text, kAttributes);
  return fmt::format("module attributes {} {{\n  {}\n}}\n", kAttributes, text);
}

}  // namespace lanesmith::emit
