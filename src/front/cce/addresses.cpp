// Sums that stand for pointers, as the pointers and offsets that instructions take.
#include "front/cce/integers.h"

namespace lanesmith::front::cce {

Address Integers::split(const Affine& pointer) const {
  for (const auto& [atom, coefficient] : pointer.parts) {
    if (coefficient == 1 && code_.typeOf(atom.value).is(ir::Type::Kind::Pointer)) {
      return {atom, pointer - Affine::of(atom)};
    }
  }
  return {std::nullopt, pointer};
}

std::pair<ValueId, Affine> Integers::inElements(const Affine& address, const ir::Type& type) {
  const auto [atom, offset] = split(address);
  if ((atom ? code_.typeOf(atom->value).space : ir::Space::Unified) != type.space) {
    throw Error(code_.location(), type.space == ir::Space::Global
                                      ? "this pointer must come from a __gm__ argument"
                                      : "this pointer must be into the Unified Buffer");
  }
  const ValueId base =
      atom ? atom->value : code_.pure("pto.castptr", {code_.constant(ir::Element::I64, 0)}, type);
  if (std::optional<Affine> elements = offset.over(ir::bytes(type.element))) {
    return {code_.reinterpret(base, type), std::move(*elements)};
  }
  const ir::Type bytes = ir::Type::pointer(ir::Element::U8, type.space);
  const ValueId moved =
      code_.pure("pto.addptr", {code_.reinterpret(base, bytes), emit(offset, ir::Element::Index)}, bytes);
  return {code_.reinterpret(moved, type), {}};
}

ValueId Integers::pointer(const Affine& address, const ir::Type& type) {
  const auto [base, elements] = inElements(address, type);
  return elements == Affine{} ? base
                              : code_.pure("pto.addptr", {base, emit(elements, ir::Element::Index)}, type);
}

}  // namespace lanesmith::front::cce
