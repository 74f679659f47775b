// Sums that stand for pointers, as the pointers and offsets that instructions take.
#pragma once

#include <utility>

#include "front/cce/integers.h"

namespace lanesmith::front::cce {

/// The base of `address` as a pointer of `type`, and the offset from it in elements.
std::pair<ValueId, Affine> inElements(Code& code, Integers& integers, const Affine& address,
                                      const ir::Type& type);
ValueId pointerTo(Code& code, Integers& integers, const Affine& address, const ir::Type& type);

}  // namespace lanesmith::front::cce
