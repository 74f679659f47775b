// C++17, since the exported rules have a copy.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

namespace lanesmith {

/// Kernels may hold any 64-bit constant, and signed overflow is undefined.
[[nodiscard]] constexpr int64_t wrappingProduct(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
}
[[nodiscard]] constexpr int64_t wrappingSum(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
}

/// A constant plus multiples of unknowns, modulo 2^64.
template <typename Basis, typename Order = std::less<>>
struct LinearForm {
  struct Part {
    Basis basis;
    int64_t coefficient = 0;

    bool operator==(const Part& other) const {
      return basis == other.basis && coefficient == other.coefficient;
    }
#if __cplusplus > 201703L
    auto operator<=>(const Part&) const = default;
#endif
  };

  std::vector<Part> parts;  ///< In `Order`, with no zero coefficient.
  int64_t constant = 0;

  LinearForm(int64_t value = 0) : constant(value) {}
  LinearForm(std::vector<Part> sorted, int64_t value) : parts(std::move(sorted)), constant(value) {}
  [[nodiscard]] static LinearForm of(const Basis& basis, int64_t coefficient = 1) {
    return std::move(LinearForm().addPart(basis, coefficient));
  }

  [[nodiscard]] bool isConstant() const { return parts.empty(); }
  [[nodiscard]] std::optional<int64_t> asConstant() const {
    return isConstant() ? std::optional(constant) : std::nullopt;
  }
  [[nodiscard]] std::optional<Basis> asBasis() const {
    if (constant != 0 || parts.size() != 1 || parts[0].coefficient != 1) return std::nullopt;
    return parts[0].basis;
  }
  [[nodiscard]] LinearForm variablePart() const { return {parts, 0}; }
  [[nodiscard]] int64_t coefficient(const Basis& basis) const {
    const auto found =
        std::find_if(parts.begin(), parts.end(), [&](const Part& part) { return part.basis == basis; });
    return found == parts.end() ? 0 : found->coefficient;
  }
  /// The greatest common divisor of the coefficients; 0 if there are none.
  [[nodiscard]] uint64_t content() const {
    uint64_t common = 0;
    for (const Part& part : parts) {
      const auto bits = static_cast<uint64_t>(part.coefficient);
      common = std::gcd(common, part.coefficient < 0 ? -bits : bits);
    }
    return common;
  }

  /// The quotient, if `divisor` is positive and divides the constant and every coefficient.
  [[nodiscard]] std::optional<LinearForm> over(int64_t divisor) const {
    if (divisor <= 0 || constant % divisor != 0 || content() % static_cast<uint64_t>(divisor) != 0)
      return std::nullopt;
    LinearForm quotient(parts, constant / divisor);
    for (Part& part : quotient.parts) part.coefficient /= divisor;
    return quotient;
  }

  LinearForm& addPart(const Basis& basis, int64_t coefficient) {
    if (coefficient == 0) return *this;
    const auto at = std::partition_point(parts.begin(), parts.end(),
                                         [&](const Part& part) { return Order{}(part.basis, basis); });
    if (at == parts.end() || at->basis != basis) {
      parts.insert(at, {basis, coefficient});
    } else if ((at->coefficient = wrappingSum(at->coefficient, coefficient)) == 0) {
      parts.erase(at);
    }
    return *this;
  }
  /// Adds `factor` times `other`.
  LinearForm& add(const LinearForm& other, int64_t factor = 1) {
    constant = wrappingSum(constant, wrappingProduct(other.constant, factor));
    for (const Part& part : other.parts) addPart(part.basis, wrappingProduct(part.coefficient, factor));
    return *this;
  }

  [[nodiscard]] friend LinearForm operator+(LinearForm a, const LinearForm& b) { return std::move(a.add(b)); }
  [[nodiscard]] friend LinearForm operator-(LinearForm a, const LinearForm& b) {
    return std::move(a.add(b, -1));
  }
  [[nodiscard]] friend LinearForm operator*(const LinearForm& a, int64_t factor) {
    return std::move(LinearForm().add(a, factor));
  }
  bool operator==(const LinearForm& other) const {
    return constant == other.constant && parts == other.parts;
  }
#if __cplusplus > 201703L
  auto operator<=>(const LinearForm&) const = default;
#endif
};

}  // namespace lanesmith
