// The man page, written from the commands' own descriptions.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/command.h"
#include "support/version.h"

namespace lanesmith::cli {
namespace {

std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') || text.starts_with('\'') ? "\\&" : "";
  for (const char c : text) escaped += c == '\\' ? "\\e" : c == '-' ? "\\-" : std::string(1, c);
  return escaped;
}

std::string describeOptions(const std::vector<Option>& options) {
  std::string text;
  for (const Option& option : options) {
    const std::string value =
        option.choices.empty() ? option.value : fmt::format("{}", fmt::join(option.choices, "|"));
    text +=
        fmt::format(".TP\n\\fB{}\\fR{}\n{}\n", roff(fmt::format("{}", fmt::join(option.spellings(), ", "))),
                    value.empty() ? "" : fmt::format(" \\fI{}\\fR", roff(value)), roff(option.help));
  }
  return text;
}

std::string synopsis(const Command& command) {
  std::string text = fmt::format("\\fBlanesmith {}\\fR", command.name);
  for (const Option& option : command.options) {
    if (!option.isOperand() && !option.required) continue;
    const std::string word =
        option.isOperand() ? option.names : option.spellings().front() + " " + option.value;
    const std::string shown = fmt::format("\\fI{}\\fR{}", roff(word), option.repeats ? "..." : "");
    text += option.required ? " " + shown : " [" + shown + "]";
  }
  return text + (command.takesCommonOptions ? " [\\fIoptions\\fR]\n.br\n" : "\n.br\n");
}

constexpr std::string_view kClosingSections = R"(.SH EXIT STATUS
.TP
.B 0
Done; for \fBverify\fR and \fBrules check\fR, proved; for \fBlint\fR, no errors.
.TP
.B 1
Different, a fault, a lint error, or a rule that does not hold.
.TP
.B 2
Bad usage, bad input, or something unsupported.
.TP
.B 3
Unknown: out of time, or the answer rests on an open fact.
.SH SEE ALSO
The manual and the example kernels, in \fIshare/doc/lanesmith\fR below the installation prefix.
)";

Exit printManual(const Invocation& /*invocation*/) {
  const std::vector<Command> commands = allCommands();
  fmt::print(".TH LANESMITH 1 \"\" \"lanesmith {}\"\n.SH NAME\nlanesmith \\- {}\n.SH SYNOPSIS\n", version(),
             kDescription);
  for (const Command& command : commands) fmt::print("{}", synopsis(command));
  fmt::print(".SH COMMON OPTIONS\n{}.SH COMMANDS\n", describeOptions(commonOptions()));
  for (const Command& command : commands) {
    fmt::print(".SS {}\n{}.\n{}.PP\n.EX\n", command.name, roff(command.summary),
               describeOptions(command.options));
    for (const std::string& example : command.examples) fmt::print("{}\n", roff(example));
    fmt::print(".EE\n");
  }
  fmt::print("{}", kClosingSections);
  return Exit::Done;
}

}  // namespace

Command manualCommand() {
  return {"manual",    "Print the man page",        {}, {"lanesmith manual | man -l -"},
          printManual, /*takesCommonOptions=*/false};
}

}  // namespace lanesmith::cli
