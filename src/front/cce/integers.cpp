#include "front/cce/integers.h"

#include <algorithm>

namespace lanesmith::front::cce {
namespace {

using ir::Element;

/// Wider than any type, and small enough to add and multiply without overflow.
constexpr Range kUnbounded{-(Wide{1} << 100), Wide{1} << 100};

}  // namespace

Affine Integers::read(ValueId value, Element type, std::optional<Range> range) {
  const Atom atom{value, isSigned(type)};
  if (range && range->within(ir::valuesOf(type))) ranges_.emplace(atom, *range);
  return Affine::of(atom);
}

ValueId Integers::resize(Atom atom, Element width) {
  const ir::Type from = code_.typeOf(atom.value);
  if (from.is(ir::Type::Kind::Pointer)) {
    throw Error(code_.location(), "the address that a pointer argument holds is not known as a number");
  }

  const bool extendsZero = !atom.isSigned && ir::bits(from.element) < ir::bits(width);
  return code_.pure([&](ir::Builder& builder) { return builder.resize(atom.value, width, extendsZero); });
}

ValueId Integers::emit(const Affine& value, Element width) {
  const ir::Type type = ir::Type::scalar(width);
  if (width == Element::I1 && (Affine{1} - value).asBasis()) {
    return code_.pure("arith.xori", {emit(Affine{1} - value, width), code_.constant(width, 1)}, type);
  }
  std::optional<ValueId> sum;
  const auto add = [&](ValueId part) { sum = sum ? code_.pure("arith.addi", {*sum, part}, type) : part; };
  const auto scaled = [&](Atom atom, int64_t factor) {
    const ValueId part = resize(atom, width);
    return factor == 1 ? part : code_.pure("arith.muli", {part, code_.constant(width, factor)}, type);
  };
  const auto isSubtracted = [](int64_t coefficient) { return coefficient < 0 && coefficient != INT64_MIN; };
  for (const auto& [atom, coefficient] : value.parts) {
    if (!isSubtracted(coefficient)) add(scaled(atom, coefficient));
  }
  if (!sum || wrap(value.constant, width) != 0) add(code_.constant(width, value.constant));
  for (const auto& [atom, coefficient] : value.parts) {
    if (isSubtracted(coefficient)) sum = code_.pure("arith.subi", {*sum, scaled(atom, -coefficient)}, type);
  }
  return *sum;
}

Range Integers::range(const Affine& value) const {
  Range sum{value.constant, value.constant};
  for (const auto& [atom, coefficient] : value.parts) {
    const ir::Type& type = code_.typeOf(atom.value);
    if (type.is(ir::Type::Kind::Pointer) || !kSmall.contains(coefficient)) return kUnbounded;
    const int width = ir::bits(type.element);
    Range own = atom.isSigned ? signedRange(width) : unsignedRange(width);
    if (const auto known = ranges_.find(atom); known != ranges_.end()) own = known->second;
    sum.low += coefficient * (coefficient > 0 ? own.low : own.high);
    sum.high += coefficient * (coefficient > 0 ? own.high : own.low);
  }
  return sum;
}

Range Integers::range(const Affine& value, Element type) const {
  if (const std::optional<int64_t> known = value.asConstant()) {
    const int64_t bits = wrap(*known, type);
    const Wide number = isSigned(type) ? Wide{bits} : Wide{static_cast<uint64_t>(bits)};
    return {number, number};
  }
  const Range sum = range(value);
  return sum.within(ir::valuesOf(type)) ? sum : ir::valuesOf(type);
}

bool Integers::visible(const Affine& value, int depth) const {
  return std::ranges::all_of(value.parts,
                             [&](const auto& term) { return code_.visible(term.basis.value, depth); });
}

Address Integers::split(const Affine& pointer) const {
  for (const auto& [atom, coefficient] : pointer.parts) {
    if (coefficient == 1 && code_.typeOf(atom.value).is(ir::Type::Kind::Pointer)) {
      return {atom, pointer - Affine::of(atom)};
    }
  }
  return {std::nullopt, pointer};
}

Affine Integers::exact(const Affine& value, Element type) {
  if (const std::optional<int64_t> known = value.asConstant()) return {wrap(*known, type)};
  if (range(value).within(ir::valuesOf(type))) return value;
  return read(emit(value, arithmeticType(type)), type);
}

Affine Integers::convert(const Affine& value, Element from, Element to) {
  if (to == Element::I1) return from == to ? value : compare(Operator::NotEqual, value, {}, from);
  const Affine converted = ir::bits(to) > ir::bits(from) ? exact(value, from) : value;
  return converted.isConstant() ? exact(converted, to) : converted;
}

Affine Integers::fold(Operator op, int64_t left, int64_t right, Element type) const {
  const Wide a = range({left}, type).low;
  const Wide b = range({right}, type).low;
  const Wide result = op == Operator::Divide       ? a / b
                      : op == Operator::Remainder  ? a % b
                      : op == Operator::ShiftRight ? a >> b
                      : op == Operator::And        ? a & b
                      : op == Operator::Or         ? a | b
                                                   : a ^ b;
  return {wrap(static_cast<int64_t>(result), type)};
}

Affine Integers::binary(Operator op, const Affine& left, const Affine& right, Element type) {
  if (isComparison(op)) return compare(op, left, right, type);
  if (op == Operator::Add) return left + right;
  if (op == Operator::Subtract) return left - right;
  if (op == Operator::Multiply && left.isConstant()) return right * left.constant;
  if (op == Operator::Multiply && right.isConstant()) return left * right.constant;

  const Range a = range(left, type);
  const Range b = range(right, type);
  const bool divides = op == Operator::Divide || op == Operator::Remainder;
  const bool shifts = op == Operator::ShiftLeft || op == Operator::ShiftRight;
  const bool isDefined = divides ? b.low > 0 : !shifts || b.within({0, ir::bits(type) - 1});
  if (b.low == b.high && !isDefined && (shifts || b.low == 0)) {
    throw Error(code_.location(), shifts ? "this shift count is out of range" : "this divides by zero");
  }
  if (right.isConstant()) {
    if (op == Operator::ShiftLeft) return left * static_cast<int64_t>(uint64_t{1} << static_cast<int>(b.low));
    if (left.isConstant()) return fold(op, left.constant, right.constant, type);
    const Wide divisor = op == Operator::ShiftRight ? Wide{1} << b.low : divides ? b.low : 0;
    if (divisor > 0 && divisor <= INT64_MAX && (divisor == 1 || range(left).within(ir::valuesOf(type)))) {
      if (std::optional<Affine> quotient = left.over(static_cast<int64_t>(divisor))) {
        return op == Operator::Remainder ? Affine{} : *quotient;
      }
    }
  }

  const Element width = arithmeticType(type);
  const Spellings names = spellings(op);
  const std::string name = "arith." + std::string(a.low < 0 || b.low < 0 ? names.ifSigned : names.ifUnsigned);
  const std::vector<ValueId> operands{emit(left, width), emit(right, width)};
  // An op that may be undefined must stay under the conditions that guard it.
  const ValueId result = isDefined ? code_.pure(name, operands, ir::Type::scalar(width))
                                   : code_.emit(name, operands, {ir::Type::scalar(width)}).front();
  return read(result, type, resultRange(op, a, b));
}

Affine Integers::compare(Operator op, const Affine& left, const Affine& right, Element type) {
  const Address a = split(left);
  const Address b = split(right);
  if (a.base && a.base == b.base && ir::bits(type) == 64)
    return compare(op, a.offset, b.offset, Element::S64);
  if (const std::optional<bool> known =
          left == right ? decide(op, {}, {}) : decide(op, range(left, type), range(right, type))) {
    return {*known ? 1 : 0};
  }
  if (right == Affine{} && range(left).within({0, 1})) {
    if (op == Operator::NotEqual) return left;
    if (op == Operator::Equal) return Affine{1} - left;
  }
  const Element width = arithmeticType(type);
  const std::string predicate(isSigned(type) ? spellings(op).ifSigned : spellings(op).ifUnsigned);
  const ValueId result = code_.pure("arith.cmpi", {emit(left, width), emit(right, width)},
                                    ir::Type::scalar(Element::I1), {{"predicate", predicate}});
  comparisons_.insert_or_assign({result, false}, Comparison{op, left, right, type});
  return read(result, Element::I1);
}

Affine Integers::select(const Affine& condition, const Affine& ifTrue, const Affine& ifFalse, Element type) {
  const Range a = range(ifTrue, type);
  const Range b = range(ifFalse, type);
  if (ifTrue == Affine{1} && ifFalse == Affine{0}) return condition;
  if (ifTrue == Affine{0} && ifFalse == Affine{1}) return Affine{1} - condition;
  const Element width = arithmeticType(type);
  const ValueId result =
      code_.pure("arith.select", {emit(condition, Element::I1), emit(ifTrue, width), emit(ifFalse, width)},
                 ir::Type::scalar(width));
  // `count > n ? count - n : 0` is what `plt` leaves.
  if (const std::optional<Comparison> test = comparisonOf(condition);
      test && test->op == Operator::Greater && test->type == Element::U32 && type == Element::U32 &&
      test->right.isConstant() && test->right.constant > 0 && ifTrue == test->left - test->right &&
      ifFalse == Affine{0}) {
    return countDown(test->left, test->right.constant, result);
  }
  return read(result, type, Range{std::min(a.low, b.low), std::max(a.high, b.high)});
}

Affine Integers::maximum(const Affine& left, const Affine& right, Element type) {
  const Range a = range(left, type);
  const Range b = range(right, type);
  if (a.low >= b.high) return left;
  if (b.low >= a.high) return right;
  return read(emitBinary(isSigned(type) ? "arith.maxsi" : "arith.maxui", left, right, type), type,
              Range{std::max(a.low, b.low), std::max(a.high, b.high)});
}

Affine Integers::minimum(const Affine& left, const Affine& right, Element type) {
  const Range a = range(left, type);
  const Range b = range(right, type);
  if (a.high <= b.low) return left;
  if (b.high <= a.low) return right;
  return read(emitBinary(isSigned(type) ? "arith.minsi" : "arith.minui", left, right, type), type,
              Range{std::min(a.low, b.low), std::min(a.high, b.high)});
}

ValueId Integers::emitBinary(std::string name, const Affine& left, const Affine& right, Element type) {
  const Element width = arithmeticType(type);
  return code_.pure(std::move(name), {emit(left, width), emit(right, width)}, ir::Type::scalar(width));
}

std::optional<Comparison> Integers::comparisonOf(const Affine& condition) const {
  const std::optional<Atom> atom = condition.asBasis();
  return atom && comparisons_.contains(*atom) ? std::optional(comparisons_.at(*atom)) : std::nullopt;
}

Affine Integers::countDown(const Affine& count, int64_t amount, ValueId rest) {
  const Wide most = std::max<Wide>(range(count, Element::U32).high - amount, 0);
  if (count.isConstant() || most == 0) return {static_cast<int64_t>(most)};
  Countdown whole = countdownOf(count).value_or(Countdown{count, 0});
  whole.amount += amount;
  countdowns_.emplace(Atom{rest, false}, std::move(whole));
  return read(rest, Element::U32, Range{0, most});
}

std::optional<Countdown> Integers::countdownOf(const Affine& count) const {
  const std::optional<Atom> atom = count.asBasis();
  return atom && countdowns_.contains(*atom) ? std::optional(countdowns_.at(*atom)) : std::nullopt;
}

}  // namespace lanesmith::front::cce
