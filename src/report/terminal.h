#pragma once

#include "report/picture.h"

namespace lanesmith::report {

struct TerminalStyle {
  int columns = 110;
  bool allLanes = false;  ///< Wraps each row, instead of leaving out its middle.
  bool colour = false;
};

/// One line for each row, then a legend. Ends with a newline.
[[nodiscard]] std::string drawInTerminal(const Picture& picture, const TerminalStyle& style = {});

}  // namespace lanesmith::report
