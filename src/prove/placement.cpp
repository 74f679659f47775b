#include "prove/placement.h"

namespace lanesmith::prove {

ir::Type laidOut(ir::Type logical, const ir::Type& physical) {
  if (logical.is(ir::Type::Kind::LogicalMask) && logical.element == ir::Element::I1)
    logical.element = physical.element;
  return logical;
}

Placement::Placement(const ir::Type& logical, const ir::Type& physical) {
  const ir::Type type = laidOut(logical, physical);
  const bool isMask = type.is(ir::Type::Kind::LogicalMask);
  const int width = bytes(type.element);
  const int stride = type.layout ? type.layout->laneStride : 1;
  registers = ir::registerCount(type);
  for (int index = 0; index < type.lanes; ++index) {
    const ir::Place place = placeOf(type, index);
    const int first = place.reg * ir::kRegisterBytes + place.lane * width;
    for (int byte = 0; byte < (isMask ? 1 : width * stride); ++byte)
      (byte < width ? elements : gaps).push_back(first + byte);
  }
}

isa::Value Placement::gather(std::span<const isa::Value> physical) const {
  isa::Value value;
  for (const int place : elements) value.terms.push_back(at(physical, place));
  return value;
}

}  // namespace lanesmith::prove
