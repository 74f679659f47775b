#include "front/cce/addresses.h"

namespace lanesmith::front::cce {

std::pair<ValueId, Affine> inElements(Code& code, Integers& integers, const Affine& address,
                                      const ir::Type& type) {
  const auto [atom, offset] = integers.split(address);
  if ((atom ? code.typeOf(atom->value).space : ir::Space::Unified) != type.space) {
    throw Error(code.location(), type.space == ir::Space::Global
                                     ? "this pointer must come from a __gm__ argument"
                                     : "this pointer must be into the Unified Buffer");
  }
  const ValueId base =
      atom ? atom->value : code.pure("pto.castptr", {code.constant(ir::Element::I64, 0)}, type);
  if (std::optional<Affine> elements = offset.over(ir::bytes(type.element))) {
    return {code.reinterpret(base, type), std::move(*elements)};
  }
  const ir::Type bytes = ir::Type::pointer(ir::Element::U8, type.space);
  const ValueId moved = code.pure(
      "pto.addptr", {code.reinterpret(base, bytes), integers.emit(offset, ir::Element::Index)}, bytes);
  return {code.reinterpret(moved, type), {}};
}

ValueId pointerTo(Code& code, Integers& integers, const Affine& address, const ir::Type& type) {
  const auto [base, elements] = inElements(code, integers, address, type);
  return elements == Affine{}
             ? base
             : code.pure("pto.addptr", {base, integers.emit(elements, ir::Element::Index)}, type);
}

}  // namespace lanesmith::front::cce
