#include "cli/watchdog.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include <pthread.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "support/files.h"

namespace lanesmith::cli {
namespace {

/// A command that sees its deadline has this long to report what it has found.
constexpr double kGraceSeconds = 1.0;
/// If saying goodbye blocks, as on a full pipe, SIGALRM ends the process.
constexpr unsigned kGoodbyeSeconds = 2;

/// Returns the signal, or 0 once `deadline` has passed.
int waitForSignal(const sigset_t& signals, const Deadline& deadline) {
  while (!deadline.passed()) {
    constexpr double kLongestWait = 3600;
    const double seconds = std::min(deadline.secondsLeft(), kLongestWait);
    const auto whole = static_cast<time_t>(seconds);
    const timespec wait{whole, static_cast<long>((seconds - static_cast<double>(whole)) * 1e9)};
    if (const int signal = sigtimedwait(&signals, nullptr, &wait); signal > 0) return signal;
  }
  return 0;
}

}  // namespace

Watchdog::Watchdog(const Deadline& deadline, bool json) : json_(json) {
  sigemptyset(&signals_);
  sigaddset(&signals_, SIGINT);
  sigaddset(&signals_, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals_, &previousMask_);
  thread_ = std::thread([this, seconds = deadline.secondsLeft()] { watch(seconds + kGraceSeconds); });
}

Watchdog::~Watchdog() {
  dismissed_ = true;
  pthread_kill(thread_.native_handle(), SIGINT);
  thread_.join();
  pthread_sigmask(SIG_SETMASK, &previousMask_, nullptr);
}

void Watchdog::watch(double seconds) const {
  const int signal = waitForSignal(signals_, Deadline::after(seconds));
  if (dismissed_) return;
  stop(signal == 0 ? "out of time" : "interrupted");
  if (signal != 0) {
    // Dying of the signal itself lets a calling shell script stop too.
    std::signal(signal, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &signals_, nullptr);
    std::raise(signal);
  }
  std::_Exit(static_cast<int>(Exit::Unknown));
}

void Watchdog::stop(std::string_view reason) const {
  stopWriting();
  alarm(kGoodbyeSeconds);
  showProgress("");
  std::fprintf(stderr, "lanesmith: %s\n", std::string(reason).c_str());
  if (json_) printJsonUnknown(reason);
  std::fflush(stdout);
}

}  // namespace lanesmith::cli
