// How the contents of variables cross the boundary of a region.
#include "front/cce/lowering.h"

namespace lanesmith::front::cce {

bool Lowering::visible(const Value& value, int depth) const {
  if (const auto* number = std::get_if<Affine>(&value)) return integers_.visible(*number, depth);
  const auto* held = std::get_if<ValueId>(&value);
  return held == nullptr || code_.visible(*held, depth);
}

/// Nothing, if one SSA value cannot stand for both cells. Either may be null.
std::optional<Lowering::Carrier> Lowering::carrier(Local at, const Cell* one, const Cell* other,
                                                   int depth) const {
  if (one == nullptr) std::swap(one, other);
  if (other == nullptr) other = one;
  if (one->value.index() != other->value.index() || one->type->bytes != other->type->bytes)
    return std::nullopt;
  if (const auto* held = std::get_if<ValueId>(&one->value))
    return Carrier{at, one->type, {}, code_.typeOf(*held)};
  if (!std::holds_alternative<Affine>(one->value)) return std::nullopt;

  const std::optional<Atom> base = integers_.split(std::get<Affine>(one->value)).base;
  const std::optional<Atom> otherBase = integers_.split(std::get<Affine>(other->value)).base;
  if (base == otherBase && (!base || code_.visible(base->value, depth))) {
    const ir::Element width =
        one->type->is(Type::Kind::Pointer) ? ir::Element::Index : arithmeticType(one->type->element);
    return Carrier{at, one->type, base, ir::Type::scalar(width)};
  }
  if (!one->type->is(Type::Kind::Pointer)) return std::nullopt;
  return Carrier{at, one->type, {}, code_.typeOf((base ? base : otherBase)->value)};
}

std::vector<ir::Type> Lowering::typesOf(std::span<const Carrier> carriers) {
  std::vector<ir::Type> types;
  for (const Carrier& each : carriers) types.push_back(each.carried);
  return types;
}

std::vector<ValueId> Lowering::pack(std::span<const Carrier> carriers) {
  std::vector<ValueId> values;
  for (const Carrier& each : carriers) {
    const Cell* cell = locals_.find(each.at);
    const Value value = cell == nullptr ? Value{} : reinterpret(*cell, *each.type);
    if (cell == nullptr) {
      values.push_back(code_.uninitialised(each.carried));
    } else if (const auto* held = std::get_if<ValueId>(&value)) {
      values.push_back(code_.reinterpret(*held, each.carried));
    } else if (each.carried.is(ir::Type::Kind::Pointer)) {
      values.push_back(integers_.pointer(integer(value), each.carried));
    } else {
      const Address address = integers_.split(integer(value));
      if (address.base != each.base)
        throw NotConstant(code_.location(), "a pointer moves to another buffer here");
      values.push_back(integers_.emit(address.offset, each.carried.element));
    }
  }
  return values;
}

void Lowering::unpack(std::span<const Carrier> carriers, std::span<const ValueId> values) {
  for (size_t i = 0; i < carriers.size(); ++i) {
    const Carrier& each = carriers[i];
    const bool isOffset = each.type->is(Type::Kind::Pointer) && each.carried.is(ir::Type::Kind::Scalar);
    Value value = isOffset ? integers_.read(values[i], ir::Element::S64) : fromSsa(values[i], *each.type);
    if (each.base) value = Affine::atom(*each.base) + integer(value);
    store(each.at, *each.type, value);
  }
}

/// Gives the innermost region an argument for each carrier.
void Lowering::receive(std::span<const Carrier> carriers) {
  std::vector<ValueId> arguments;
  for (const Carrier& each : carriers) arguments.push_back(code_.argument(each.carried));
  unpack(carriers, arguments);
}

}  // namespace lanesmith::front::cce
