#pragma once

#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "search/lift/tile.h"

namespace lanesmith::lift {

/// Adds the vector whose lanes are `lanes` to a tile, with all that it is made from.
class Vectorizer {
 public:
  Vectorizer(Elements& elements, const std::map<int, Alignment>& alignments, Tile& tile)
      : elements_(elements), alignments_(alignments), tile_(tile) {}

  /// None for a table of constants, which would have to come from memory.
  [[nodiscard]] std::optional<int> add(const std::vector<term::Term>& lanes);
  [[nodiscard]] Places placesOf(int origin, std::vector<int64_t> offsets) const;

 private:
  struct LanesHash {
    size_t operator()(const std::vector<term::Term>& lanes) const;
  };

  [[nodiscard]] std::optional<Vector> build(const std::vector<term::Term>& lanes);
  [[nodiscard]] std::optional<Vector> merge(const std::vector<term::Term>& lanes);
  [[nodiscard]] std::vector<term::Term> asTruncations(const std::vector<term::Term>& lanes);

  Elements& elements_;
  const std::map<int, Alignment>& alignments_;
  Tile& tile_;
  std::unordered_map<std::vector<term::Term>, int, LanesHash> added_;
};

}  // namespace lanesmith::lift
