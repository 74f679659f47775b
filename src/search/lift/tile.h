// A graph of elementwise ops on vectors, free of any layout, that can be cut into equal parts or repeated.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "search/lift/elements.h"

namespace lanesmith::lift {

/// Where the lanes of a vector lie. Offsets may repeat, and come in any order.
struct Places {
  Origin origin;
  Alignment alignment;
  std::vector<int64_t> offsets;
  int64_t stride = 0;  ///< What the next tile adds to each offset.
};

struct Splat {
  int64_t bits = 0;
};

struct Compute {
  Operation operation;
  std::vector<int> operands;  ///< Positions in `Tile::vectors`.
};

/// Each lane takes the next unused lane of one source.
struct Merge {
  std::vector<int> sources;  ///< One for each lane.
};

struct Vector {
  int bits = 0;  ///< Of one element.
  int lanes = 0;
  std::variant<Places, Splat, Compute, Merge> source;
};

struct Sink {
  int vector = 0;
  ir::Element element = ir::Element::U8;  ///< Of the pointer that the source stores through.
  Places places;                          ///< The offsets rise.
};

struct Tile {
  std::vector<Vector> vectors;  ///< Each comes after those it uses.
  std::vector<Sink> sinks;

  /// Of every vector and sink.
  [[nodiscard]] std::vector<Places*> places();
  /// The most bytes in one vector, and the fewest in one that differs from tile to tile.
  [[nodiscard]] std::pair<int64_t, int64_t> byteRange() const;
};

/// The tile of which `tile` is `parts` repeats, if there is one.
[[nodiscard]] std::optional<Tile> divide(Tile tile, int parts);
[[nodiscard]] Tile repeat(Tile tile, int64_t times);

}  // namespace lanesmith::lift
