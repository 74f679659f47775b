// Jobs in processes of their own, so that one that crashes, never ends or fills the memory stops no other.
#pragma once

#include <functional>
#include <string>

#include "support/deadline.h"

namespace lanesmith::driver {

struct ChildJobs {
  using Send = std::function<void(const std::string& line)>;

  size_t count = 0;
  /// Runs in the child. A line must hold no line feed.
  std::function<void(size_t job, const Send& send)> run;
  /// These two run in the parent. `failure` is empty if the job came to its end.
  std::function<void(size_t job, const std::string& line)> receive;
  std::function<void(size_t job, const std::string& failure)> finish;

  size_t atOnce = 1;
  double processorSeconds = 0;  ///< For each job, without its own children.
  Deadline deadline;            ///< For them all.
};

inline constexpr const char* kOutOfTime = "out of time";

/// No other thread of the process may be at work. Throws `Error` if no process can be started.
void runInChildren(const ChildJobs& jobs);

}  // namespace lanesmith::driver
