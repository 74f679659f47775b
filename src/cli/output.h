// The one JSON object that a command prints under `--json`.
#pragma once

#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "support/error.h"

namespace lanesmith::cli {

/// Only the first call of a process prints, so a command and the watchdog that stops it cannot both answer.
/// Bytes that are not UTF-8 are replaced.
void printJson(const nlohmann::ordered_json& answer);

/// `error`, with `file`, `line` and `column` where they are known.
[[nodiscard]] nlohmann::ordered_json errorJson(const Error& error);

/// The answers of a command that did not reach its own.
void printJsonError(const Error& error);
void printJsonUnknown(std::string_view reason);

}  // namespace lanesmith::cli
