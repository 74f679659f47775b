#include "emit/cce/expression.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "front/cce/header.h"
#include "ir/integers.h"
#include "ir/op_kind.h"
#include "numeric/values.h"

namespace lanesmith::emit::cce {
namespace {

using ir::Element;
using Binding = Expression::Binding;

enum class Sign : uint8_t { Either, Signed, Unsigned };

struct Infix {
  std::string_view symbol;
  Sign sign = Sign::Either;
};

/// By the name of an `arith` op, or the predicate of a comparison.
std::optional<Infix> infixOf(std::string_view name) {
  using enum Sign;
  static const std::map<std::string_view, Infix> kOperators{{"addi", {"+"}},
                                                            {"subi", {"-"}},
                                                            {"muli", {"*"}},
                                                            {"andi", {"&"}},
                                                            {"ori", {"|"}},
                                                            {"xori", {"^"}},
                                                            {"shli", {"<<"}},
                                                            {"divsi", {"/", Signed}},
                                                            {"divui", {"/", Unsigned}},
                                                            {"remsi", {"%", Signed}},
                                                            {"remui", {"%", Unsigned}},
                                                            {"shrsi", {">>", Signed}},
                                                            {"shrui", {">>", Unsigned}},
                                                            {"addf", {"+"}},
                                                            {"subf", {"-"}},
                                                            {"mulf", {"*"}},
                                                            {"divf", {"/"}},
                                                            {"eq", {"=="}},
                                                            {"ne", {"!="}},
                                                            {"slt", {"<", Signed}},
                                                            {"sle", {"<=", Signed}},
                                                            {"sgt", {">", Signed}},
                                                            {"sge", {">=", Signed}},
                                                            {"ult", {"<", Unsigned}},
                                                            {"ule", {"<=", Unsigned}},
                                                            {"ugt", {">", Unsigned}},
                                                            {"uge", {">=", Unsigned}},
                                                            {"oeq", {"=="}},
                                                            {"une", {"!="}},
                                                            {"olt", {"<"}},
                                                            {"ole", {"<="}},
                                                            {"ogt", {">"}},
                                                            {"oge", {">="}},
                                                            {"minsi", {"<", Signed}},
                                                            {"minui", {"<", Unsigned}},
                                                            {"maxsi", {">", Signed}},
                                                            {"maxui", {">", Unsigned}}};
  const auto found = kOperators.find(name);
  return found == kOperators.end() ? std::nullopt : std::optional(found->second);
}

Element integerType(Element width, bool isSigned) {
  return ir::integerOf(ir::bits(width), isSigned ? ir::Sign::Signed : ir::Sign::Unsigned);
}

Expression prefixed(const std::string& prefix, const Expression& value, const ir::Type& type) {
  return {prefix + value.within(Binding::Tight), type};
}

Expression bitCast(const Expression& value, const ir::Type& type, const Location& where) {
  // A literal has to be as wide as the result.
  const Expression typed =
      value.literal ? prefixed("(" + typeName(value.type, where) + ")", value, value.type) : value;
  return {fmt::format("__builtin_bit_cast({}, {})", typeName(type, where), typed.text), type};
}

Expression floatLiteral(int64_t bits, const ir::Type& type, const Location& where) {
  const double value = numeric::toDouble(type.element, static_cast<uint64_t>(bits));
  if (!std::isfinite(value) || ir::bits(type.element) < 16) {
    Expression raw = integerLiteral(bits, integerType(type.element, false));
    raw.text = fmt::format("{:#x}", static_cast<uint64_t>(wrap(bits, raw.type.element)));
    return bitCast(raw, type, where);
  }
  const bool isDouble = type.element == Element::F64;
  std::string text = isDouble ? fmt::format("{}", value) : fmt::format("{}", static_cast<float>(value));
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return isDouble ? Expression{text, type} : cast({text + "f", ir::Type::scalar(Element::F32)}, type, where);
}

Expression choice(const Expression& condition, const Expression& ifTrue, const Expression& ifFalse) {
  const bool isInteger = ifTrue.type.is(ir::Type::Kind::Scalar) && ir::isInteger(ifTrue.type.element);
  const Expression other = isInteger ? cast(ifFalse, ifTrue.type, {}) : ifFalse;
  Expression result{
      fmt::format("{} ? {} : {}",
                  condition.text.find('?') == std::string::npos ? condition.text : "(" + condition.text + ")",
                  ifTrue.within(Binding::Sum), other.within(Binding::Sum)),
      ifTrue.type, Binding::Loose};
  const bool isPromoted = isInteger && ifTrue.type.element != Element::I1 &&
                          (ir::bits(ifTrue.type.element) < 32 || (ifTrue.literal && other.literal));
  return isPromoted ? prefixed("(" + typeName(result.type, {}) + ")", result, result.type) : result;
}

/// C++ rounds a quotient to zero, so it is one off where the remainder has the sign that `beyond` tests for.
Expression roundedQuotient(const Expression& left, const Expression& right, bool isSigned, bool upwards) {
  const Expression a = withSign(left, isSigned);
  const Expression b = withSign(right, isSigned);
  const Expression zero = integerLiteral(0, a.type.element);
  const Expression rest = infix(a, "%", b);
  const std::string_view beyond = upwards ? ">" : "<";
  const Expression isOff = !isSigned || b.literal > 0 ? infix(rest, beyond, zero)
                                                      : choice(infix(b, ">", zero), infix(rest, beyond, zero),
                                                               infix(zero, beyond, rest));
  return infix(infix(a, "/", b), upwards ? "+" : "-", isOff);
}

std::optional<Expression> arithmetic(const ir::Op& op, std::span<const Expression> in,
                                     const ir::Type& result) {
  using enum ir::OpKind;
  const auto is = [&](auto... kinds) { return ir::isA(op.name, kinds...); };
  if (op.name == "arith.constant") {
    return ir::isInteger(result.element) ? integerLiteral(op.integer("value"), result.element)
                                         : floatLiteral(op.integer("value"), result, op.location);
  }
  if (op.name == "arith.select") return choice(in[0], in[1], in[2]);
  if (op.name == "arith.xori" && result.element == Element::I1 && in[1].literal == 1)
    return prefixed("!", in[0], result);
  if (is(Ceiling, Floor)) return roundedQuotient(in[0], in[1], is(Signed), is(Ceiling));
  if (op.name == "arith.negf") return Expression{"-(" + in[0].text + ")", result, Binding::Product};
  if (op.name == "arith.bitcast") return bitCast(in[0], result, op.location);
  if (is(FromFloat)) {
    return cast(
        in[0],
        ir::isInteger(result.element) ? ir::Type::scalar(integerType(result.element, !is(Unsigned))) : result,
        op.location);
  }
  if (is(ScalarCast, ToFloat)) {
    const bool isSigned = !is(Unsigned);
    if (result.element == Element::I1)
      return cast(infix(in[0], "&", integerLiteral(1, in[0].type.element)), result, op.location);
    if (in[0].type.element == Element::I1 && isSigned) return std::nullopt;
    const bool narrows =
        ir::isInteger(result.element) && ir::bits(result.element) <= ir::bits(in[0].type.element);
    return cast(narrows ? in[0] : withSign(in[0], isSigned), result, op.location);
  }

  const std::optional<Infix> found =
      infixOf(is(ScalarComparison) ? op.text("predicate") : ir::mnemonicOf(op.name));
  if (!found) return std::nullopt;
  const auto operand = [&](size_t i) {
    return found->sign == Sign::Either ? in[i] : withSign(in[i], found->sign == Sign::Signed);
  };
  const Expression applied = infix(operand(0), found->symbol, operand(1));
  return is(Minimum, Maximum) ? choice(applied, operand(0), operand(1)) : applied;
}

}  // namespace

ir::Type variableType(ir::Type type) {
  if (!ir::isInteger(type.element) || type.is(ir::Type::Kind::Mask) || type.is(ir::Type::Kind::Align))
    return type;
  const bool mayWrap = type.is(ir::Type::Kind::Scalar) && ir::bits(type.element) < 64 &&
                       type.element == ir::integerOf(ir::bits(type.element), ir::Sign::Signless);
  type.element = integerType(type.element, !mayWrap && !ir::isUnsigned(type.element));
  return type;
}

std::string typeName(const ir::Type& type, const Location& where) {
  using Kind = ir::Type::Kind;
  if (type.is(Kind::Mask)) return "vector_bool";
  if (type.is(Kind::Align)) return "vector_align";
  if (type == ir::Type::scalar(Element::I1)) return "bool";
  if (type == ir::Type::scalar(Element::F64)) return "double";
  // A pair of bf16 is only ever moved, so 32 plain bits will do.
  const Element element = type.element == Element::BF16x2 ? Element::U32
                          : ir::isInteger(type.element)
                              ? integerType(type.element, !ir::isUnsigned(type.element))
                              : type.element;
  for (const front::cce::TypeNames& names : front::cce::typeNames()) {
    if (names.element != element) continue;
    if (type.is(Kind::Scalar)) return std::string(names.scalar);
    if (type.is(Kind::Register)) return std::string(names.vector);
    if (type.is(Kind::Pointer))
      return fmt::format("{} {}*", type.space == ir::Space::Global ? "__gm__" : "__ubuf__", names.scalar);
  }
  throw Error(where, fmt::format("{} has no CCE form", ir::spelling(type)));
}

Expression cast(const Expression& value, const ir::Type& type, const Location& where) {
  const std::string name = typeName(type, where);
  if (name == typeName(value.type, where)) return value;
  if (value.literal && type.is(ir::Type::Kind::Scalar) && ir::isInteger(type.element) &&
      type.element != Element::I1) {
    return integerLiteral(wrap(*value.literal, value.type.element), type.element);
  }
  if (!type.is(ir::Type::Kind::Register)) return prefixed("(" + name + ")", value, type);
  return {referenceTo(name, value.text), type};
}

std::string referenceTo(std::string_view type, std::string_view variable) {
  // A second reference cast replaces the first.
  return fmt::format("({}&){}", type, variable.substr(variable.rfind(')') + 1));
}

Expression withSign(const Expression& value, bool isSigned) {
  return cast(value, ir::Type::scalar(integerType(value.type.element, isSigned)), {});
}

Expression integerLiteral(int64_t value, Element type) {
  if (type == Element::I1)
    return {(value & 1) != 0 ? "true" : "false", ir::Type::scalar(type), Binding::Tight, value & 1};
  value = wrap(value, type);
  const bool isPlain = value >= (ir::isUnsigned(type) ? 0 : -INT32_MAX) && value <= INT32_MAX;
  const ir::Type typed = ir::Type::scalar(type);
  // A large number with few digits that are not zero is likely the bits of a float, or a mask of them.
  constexpr int64_t kRound = 1 << 20;
  const bool isPattern = value >= 16 * kRound && value % kRound == 0;
  const uint64_t bits = static_cast<uint64_t>(value) & (UINT64_MAX >> (64 - ir::bits(type)));
  return {!isPlain    ? fmt::format("({}){:#x}", typeName(typed, {}), bits)
          : isPattern ? fmt::format("{:#x}", value)
                      : std::to_string(value),
          typed, Binding::Tight, value};
}

Expression infix(Expression left, std::string_view symbol, const Expression& right) {
  const bool isInteger = ir::isInteger(left.type.element);
  const bool shifts = symbol == "<<" || symbol == ">>";
  if (left.literal && !right.literal && !shifts) left = cast(left, right.type, {});
  if (left.literal && (right.literal || shifts))
    left = prefixed("(" + typeName(left.type, {}) + ")", left, left.type);
  const Expression other = isInteger ? cast(right, left.type, {}) : right;

  const bool compares = !shifts && symbol.find_first_of("<>=") != std::string_view::npos;
  const bool adds = symbol == "+" || symbol == "-";
  const Binding binding = adds                               ? Binding::Sum
                          : symbol.find_first_of("*/%") == 0 ? Binding::Product
                                                             : Binding::Loose;
  const Binding first = binding != Binding::Loose ? binding : compares ? Binding::Sum : Binding::Tight;
  const Binding second = adds ? Binding::Product : compares ? Binding::Sum : Binding::Tight;
  Expression result{fmt::format("{} {} {}", left.within(first), symbol, other.within(second)),
                    compares ? ir::Type::scalar(Element::I1) : left.type, binding};
  if (compares || !isInteger || ir::bits(left.type.element) >= 32) return result;
  // C++ computes narrow integers as int.
  if (left.type.element == Element::I1) result = {"(" + result.text + ") & 1", result.type, Binding::Loose};
  return prefixed("(" + typeName(left.type, {}) + ")", result, left.type);
}

std::optional<Expression> expressionOf(const ir::Op& op, std::span<const Expression> operands,
                                       const ir::Type& result) {
  const ir::Type type = variableType(result);
  if (ir::isA(op.name, ir::Dialect::Arith)) return arithmetic(op, operands, type);
  if (op.name == "pto.addptr") {
    return Expression{
        operands[0].within(Binding::Sum) + " + " + withSign(operands[1], true).within(Binding::Product), type,
        Binding::Sum};
  }
  if (ir::isA(op.name, ir::OpKind::RegisterCast, ir::OpKind::ScalarCast)) {
    return cast(operands[0], type, op.location);
  }
  return std::nullopt;
}

}  // namespace lanesmith::emit::cce
