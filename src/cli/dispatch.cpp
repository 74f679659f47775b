#include <cstdio>
#include <cstdlib>
#include <optional>

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>

#include "cli/command.h"
#include "support/error.h"

namespace lanesmith::cli {
namespace {

void addOption(CLI::App& app, const Option& option, Invocation& invocation) {
  const std::string key = option.names.substr(option.names.rfind(',') + 1);
  const bool operand = !option.names.starts_with('-');
  if (!operand && option.value.empty()) {
    app.add_flag_callback(option.names, [&invocation, key] { invocation.given[key] = {""}; }, option.help);
    return;
  }
  const auto keep = [&invocation, key](const CLI::results_t& values) {
    invocation.given[key] = values;
    return true;
  };
  CLI::Option* added = app.add_option(option.names, keep, option.help);
  added->type_name(option.value)->required(option.required);
  if (option.repeats) added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  if (option.repeats && operand)
    added->expected(1, CLI::detail::expected_max_vector_size)->allow_extra_args();
  if (!option.choices.empty()) added->check(CLI::IsMember(option.choices));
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
  }
  CLI::App& app = *parent->add_subcommand(name, command.summary);
  for (const Option& option : command.options) addOption(app, option, invocation);
  for (const Option& option : commonOptions()) addOption(app, option, invocation);
  app.footer(fmt::format("Examples:\n  {}", fmt::join(command.examples, "\n  ")));
  return app;
}

Deadline deadlineOf(const Invocation& invocation) {
  if (!invocation.has("--timeout")) return {};
  const std::string typed = invocation.text("--timeout");
  char* end = nullptr;
  const double seconds = std::strtod(typed.c_str(), &end);
  if (*end != '\0' || !(seconds > 0)) {
    throw Error(fmt::format("--timeout takes a positive number of seconds, not '{}'", typed));
  }
  return Deadline::after(seconds);
}

Exit execute(const Command& command, Invocation& invocation) {
  try {
    invocation.deadline = deadlineOf(invocation);
    std::optional<tbb::global_control> threads;
    if (invocation.has("--jobs")) {
      threads.emplace(tbb::global_control::max_allowed_parallelism, invocation.integer("--jobs", 1, 1, 4096));
    }
    return command.run(invocation);
  } catch (const Error& error) {
    fmt::print(stderr, "{}\n", error.what());
    return Exit::BadInput;
  } catch (const OutOfTime&) {
    fmt::print(stderr, "lanesmith: out of time\n");
    return Exit::Unknown;
  }
}

}  // namespace

int dispatch(int argc, const char* const* argv) {
  CLI::App root("A superoptimizer and equivalence checker for the vector unit of the Ascend A5.",
                "lanesmith");
  root.set_version_flag("--version", "lanesmith " LANESMITH_VERSION);
  root.require_subcommand(1);
  Invocation invocation;
  const std::vector<Command> commands = allCommands();
  const Command* chosen = nullptr;
  for (const Command& command : commands) {
    addCommand(root, command, invocation).callback([&] { chosen = &command; });
  }
  try {
    root.parse(argc, argv);
  } catch (const CLI::Success& done) {
    return root.exit(done);
  } catch (const CLI::ParseError& error) {
    fmt::print(stderr, "lanesmith: error: {}\nRun with --help for the usage.\n", error.what());
    return static_cast<int>(Exit::BadInput);
  }
  return static_cast<int>(execute(*chosen, invocation));
}

}  // namespace lanesmith::cli
