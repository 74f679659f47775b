#include "front/cce/carriers.h"

#include "front/cce/addresses.h"

namespace lanesmith::front::cce {

bool Carriers::visible(const Value& value, int depth) const {
  if (const auto* number = std::get_if<Affine>(&value)) return integers_.visible(*number, depth);
  const auto* held = std::get_if<ValueId>(&value);
  return held == nullptr || code_.visible(*held, depth);
}

std::optional<Carrier> Carriers::carrier(Local at, const Cell* one, const Cell* other, int depth) const {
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

std::vector<ir::Type> typesOf(std::span<const Carrier> carriers) {
  std::vector<ir::Type> types;
  for (const Carrier& each : carriers) types.push_back(each.carried);
  return types;
}

std::vector<ValueId> Carriers::pack(std::span<const Carrier> carriers) {
  std::vector<ValueId> values;
  for (const Carrier& each : carriers) {
    const Cell* cell = locals_.find(each.at);
    const Value value = cell == nullptr ? Value{} : objects_.reinterpret(*cell, *each.type);
    if (cell == nullptr) {
      values.push_back(code_.uninitialised(each.carried));
    } else if (const auto* held = std::get_if<ValueId>(&value)) {
      values.push_back(code_.reinterpret(*held, each.carried));
    } else if (each.carried.is(ir::Type::Kind::Pointer)) {
      values.push_back(pointerTo(code_, integers_, objects_.integer(value), each.carried));
    } else {
      const Address address = integers_.split(objects_.integer(value));
      if (address.base != each.base)
        throw NotConstant(code_.location(), "a pointer moves to another buffer here");
      values.push_back(integers_.emit(address.offset, each.carried.element));
    }
  }
  return values;
}

void Carriers::unpack(std::span<const Carrier> carriers, std::span<const ValueId> values) {
  for (size_t i = 0; i < carriers.size(); ++i) {
    const Carrier& each = carriers[i];
    const bool isOffset = each.type->is(Type::Kind::Pointer) && each.carried.is(ir::Type::Kind::Scalar);
    Value value =
        isOffset ? integers_.read(values[i], ir::Element::S64) : objects_.fromSsa(values[i], *each.type);
    if (each.base) value = Affine::of(*each.base) + objects_.integer(value);
    objects_.store(each.at, *each.type, value);
  }
}

void Carriers::receive(std::span<const Carrier> carriers) {
  std::vector<ValueId> arguments;
  for (const Carrier& each : carriers) arguments.push_back(code_.argument(each.carried));
  unpack(carriers, arguments);
}

std::vector<Carrier> Carriers::merge(const Affine& condition, Locals& ifTrue, const Locals& ifFalse) {
  const int depth = code_.depth();
  const auto isSelectable = [&](const Cell* cell) {
    return cell != nullptr && cell->type->is(Type::Kind::Integer) && visible(cell->value, depth);
  };
  std::vector<Carrier> carriers;
  for (const Local at : ifTrue.changedIn(ifFalse)) {
    const Cell* one = ifTrue.find(at);
    const Cell* other = ifFalse.find(at);
    const Type* type = (one != nullptr ? one : other)->type;
    const std::optional<Carrier> found = carrier(at, one, other, depth);
    if (!found) {
      if (!type->is(Type::Kind::Pointer))
        objects_.fail("the branches leave values of different types in one variable");
      ifTrue.set(at, {Ambiguous{}, type});
    } else if (isSelectable(one) && isSelectable(other) && other->type == type && !found->base) {
      ifTrue.set(at, {integers_.select(condition, objects_.integer(one->value),
                                       objects_.integer(other->value), type->element),
                      type});
    } else {
      carriers.push_back(*found);
    }
  }
  return carriers;
}

}  // namespace lanesmith::front::cce
