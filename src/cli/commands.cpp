#include "cli/command.h"

namespace lanesmith::cli {

// Each is defined in the file of its name.
// optimize

// verify

// lint

// run

Command costCommand();

Command completionCommand();
Command manualCommand();

// discover

// rules

// explain

std::vector<Command> allCommands() {
  return {
      // optimize

      // verify

      // lint

      // run

      costCommand(),

      // discover

      // rules

      // explain

      completionCommand(),
      manualCommand(),
  };
}

}  // namespace lanesmith::cli
