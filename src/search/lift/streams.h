// The memory that a tile reads and writes, as streams for the search: their extents, alignments and
// over-reads.
#pragma once

#include <vector>

#include "search/lift/pose.h"

namespace lanesmith::lift {

/// The tile has no form that the search takes.
struct Inexpressible {};

/// The distinct places, in order, from which some vectors are read.
struct Window {
  const Places* places = nullptr;
  int size = 0;
  std::vector<int64_t> offsets;

  [[nodiscard]] int64_t end() const { return offsets.back() + size; }
};

/// It refers to all that it is made from.
class Streams {
 public:
  Streams(const Run& run, const Cut& cut, const Tile& tile, int64_t overRead);

  /// The one that holds `places`, which are those of a vector of the tile with elements of `size` bytes.
  [[nodiscard]] const Window& windowOf(const Places& places, int size) const;

  // Each adds to `sources` where its stream starts, or throws `Inexpressible`.
  [[nodiscard]] search::Stream input(const Window& window, std::vector<PortSource>& sources) const;
  [[nodiscard]] search::Stream output(const Places& places, int size, std::vector<PortSource>& sources) const;

 private:
  void addWindow(const Places& places, int size);
  [[nodiscard]] Alignment alignmentOf(const Places& places) const;
  [[nodiscard]] search::Stream streamOf(const Places& places, std::vector<int64_t> offsets, int size,
                                        std::vector<PortSource>& sources) const;
  [[nodiscard]] int64_t overReadOf(const Places& places) const;

  const Run& run_;
  const Cut& cut_;
  const Tile& tile_;
  int64_t overRead_;
  std::vector<Window> windows_;
};

}  // namespace lanesmith::lift
