#include "cli/parse.h"

#include <algorithm>

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/error.h"
#include "support/text.h"
#include "support/version.h"

namespace lanesmith::cli {
namespace {

void addOption(CLI::App& app, const Option& option, Invocation& invocation) {
  const std::string key = option.spellings().back();
  const bool operand = option.isOperand();
  if (!operand && option.value.empty()) {
    app.add_flag_callback(option.names, [&invocation, key] { invocation.given[key] = {""}; }, option.help);
    return;
  }
  const auto keep = [&invocation, key](const CLI::results_t& values) {
    std::ranges::copy(values, std::back_inserter(invocation.given[key]));
    return true;
  };
  CLI::Option* added = app.add_option(option.names, keep, option.help);
  added->type_name(option.value)->required(option.required);
  if (option.repeats) added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  if (option.repeats && operand) {
    added->expected(1, CLI::detail::expected_max_vector_size)->allow_extra_args();
  }
  if (!option.choices.empty()) added->check(CLI::IsMember(option.choices));
}

std::string examplesOf(std::span<const std::string> examples) {
  return fmt::format("Examples:\n  {}", fmt::join(examples, "\n  "));
}

CLI::App& addCommand(CLI::App& root, const Command& command, Invocation& invocation) {
  CLI::App* parent = &root;
  std::string name = command.name;
  if (const size_t space = name.find(' '); space != std::string::npos) {
    const std::string group = name.substr(0, space);
    const auto known = root.get_subcommands([&](CLI::App* app) { return app->get_name() == group; });
    parent =
        known.empty() ? root.add_subcommand(group, "Work with " + group)->require_subcommand(1) : known[0];
    name.erase(0, space + 1);
    parent->description(parent->get_description() + (known.empty() ? ": " : ", ") + name);
  }
  CLI::App& app = *parent->add_subcommand(name, command.summary);
  for (const Option& option : command.allOptions()) addOption(app, option, invocation);
  app.footer(examplesOf(command.examples));
  return app;
}

Deadline deadlineOf(const Invocation& invocation) {
  if (!invocation.has("--timeout")) return {};
  const std::string typed = invocation.text("--timeout");
  const double seconds = parseNumber<double>(typed.substr(typed.starts_with('+') ? 1 : 0)).value_or(0);
  if (!(seconds > 0)) {
    throw Error(fmt::format("--timeout takes a positive number of seconds, not '{}'", typed));
  }
  return Deadline::after(seconds);
}

/// Says what was wrong in the terms of the innermost command that was recognised.
[[noreturn]] void failUsage(const CLI::App& root, const CLI::ParseError& error) {
  const CLI::App* app = &root;
  std::string path = root.get_name();
  while (!app->get_subcommands().empty()) {
    app = app->get_subcommands().front();
    path += " " + app->get_name();
  }
  std::vector<std::string> choices;
  for (const CLI::App* choice : app->get_subcommands({})) choices.push_back(choice->get_name());
  const std::vector<std::string> strays = root.remaining(/*recurse=*/true);
  const auto option =
      std::ranges::find_if(strays, [](const std::string& word) { return word.size() > 1 && word[0] == '-'; });
  std::string problem = error.what();
  // The parser passes over a first word that it does not know, and may take a later one for the command.
  const bool skipped = app != &root && !root.remaining().empty() && !root.remaining()[0].starts_with('-');
  if (skipped) {
    problem = fmt::format("unknown command '{}'", root.remaining()[0]);
  } else if (!choices.empty() && (strays.empty() || option != strays.begin())) {
    problem =
        fmt::format("{}; the commands are {}",
                    strays.empty() ? "no command given" : fmt::format("unknown command '{}'", strays[0]),
                    fmt::join(choices, ", "));
  } else if (option != strays.end()) {
    problem = fmt::format("unknown option '{}'", *option);
  }
  throw Error(fmt::format("{}\nRun '{} --help' for the usage.", problem, path));
}

}  // namespace

std::optional<Request> parseCommandLine(std::span<const Command> commands,
                                        std::span<const char* const> words) {
  CLI::App root(std::string(kDescription), "lanesmith");
  root.set_version_flag("--version", "lanesmith " + version());
  root.require_subcommand(1);
  Request request;
  for (const Option& option : commonOptions()) addOption(root, option, request.invocation);
  std::vector<std::string> examples;
  for (const Command& command : commands) {
    addCommand(root, command, request.invocation).callback([&] { request.command = &command; });
    if (command.takesCommonOptions && !command.examples.empty()) examples.push_back(command.examples.front());
  }
  root.footer(fmt::format("{}\n\nRun 'lanesmith COMMAND --help' for the options of a command.",
                          examplesOf(examples)));
  // `help optimize` is `optimize --help`.
  std::vector<const char*> given(words.begin(), words.end());
  if (given.size() > 1 && std::string_view(given[1]) == "help") {
    given.erase(given.begin() + 1);
    given.push_back("--help");
  }
  try {
    root.parse(static_cast<int>(given.size()), given.data());
  } catch (const CLI::Success& done) {
    root.exit(done);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    failUsage(root, error);
  }
  request.invocation.deadline = deadlineOf(request.invocation);
  return request;
}

}  // namespace lanesmith::cli
