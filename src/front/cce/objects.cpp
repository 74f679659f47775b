#include "front/cce/objects.h"

#include <fmt/format.h>

#include "front/cce/addresses.h"

namespace lanesmith::front::cce {
namespace {

bool isIntegral(const Type& type) { return type.is(Type::Kind::Integer) || type.is(Type::Kind::Pointer); }

}  // namespace

ir::Type irType(const Type& type) {
  switch (type.kind) {
    case Type::Kind::Integer: return ir::Type::scalar(signless(type.element));
    case Type::Kind::Pointer: return ir::Type::pointer(type.element, type.space.value_or(ir::Space::Unified));
    case Type::Kind::Register: return ir::Type::vreg(type.element);
    case Type::Kind::Mask: return ir::Type::mask(1);
    case Type::Kind::Align: return {ir::Type::Kind::Align};
    default: return ir::Type::scalar(type.element);
  }
}

Local Objects::allocate(const Type& type, std::string name) {
  if (type.is(Type::Kind::Other)) fail(fmt::format("the type '{}' is not supported", type.name));
  locals_.create(count, type.bytes, std::move(name));
  return {count++, 0};
}

void Objects::scoped(const Action& action) {
  const int first = count;
  action();
  locals_.release(first);
}

void Objects::requireEffects() const {
  if (inAttempt) fail("this is no plain arithmetic");
}

Local Objects::local(const Value& address) {
  if (const auto* at = std::get_if<Local>(&address)) return *at;
  if (std::holds_alternative<Ambiguous>(address)) {
    throw NotConstant(code_.location(), "which variable this refers to must be known at compile time");
  }
  fail("only a number can be read or written through a pointer into memory");
}

Value Objects::offset(const Value& address, const Affine& bytes) {
  if (const auto* pointer = std::get_if<Affine>(&address)) return *pointer + bytes;
  if (!bytes.isConstant()) {
    throw NotConstant(code_.location(), "an index into a local array must be known at compile time");
  }
  const Local at = local(address);
  return Local{at.object, (Affine{at.offset} + bytes).constant};
}

std::pair<ValueId, ValueId> Objects::scalarAccess(const Affine& address, const Type& type) {
  requireEffects();
  if ((!type.is(Type::Kind::Integer) && !type.is(Type::Kind::Float)) || type.element == ir::Element::I1) {
    fail(fmt::format("a '{}' cannot be read or written through a pointer into memory", type.name));
  }
  const std::optional<Atom> base = integers_.split(address).base;
  const ir::Space space = base ? code_.typeOf(base->value).space : ir::Space::Unified;
  const auto [pointer, index] =
      inElements(code_, integers_, address, ir::Type::pointer(irType(type).element, space));
  return {pointer, integers_.emit(index, ir::Element::Index)};
}

Value Objects::load(const Value& address, const Type& type) {
  if (const auto* pointer = std::get_if<Affine>(&address)) {
    const auto [base, index] = scalarAccess(*pointer, type);
    return fromSsa(code_.emit("pto.load", {base, index}, {irType(type)}).front(), type);
  }
  const Local at = local(address);
  Parts parts = locals_.read(at, type.bytes, code_.location());
  if (type.is(Type::Kind::Aggregate)) return parts;
  if (!parts.empty()) return reinterpret(parts.front().cell, type);
  if (isIntegral(type) || type.is(Type::Kind::Float) || type.is(Type::Kind::Other)) {
    const std::string& name = locals_.nameOf(at);
    fail(name.empty() ? "this reads a value that was never set"
                      : fmt::format("'{}' is read before it is set", name));
  }
  // Kept, so that a second read sees the same bytes.
  const ValueId arbitrary = code_.uninitialised(irType(type));
  store(at, type, arbitrary);
  return arbitrary;
}

void Objects::store(const Value& address, const Type& type, const Value& value) {
  if (const auto* pointer = std::get_if<Affine>(&address)) {
    const auto [base, index] = scalarAccess(*pointer, type);
    code_.emit("pto.store", {base, index, emit(value, type)}, {});
    return;
  }
  const Local at = local(address);
  const auto* parts = std::get_if<Parts>(&value);
  locals_.write(at, type.bytes, parts != nullptr ? *parts : Parts{{0, {value, &type}}}, code_.location());
  if (const auto* held = std::get_if<ValueId>(&value)) code_.suggestName(*held, locals_.nameOf(at));
}

Value Objects::reinterpret(const Cell& cell, const Type& type) {
  const Type& stored = *cell.type;
  if (stored.bytes == type.bytes &&
      (stored.element == ir::Element::I1) == (type.element == ir::Element::I1)) {
    if (isIntegral(stored) && isIntegral(type)) return cell.value;
    if (stored.kind == type.kind && (!type.is(Type::Kind::Float) || stored.element == type.element))
      return cell.value;
    if (type.is(Type::Kind::Float) && (stored.is(Type::Kind::Integer) || stored.is(Type::Kind::Float))) {
      return floats_.fromBits(isIntegral(stored) ? integer(cell.value) : floats_.toBits(ssa(cell.value)),
                              type.element);
    }
    if (stored.is(Type::Kind::Float) && type.is(Type::Kind::Integer)) return floats_.toBits(ssa(cell.value));
  }
  fail(fmt::format("reading a '{}' as a '{}' is not supported", stored.name, type.name));
}

ValueId Objects::emit(const Value& value, const Type& type) {
  if (type.is(Type::Kind::Integer)) return integers_.emit(integer(value), signless(type.element));
  if (type.is(Type::Kind::Pointer)) return pointerTo(code_, integers_, integer(value), irType(type));
  return type.is(Type::Kind::Register) ? code_.reinterpret(ssa(value), irType(type)) : ssa(value);
}

Value Objects::fromSsa(ValueId value, const Type& type) {
  if (type.is(Type::Kind::Pointer)) return Affine::of({value});
  if (type.is(Type::Kind::Integer)) return integers_.read(value, type.element);
  return value;
}

Affine Objects::integer(const Value& value) {
  if (const auto* number = std::get_if<Affine>(&value)) return *number;
  fail("a number or a pointer into memory is needed here: the address of a variable has no model");
}

ValueId Objects::ssa(const Value& value) {
  if (const auto* held = std::get_if<ValueId>(&value)) return *held;
  fail("this value has no model");
}

Value Objects::constant(const Node& node) {
  const Type& type = *node.type;
  switch (type.kind) {
    case Type::Kind::Integer:
    case Type::Kind::Pointer: return Affine{wrap(node.number, numberType(type))};
    case Type::Kind::Float: return code_.constant(type.element, node.number);
    case Type::Kind::Register:
      return code_.emit("pto.vbr", {code_.constant(ir::Element::I32, 0)}, {ir::Type::vreg(ir::Element::U32)})
          .front();
    case Type::Kind::Mask:
      return code_.emit("pto.pset_b8", {}, {irType(type)}, {{"pattern", "PAT_ALLF"}}).front();
    case Type::Kind::Align: return code_.uninitialised(irType(type));
    default: fail(fmt::format("the type '{}' is not supported", type.name));
  }
}

Value Objects::convert(const Value& value, const Type& from, const Type& to) {
  for (const Type* type : {&from, &to}) {
    if (type->is(Type::Kind::Other)) fail(fmt::format("the type '{}' is not supported", type->name));
  }
  if (from.is(Type::Kind::Pointer) && to.is(Type::Kind::Pointer)) return value;
  if (from.is(Type::Kind::Float)) {
    if (to.is(Type::Kind::Float)) return floats_.convert(ssa(value), to.element);
    return floats_.toInteger(ssa(value), to.element);
  }
  if (to.is(Type::Kind::Float)) return floats_.fromInteger(integer(value), from.element, to.element);
  return integers_.convert(integer(value), numberType(from), numberType(to));
}

}  // namespace lanesmith::front::cce
