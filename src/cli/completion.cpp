// Shell completions, written from the commands' own descriptions.
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/command.h"

namespace lanesmith::cli {
namespace {

/// The words that may follow each incomplete command: "" is followed by "rules", and "rules" by "check".
std::map<std::string, std::set<std::string>> nextWords(const std::vector<Command>& commands) {
  std::map<std::string, std::set<std::string>> next;
  for (const Command& command : commands) {
    const size_t space = command.name.find(' ');
    const std::string first = command.name.substr(0, space);
    next[""].insert(first);
    if (space != std::string::npos) next[first].insert(command.name.substr(space + 1));
  }
  return next;
}

/// A `case` on the words before the cursor that sets `choices` and `options`. Bash and zsh read it alike.
std::string shellCases(const std::vector<Command>& commands) {
  std::string text = "  local choices= options=--help\n  case \"$typed\" in\n";
  for (const auto& [prefix, words] : nextWords(commands)) {
    text += fmt::format("    '{}') choices='{}' ;;\n", prefix, fmt::join(words, " "));
  }
  for (const Command& command : commands) {
    std::vector<std::string> names{"--help"};
    for (const Option& option : command.allOptions()) {
      if (!option.isOperand()) names.push_back(option.spellings().back());
      if (option.choices.empty()) continue;
      const std::string pattern = option.isOperand() ? "" : fmt::format("*' {}'", option.spellings().back());
      text +=
          fmt::format("    '{}'{}) choices='{}' ;;\n", command.name, pattern, fmt::join(option.choices, " "));
    }
    text += fmt::format("    '{}'*) options='{}' ;;\n", command.name, fmt::join(names, " "));
  }
  return text + "  esac\n";
}

constexpr std::string_view kBash = R"sh(_lanesmith() {{
  local IFS=$' \t\n'
  local word=${{COMP_WORDS[COMP_CWORD]}} typed="${{COMP_WORDS[*]:1:COMP_CWORD-1}}"
{}  [[ $word == -* ]] && choices=$options
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}}
complete -o default -F _lanesmith lanesmith
)sh";

constexpr std::string_view kZsh = R"sh(#compdef lanesmith
  local typed="${{words[2,CURRENT-1]}}"
{}  [[ $PREFIX == -* ]] && choices=$options
  if [[ -n $choices ]]; then compadd -- ${{=choices}}; else _files; fi
)sh";

std::string fishQuoted(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) quoted += (c == '\'' || c == '\\' ? "\\" : "") + std::string(1, c);
  return quoted + "'";
}

std::string fish(const std::vector<Command>& commands) {
  std::string text;
  for (const auto& [prefix, words] : nextWords(commands)) {
    const std::string when =
        prefix.empty() ? "__fish_use_subcommand"
                       : fmt::format("__fish_seen_subcommand_from {}; and not __fish_seen_subcommand_from {}",
                                     prefix, fmt::join(words, " "));
    text += fmt::format("complete -c lanesmith -f -n '{}' -a '{}'\n", when, fmt::join(words, " "));
  }
  for (const Command& command : commands) {
    for (const Option& option : command.allOptions()) {
      if (option.isOperand() && option.choices.empty()) continue;
      text += fmt::format("complete -c lanesmith -n '__fish_seen_subcommand_from {}'",
                          command.name.substr(command.name.find(' ') + 1));
      for (const std::string& name : option.spellings()) {
        if (name.starts_with('-'))
          text += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
      }
      if (!option.value.empty()) text += " -r";
      if (!option.choices.empty()) text += fmt::format(" -f -a '{}'", fmt::join(option.choices, " "));
      text += fmt::format(" -d {}\n", fishQuoted(option.help));
    }
  }
  return text;
}

Exit printCompletion(const Invocation& invocation) {
  const std::vector<Command> commands = allCommands();
  const std::string shell = invocation.text("SHELL");
  if (shell == "bash") fmt::print(kBash, shellCases(commands));
  if (shell == "zsh") fmt::print(kZsh, shellCases(commands));
  if (shell == "fish") fmt::print("{}", fish(commands));
  return Exit::Done;
}

}  // namespace

Command completionCommand() {
  return {"completion",
          "Print the completion script for a shell",
          {{.names = "SHELL", .help = "The shell", .required = true, .choices = {"bash", "zsh", "fish"}}},
          {"source <(lanesmith completion bash)"},
          printCompletion,
          /*takesCommonOptions=*/false};
}

}  // namespace lanesmith::cli
