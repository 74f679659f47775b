// What the casts of vectors, of registers and of buffers share.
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
[[nodiscard]] Signs narrowingSigns(const Lowering& op, std::string_view mode, int toBits);

/// What the attributes of a cast ask for.
struct Modes {
  std::string rounding;
  bool saturate = false;
  std::string unsignedMode;
  bool isUnsigned = false;
};

[[nodiscard]] Modes readModes(Lowering& op);

/// A logical vector or mask as a logical vector of `type`.
[[nodiscard]] ir::ValueId convert(const Lowering& op, ir::ValueId source, const ir::Type& type, Modes modes);

}  // namespace lanesmith::front::mlir::ascendnpu
