// A verdict as commands print it.
#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

#include "cli/command.h"
#include "prove/verify.h"

namespace lanesmith::cli {

[[nodiscard]] nlohmann::ordered_json toJson(const prove::Verdict& verdict);

[[nodiscard]] Exit exitOf(const prove::Verdict& verdict);

}  // namespace lanesmith::cli
