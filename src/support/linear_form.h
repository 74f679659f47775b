#pragma once

#include <cstdint>
#include <map>
#include <optional>

namespace lanesmith {

/// A constant plus multiples of atoms, modulo 2^64.
template <typename Atom>
struct AffineForm {
  int64_t constant = 0;
  std::map<Atom, int64_t> terms;  ///< No coefficient is zero.

  [[nodiscard]] static AffineForm atom(Atom value) { return {0, {{value, 1}}}; }

  [[nodiscard]] bool isConstant() const { return terms.empty(); }
  [[nodiscard]] std::optional<int64_t> asConstant() const {
    return isConstant() ? std::optional(constant) : std::nullopt;
  }
  [[nodiscard]] std::optional<Atom> asAtom() const {
    if (constant != 0 || terms.size() != 1 || terms.begin()->second != 1) return std::nullopt;
    return terms.begin()->first;
  }
  [[nodiscard]] int64_t coefficient(Atom value) const {
    const auto found = terms.find(value);
    return found == terms.end() ? 0 : found->second;
  }
  [[nodiscard]] AffineForm variablePart() const { return {0, terms}; }

  /// With the atom `replaced` by `value`.
  [[nodiscard]] AffineForm with(Atom replaced, const AffineForm& value) const {
    AffineForm rest = *this;
    rest.terms.erase(replaced);
    return rest + value * coefficient(replaced);
  }

  /// The quotient, if `divisor` is positive and divides every part.
  [[nodiscard]] std::optional<AffineForm> over(int64_t divisor) const {
    if (divisor <= 0 || constant % divisor != 0) return std::nullopt;
    AffineForm quotient{constant / divisor};
    for (const auto& [value, factor] : terms) {
      if (factor % divisor != 0) return std::nullopt;
      quotient.terms[value] = factor / divisor;
    }
    return quotient;
  }

  [[nodiscard]] friend AffineForm operator+(AffineForm a, const AffineForm& b) { return a.add(b, 1); }
  [[nodiscard]] friend AffineForm operator+(AffineForm a, int64_t b) { return a.add({b}, 1); }
  [[nodiscard]] friend AffineForm operator-(AffineForm a, const AffineForm& b) { return a.add(b, -1); }
  [[nodiscard]] friend AffineForm operator*(const AffineForm& a, int64_t factor) {
    return AffineForm{}.add(a, factor);
  }
  auto operator<=>(const AffineForm&) const = default;

 private:
  AffineForm& add(const AffineForm& other, int64_t factor) {
    // Kernels may hold any 64-bit constant, and signed overflow is undefined.
    const auto accumulate = [factor](int64_t& sum, int64_t part) {
      return sum = static_cast<int64_t>(static_cast<uint64_t>(sum) +
                                        static_cast<uint64_t>(part) * static_cast<uint64_t>(factor));
    };
    accumulate(constant, other.constant);
    for (const auto& [value, part] : other.terms) {
      if (accumulate(terms[value], part) == 0) terms.erase(value);
    }
    return *this;
  }
};

}  // namespace lanesmith
