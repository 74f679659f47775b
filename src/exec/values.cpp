#include "exec/values.h"

namespace lanesmith::exec {

using Kind = ir::Type::Kind;
using term::Term;

Shape shapeOf(const ir::Type& type) {
  switch (type.kind) {
    case Kind::Scalar: return {1, bits(type.element)};
    case Kind::Pointer: return {1, 64};
    case Kind::Register: return {ir::kRegisterBytes, 8};
    case Kind::Mask: return {ir::kRegisterBytes, 1};
    case Kind::LogicalVector: return {type.lanes * bytes(type.element), 8};
    case Kind::LogicalMask: return {type.lanes, 1};
    case Kind::Align: break;
  }
  return {};
}

size_t bytesOf(const ir::Type& type) {
  if (type.is(Kind::Pointer)) return 0;
  return type.is(Kind::Scalar) ? bytes(type.element) : shapeOf(type).count;
}

isa::Value argumentFrom(const ir::Type& type, int position, std::span<const Term> bytes) {
  if (type.is(Kind::Pointer)) return {{term::wide(0)}, position};
  const int width = shapeOf(type).width;
  if (type.is(Kind::Scalar)) return {{extract(join(bytes), 0, width)}};
  isa::Value value;
  for (const Term byte : bytes) value.terms.push_back(extract(byte, 0, width));
  return value;
}

isa::Value toValue(const ir::Type& type, int position, const Datum& datum) {
  if (type.is(Kind::Scalar)) return {{term::constant(bits(type.element), datum.scalar)}};
  std::vector<Term> bytes(bytesOf(type));
  fillFrom(datum.bytes, 0, bytes);
  return argumentFrom(type, position, bytes);
}

Datum toDatum(const ir::Type& type, const isa::Value& value) {
  if (type.is(Kind::Scalar) || type.is(Kind::Pointer)) return {value.terms[0].value()};
  Datum datum;
  for (const Term item : value.terms) datum.bytes.push_back(static_cast<uint8_t>(item.value()));
  return datum;
}

void fillFrom(std::span<const uint8_t> contents, int64_t offset, std::span<Term> bytes) {
  for (Term& byte : bytes) {
    byte = term::constant(8, offset >= 0 && offset < std::ssize(contents) ? contents[offset] : 0);
    ++offset;
  }
}

}  // namespace lanesmith::exec
