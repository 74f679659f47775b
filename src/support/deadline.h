#pragma once

#include <chrono>
#include <stdexcept>

namespace lanesmith {

/// Thrown by `Deadline::check`: exit code 3.
class OutOfTime : public std::runtime_error {
 public:
  OutOfTime() : std::runtime_error("out of time") {}
};

/// The time by which a job must end. The default never passes.
class Deadline {
 public:
  Deadline() = default;
  [[nodiscard]] static Deadline after(double seconds);

  /// This deadline, or `seconds` from now if that comes first.
  [[nodiscard]] Deadline atMost(double seconds) const;
  /// The end of this share of the time that is left. A deadline that is not set stays so.
  [[nodiscard]] Deadline share(double part) const { return isSet() ? atMost(secondsLeft() * part) : *this; }
  [[nodiscard]] bool isSet() const { return end_ != Clock::time_point::max(); }
  [[nodiscard]] double secondsLeft() const;
  [[nodiscard]] bool passed() const { return Clock::now() >= end_; }
  void check() const {
    if (passed()) throw OutOfTime();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point end_ = Clock::time_point::max();
};

}  // namespace lanesmith
