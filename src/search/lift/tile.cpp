#include "search/lift/tile.h"

#include <algorithm>
#include <limits>

namespace lanesmith::lift {
namespace {

bool divide(Places& places, int parts) {
  std::vector<int64_t>& offsets = places.offsets;
  const size_t size = offsets.size() / static_cast<size_t>(parts);
  places.stride = offsets[size] - offsets[0];
  for (size_t i = size; i < offsets.size(); ++i) {
    if (offsets[i] != offsets[i - size] + places.stride) return false;
  }
  offsets.resize(size);
  return places.stride == 0 || (places.stride > 0 && places.origin.kind == Origin::Kind::Memory);
}

}  // namespace

std::vector<Places*> Tile::places() {
  std::vector<Places*> all;
  for (Vector& vector : vectors) {
    if (auto* input = std::get_if<Places>(&vector.source)) all.push_back(input);
  }
  for (Sink& sink : sinks) all.push_back(&sink.places);
  return all;
}

std::pair<int64_t, int64_t> Tile::byteRange() const {
  int64_t most = 1;
  int64_t fewest = std::numeric_limits<int64_t>::max();
  for (const Vector& vector : vectors) {
    if (vector.bits == 1) continue;
    const int64_t bytes = int64_t{vector.lanes} * vector.bits / 8;
    most = std::max(most, bytes);
    if (!std::holds_alternative<Splat>(vector.source)) fewest = std::min(fewest, bytes);
  }
  return {most, std::min(most, fewest)};
}

std::optional<Tile> divide(Tile tile, int parts) {
  for (Vector& vector : tile.vectors) {
    if (vector.lanes % parts != 0) return std::nullopt;
    vector.lanes /= parts;
    if (auto* merged = std::get_if<Merge>(&vector.source)) {
      std::vector<int>& sources = merged->sources;
      if (!std::equal(sources.begin() + vector.lanes, sources.end(), sources.begin())) return std::nullopt;
      sources.resize(static_cast<size_t>(vector.lanes));
    }
  }
  for (Places* places : tile.places()) {
    if (!divide(*places, parts)) return std::nullopt;
  }
  return tile;
}

Tile repeat(Tile tile, int64_t times) {
  for (Vector& vector : tile.vectors) {
    const auto size = static_cast<size_t>(vector.lanes);
    vector.lanes *= static_cast<int>(times);
    if (auto* merged = std::get_if<Merge>(&vector.source)) {
      for (size_t i = 0; std::ssize(merged->sources) < vector.lanes; ++i)
        merged->sources.push_back(int{merged->sources[i % size]});
    }
  }
  for (Places* places : tile.places()) {
    const size_t added = places->offsets.size() * static_cast<size_t>(times - 1);
    for (size_t i = 0; i < added; ++i) places->offsets.push_back(places->offsets[i] + places->stride);
    places->stride *= times;
  }
  return tile;
}

}  // namespace lanesmith::lift
