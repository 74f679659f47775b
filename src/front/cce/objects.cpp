// Reading and writing objects, which are locals or scalars in memory.
#include <fmt/format.h>

#include "front/cce/lowering.h"

namespace lanesmith::front::cce {
namespace {

bool isIntegral(const Type& type) { return type.is(Type::Kind::Integer) || type.is(Type::Kind::Pointer); }

}  // namespace

Local Lowering::local(const Value& address) {
  if (const auto* at = std::get_if<Local>(&address)) return *at;
  if (std::holds_alternative<Ambiguous>(address)) {
    throw NotConstant(code_.location(), "which variable this refers to must be known at compile time");
  }
  fail("only a number can be read or written through a pointer into memory");
}

Value Lowering::offset(const Value& address, const Affine& bytes) {
  if (const auto* pointer = std::get_if<Affine>(&address)) return *pointer + bytes;
  if (!bytes.isConstant()) {
    throw NotConstant(code_.location(), "an index into a local array must be known at compile time");
  }
  const Local at = local(address);
  return Local{at.object, (Affine{at.offset} + bytes).constant};
}

std::pair<ValueId, ValueId> Lowering::scalarAccess(const Affine& address, const Type& type) {
  requireEffects();
  if ((!type.is(Type::Kind::Integer) && !type.is(Type::Kind::Float)) || type.element == ir::Element::I1) {
    fail(fmt::format("a '{}' cannot be read or written through a pointer into memory", type.name));
  }
  const std::optional<Atom> base = integers_.split(address).base;
  const ir::Space space = base ? code_.typeOf(base->value).space : ir::Space::Unified;
  const auto [pointer, index] = integers_.inElements(address, ir::Type::pointer(irType(type).element, space));
  return {pointer, integers_.emit(index, ir::Element::Index)};
}

Value Lowering::load(const Value& address, const Type& type) {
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

void Lowering::store(const Value& address, const Type& type, const Value& value) {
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

Value Lowering::reinterpret(const Cell& cell, const Type& type) {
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

void Lowering::initialize(const Value& address, const Type& type, const Node& initializer) {
  if (initializer.kind == Kind::Nothing) return;
  if (initializer.kind == Kind::Members) {
    for (const Node& part : initializer.children) {
      initialize(offset(address, {part.number}), *part.type, part.children.front());
    }
  } else if (initializer.kind == Kind::Construct) {
    locate(initializer.location);
    call(initializer, address);
  } else if (initializer.kind == Kind::Comma && initializer.children.size() == 1 &&
             type.is(Type::Kind::Aggregate)) {
    initialize(address, type, initializer.children.front());
  } else {
    store(address, type, evaluate(initializer));
  }
}

ValueId Lowering::emit(const Value& value, const Type& type) {
  if (type.is(Type::Kind::Integer)) return integers_.emit(integer(value), signless(type.element));
  if (type.is(Type::Kind::Pointer)) return integers_.pointer(integer(value), irType(type));
  return type.is(Type::Kind::Register) ? code_.reinterpret(ssa(value), irType(type)) : ssa(value);
}

Value Lowering::fromSsa(ValueId value, const Type& type) {
  if (type.is(Type::Kind::Pointer)) return Affine::atom({value});
  if (type.is(Type::Kind::Integer)) return integers_.read(value, type.element);
  return value;
}

}  // namespace lanesmith::front::cce
