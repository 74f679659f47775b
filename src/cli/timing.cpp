#include "cli/timing.h"

#include "cli/inputs.h"

namespace lanesmith::cli {

cost::Timing loadTiming(const Invocation& invocation) {
  if (!invocation.has("--timing")) return cost::Timing::builtin();
  const std::string path = invocation.text("--timing");
  return cost::Timing::parse(readNamed(path));
}

cost::Options costOptions(const Invocation& invocation, const ir::Function& function) {
  cost::Options options{.explain = true, .deadline = invocation.deadline};
  for (const auto& [position, constraint] : parseArguments(invocation, function)) {
    if (!constraint.range) continue;
    options.leastArguments[position] = constraint.range->first;
    options.arguments[position] = constraint.range->second;
  }
  return options;
}

}  // namespace lanesmith::cli
