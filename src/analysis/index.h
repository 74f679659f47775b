// Integers and byte addresses as polynomials, each with a range and an alignment.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "ir/program.h"
#include "support/linear_form.h"
#include "support/range.h"

namespace lanesmith::analysis {

class Index;

/// What every proof assumes of a pointer argument.
inline constexpr int64_t kPointerAlignment = 32;

/// A factor of a polynomial: something that sums and products cannot express. Cheap to copy.
class Atom {
 public:
  enum class Kind : uint8_t {
    Value,     ///< The SSA value `id`.
    Counter,   ///< How many trips the loop numbered `id` has completed.
    Address,   ///< The pointer whose absolute address is the operand.
    Quotient,  ///< The operand divided by `id`, rounded down.
    Minimum,
    Maximum,
    Wrapped,  ///< The operand, cut to the integer type whose `ir::Element` is `id`.
    Applied,  ///< What `op` gives for the operands. `id` is its result.
  };
  struct Data;

  explicit Atom(Data data);
  [[nodiscard]] static Atom value(ir::ValueId id, Range range, int64_t alignment = 1);
  [[nodiscard]] static Atom pointer(ir::ValueId id, int64_t alignment);
  /// The pointer at this address, which varies with no loop.
  [[nodiscard]] static Atom absolute(const Index& address);
  /// Of a loop with this many `trips`.
  [[nodiscard]] static Atom counter(int64_t id, const Index& trips);

  [[nodiscard]] const Data* operator->() const { return data_.get(); }
  [[nodiscard]] std::strong_ordering operator<=>(const Atom& other) const;
  [[nodiscard]] bool operator==(const Atom& other) const { return (*this <=> other) == 0; }

 private:
  std::shared_ptr<const Data> data_;
};

/// A constant plus multiples of products of atoms. A pointer counts bytes.
class Index {
 public:
  /// The basis of a term is its factors, which are sorted and never empty.
  using Form = LinearForm<std::vector<Atom>>;
  using Term = Form::Part;
  /// Gives what replaces an atom, or nothing to keep it.
  using Replacement = std::function<std::optional<Index>(const Atom&)>;

  Index(int64_t constant = 0) : form_(constant) {}
  Index(const Atom& atom) : form_(Form::of({atom})) {}

  [[nodiscard]] int64_t constant() const { return form_.constant; }
  [[nodiscard]] const std::vector<Term>& terms() const { return form_.parts; }
  [[nodiscard]] bool isConstant() const { return form_.isConstant(); }
  [[nodiscard]] std::optional<int64_t> asConstant() const { return form_.asConstant(); }
  [[nodiscard]] std::optional<Atom> asAtom() const;
  [[nodiscard]] Index variablePart() const { return Index(form_.variablePart()); }
  /// The sum of the terms that have a factor which is `wanted`.
  [[nodiscard]] Index termsWith(const std::function<bool(const Atom&)>& wanted) const;

  /// Whether some atom is `wanted`, inside another too.
  [[nodiscard]] bool has(const std::function<bool(const Atom&)>& wanted) const;
  /// Whether it depends on some loop counter, or on this atom.
  [[nodiscard]] bool varies() const;
  [[nodiscard]] bool mentions(const Atom& atom) const;
  /// What it gains when `atom` grows by one. None if it is not linear in `atom`.
  [[nodiscard]] std::optional<Index> stride(const Atom& atom) const;
  /// The pointer that an address is made from.
  [[nodiscard]] std::optional<Atom> root() const;

  /// Holds all its values. A pointer counts as zero.
  [[nodiscard]] Range range() const;
  /// A number that divides all its values; 0 if it is zero.
  [[nodiscard]] int64_t alignment() const;
  [[nodiscard]] uint64_t hash() const;

  /// Also replaces inside other atoms.
  [[nodiscard]] Index with(const Replacement& replacement) const;
  [[nodiscard]] Index with(const Atom& atom, const Index& value) const;
  /// The quotient, if `divisor` is positive and divides every coefficient.
  [[nodiscard]] std::optional<Index> over(int64_t divisor) const;

  friend Index operator+(Index a, const Index& b);
  friend Index operator-(Index a, const Index& b);
  friend Index operator*(const Index& a, const Index& b);
  auto operator<=>(const Index&) const = default;

 private:
  explicit Index(Form form) : form_(std::move(form)) {}

  Form form_;
};

Index operator+(Index a, const Index& b);
Index operator-(Index a, const Index& b);
Index operator*(const Index& a, const Index& b);

/// The first three fields identify an atom.
struct Atom::Data {
  Kind kind = Kind::Value;
  int64_t id = 0;
  std::vector<Index> operands;
  Range range;
  int64_t alignment = 1;
  bool isPointer = false;
  const ir::Op* op = nullptr;
};

/// These make an atom only where the ranges of the operands do not settle the result.
[[nodiscard]] Index quotient(const Index& a, int64_t divisor);
[[nodiscard]] Index minimum(const Index& a, const Index& b);
[[nodiscard]] Index maximum(const Index& a, const Index& b);
/// What varies with a loop is taken not to wrap. If that is wrong, the proof of the result fails.
[[nodiscard]] Index wrapped(const Index& a, ir::Element type);

/// `a` without a clamp that cannot matter to a count of `lanes` lanes: from below at 0, or from above.
[[nodiscard]] Index unclamped(const Index& a, int lanes);

}  // namespace lanesmith::analysis
