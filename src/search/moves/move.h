// Instructions as the searches see them: maps from lanes to lanes.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "isa/form.h"
#include "search/lanes.h"
#include "search/usage.h"

namespace lanesmith::search {

/// One instruction. It reads lanes on its source side and writes lanes on its destination side; the lanes of
/// a side's registers are numbered on from one register to the next.
struct Move {
  static constexpr int16_t kZero = -1;
  static constexpr int16_t kJunk = -2;

  /// It has no name where the source register, retyped, is the result.
  isa::Form form;
  Usage usage;
  int sourceLanes = 0;  ///< In each register, or in all of `memory` for a load.
  int resultLanes = 0;  ///< Likewise, for a store.
  /// Registers. All operands of a lanewise op share one map, and count as one.
  int sources = 1;
  int results = 1;
  /// For each destination lane: the source lane that it copies or is computed from, kZero or kJunk.
  std::vector<int16_t> from;
  /// For a shuffle that ends with an `index` operand, such as the half to unpack.
  std::optional<int> immediate;
  /// Zero lanes give zero lanes.
  bool keepsZero = true;
  /// The source lanes that `from` does not name must be zero.
  bool needsZeroGaps = false;

  /// For a load or store: the byte offset of each element that it touches, ascending.
  std::vector<int64_t> memory;
  int alignment = 1;
  std::optional<int> blockStride;
  /// For a store: it can be masked to any prefix that is a multiple of this many elements; 0 if to none.
  int prefixStep = 0;
  /// For a store: lanes of its mask for each element.
  int maskScale = 1;

  [[nodiscard]] bool isFree() const { return form.name.empty(); }
  [[nodiscard]] bool canStore(int count) const {
    return count == resultLanes || (prefixStep != 0 && count % prefixStep == 0);
  }
};

/// Moves that do the same to the bits of a lane number, and differ only in the constants below: the parts of
/// a conversion, or the halves of a pack.
struct Family {
  static constexpr int8_t kFixed = -1;
  static constexpr int kMaxBits = 9;

  struct Variant {
    const Move* move = nullptr;
    unsigned fixed = 0;  ///< The values of the kFixed source bits.
    unsigned guard = 0;  ///< The values of the `guardBits`.
  };

  int sourceBits = 0;
  int resultBits = 0;
  /// For each bit of a source lane number: the destination bit that it equals, or kFixed.
  std::array<int8_t, kMaxBits> from{};
  /// Only destination lanes with the variant's values in these bits are written.
  unsigned guardBits = 0;
  bool zeroElsewhere = false;
  /// Destination bits that change nothing: both lanes get the same element.
  unsigned repeatBits = 0;
  std::vector<Variant> variants;

  [[nodiscard]] const Move& first() const { return *variants.front().move; }
  /// Null if there is none.
  [[nodiscard]] const Move* find(unsigned fixed, unsigned guard) const;
};

/// Moves, and the families of those that permute lane-number bits. It is not copyable: families point at
/// moves.
class MoveSet {
 public:
  /// Drops each move that does nothing that another does not do as cheaply.
  explicit MoveSet(std::vector<Move> moves);
  MoveSet(const MoveSet&) = delete;
  MoveSet& operator=(const MoveSet&) = delete;

  [[nodiscard]] const std::vector<Move>& moves() const { return moves_; }
  [[nodiscard]] const std::vector<Family>& families() const { return families_; }
  /// A lower bound on any mix of these moves that carries `count` distinct elements.
  [[nodiscard]] Usage leastFor(int count) const;

 private:
  std::vector<Move> moves_;
  std::vector<Family> families_;
  std::vector<int> capacities_;  ///< The distinct elements that each move carries.
};

}  // namespace lanesmith::search
