// One iteration of a loop, executed so that it stands for all. For the files of this folder.
#pragma once

#include <functional>
#include <vector>

#include "exec/interpreter.h"

namespace lanesmith::exec {

/// A value that a loop carries.
struct CarriedValue {
  Slot* slot = nullptr;
  ir::Type type;
  bool steers = false;  ///< As in `Program::steers`.
};

/// Runs `body`, which is given the number of iterations before it, and leaves in `values`, in memory and in
/// the special registers what all the iterations of `partition` would leave. Without `followsData`, only
/// integers are followed round the loop.
void summarise(Core& core, const Setting& setting, const ir::Op& op, const Partition& partition,
               std::span<const CarriedValue> values, bool followsData,
               const std::function<void(term::Term)>& body);

}  // namespace lanesmith::exec
