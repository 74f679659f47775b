// A tile as vectors over index bits. It is rebuilt from the tile's items, so a shuffle that only renames or
// drops index bits leaves no trace but the strides at the inputs.
#pragma once

#include <optional>
#include <vector>

#include "search/layout/layout.h"
#include "search/tile.h"

namespace lanesmith::search::layout {

/// A run of one output's elements. It is padded to a power of two.
struct Piece {
  int output = 0;
  int first = 0;
  int count = 0;

  bool operator==(const Piece&) const = default;
};

struct Vector {
  enum class Kind : uint8_t {
    Write,  ///< One piece, or several that are made alike.
    Apply,
    Join,  ///< Of two vectors that are made differently; the index bit `selector` chooses.
    Read,
  };
  struct Operand {
    int vector = 0;
    Bits at = 0;  ///< Index bits that the operand has beyond its user's, and that are 1 for it.
  };
  static constexpr int64_t kNoStride = 0;

  Kind kind = Kind::Read;
  /// The index bits that its elements depend on.
  Bits bits = 0;
  /// By those bits, packed. Padding is kAnyItem; an element is padding only if all with more bits set are.
  std::vector<ItemId> items;
  std::vector<Operand> operands;
  int selector = 0;
  std::vector<Piece> pieces;
  /// For Read and Write, by index bit: how many bytes it moves an element within its stream or register.
  std::vector<int64_t> strides;

  ir::Element element = ir::Element::F32;
  bool invariant = false;
  /// The loads, ops or stores that make it; null in registers and for a Join.
  const MoveSet* moves = nullptr;
  const MoveSet* shuffles = nullptr;  ///< Null for a Write and for a mask.
  const Move* merge = nullptr;

  [[nodiscard]] ItemId itemAt(Bits at) const;
  /// For a Write: the piece of the element `at`, and its index in that piece's output.
  [[nodiscard]] std::pair<int, int> outputAt(Bits at) const;
};

struct Graph {
  /// Each comes before its operands.
  std::vector<Vector> vectors;
  /// Whether an input may be read from the odd side of a gap. If not, a lowering with such a gap has a mirror
  /// image without, which costs the same.
  bool hasOddGaps = false;
};

/// Each output as one piece.
[[nodiscard]] std::vector<Piece> wholePieces(const Tile& tile);
/// The same, but with long streams cut into powers of two.
[[nodiscard]] std::vector<Piece> cutPieces(const Tile& tile);

/// None if the shuffles of the tile are too irregular.
[[nodiscard]] std::optional<Graph> graphOf(const Tile& tile, const std::vector<Piece>& pieces);

/// Where the element `at` of a Read or Write is.
[[nodiscard]] Site siteOf(const Tile& tile, const Vector& vector, Bits at);

}  // namespace lanesmith::search::layout
