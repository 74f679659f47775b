#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "isa/form.h"
#include "isa/language/tape.h"

namespace lanesmith::isa {

/// A value of 1 to 64 bits on a tape: one slot, or its bytes from the lowest. Bytes stay apart until some
/// step needs the whole, so an op that only moves data has no steps.
struct Bits {
  std::array<Slot, 8> pieces{};
  uint8_t count = 1;
  uint8_t width = 0;
};

/// Writes a tape. A misuse, such as a mismatch of widths, is an `Error` with no location.
class Assembler {
 public:
  Assembler(Tape& tape, Traits& traits) : tape_(tape), traits_(traits) {}

  [[nodiscard]] Tape& tape() { return tape_; }
  [[nodiscard]] Traits& traits() { return traits_; }

  /// The first of `count` new, consecutive slots.
  Slot allocate(int width, size_t count = 1);
  [[nodiscard]] Bits bitsOf(Slot slot) const;
  /// Notes that the contents of `slot` matter.
  Slot read(Slot slot);
  [[nodiscard]] bool isRead(Slot slot) const { return slots_[slot].read; }
  [[nodiscard]] Slot whole(const Bits& bits);
  /// Appends `bits`, cut into slots of `cellBits`.
  void split(const Bits& bits, int cellBits, std::vector<Slot>& cells);
  /// The little-endian value of `cells`.
  [[nodiscard]] Bits join(std::span<const Slot> cells);

  [[nodiscard]] Bits constant(int width, uint64_t value);
  [[nodiscard]] Bits binary(term::Kind kind, const Bits& a, const Bits& b);
  [[nodiscard]] Bits complement(const Bits& a);
  [[nodiscard]] Bits ite(const Bits& condition, const Bits& ifTrue, const Bits& ifFalse);
  [[nodiscard]] Bits extract(const Bits& a, int low, int width);
  [[nodiscard]] Bits zeroExtend(const Bits& a, int width);
  [[nodiscard]] Bits signExtend(const Bits& a, int width);
  [[nodiscard]] Bits apply(const term::Function& function, std::span<const Bits> operands);
  [[nodiscard]] Bits special(const std::string& name);
  /// Returns the first of `count` results, each of `width` bits.
  Slot call(Native native, std::span<const Slot> inputs, int width = 1, size_t count = 0);
  void rely(const Fact& fact);

  /// Until `leave`, effects take place only where `condition` is `wanted`. With `skip`, the steps are passed
  /// over where it is known not to be.
  void enter(const Bits& condition, bool wanted, bool skip);
  void leave();
  /// Whether this place is reached.
  [[nodiscard]] Bits reached() { return reachedSince(0); }
  /// The same, given that the first `depth` conditions hold.
  [[nodiscard]] Bits reachedSince(size_t depth);
  [[nodiscard]] size_t depth() const { return guards_.size(); }

  /// Repeats the steps that `body` writes, which maps the counter and a carried value to the next such value.
  /// Returns the last.
  Bits repeat(const Bits& count, const Bits& initial,
              const std::function<Bits(const Bits&, const Bits&)>& body);

 private:
  struct SlotInfo {
    bool constant = false;
    bool early = false;  ///< A constant, or set by the prologue.
    bool read = false;
  };
  struct Guard {
    Bits condition;
    bool wanted = true;
    std::optional<size_t> skip;
  };

  /// A step with one result and no effect, of the slots `inputs`.
  Bits pure(Step step, int width, std::initializer_list<Slot> inputs);
  [[nodiscard]] std::optional<term::Term> known(const Bits& bits) const;
  [[nodiscard]] bool isBytewise(const Bits& a, const Bits& b) const;
  Bits bytewise(const Bits& a, const Bits& b, const std::function<Bits(const Bits&, const Bits&)>& each);
  Slot joined(std::span<const Slot> cells, int width);
  Step listing(Step::Code code, std::span<const Slot> inputs);

  Tape& tape_;
  Traits& traits_;
  std::vector<SlotInfo> slots_;
  std::vector<Guard> guards_;
  std::map<std::pair<int, uint64_t>, Slot> constants_;
  std::map<std::array<uint32_t, 5>, Slot> early_;
  std::map<std::string, Slot> specials_;
};

[[nodiscard]] std::vector<Slot> consecutive(Slot first, size_t count);

/// Throws `Error` unless `width` is from 1 to 64.
[[nodiscard]] int checkedWidth(int64_t width);

}  // namespace lanesmith::isa
