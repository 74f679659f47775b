#include "front/cce/affine.h"

namespace lanesmith::front::cce {
namespace {

int64_t wrappingAdd(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
}

int64_t wrappingMultiply(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
}

}  // namespace

std::optional<int64_t> Affine::asConstant() const {
  return terms.empty() ? std::optional(constant) : std::nullopt;
}

std::optional<Atom> Affine::asAtom() const {
  if (constant != 0 || terms.size() != 1 || terms.begin()->second != 1) return std::nullopt;
  return terms.begin()->first;
}

std::optional<Affine> Affine::over(int64_t divisor) const {
  if (constant % divisor != 0) return std::nullopt;
  Affine quotient{constant / divisor};
  for (const auto& [atom, coefficient] : terms) {
    if (coefficient % divisor != 0) return std::nullopt;
    quotient.terms[atom] = coefficient / divisor;
  }
  return quotient;
}

Affine operator+(Affine left, const Affine& right) {
  left.constant = wrappingAdd(left.constant, right.constant);
  for (const auto& [atom, coefficient] : right.terms) {
    int64_t& sum = left.terms[atom];
    sum = wrappingAdd(sum, coefficient);
    if (sum == 0) left.terms.erase(atom);
  }
  return left;
}

Affine operator*(const Affine& left, int64_t factor) {
  Affine product{wrappingMultiply(left.constant, factor)};
  for (const auto& [atom, coefficient] : left.terms) {
    if (const int64_t scaled = wrappingMultiply(coefficient, factor); scaled != 0)
      product.terms[atom] = scaled;
  }
  return product;
}

Range Range::of(ir::Element type) {
  const Wide count = Wide{1} << ir::bits(type);
  return isSigned(type) ? Range{-count / 2, count / 2 - 1} : Range{0, count - 1};
}

ir::Element signless(ir::Element type) { return *ir::parseElement("i" + std::to_string(ir::bits(type))); }

ir::Element arithmeticType(ir::Element type) {
  return ir::bits(type) == 64 ? ir::Element::Index : signless(type);
}

int64_t wrap(int64_t bits, ir::Element type) {
  const int unused = 64 - ir::bits(type);
  const uint64_t high = static_cast<uint64_t>(bits) << unused;
  return isSigned(type) ? static_cast<int64_t>(high) >> unused : static_cast<int64_t>(high >> unused);
}

}  // namespace lanesmith::front::cce
