// C++ integer and pointer arithmetic, folded as far as ranges allow and emitted as `arith` ops otherwise.
#pragma once

#include <map>
#include <optional>

#include "front/cce/affine.h"
#include "front/cce/code.h"
#include "front/cce/operators.h"

namespace lanesmith::front::cce {

struct Comparison {
  Operator op = Operator::Less;
  Affine left;
  Affine right;
  ir::Element type = ir::Element::S32;
};

/// `max(start - amount, 0)`: what is left of a count after some `plt`s.
struct Countdown {
  Affine start;
  int64_t amount = 0;
};

/// A pointer: a byte offset from a pointer value, or from the start of the Unified Buffer.
struct Address {
  std::optional<Atom> base;
  Affine offset;
};

/// Each `type` is that of a C++ integer; a pointer is a U64.
class Integers {
 public:
  explicit Integers(Code& code) : code_(code) {}

  /// The integer that an SSA value holds, which is known to lie in `range` if that is within its type's.
  Affine read(ValueId value, ir::Element type, std::optional<Range> range = std::nullopt);
  /// The low bits of `value`, as an SSA value of the signless or `index` type `width`.
  ValueId emit(const Affine& value, ir::Element width);

  [[nodiscard]] Range range(const Affine& value) const;
  /// The range of the C++ value that the sum stands for.
  [[nodiscard]] Range range(const Affine& value, ir::Element type) const;
  [[nodiscard]] bool visible(const Affine& value, int depth) const;

  /// A sum that equals the C++ value, and is not merely congruent to it.
  Affine exact(const Affine& value, ir::Element type);
  Affine convert(const Affine& value, ir::Element from, ir::Element to);
  /// Throws `Error` where C++ leaves the result of constants undefined.
  Affine binary(Operator op, const Affine& left, const Affine& right, ir::Element type);
  Affine compare(Operator op, const Affine& left, const Affine& right, ir::Element type);
  Affine select(const Affine& condition, const Affine& ifTrue, const Affine& ifFalse, ir::Element type);
  Affine maximum(const Affine& left, const Affine& right, ir::Element type);
  Affine minimum(const Affine& left, const Affine& right, ir::Element type);

  /// The comparison that `condition` is the result of, if any.
  [[nodiscard]] std::optional<Comparison> comparisonOf(const Affine& condition) const;
  /// `rest` is the result of an op that counts down from the U32 `count`.
  Affine countDown(const Affine& count, int64_t amount, ValueId rest);
  [[nodiscard]] std::optional<Countdown> countdownOf(const Affine& count) const;

  [[nodiscard]] Address split(const Affine& pointer) const;

 private:
  ValueId resize(Atom atom, ir::Element width);
  ValueId emitBinary(std::string name, const Affine& left, const Affine& right, ir::Element type);
  [[nodiscard]] Affine fold(Operator op, int64_t left, int64_t right, ir::Element type) const;

  Code& code_;
  std::map<Atom, Range> ranges_;
  std::map<Atom, Comparison> comparisons_;
  std::map<Atom, Countdown> countdowns_;
};

}  // namespace lanesmith::front::cce
