#include "analysis/evolution.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <ranges>

#include "ir/integers.h"
#include "ir/op_kind.h"
#include "support/induction.h"

namespace lanesmith::analysis {
namespace {

using Kind = Atom::Kind;

/// The `Numbers` of one value that a loop carries.
struct CarriedNumbers {
  std::span<const Atom> varying;  ///< The loop's counter, and the placeholders of what it carries.
  ir::Element type;

  [[nodiscard]] static std::optional<Index> beforeClamp(const Index& next) {
    const Index count = unclamped(next, INT32_MAX);
    return count != next ? std::optional(count) : std::nullopt;
  }
  [[nodiscard]] bool holds(const Induction<Index>& induction) const {
    const Index& step = induction.step;
    return !step.root() &&
           std::ranges::none_of(varying, [&](const Atom& atom) { return step.mentions(atom); }) &&
           (!induction.stopsAtZero || step.range().high <= 0);
  }
  [[nodiscard]] static Index times(const Index& step, const Index& trips) { return step * trips; }
  [[nodiscard]] Index leftOf(const Index& start, const Index& step, const Index& trips) const {
    return maximum(wrapped(start, ir::integerOf(ir::bits(type), ir::Sign::Unsigned)) + step * trips, 0);
  }
};

}  // namespace

Evolution::Evolution(const OpTable& ops, const ir::Function& function, const ArgumentFacts& arguments)
    : ops_(ops), function_(function) {
  for (ir::ValueId value = 0; value < function.values.size(); ++value) indices_.push_back(unknown(value));
  for (int position = 0; const ir::ValueId argument : function.body.arguments) {
    const auto given = arguments.find(position++);
    if (isPointer(function.typeOf(argument))) {
      indices_[argument] = Atom::pointer(argument, kPointerAlignment);
    } else if (given != arguments.end() && isIntegerScalar(function.typeOf(argument))) {
      const auto& [range, alignment] = given->second;
      indices_[argument] = range.size() == 1 ? Index(static_cast<int64_t>(range.low))
                                             : Atom::value(argument, range, alignment);
    }
  }
  visit(function.body, false);
}

Index Evolution::unknown(ir::ValueId value) const {
  const ir::Type& type = function_.typeOf(value);
  if (isPointer(type)) return Atom::pointer(value, 1);
  return Atom::value(value, isIntegerScalar(type) ? ir::valuesOf(type.element) : Range{});
}

Index Evolution::signedOf(ir::ValueId value) const {
  return wrapped(of(value), ir::integerOf(ir::bits(function_.typeOf(value).element), ir::Sign::Signed));
}

Index Evolution::unsignedOf(ir::ValueId value) const {
  return wrapped(of(value), ir::integerOf(ir::bits(function_.typeOf(value).element), ir::Sign::Unsigned));
}

const CountedLoop* Evolution::loop(const ir::Op& op) const {
  const auto found = isFor(op) ? loops_.find(ir::ForOp(op).induction()) : loops_.end();
  return found == loops_.end() ? nullptr : &found->second;
}

std::optional<Index> Evolution::positionalCount(const ir::Op& op) const {
  const auto isInteger = [&](ir::ValueId value) { return isIntegerScalar(function_.typeOf(value)); };
  if (op.results.size() != 1 || !function_.typeOf(op.results[0]).is(ir::Type::Kind::Mask) ||
      op.operands.size() != 2 || !std::ranges::all_of(op.operands, isInteger))
    return std::nullopt;
  return unsignedOf(op.operands[1]) -
         unsignedOf(op.operands[0]) * lanesOfMask(function_.typeOf(op.results[0]));
}

Index Evolution::overInductions(Index index) const {
  // The bounds of one loop may bring in the counter of another.
  for (Index before; before != index;) {
    before = index;
    for (const CountedLoop& loop : loops_ | std::views::values) {
      if (!index.mentions(loop.counter)) continue;
      const Index distance = loop.induction - loop.lower;
      const std::optional<Index> stride = index.stride(loop.counter);
      const std::optional<Index> factor = stride ? stride->over(loop.step) : std::nullopt;
      index = factor ? index.with(loop.counter, 0) + distance * *factor
                     : index.with(loop.counter, quotient(distance, loop.step));
    }
  }
  return index;
}

void Evolution::visit(const ir::Region& region, bool inScope) {
  for (const ir::Op& op : region.ops) {
    if (isInstruction(op)) {
      derive(op, inScope);
    } else if (isFor(op)) {
      visitLoop(ir::ForOp(op), inScope);
    } else {
      for (const ir::Region& nested : op.regions) visit(nested, inScope || isVectorScope(op));
    }
  }
}

void Evolution::visitLoop(ir::ForOp loop, bool inScope) {
  const std::optional<int64_t> step = signedOf(loop.step()).asConstant();
  if (step <= 0) return visit(loop.body(), inScope);
  const Index lower = signedOf(loop.lower());
  const Index upper = signedOf(loop.upper());
  const Range range{lower.range().low, std::max(lower.range().low, upper.range().high - 1)};
  const Index trips = quotient(maximum(upper - lower, 0) + (*step - 1), *step);
  const CountedLoop counted{Atom::counter(loop.induction(), trips),
                            trips,
                            lower,
                            upper - lower,
                            *step,
                            Atom::value(loop.induction(), range, std::gcd(lower.alignment(), *step))};
  loops_.insert_or_assign(loop.induction(), counted);
  if (!inScope) {
    indices_[loop.induction()] = counted.induction;
    return visit(loop.body(), false);
  }
  indices_[loop.induction()] = lower + counted.counter * *step;
  closeCarried(loop, counted);
}

/// Visits the body with a counter of its own for each carried value, to see what a trip does to it, and again
/// with the closed forms.
void Evolution::closeCarried(ir::ForOp loop, const CountedLoop& counted) {
  std::vector<ir::ForOp::Carried> open = loop.carried();
  std::erase_if(open, [&](const auto& each) { return !hasIndex(function_.typeOf(each.argument)); });
  std::vector<Atom> varying;
  for (const auto& each : open) {
    indices_[each.argument] = varying.emplace_back(Atom({Kind::Counter, each.argument, {}, signedRange(48)}));
  }
  if (!open.empty()) visit(loop.body(), true);

  varying.push_back(counted.counter);
  for (size_t i = 0; i < open.size(); ++i) {
    const auto& [initial, argument, next, result] = open[i];
    const CarriedNumbers numbers{varying, function_.typeOf(initial).element};
    const auto induction = findInduction(numbers, of(initial), Index(varying[i]), of(next));
    indices_[result] = induction ? induction->after(numbers, counted.trips) : unknown(result);
    indices_[argument] = induction ? induction->after(numbers, Index(counted.counter)) : unknown(argument);
  }
  visit(loop.body(), true);
}

void Evolution::derive(const ir::Op& op, bool inScope) {
  const auto gives = [&](auto kind) {
    return std::ranges::any_of(op.results,
                               [&](ir::ValueId result) { return kind(function_.typeOf(result)); });
  };
  if (!gives(ir::isScalar) && !gives(ir::isPointer)) return;
  const ir::ValueId result = op.results.back();
  if (op.name == "arith.constant") {
    indices_[result] = ir::wrap(op.integer("value"), function_.typeOf(result).element);
    return;
  }
  const OpInfo& info = ops_.of(function_, op);
  const bool computes = info.is(OpClass::Scalar) && !info.traits().readsSpecial && !op.operands.empty();
  if (gives(ir::isPointer)) {
    indices_[result] = pointerOf(op, info);
  } else if (info.is(OpClass::TailMask)) {
    const int lanes = lanesOfMask(info.form.results.front());
    indices_[result] = maximum(unclamped(unsignedOf(op.operands.front()), INT32_MAX) - lanes, 0);
  } else if (computes &&
             std::ranges::all_of(op.operands, [&](ir::ValueId each) { return of(each).isConstant(); })) {
    fold(op, info);
  } else if (computes && gives(ir::isIntegerScalar) &&
             std::ranges::all_of(info.form.operands, ir::isIntegerScalar)) {
    std::vector<Index> operands;
    for (const ir::ValueId operand : op.operands) operands.push_back(of(operand));
    const Range range = ir::valuesOf(function_.typeOf(result).element);
    const Index opaque =
        inScope ? Atom({Kind::Applied, result, operands, range, 1, false, &op}) : unknown(result);
    indices_[result] = arithmetic(op).value_or(opaque);
  }
}

void Evolution::fold(const ir::Op& op, const OpInfo& info) {
  std::vector<isa::Value> operands;
  for (const ir::ValueId operand : op.operands)
    operands.push_back(filled(function_.typeOf(operand), of(operand).constant()));
  // A function that a proof leaves open, such as `exp`, must stay as it is written.
  term::Pool pool(term::Pool::Mode::Prove);
  const term::Term bits = ops_.run(info, pool, operands).results.back().terms.front();
  const ir::ValueId result = op.results.back();
  if (bits.isConstant()) indices_[result] = ir::wrap(bits.signedValue(), function_.typeOf(result).element);
}

Index Evolution::pointerOf(const ir::Op& op, const OpInfo& info) const {
  if (info.form.operands.size() == 1 && isIntegerScalar(info.form.operands[0])) {
    const Index address = unsignedOf(op.operands[0]);
    const Index moving = address.termsWith([](const Atom& atom) { return Index(atom).varies(); });
    return Atom::absolute(address - moving) + moving;
  }
  if (info.advanceScales.empty() || std::ranges::count_if(info.form.operands, ir::isPointer) != 1)
    return unknown(op.results.back());
  Index next = of(op.operands[info.pointerOperand]) + info.advance;
  for (size_t i = 0; i < op.operands.size(); ++i) {
    if (info.advanceScales[i] != 0) next = next + signedOf(op.operands[i]) * info.advanceScales[i];
  }
  return next;
}

std::optional<Index> Evolution::arithmetic(const ir::Op& op) const {
  using enum ir::OpKind;
  const auto is = [&](ir::OpKind kind) { return ir::isA(op.name, kind); };
  const ir::ValueId left = op.operands.front();
  const ir::ValueId right = op.operands.back();
  if (op.name == "arith.addi") return of(left) + of(right);
  if (op.name == "arith.subi") return of(left) - of(right);
  if (op.name == "arith.muli") return of(left) * of(right);
  if (is(Narrowing) || is(Relabelling)) return of(left);

  const bool hasSign = is(Signed);
  const Index a = hasSign ? signedOf(left) : unsignedOf(left);
  const Index b = hasSign ? signedOf(right) : unsignedOf(right);
  if (is(ScalarCast)) return a;
  if (is(Minimum)) return minimum(a, b);
  if (is(Maximum)) return maximum(a, b);
  if (!b.isConstant() || b.constant() < 0) return std::nullopt;

  const int64_t k = b.constant();
  if (op.name == "arith.shli" && k < 32) return of(left) * (int64_t{1} << k);
  if (is(RightShift) && k < 32) return quotient(a, int64_t{1} << k);
  if (op.name == "arith.andi" && k < INT32_MAX && std::has_single_bit(static_cast<uint64_t>(k + 1)))
    return a - quotient(a, k + 1) * (k + 1);
  if (k == 0 || k > INT32_MAX) return std::nullopt;
  if (is(Floor)) return quotient(a, k);
  if (is(Ceiling)) return quotient(a + (k - 1), k);
  // These round toward zero.
  if (hasSign && a.range().low < 0 && !a.over(k)) return std::nullopt;
  if (is(Quotient)) return quotient(a, k);
  if (is(Remainder)) return a - quotient(a, k) * k;
  return std::nullopt;
}

}  // namespace lanesmith::analysis
