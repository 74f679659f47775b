#pragma once

#include "front/mlir/ascendnpu/lowering.h"

namespace lanesmith::front::mlir::ascendnpu {

/// How a conversion reads its integers, and how it writes them.
struct Signs {
  Signedness from = Signedness::Signed;
  Signedness to = Signedness::Signed;
};

/// Those of the instruction that narrows an integer to `toBits` under an unsigned mode, such as `si2ui`.
/// HIVMTypeConvertionOpLowering has no instruction that gives signed bytes, and takes the one that gives
/// unsigned bytes in its place.
[[nodiscard]] inline Signs narrowingSigns(const Lowering& op, std::string_view mode, int toBits) {
  if (mode != "si2si" && mode != "si2ui" && mode != "ui2si" && mode != "ui2ui")
    op.fail("unknown unsigned mode " + quote(mode));
  const auto sign = [](bool isUnsigned) { return isUnsigned ? Signedness::Unsigned : Signedness::Signed; };
  if (toBits == 8) return {sign(mode == "ui2ui"), Signedness::Unsigned};
  return {sign(mode.starts_with("ui")), sign(mode.ends_with("ui"))};
}

}  // namespace lanesmith::front::mlir::ascendnpu
