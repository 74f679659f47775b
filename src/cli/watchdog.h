#pragma once

#include <atomic>
#include <csignal>
#include <thread>

#include "support/deadline.h"

namespace lanesmith::cli {

/// While it lives, it ends the process on Ctrl-C or SIGTERM, and shortly after `deadline` if the command has
/// not stopped by itself. Files are left whole. Make it before any other thread: they must inherit its signal
/// mask.
class Watchdog {
 public:
  Watchdog(const Deadline& deadline, bool json);
  ~Watchdog();
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;

 private:
  void watch(double seconds) const;
  void stop(std::string_view reason) const;

  bool json_;
  sigset_t signals_{};
  sigset_t previousMask_{};
  std::atomic<bool> dismissed_ = false;
  std::thread thread_;
};

}  // namespace lanesmith::cli
