#include "support/deadline.h"

#include <algorithm>

namespace lanesmith {

Deadline Deadline::after(double seconds) { return Deadline().atMost(seconds); }

Deadline Deadline::atMost(double seconds) const {
  constexpr double kYear = 365.0 * 24 * 3600;  // keeps the clock's count from overflowing
  const std::chrono::duration<double> span(std::min(seconds, kYear));
  Deadline sooner;
  sooner.end_ = std::min(end_, Clock::now() + std::chrono::duration_cast<Clock::duration>(span));
  return sooner;
}

double Deadline::secondsLeft() const {
  return std::max(0.0, std::chrono::duration<double>(end_ - Clock::now()).count());
}

}  // namespace lanesmith
