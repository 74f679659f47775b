#include "cli/picture.h"

#include <cstdlib>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/output.h"
#include "cli/timing.h"
#include "report/terminal.h"

namespace lanesmith::cli {
namespace {

report::TerminalStyle styleOf(const Invocation& invocation) {
  report::TerminalStyle style{.allLanes = invocation.has("--all-lanes")};
  if (isatty(STDOUT_FILENO) == 0) return style;
  if (winsize size{}; ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
    style.columns = size.ws_col;
  style.colour = std::getenv("NO_COLOR") == nullptr;
  return style;
}

nlohmann::ordered_json toJson(const ir::Function& function, const report::Picture& picture) {
  auto rows = nlohmann::ordered_json::array();
  for (const report::Row& row : picture.rows) {
    std::vector<std::string> lanes;
    for (const report::Cell& cell : row.cells) {
      lanes.push_back(cell.fromInput() ? fmt::format("{}[{}]", cell.input, cell.label()) : cell.label());
    }
    rows.push_back({{"line", row.line},
                    {"instruction", row.instruction},
                    {"result", row.target},
                    {"type", ir::spelling(row.element)},
                    {"lanes", lanes}});
  }
  return {{"function", function.name}, {"rows", rows}, {"notes", picture.notes}};
}

}  // namespace

std::vector<Option> withPictureOptions(std::vector<Option> own) {
  own.push_back(
      {"--all-lanes", "", "Draw every lane of a kernel's registers, not just those that fit a line"});
  return own;
}

Exit showPicture(const Invocation& invocation, const isa::Isa& isa, const ir::Function& function) {
  const report::Picture picture =
      report::takePicture(isa, exec::Program(isa, function), {costOptions(invocation, function)});
  invocation.json() ? printJson(toJson(function, picture))
                    : fmt::print("{}", report::drawInTerminal(picture, styleOf(invocation)));
  return Exit::Done;
}

}  // namespace lanesmith::cli
