#include "cli/command.h"

namespace lanesmith::cli {

// Each is defined in the file of its name.
// optimize

// verify

// lint

// run

// cost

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

      // cost

      // discover

      // rules

      // explain

      completionCommand(),
      manualCommand(),
  };
}

}  // namespace lanesmith::cli
