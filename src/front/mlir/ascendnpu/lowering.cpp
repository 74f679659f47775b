#include "front/mlir/ascendnpu/lowering.h"

#include <algorithm>

#include <fmt/format.h>

#include "front/mlir/attributes.h"
#include "ir/integers.h"

namespace lanesmith::front::mlir::ascendnpu {
namespace {

using ir::Element;
using ir::Type;

/// Indexes wrap, as they do at run time.
std::optional<int64_t> fold(std::string_view op, int64_t a, int64_t b) {
  const auto x = static_cast<uint64_t>(a);
  const auto y = static_cast<uint64_t>(b);
  if (op == "addi") return static_cast<int64_t>(x + y);
  if (op == "subi") return static_cast<int64_t>(x - y);
  if (op == "muli") return static_cast<int64_t>(x * y);
  if (op == "minsi") return std::min(a, b);
  if (op == "maxsi") return std::max(a, b);
  return std::nullopt;
}

}  // namespace

Lowering::Lowering(const Source& source, const Dialect& dialect, Facts& facts, const Statement& statement,
                   Values operands, ir::Builder& builder)
    : source_(source),
      dialect_(dialect),
      facts_(facts),
      statement_(statement),
      operands_(std::move(operands)),
      builder_(builder) {}

Lowering Lowering::into(ir::Builder& builder) const {
  return {source_, dialect_, facts_, statement_, operands_, builder};
}

void Lowering::fail(std::string_view message) const {
  source_.fail(statement_.at, fmt::format("{}: {}", name(), message));
}

void Lowering::requireOperands(size_t count) const {
  if (operands_.size() != count)
    fail(fmt::format("expected {} operands, but found {}", count, operands_.size()));
}

ir::ValueId Lowering::operand(size_t position) const {
  if (position >= operands_.size()) fail("an operand is missing");
  return operands_[position];
}

Type Lowering::resultType(size_t position) const {
  if (position >= statement_.resultTypes.size()) fail("a result is missing");
  return dialect_.type(statement_.resultTypes[position]);
}

Shaped Lowering::shaped(std::string_view written) const {
  std::optional<Shaped> found = parseShaped(source_, written);
  if (!found) fail(fmt::format("expected a vector or a memref, but found {}", quote(written)));
  return std::move(*found);
}

Shaped Lowering::resultShape() const {
  return shaped(statement_.resultTypes.empty() ? "" : statement_.resultTypes.front());
}

std::optional<std::string_view> Lowering::attribute(std::string_view name) {
  const Entry* entry = find(statement_.attributes, name);
  if (entry == nullptr) return std::nullopt;
  understood_.push_back(entry->name);
  return entry->value.empty() ? "unit" : source_.resolve(entry->value);
}

std::string Lowering::word(std::string_view name, std::string_view otherwise) {
  const auto text = attribute(name);
  if (!text) return std::string(otherwise);
  const ir::AttributeValue value = plainAttribute(source_, *text);
  if (const auto* number = std::get_if<int64_t>(&value)) return std::to_string(*number);
  if (!std::holds_alternative<std::string>(value)) fail(fmt::format("{} cannot be a list", quote(name)));
  return std::get<std::string>(value);
}

bool Lowering::flag(std::string_view name) {
  const std::string value = word(name, "0");
  if (value != "0" && value != "1") fail(fmt::format("{} must be true or false", quote(name)));
  return value == "1";
}

std::vector<int64_t> Lowering::integers(std::string_view name) {
  const ir::AttributeValue value = plainAttribute(source_, attribute(name).value_or("[]"));
  if (!std::holds_alternative<std::vector<int64_t>>(value))
    fail(fmt::format("{} must be a list", quote(name)));
  return std::get<std::vector<int64_t>>(value);
}

std::string Lowering::ourName(std::string_view list, std::string_view theirs) const {
  const std::string_view ours = ir::ascendnpu::ourName(list, theirs);
  if (ours.empty()) fail(fmt::format("unknown or unsupported {} {}", list, quote(theirs)));
  return std::string(ours);
}

void Lowering::requireAttributesUnderstood() const {
  for (const Entry& entry : statement_.attributes) {
    if (isDiscardable(entry) || dialect_.isAnnotation(entry.name) ||
        std::ranges::count(understood_, entry.name) != 0)
      continue;
    fail(fmt::format("unknown attribute {}", quote(entry.name)));
  }
}

Index Lowering::index(ir::ValueId value) const {
  if (typeOf(value) != Type::scalar(Element::Index))
    fail(fmt::format("expected an index, but found {}", ir::spelling(typeOf(value))));
  const auto found = facts_.constants.find(value);
  return found == facts_.constants.end() ? Index{std::nullopt, value} : Index{found->second};
}

ir::ValueId Lowering::value(const Index& index) const {
  if (!index.constant) return index.value;
  const ir::ValueId made = builder_.constant(Element::Index, *index.constant);
  facts_.constants[made] = *index.constant;
  return made;
}

Index Lowering::arith(std::string_view op, const Index& a, const Index& b) const {
  if (a.constant && b.constant) {
    if (const auto folded = fold(op, *a.constant, *b.constant)) return {folded};
  }
  if (op == "muli" && (a.constant == 0 || b.constant == 0)) return {0};
  const int64_t neutral = op == "muli" ? 1 : 0;
  if (op == "addi" || op == "muli" || op == "subi") {
    if (b.constant == neutral) return a;
    if (a.constant == neutral && op != "subi") return b;
  }
  return {std::nullopt,
          builder_.value(fmt::format("arith.{}", op), {value(a), value(b)}, Type::scalar(Element::Index))};
}

ir::ValueId Lowering::narrowed(const Index& index, Element to) const {
  return index.constant ? builder_.constant(to, ir::wrap(*index.constant, to))
                        : builder_.value("arith.index_cast", {index.value}, Type::scalar(to));
}

ir::ValueId Lowering::bitcast(ir::ValueId value, const Type& to) const {
  return facts_.bitcasts.cast(builder_.function(), value, to, [&](ir::ValueId from) {
    if (typeOf(from).kind != to.kind || !(isVector(to) || to.is(Type::Kind::Mask)))
      fail(fmt::format("expected {}, but found {}", ir::spelling(to), ir::spelling(typeOf(from))));
    return builder_.bitcast(from, to);
  });
}

ir::ValueId Lowering::viewedAs(ir::ValueId value, Signedness signedness) const {
  const Type type = typeOf(value);
  return type.is(Type::Kind::Scalar) ? value : bitcast(value, withSignedness(type, signedness));
}

Type withSignedness(Type type, Signedness signedness) {
  if (type.is(Type::Kind::Register) || type.is(Type::Kind::LogicalVector)) {
    type.element = ir::ascendnpu::withSignedness(type.element, signedness);
  }
  return type;
}

Values reordered(const Lowering& op, const ir::ascendnpu::Row& row) {
  if (row.order.empty()) return op.operands();
  op.requireOperands(row.order.size());
  Values operands;
  for (const size_t position : row.order) operands.push_back(op.operand(position));
  return operands;
}

}  // namespace lanesmith::front::mlir::ascendnpu
