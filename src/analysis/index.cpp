#include "analysis/index.h"

#include <algorithm>
#include <numeric>

#include "support/arithmetic.h"
#include "support/hash.h"

namespace lanesmith::analysis {
namespace {

using Kind = Atom::Kind;

/// Both ends of the result stay within 64 bits, so that the next product cannot overflow.
Range product(const Range& a, const Range& b) {
  const auto [low, high] = std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  return {signedRange(64).nearest(low), signedRange(64).nearest(high)};
}

Index replaced(const Atom& atom, const Index::Replacement& replacement) {
  if (std::optional<Index> value = replacement(atom)) return std::move(*value);
  std::vector<Index> operands;
  for (const Index& operand : atom->operands) operands.push_back(operand.with(replacement));
  if (operands == atom->operands) return atom;
  switch (atom->kind) {
    case Kind::Quotient: return quotient(operands[0], atom->id);
    case Kind::Minimum: return minimum(operands[0], operands[1]);
    case Kind::Maximum: return maximum(operands[0], operands[1]);
    case Kind::Wrapped: return wrapped(operands[0], static_cast<ir::Element>(atom->id));
    default: break;
  }
  return Atom({atom->kind, atom->id, std::move(operands), atom->range, 1, atom->isPointer, atom->op});
}

Index extreme(Kind kind, const Index& a, const Index& b) {
  const bool least = kind == Kind::Minimum;
  const Range gap = (a - b).range();
  if (gap.high <= 0) return least ? a : b;
  if (gap.low >= 0) return least ? b : a;
  // Constants go second.
  if (a < b) return extreme(kind, b, a);
  const auto pick = [least](Wide x, Wide y) { return least ? std::min(x, y) : std::max(x, y); };
  const Range range{pick(a.range().low, b.range().low), pick(a.range().high, b.range().high)};
  return Atom({kind, 0, {a, b}, range, std::gcd(a.alignment(), b.alignment())});
}

}  // namespace

Atom::Atom(Data data) {
  data.range = data.range.intersect(signedRange(64));
  data_ = std::make_shared<const Data>(std::move(data));
}

Atom Atom::value(ir::ValueId id, Range range, int64_t alignment) {
  return Atom({Kind::Value, id, {}, range, alignment});
}

Atom Atom::pointer(ir::ValueId id, int64_t alignment) {
  return Atom({Kind::Value, id, {}, {}, alignment, true});
}

Atom Atom::absolute(const Index& address) {
  return Atom({Kind::Address, 0, {address}, {}, std::gcd(address.alignment(), kPointerAlignment), true});
}

Atom Atom::counter(int64_t id, const Index& trips) {
  return Atom({Kind::Counter, id, {}, {0, std::max<Wide>(trips.range().high - 1, 0)}});
}

std::strong_ordering Atom::operator<=>(const Atom& other) const {
  if (data_ == other.data_) return std::strong_ordering::equal;
  return std::tie(data_->kind, data_->id, data_->operands) <=>
         std::tie(other->kind, other->id, other->operands);
}

std::optional<Atom> Index::asAtom() const {
  const bool single = constant() == 0 && terms().size() == 1 && terms()[0].coefficient == 1;
  return single && terms()[0].basis.size() == 1 ? std::optional(terms()[0].basis[0]) : std::nullopt;
}

Index Index::termsWith(const std::function<bool(const Atom&)>& wanted) const {
  Index part;
  for (const Term& term : terms()) {
    if (std::ranges::any_of(term.basis, wanted)) part.form_.parts.push_back(term);
  }
  return part;
}

bool Index::has(const std::function<bool(const Atom&)>& wanted) const {
  for (const Term& term : terms()) {
    for (const Atom& atom : term.basis) {
      if (wanted(atom) ||
          std::ranges::any_of(atom->operands, [&](const Index& inner) { return inner.has(wanted); }))
        return true;
    }
  }
  return false;
}

bool Index::varies() const {
  return has([](const Atom& atom) { return atom->kind == Kind::Counter; });
}

bool Index::mentions(const Atom& atom) const {
  return has([&](const Atom& other) { return other == atom; });
}

std::optional<Index> Index::stride(const Atom& atom) const {
  Index step = with(atom, Index(atom) + 1) - *this;
  return step.mentions(atom) ? std::nullopt : std::optional(std::move(step));
}

std::optional<Atom> Index::root() const {
  for (const Term& term : terms()) {
    if (term.basis.front()->isPointer) return term.basis.front();
  }
  return std::nullopt;
}

Range Index::range() const {
  Range sum{constant(), constant()};
  const Term* divided = nullptr;
  for (const Term& term : terms()) {
    Range part{term.coefficient, term.coefficient};
    for (const Atom& factor : term.basis) part = product(part, factor->range);
    sum = {sum.low + part.low, sum.high + part.high};
    if (term.basis.size() == 1 && term.basis[0]->kind == Kind::Quotient) divided = &term;
  }
  sum = sum.intersect(signedRange(64));
  if (divided == nullptr || terms().size() == 1) return sum;

  // A quotient times its divisor is the dividend less a remainder, and the dividend may cancel other terms.
  const Atom& atom = divided->basis[0];
  const int64_t k = divided->coefficient;
  const auto isSmall = [](const Term& term) { return signedRange(24).contains(term.coefficient); };
  if (!signedRange(24).contains(atom->id) || !std::ranges::all_of(terms(), isSmall)) return sum;
  const Range scaled = ((*this - atom * k) * atom->id + atom->operands[0] * k).range();
  if (!scaled.within(signedRange(63))) return sum;
  const Range exact = scaled - product({k, k}, {0, atom->id - 1});
  return sum.intersect({ceilDiv(exact.low, Wide{atom->id}), floorDiv(exact.high, Wide{atom->id})});
}

int64_t Index::alignment() const {
  // The one number that has no negative would overflow the gcd.
  const auto magnitude = [](int64_t value) { return value == INT64_MIN ? int64_t{1} << 62 : value; };
  int64_t common = std::abs(magnitude(constant()));
  for (const Term& term : terms()) {
    int64_t multiple = term.coefficient;
    for (const Atom& factor : term.basis) multiple = wrappingProduct(multiple, factor->alignment);
    common = std::gcd(common, magnitude(multiple));
  }
  return common;
}

uint64_t Index::hash() const {
  uint64_t hash = mix(1, static_cast<uint64_t>(constant()));
  for (const Term& term : terms()) {
    hash = mix(hash, static_cast<uint64_t>(term.coefficient));
    for (const Atom& atom : term.basis) {
      hash = mix(mix(hash, static_cast<uint64_t>(atom->kind)), static_cast<uint64_t>(atom->id));
      for (const Index& operand : atom->operands) hash = mix(hash, operand.hash());
    }
  }
  return hash;
}

Index Index::with(const Replacement& replacement) const {
  Index sum = constant();
  for (const Term& term : terms()) {
    Index part = term.coefficient;
    for (const Atom& factor : term.basis) part = part * replaced(factor, replacement);
    sum = std::move(sum) + part;
  }
  return sum;
}

Index Index::with(const Atom& atom, const Index& value) const {
  return with([&](const Atom& other) { return other == atom ? std::optional(value) : std::nullopt; });
}

std::optional<Index> Index::over(int64_t divisor) const {
  std::optional<Form> quotient = form_.over(divisor);
  return quotient ? std::optional(Index(std::move(*quotient))) : std::nullopt;
}

Index operator+(Index a, const Index& b) { return Index(std::move(a.form_) + b.form_); }

Index operator-(Index a, const Index& b) { return Index(std::move(a.form_) - b.form_); }

Index operator*(const Index& a, const Index& b) {
  Index::Form result = b.form_ * a.constant();
  for (const auto& [left, coefficient] : a.terms()) {
    result.addPart(left, wrappingProduct(coefficient, b.constant()));
    for (const Index::Term& right : b.terms()) {
      std::vector<Atom> factors;
      std::ranges::merge(left, right.basis, std::back_inserter(factors));
      result.addPart(factors, wrappingProduct(coefficient, right.coefficient));
    }
  }
  return Index(std::move(result));
}

Index quotient(const Index& a, int64_t divisor) {
  if (const auto whole = a.variablePart().over(divisor)) return *whole + floorDiv(a.constant(), divisor);
  const Range range{floorDiv(a.range().low, Wide{divisor}), floorDiv(a.range().high, Wide{divisor})};
  if (range.size() == 1) return static_cast<int64_t>(range.low);
  const std::optional<Atom> atom = a.asAtom();
  if (atom && (*atom)->kind == Kind::Quotient && Wide{(*atom)->id} * divisor <= INT32_MAX)
    return quotient((*atom)->operands[0], (*atom)->id * divisor);
  return Atom({Kind::Quotient, divisor, {a}, range});
}

Index minimum(const Index& a, const Index& b) { return extreme(Kind::Minimum, a, b); }
Index maximum(const Index& a, const Index& b) { return extreme(Kind::Maximum, a, b); }

Index wrapped(const Index& a, ir::Element type) {
  const Range values = ir::valuesOf(type);
  if (ir::bits(type) == 64 || a.range().within(values) || a.varies()) return a;
  if (a.isConstant())
    return static_cast<int64_t>(values.low + floorMod(a.constant() - values.low, values.size()));
  const std::optional<Atom> atom = a.asAtom();
  if (atom && (*atom)->kind == Kind::Wrapped &&
      ir::bits(static_cast<ir::Element>((*atom)->id)) >= ir::bits(type))
    return wrapped((*atom)->operands[0], type);
  const int64_t alignment = std::gcd(a.alignment(), static_cast<int64_t>(values.size()));
  return Atom({Kind::Wrapped, static_cast<int64_t>(type), {a}, values, alignment});
}

Index unclamped(const Index& a, int lanes) {
  const std::optional<Atom> atom = a.variablePart().asAtom();
  if (!atom || (*atom)->operands.size() != 2) return a;
  const std::optional<int64_t> limit = ((*atom)->operands[1] + a.constant()).asConstant();
  const bool clamps =
      ((*atom)->kind == Kind::Maximum && limit == 0) || ((*atom)->kind == Kind::Minimum && limit >= lanes);
  return clamps ? unclamped((*atom)->operands[0] + a.constant(), lanes) : a;
}

}  // namespace lanesmith::analysis
