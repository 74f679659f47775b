#include "emit/ave_values.h"

#include <algorithm>

#include <fmt/format.h>

#include "ir/ascendnpu.h"
#include "ir/syntax.h"

namespace lanesmith::emit {
namespace {

using ir::Element;
using ir::Type;
using List = std::vector<int64_t>;

constexpr std::string_view kUnified = ", #hivm.address_space<ub>";

std::string flatType(Element element, std::string_view layout, std::string_view space) {
  return fmt::format("memref<{}x{}{}{}>", ir::kUnifiedBufferBytes / ir::bytes(element), ir::spelling(element),
                     layout, space);
}

/// 0 for a value that is no memref.
size_t rankOf(const ir::ValueInfo& value) {
  const std::string_view sizes =
      std::string_view(value.memref).substr(0, value.memref.find(ir::spelling(value.type.element)));
  return static_cast<size_t>(std::ranges::count(sizes, 'x'));
}

}  // namespace

void refuse(const ir::Op& op, std::string_view why) {
  throw Error(op.location, fmt::format("cannot write {} as ave: {}", op.name, why));
}

AveValues::AveValues(const ir::Function& original, ir::Function& made) : original_(original), made_(made) {
  ir::Builder builder(made, made.body, original.location);
  for (const ir::ValueId argument : original.body.arguments) {
    const ir::ValueInfo& info = original.values[argument];
    if (const std::optional<ir::ValueId> size = sizeNamed(builder, info.name)) {
      values_[argument] = *size;
      continue;
    }
    const ir::ValueId own = made.body.arguments.emplace_back(made.addValue(typeFor(info.type), info.name));
    values_[argument] = own;
    if (!info.type.is(Type::Kind::Pointer)) continue;
    if (info.type.space != ir::Space::Unified) {
      throw Error(
          original.location,
          fmt::format("%{} points to global memory, which a vector function cannot reach", info.name));
    }
    const bool wasMemref = original.language == ir::Language::AscendNpu && !info.memref.empty();
    made.values[own].memref =
        wasMemref ? info.memref
                  : fmt::format("memref<?x{}{}>", ir::spelling(made.typeOf(own).element), kUnified);
    places_[argument] = {flatten(builder, own)};
  }
}

std::optional<ir::ValueId> AveValues::sizeNamed(ir::Builder& builder, std::string_view name) const {
  for (const ir::ValueId memref : made_.body.arguments) {
    for (size_t dimension = 0; dimension < rankOf(made_.values[memref]); ++dimension) {
      if (name != ir::ascendnpu::sizeArgument(made_.values[memref].name, dimension)) continue;
      const ir::ValueId which = builder.constant(Element::Index, static_cast<int64_t>(dimension));
      return builder.value("memref.dim", {memref, which}, Type::scalar(Element::Index));
    }
  }
  return std::nullopt;
}

ir::ValueId AveValues::flatten(ir::Builder& builder, ir::ValueId memref) {
  const std::string written = made_.values[memref].memref;
  const Type pointer = made_.typeOf(memref);
  const size_t rank = rankOf(made_.values[memref]);
  const bool isStrided = written.find("strided") != std::string::npos;
  if (rank == 1 && (!isStrided || written.find("strided<[1]") != std::string::npos)) return memref;

  const std::string_view space = written.find("#hivm") == std::string::npos ? "" : kUnified;
  std::vector<ir::ValueId> operands{memref};
  const bool hasOffset = written.find("offset") != std::string::npos;
  if (hasOffset) {
    std::vector<Type> types(2 + (2 * rank), Type::scalar(Element::Index));
    types.front() = pointer;
    operands = builder.op("memref.extract_strided_metadata", {memref}, types);
    operands.resize(2);
    made_.values[operands.front()].memref = fmt::format("memref<{}{}>", ir::spelling(pointer.element), space);
  }
  const ir::ValueId flat =
      builder.value("memref.reinterpret_cast", operands, pointer,
                    {{"static_offsets", List{hasOffset ? ir::kDynamic : 0}},
                     {"static_sizes", List{ir::kUnifiedBufferBytes / ir::bytes(pointer.element)}},
                     {"static_strides", List{1}}});
  made_.values[flat] = {pointer, made_.values[memref].name + "_flat",
                        flatType(pointer.element, hasOffset ? ", strided<[1], offset: ?>" : "", space)};
  return flat;
}

Type AveValues::typeFor(Type type) {
  // The compiler makes its own alignment states. An index stands in for ours, until it is removed as unused.
  if (type.is(Type::Kind::Align)) return Type::scalar(Element::Index);
  type.element = ir::ascendnpu::signless(type.element);
  return type;
}

void AveValues::bind(ir::ValueId from, ir::ValueId to) {
  values_[from] = to;
  if (made_.values[to].name.empty()) made_.values[to].name = original_.values[from].name;
}

void AveValues::bind(const std::vector<ir::ValueId>& from, const std::vector<ir::ValueId>& to) {
  for (size_t i = 0; i < to.size(); ++i) bind(from[i], to[i]);
}

std::vector<Type> AveValues::resultTypes(const ir::Op& op) const {
  std::vector<Type> types = original_.typesOf(op.results);
  for (Type& type : types) type = typeFor(type);
  return types;
}

void AveValues::requireNoPointer(const ir::Op& user, ir::ValueId from) const {
  if (isPointer(from)) refuse(user, "the dialect has no such use of a pointer");
}

std::vector<ir::ValueId> AveValues::mapped(const ir::Op& op) const {
  std::vector<ir::ValueId> found;
  for (const ir::ValueId operand : op.operands) {
    requireNoPointer(op, operand);
    found.push_back(values_.at(operand));
  }
  return found;
}

ir::ValueId AveValues::cast(ir::Builder& builder, ir::ValueId value, const Type& type) {
  return bitcasts_.cast(made_, value, type, [&](ir::ValueId from) {
    return builder.value(type.is(Type::Kind::Mask) ? "builtin.unrealized_conversion_cast" : "vector.bitcast",
                         {from}, type);
  });
}

ir::ValueId AveValues::asIndex(ir::Builder& builder, ir::ValueId value) const {
  const Type index = Type::scalar(Element::Index);
  return made_.typeOf(value) == index ? value : builder.value("arith.index_cast", {value}, index);
}

Place AveValues::placeAt(ir::Builder& builder, ir::ValueId address, Element element) {
  const Type pointer = typeFor(Type::pointer(element));
  const ir::ValueId memref = builder.value("hivm.hir.pointer_cast", {address}, pointer);
  made_.values[memref].memref = flatType(pointer.element, "", kUnified);
  return {memref};
}

Place AveValues::placeOf(ir::Builder& builder, ir::ValueId pointer,
                         std::optional<ir::ValueId> elements) const {
  Place place = places_.at(pointer);
  const Type index = Type::scalar(Element::Index);
  if (elements) {
    ir::ValueId moved = asIndex(builder, values_.at(*elements));
    // After a cast, the pointer counts other elements than its memref does. A vector access is aligned to
    // both.
    const int own = ir::bytes(original_.typeOf(pointer).element);
    const int held = ir::bytes(made_.typeOf(place.memref).element);
    if (own > held)
      moved = builder.value("arith.muli", {moved, builder.constant(Element::Index, own / held)}, index);
    if (own < held)
      moved = builder.value("arith.divsi", {moved, builder.constant(Element::Index, held / own)}, index);
    place.offset = place.offset ? builder.value("arith.addi", {*place.offset, moved}, index) : moved;
  }
  if (!place.offset) place.offset = builder.constant(Element::Index, 0);
  return place;
}

}  // namespace lanesmith::emit
