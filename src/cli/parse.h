// From the words of a command line to a command and its options.
#pragma once

#include <optional>
#include <span>

#include "cli/command.h"

namespace lanesmith::cli {

struct Request {
  const Command* command = nullptr;
  Invocation invocation;
};

/// Gives nothing if it has answered by itself, as it does for `--help` and `--version`. Throws `Error`.
[[nodiscard]] std::optional<Request> parseCommandLine(std::span<const Command> commands,
                                                      std::span<const char* const> words);

}  // namespace lanesmith::cli
