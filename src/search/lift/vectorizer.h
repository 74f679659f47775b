#pragma once

#include <map>
#include <optional>
#include <vector>

#include "search/lift/tile.h"

namespace lanesmith::lift {

/// Adds the vector whose lanes are `lanes` to a tile, with all that it is made from.
class Vectorizer {
 public:
  Vectorizer(Cells& cells, const std::map<int, Alignment>& alignments, Tile& tile)
      : cells_(cells), alignments_(alignments), tile_(tile) {}

  /// None for a table of constants, which would have to come from memory.
  [[nodiscard]] std::optional<int> add(const std::vector<CellId>& lanes);
  [[nodiscard]] Places placesOf(int origin, std::vector<int64_t> offsets) const;

 private:
  [[nodiscard]] std::optional<Vector> build(const std::vector<CellId>& lanes);
  [[nodiscard]] std::optional<Vector> merge(const std::vector<CellId>& lanes);
  [[nodiscard]] std::vector<CellId> asTruncations(const std::vector<CellId>& lanes);

  Cells& cells_;
  const std::map<int, Alignment>& alignments_;
  Tile& tile_;
  std::map<std::vector<CellId>, int> added_;
};

}  // namespace lanesmith::lift
