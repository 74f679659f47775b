// The one value domain: bit-vectors of 1 to 64 bits that are constants or hash-consed symbolic terms. Every
// operation folds constants without touching a pool, so the same code is the interpreter and the encoder.
#pragma once

#include <cstdint>
#include <span>

#include "support/range.h"

namespace lanesmith::term {

struct Node;

[[nodiscard]] constexpr uint64_t lowBits(int width) { return ~uint64_t{0} >> (64 - width); }

/// A constant, or a slice of a node. Slicing allocates nothing, so a register can be held byte by byte.
class Term {
 public:
  /// No value: only `isNone` and assignment apply.
  constexpr Term() = default;
  /// The low `width` bits of `bits`.
  [[nodiscard]] static constexpr Term constant(int width, uint64_t bits) {
    return {bits & lowBits(width), nullptr, width, 0};
  }
  [[nodiscard]] static constexpr Term sliceOf(const Node* node, int low, int width) {
    return {0, node, width, low};
  }

  [[nodiscard]] constexpr bool isNone() const { return width_ == 0; }
  [[nodiscard]] constexpr int width() const { return width_; }
  [[nodiscard]] constexpr bool isConstant() const { return !symbolic_; }
  [[nodiscard]] constexpr bool is(uint64_t bits) const { return !symbolic_ && bits_ == bits; }
  /// Of a constant, zero-extended.
  [[nodiscard]] constexpr uint64_t value() const { return bits_; }
  /// Of a constant, sign-extended.
  [[nodiscard]] constexpr int64_t signedValue() const {
    return static_cast<int64_t>(bits_ << (64 - width_)) >> (64 - width_);
  }
  /// Of a symbolic term: its node, and the bit of that node at which it starts.
  [[nodiscard]] constexpr const Node& node() const { return *node_; }
  [[nodiscard]] constexpr int low() const { return low_; }

  /// The same term, which implies the same value. Use `eq` to compare values.
  [[nodiscard]] constexpr bool operator==(const Term& other) const {
    return width_ == other.width_ && low_ == other.low_ && symbolic_ == other.symbolic_ &&
           (symbolic_ ? node_ == other.node_ : bits_ == other.bits_);
  }

 private:
  constexpr Term(uint64_t bits, const Node* node, int width, int low)
      : bits_(bits),
        width_(static_cast<uint8_t>(width)),
        low_(static_cast<uint8_t>(low)),
        symbolic_(node != nullptr) {
    if (symbolic_) node_ = node;
  }

  union {
    uint64_t bits_ = 0;
    const Node* node_;
  };
  uint8_t width_ = 0;
  uint8_t low_ = 0;
  bool symbolic_ = false;
};

struct TermHash {
  [[nodiscard]] size_t operator()(const Term& term) const;
};

[[nodiscard]] constexpr Term constant(int width, uint64_t bits) { return Term::constant(width, bits); }
/// The low 64 bits of `value`: the width of addresses and counts.
[[nodiscard]] constexpr Term wide(Wide value) { return Term::constant(64, static_cast<uint64_t>(value)); }
/// Conditions are terms of one bit.
[[nodiscard]] constexpr Term boolean(bool value) { return Term::constant(1, value ? 1 : 0); }

enum class Kind : uint8_t {
  Variable,
  Apply,
  Concat,
  SignExtend,
  Ite,
  Not,
  And,
  Or,
  Xor,
  Add,
  Sub,
  Mul,
  UDiv,
  URem,
  SDiv,
  SRem,
  Shl,
  LShr,
  AShr,
  Eq,
  Ult,
  Slt,
};

[[nodiscard]] constexpr bool isComparison(Kind kind) { return kind >= Kind::Eq; }
/// These commute too.
[[nodiscard]] constexpr bool isAssociative(Kind kind) {
  return (kind >= Kind::And && kind <= Kind::Add) || kind == Kind::Mul;
}

/// The kinds from `And` on. Both operands have one width, and the meaning is SMT-LIB's: arithmetic wraps, a
/// shift by the width or more leaves the fill, and division by zero is defined.
[[nodiscard]] Term binary(Kind kind, Term a, Term b);
/// The same on the bits of two constants of `width` bits. The result may have stray bits above its width.
[[nodiscard]] uint64_t fold(Kind kind, int width, uint64_t a, uint64_t b);

[[nodiscard]] inline Term operator&(Term a, Term b) { return binary(Kind::And, a, b); }
[[nodiscard]] inline Term operator|(Term a, Term b) { return binary(Kind::Or, a, b); }
[[nodiscard]] inline Term operator^(Term a, Term b) { return binary(Kind::Xor, a, b); }
[[nodiscard]] inline Term operator+(Term a, Term b) { return binary(Kind::Add, a, b); }
[[nodiscard]] inline Term operator-(Term a, Term b) { return binary(Kind::Sub, a, b); }
[[nodiscard]] inline Term operator*(Term a, Term b) { return binary(Kind::Mul, a, b); }
[[nodiscard]] inline Term udiv(Term a, Term b) { return binary(Kind::UDiv, a, b); }
[[nodiscard]] inline Term urem(Term a, Term b) { return binary(Kind::URem, a, b); }
[[nodiscard]] inline Term shl(Term a, Term b) { return binary(Kind::Shl, a, b); }
[[nodiscard]] inline Term lshr(Term a, Term b) { return binary(Kind::LShr, a, b); }
[[nodiscard]] Term operator~(Term a);
[[nodiscard]] inline Term eq(Term a, Term b) { return binary(Kind::Eq, a, b); }
[[nodiscard]] inline Term ne(Term a, Term b) { return ~eq(a, b); }
[[nodiscard]] inline Term ult(Term a, Term b) { return binary(Kind::Ult, a, b); }
[[nodiscard]] inline Term slt(Term a, Term b) { return binary(Kind::Slt, a, b); }
[[nodiscard]] inline Term sle(Term a, Term b) { return ~slt(b, a); }
[[nodiscard]] Term ite(Term condition, Term ifTrue, Term ifFalse);

/// `width` bits of `a`, from bit `low`.
[[nodiscard]] Term extract(Term a, int low, int width);
[[nodiscard]] Term concat(Term high, Term low);
/// To `width` bits. Both truncate if that is narrower than `a`.
[[nodiscard]] Term zext(Term a, int width);
[[nodiscard]] Term sext(Term a, int width);

/// The little-endian value of up to 64 bits' worth of `pieces`.
[[nodiscard]] Term join(std::span<const Term> pieces);
/// Cuts `a` into equal little-endian `pieces`.
void split(Term a, std::span<Term> pieces);

}  // namespace lanesmith::term
