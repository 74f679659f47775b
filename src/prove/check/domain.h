// The domain is where the source stays in memory. This says what that implies of the parameters.
#pragma once

#include <functional>

#include "prove/check/trial.h"

namespace lanesmith::prove {

class Domain {
 public:
  /// Sees each condition under which the source leaves memory, before it is left out of the case.
  using Listener = std::function<void(term::Term outside, bool isBefore)>;

  enum class Change : uint8_t { None, Narrower, Empty };

  /// Adds to the trial's case and to its pool what follows from `source`, an execution of that trial.
  [[nodiscard]] static Change narrow(Trial& trial, const exec::Outcome& source, const Listener& listener);

 private:
  Domain(Trial& trial, const Listener& listener) : trial_(trial), listener_(listener) {}

  /// How an address leaves memory.
  enum class Exit : uint8_t { Before, Past, Wrap };

  void exclude(term::Term outside, Exit exit);
  void excludeWraps(term::Term address);
  void bound(const exec::Footprint& access, int64_t first, int64_t last);
  void boundGuarded(const exec::Footprint& access);

  Trial& trial_;
  const Listener& listener_;
  Change change_ = Change::None;
};

}  // namespace lanesmith::prove
