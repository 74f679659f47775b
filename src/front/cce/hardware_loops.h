// The loops around the code that is being lowered, and the vendor's rules for those of a vector function.
#pragma once

#include <optional>

#include "front/cce/affine.h"
#include "front/cce/code.h"

namespace lanesmith::front::cce {

/// A loop whose body is being lowered.
struct ActiveLoop {
  enum class Pass : uint8_t {
    Probe,     ///< A trial, whose code is thrown away.
    Kept,      ///< The loop stays one.
    Unrolled,  ///< One of its trips.
  };
  Pass pass = Pass::Kept;
  std::optional<Affine> tripsDone;  ///< Nothing if its trips are not counted.
  bool isVector = false;            ///< It is in a vector scope.
  const ActiveLoop* outer = nullptr;
};

/// For an address register: the trips done of the loop that is `outward` levels beyond `innermost`. Throws
/// `Error` if there is no such loop.
[[nodiscard]] Affine tripsDone(const ActiveLoop* innermost, int64_t outward, const Location& where);

/// Remarks on `loop`, which is at `where`, if it will be no hardware loop.
void checkLoop(Code& code, const ActiveLoop& loop, bool countsUint16FromZero, const Location& where);
/// Remarks on a branch at run time, if a hardware loop is around it.
void checkBranch(Code& code, const ActiveLoop* innermost, const Location& where);

}  // namespace lanesmith::front::cce
