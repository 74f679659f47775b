// Constant folding, and the identities that hold for any operands.
#include "term/term.h"

#include <cassert>
#include <utility>

#include "term/state.h"

namespace lanesmith::term {
namespace {

Term withItself(Kind kind, Term a) {
  if (kind == Kind::And || kind == Kind::Or) return a;
  if (kind == Kind::Xor || kind == Kind::Sub) return constant(a.width(), 0);
  return isComparison(kind) ? boolean(kind == Kind::Eq) : Term{};
}

Term withConstant(Kind kind, Term a, Term b) {
  const bool zero = b.is(0);
  const bool ones = b.is(lowBits(b.width()));
  switch (kind) {
    case Kind::And: return zero ? b : ones ? a : Term{};
    case Kind::Or: return ones ? b : zero ? a : Term{};
    case Kind::Xor: return zero ? a : ones ? ~a : Term{};
    case Kind::Add:
    case Kind::Sub:
    case Kind::Shl:
    case Kind::LShr:
    case Kind::AShr: return zero ? a : Term{};
    case Kind::Mul: return zero ? b : b.is(1) ? a : Term{};
    case Kind::UDiv: return b.is(1) ? a : Term{};
    case Kind::Ult: return zero ? boolean(false) : Term{};
    case Kind::Eq: return a.width() > 1 ? Term{} : zero ? ~a : a;
    default: return {};
  }
}

Term withNegation(Kind kind, Term a, Term b) {
  const Node* negation = wholeNode(b, Kind::Not);
  if ((kind != Kind::And && kind != Kind::Or) || negation == nullptr || negation->operands[0] != a) return {};
  return constant(a.width(), kind == Kind::Or ? ~uint64_t{0} : 0);
}

Term symbolicBinary(Kind kind, Term a, Term b) {
  if ((isAssociative(kind) || kind == Kind::Eq) && precedes(b, a)) std::swap(a, b);
  const bool bounded = isBounded(a) && isBounded(b);
  Term simpler = a == b           ? withItself(kind, a)
                 : b.isConstant() ? withConstant(kind, a, b)
                                  : withNegation(kind, a, b);
  if (simpler.isNone()) simpler = bounded ? boundedBinary(kind, a, b) : routedBinary(kind, a, b);
  if (simpler.isNone()) return rawNode(kind, isComparison(kind) ? 1 : a.width(), {a, b});
  if (!bounded) auditRewrite(kind, {a, b}, simpler);
  return simpler;
}

/// `arm`, given the value of `condition`.
Term assuming(Term arm, Term condition, bool value) {
  if (arm.isConstant() || arm.node().kind != Kind::Ite || arm.node().operands[0] != condition) return arm;
  return extract(arm.node().operands[value ? 1 : 2], arm.low(), arm.width());
}

}  // namespace

bool precedes(Term a, Term b) {
  if (a.isConstant() || b.isConstant()) return !a.isConstant();
  return std::pair(a.node().id, a.low()) < std::pair(b.node().id, b.low());
}

uint64_t fold(Kind kind, int width, uint64_t a, uint64_t b) {
  const auto signedOf = [width](uint64_t bits) { return constant(width, bits).signedValue(); };
  const auto bits = static_cast<uint64_t>(width);
  switch (kind) {
    case Kind::And: return a & b;
    case Kind::Or: return a | b;
    case Kind::Xor: return a ^ b;
    case Kind::Add: return a + b;
    case Kind::Sub: return a - b;
    case Kind::Mul: return a * b;
    case Kind::UDiv: return b == 0 ? ~uint64_t{0} : a / b;
    case Kind::URem: return b == 0 ? a : a % b;
    case Kind::SDiv:
      if (b == 0) return signedOf(a) < 0 ? 1 : ~uint64_t{0};
      return signedOf(b) == -1 ? 0 - a : signedOf(a) / signedOf(b);
    case Kind::SRem: return b == 0 ? a : signedOf(b) == -1 ? 0 : signedOf(a) % signedOf(b);
    case Kind::Shl: return b >= bits ? 0 : a << b;
    case Kind::LShr: return b >= bits ? 0 : a >> b;
    case Kind::AShr: return signedOf(a) >> (b >= bits ? 63 : b);
    case Kind::Eq: return a == b;
    case Kind::Ult: return a < b;
    default: assert(kind == Kind::Slt); return signedOf(a) < signedOf(b);
  }
}

Term binary(Kind kind, Term a, Term b) {
  assert(a.width() == b.width() && !a.isNone());
  if (!a.isConstant() || !b.isConstant()) return symbolicBinary(kind, a, b);
  return constant(isComparison(kind) ? 1 : a.width(), fold(kind, a.width(), a.value(), b.value()));
}

Term operator~(Term a) {
  if (a.isConstant()) return constant(a.width(), ~a.value());
  if (a.node().kind == Kind::Not) return extract(a.node().operands[0], a.low(), a.width());
  if (isBounded(a) && a.width() > 1) return constant(a.width(), ~uint64_t{0}) - a;
  return rawNode(Kind::Not, a.width(), {a});
}

Term ite(Term condition, Term ifTrue, Term ifFalse) {
  assert(condition.width() == 1 && ifTrue.width() == ifFalse.width());
  if (condition.isConstant()) return condition.is(1) ? ifTrue : ifFalse;
  if (const Node* negation = wholeNode(condition, Kind::Not))
    return ite(negation->operands[0], ifFalse, ifTrue);
  const Term taken = assuming(ifTrue, condition, true);
  const Term other = assuming(ifFalse, condition, false);
  if (taken != ifTrue || other != ifFalse) {
    const Term simpler = ite(condition, taken, other);
    auditRewrite(Kind::Ite, {condition, ifTrue, ifFalse}, simpler);
    return simpler;
  }
  if (ifTrue == ifFalse) return ifTrue;
  if (ifTrue.width() == 1) {
    if (ifFalse.isConstant()) return ifFalse.is(0) ? condition & ifTrue : ~condition | ifTrue;
    if (ifTrue.isConstant()) return ifTrue.is(1) ? condition | ifFalse : ~condition & ifFalse;
  }
  if (isBounded(condition) && isBounded(ifTrue) && isBounded(ifFalse)) {
    if (const Term arm = boundedIte(condition, ifTrue, ifFalse); !arm.isNone()) return arm;
  }
  return rawNode(Kind::Ite, ifTrue.width(), {condition, ifTrue, ifFalse});
}

}  // namespace lanesmith::term
