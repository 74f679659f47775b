// Commands as data, so that the parser, the help, the man page and the completions share one description.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "support/deadline.h"

namespace lanesmith::cli {

inline constexpr std::string_view kDescription =
    "A superoptimizer and equivalence checker for the vector unit of the Ascend A5.";

enum class Exit : uint8_t { Done = 0, Failed = 1, BadInput = 2, Unknown = 3 };

struct Option {
  std::string names;  ///< `--out`, `-o,--output`, or an operand's name such as `KERNEL`.
  std::string value;  ///< What follows it, such as `FILE`; empty for a flag or an operand.
  std::string help;
  bool repeats = false;
  bool required = false;
  std::vector<std::string> choices;

  [[nodiscard]] bool isOperand() const { return !names.starts_with('-'); }
  /// `names`, one by one.
  [[nodiscard]] std::vector<std::string> spellings() const;
};

/// What the user typed, keyed by the last of each option's names.
struct Invocation {
  std::map<std::string, std::vector<std::string>, std::less<>> given;
  Deadline deadline;  ///< From `--timeout`.

  [[nodiscard]] bool has(std::string_view name) const { return given.contains(name); }
  [[nodiscard]] std::vector<std::string> all(std::string_view name) const;
  [[nodiscard]] std::string text(std::string_view name, std::string otherwise = {}) const;
  /// Throws `Error` unless the value is a whole number from `least` to `most`.
  [[nodiscard]] int64_t integer(std::string_view name, int64_t otherwise, int64_t least, int64_t most) const;
  [[nodiscard]] bool json() const { return has("--json"); }
};

struct Command {
  std::string name;  ///< Two words for a subcommand: `rules check`.
  std::string summary;
  std::vector<Option> options;
  std::vector<std::string> examples;
  /// May throw `Error` (exit 2) and `OutOfTime` (exit 3).
  std::function<Exit(const Invocation&)> run;
  /// `--json`, `--jobs`, `--timeout`, `--specs` and `--timing`.
  bool takesCommonOptions = true;

  /// Its own, then the common ones.
  [[nodiscard]] std::vector<Option> allOptions() const;
};

[[nodiscard]] std::vector<Option> commonOptions();
[[nodiscard]] std::vector<Command> allCommands();

/// Runs the command that the arguments name, and returns the exit code.
[[nodiscard]] int dispatch(int argc, const char* const* argv);

}  // namespace lanesmith::cli
