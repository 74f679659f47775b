#include "cli/command.h"

namespace lanesmith::cli {

// Each is defined in the file of its name.
Command optimizeCommand();

Command verifyCommand();

Command lintCommand();

Command runCommand();

Command costCommand();

Command completionCommand();
Command manualCommand();

Command discoverCommand();

Command rulesApplyCommand();
Command rulesCheckCommand();
Command rulesExportCommand();
Command rulesMergeCommand();

Command algebraCheckCommand();
Command algebraDiscoverCommand();

Command explainCommand();
Command scanCommand();

std::vector<Command> allCommands() {
  return {optimizeCommand(),
          verifyCommand(),
          lintCommand(),
          scanCommand(),
          runCommand(),
          costCommand(),
          discoverCommand(),
          rulesApplyCommand(),
          rulesCheckCommand(),
          rulesExportCommand(),
          rulesMergeCommand(),
          algebraCheckCommand(),
          algebraDiscoverCommand(),
          explainCommand(),
          completionCommand(),
          manualCommand()};
}

}  // namespace lanesmith::cli
