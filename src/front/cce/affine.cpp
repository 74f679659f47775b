#include "front/cce/affine.h"

namespace lanesmith::front::cce {

ir::Element signless(ir::Element type) { return *ir::parseElement("i" + std::to_string(ir::bits(type))); }

ir::Element arithmeticType(ir::Element type) {
  return ir::bits(type) == 64 ? ir::Element::Index : signless(type);
}

int64_t wrap(int64_t bits, ir::Element type) {
  const int unused = 64 - ir::bits(type);
  const uint64_t high = static_cast<uint64_t>(bits) << unused;
  return isSigned(type) ? static_cast<int64_t>(high) >> unused : static_cast<int64_t>(high >> unused);
}

}  // namespace lanesmith::front::cce
