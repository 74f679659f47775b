#include "search/lift/affine.h"

namespace lanesmith::lift {
namespace {

// Kernels may hold any 64-bit constant, and signed overflow is undefined.
int64_t wrappingSum(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
}

int64_t wrappingProduct(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
}

}  // namespace

int64_t Affine::coefficient(ir::ValueId atom) const {
  const auto found = terms.find(atom);
  return found == terms.end() ? 0 : found->second;
}

Affine Affine::with(ir::ValueId atom, const Affine& value) const {
  Affine rest = *this;
  rest.terms.erase(atom);
  return rest + value * coefficient(atom);
}

Affine operator+(Affine a, const Affine& b) {
  a.constant = wrappingSum(a.constant, b.constant);
  for (const auto& [atom, coefficient] : b.terms) {
    int64_t& sum = a.terms[atom];
    sum = wrappingSum(sum, coefficient);
    if (sum == 0) a.terms.erase(atom);
  }
  return a;
}

Affine operator*(const Affine& a, int64_t factor) {
  Affine product{wrappingProduct(a.constant, factor)};
  for (const auto& [atom, coefficient] : a.terms) {
    if (const int64_t scaled = wrappingProduct(coefficient, factor); scaled != 0)
      product.terms[atom] = scaled;
  }
  return product;
}

std::optional<Affine> exactQuotient(Affine a, int64_t divisor) {
  if (divisor <= 0 || a.constant % divisor != 0) return std::nullopt;
  a.constant /= divisor;
  for (auto& [atom, coefficient] : a.terms) {
    if (coefficient % divisor != 0) return std::nullopt;
    coefficient /= divisor;
  }
  return a;
}

}  // namespace lanesmith::lift
