// Layouts, and what a family of moves does to one. The elements of a vector are numbered by index bits. Each
// index bit either is a bit of the lane number or tells registers apart.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "search/moves/move.h"

namespace lanesmith::search::layout {

/// A set of index bits, or values for them.
using Bits = uint32_t;

/// What one bit of the lane number means.
struct Slot {
  enum Kind : uint8_t {
    Gap,      ///< The elements are in the lanes where this bit is `value`; the others may hold anything.
    ZeroGap,  ///< The same, but the others are zero, unless a Gap frees them.
    Index,    ///< It is index bit `value`.
    Copy,     ///< Both lanes hold the same element.
  };
  Kind kind : 2 = Gap;
  uint8_t value : 6 = 0;

  [[nodiscard]] static Slot index(int bit) { return {Index, static_cast<uint8_t>(bit)}; }
  [[nodiscard]] static Slot gap(Kind kind, int at) { return {kind, static_cast<uint8_t>(at)}; }
  /// The bit's value for the element `at`.
  [[nodiscard]] unsigned positionOf(Bits at) const { return kind == Index ? at >> value & 1U : value; }
  [[nodiscard]] uint8_t code() const { return static_cast<uint8_t>(kind << 6 | value); }
  bool operator==(const Slot& other) const { return code() == other.code(); }
  auto operator<=>(const Slot& other) const { return code() <=> other.code(); }
};

/// Within a `Transition`, the slot after the lane's bits chooses between an instruction's two registers, and
/// the slots of a memory side are the bits of an element's number in the footprint. Unused slots are Gap 0.
using Layout = std::array<Slot, Family::kMaxBits>;

/// The index bits that `layout` places.
[[nodiscard]] Bits placedBits(const Layout& layout);
/// The lane number of the element `at`.
[[nodiscard]] unsigned laneOf(const Layout& layout, Bits at);
/// The layout in which a vector that depends only on `bits` provides `layout`.
[[nodiscard]] Layout projected(Layout layout, Bits bits);

/// Calls `visit` on each subset of `bits`, ascending.
template <typename Visit>
void forEachSubset(Bits bits, const Visit& visit) {
  Bits subset = 0;
  do {
    visit(subset);
    subset = (subset - bits) & bits;
  } while (subset != 0);
}

/// One family applied to all the registers of a vector.
struct Transition {
  const Family* family = nullptr;
  Layout result{};
  Layout source{};
  /// The index bits in the family's guard: one instruction for each of their values, then a merge of the
  /// results.
  Bits merged = 0;
  int moves = 0;
  int merges = 0;

  /// The move that makes the element `at`.
  [[nodiscard]] const Move& moveFor(Bits at) const;
  /// What each operand must be in.
  [[nodiscard]] Layout operandLayout() const;
  [[nodiscard]] Slot sourceSelector() const;
  [[nodiscard]] Slot resultSelector() const;
};

/// Appends each way in which `family` can make a vector over `bits` in the layout `result`. A gap that it
/// opens has its elements at 0, or with `oddGaps` also at 1.
void appendTransitions(const Family& family, const Layout& result, Bits bits, bool oddGaps,
                       std::vector<Transition>& transitions);

}  // namespace lanesmith::search::layout
