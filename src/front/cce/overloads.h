// Which form of an intrinsic a call means.
#pragma once

#include <string_view>
#include <vector>

#include "front/cce/intrinsics.h"
#include "front/cce/locals.h"

namespace lanesmith::front::cce {

/// An argument, as it was when it was evaluated.
struct Argument {
  const Type* type = nullptr;
  Value value;    ///< Nothing for a register that is not yet initialised.
  Value address;  ///< Nothing if it is no variable.
  const Family* family = nullptr;
  const Option* option = nullptr;
};

/// The argument of each parameter; null where an optional one is left out.
using Match = std::vector<const Argument*>;

struct Overload {
  const Intrinsic* form = nullptr;
  Match arguments;
};

/// Points into `arguments`. Throws an `Error` that lists the forms, if none fits.
[[nodiscard]] Overload chooseOverload(std::string_view name, const std::vector<Argument>& arguments,
                                      const Location& where);

/// Why the vendor's compiler would or might refuse `call`, if there is a reason.
[[nodiscard]] std::optional<ir::Remark> checkOverload(const Overload& call, const Location& where);

}  // namespace lanesmith::front::cce
