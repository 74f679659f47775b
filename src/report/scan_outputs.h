// A scan as a page for people, and as SARIF for the tools that show findings beside the code.
#pragma once

#include <string>

#include "driver/scan/scan.h"

namespace lanesmith::report {

[[nodiscard]] std::string scanPage(const driver::Scan& scan, std::string_view subject);

/// SARIF 2.1.0.
[[nodiscard]] std::string sarif(const driver::Scan& scan);

}  // namespace lanesmith::report
