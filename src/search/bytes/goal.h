// A goal says which item each lane of one register must hold. Moves are run backwards on goals.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "search/tile.h"

namespace lanesmith::search::bytes {

/// Items, kAnyItem and kZeroItem, for each lane of a register.
class Lanes {
 public:
  static constexpr size_t kMaxItems = INT16_MAX;

  /// All kAnyItem.
  explicit Lanes(int count = 0) : count_(count) { items_.fill(kAnyItem); }

  [[nodiscard]] int size() const { return count_; }
  [[nodiscard]] ItemId operator[](int lane) const { return items_[lane]; }
  void set(int lane, ItemId item) { items_[lane] = static_cast<int16_t>(item); }
  /// Sets a lane, unless it must already hold something else.
  [[nodiscard]] bool require(int lane, ItemId item) {
    if (items_[lane] == kAnyItem) set(lane, item);
    return items_[lane] == item;
  }

  /// The first lane with an item, or `size()`.
  [[nodiscard]] int firstItem() const;
  [[nodiscard]] bool wantsZeros() const;
  /// Whether a register that meets this goal meets `other` too.
  [[nodiscard]] bool implies(const Lanes& other) const;
  /// The goal of meeting both, if a register can.
  [[nodiscard]] std::optional<Lanes> unitedWith(const Lanes& other) const;

 private:
  std::array<int16_t, ir::kRegisterBytes> items_;
  int count_;
};

/// What the source registers of `move` must hold for its results to meet `results`, where null means any.
[[nodiscard]] std::optional<std::array<Lanes, 2>> pullBack(const Move& move,
                                                           std::array<const Lanes*, 2> results);

/// The goals for the vector operands of `move`, one of the ways to run the op that makes all items of
/// `result`.
[[nodiscard]] std::optional<std::vector<Lanes>> operandsOf(const Tile& tile, const Move& move,
                                                           const Lanes& result);

/// The byte offset at which result `result` of `load` meets `goal`, whose items are all of one stream.
[[nodiscard]] std::optional<int64_t> loadOffset(const Tile& tile, const Move& load, int result,
                                                const Lanes& goal);

/// The register of an input that meets `goal`, whose items are all of that input.
[[nodiscard]] std::optional<int> inputRegister(const Tile& tile, const Lanes& goal);

/// The one source of all the items of `goal`, which has some.
[[nodiscard]] std::optional<int> soleSource(const Tile& tile, const Lanes& goal);

/// The two goals whose merge meets `goal`: its lanes with bit `laneBit` clear, and set. None if one has no
/// item.
[[nodiscard]] std::optional<std::array<Lanes, 2>> splitByBit(const Lanes& goal, int laneBit);

/// How far a goal is from loads and lanewise ops alone.
enum class Obstacle : uint8_t {
  None,
  Below,  ///< Its own op can make it, but something under that needs a shuffle or a merge.
  Here,
};
[[nodiscard]] Obstacle obstacleTo(const Tile& tile, const Lanes& goal);

}  // namespace lanesmith::search::bytes
