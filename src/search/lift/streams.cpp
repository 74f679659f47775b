#include "search/lift/streams.h"

#include <algorithm>
#include <numeric>

#include "support/arithmetic.h"

namespace lanesmith::lift {
namespace {

using search::kBlockBytes;

bool serves(const Window& window, const Places& places, int size) {
  return window.size == size && window.places->origin == places.origin &&
         window.places->stride == places.stride;
}

/// Small gaps are dropped elements of a dense vector, which is how the layouts can say them.
void fillGaps(Window& window) {
  std::vector<int64_t>& offsets = window.offsets;
  int64_t gap = window.size;
  for (size_t i = 1; i < offsets.size(); ++i) gap = std::max(gap, offsets[i] - offsets[i - 1]);
  const bool onGrid = std::ranges::all_of(offsets, [&](int64_t offset) { return offset % window.size == 0; });
  if (gap == window.size || gap >= kBlockBytes || !onGrid) return;
  const int64_t first = offsets.front() - floorMod(offsets.front(), gap);
  const int64_t end = first + roundUp(window.end() - first, gap);
  offsets.clear();
  for (int64_t offset = first; offset < end; offset += window.size) offsets.push_back(offset);
}

}  // namespace

Streams::Streams(const Run& run, const Cut& cut, const Tile& tile, int64_t overRead)
    : run_(run), cut_(cut), tile_(tile), overRead_(overRead) {
  for (const Vector& vector : tile.vectors) {
    const auto* places = std::get_if<Places>(&vector.source);
    if (places != nullptr && places->origin.kind == Origin::Kind::Memory) addWindow(*places, vector.bits / 8);
  }
  std::ranges::for_each(windows_, fillGaps);
}

/// Reads that overlap are one port, and so are neighbours that would each leave a register part empty.
void Streams::addWindow(const Places& places, int size) {
  std::set<int64_t> offsets(places.offsets.begin(), places.offsets.end());
  std::erase_if(windows_, [&](const Window& other) {
    const int64_t reach = std::ssize(offsets) * size < ir::kRegisterBytes && offsets.size() > 1 ? 1 : 0;
    if (!serves(other, places, size) || *offsets.begin() >= other.end() + reach ||
        other.offsets.front() >= *offsets.rbegin() + size + reach) {
      return false;
    }
    offsets.insert(other.offsets.begin(), other.offsets.end());
    return true;
  });
  windows_.push_back({&places, size, {offsets.begin(), offsets.end()}});
}

const Window& Streams::windowOf(const Places& places, int size) const {
  return *std::ranges::find_if(windows_, [&](const Window& window) {
    const auto holds = [&](int64_t offset) { return std::ranges::binary_search(window.offsets, offset); };
    return serves(window, places, size) && std::ranges::all_of(places.offsets, holds);
  });
}

search::Stream Streams::input(const Window& window, std::vector<PortSource>& sources) const {
  search::Stream stream = streamOf(*window.places, window.offsets, window.size, sources);
  stream.overread = overReadOf(*window.places);
  // With one sink, a store depends on the loads of the bytes that it writes.
  stream.readOnce =
      !cut_.reckless && tile_.sinks.size() > 1 && std::ranges::any_of(tile_.sinks, [&](const Sink& sink) {
        return sink.places.origin == window.places->origin && sink.places.offsets.front() < window.end() &&
               sink.places.offsets.back() >= window.offsets.front();
      });
  return stream;
}

search::Stream Streams::output(const Places& places, int size, std::vector<PortSource>& sources) const {
  if (std::set(places.offsets.begin(), places.offsets.end()).size() != places.offsets.size())
    throw Inexpressible{};
  return streamOf(places, places.offsets, size, sources);
}

Alignment Streams::alignmentOf(const Places& places) const {
  const int evident = lift::alignmentOf(places.origin.address.variablePart());
  Alignment known = evident > places.alignment.bytes ? Alignment{evident} : places.alignment;
  known.bytes = static_cast<int>(std::gcd(int64_t{known.bytes}, places.stride / cut_.grains * cut_.spacing));
  return known;
}

/// The stream that starts at the last aligned address up to `offsets`.
search::Stream Streams::streamOf(const Places& places, std::vector<int64_t> offsets, int size,
                                 std::vector<PortSource>& sources) const {
  const Alignment alignment = alignmentOf(places);
  const int64_t start = offsets.front() - floorMod(offsets.front() - alignment.offset, alignment.bytes);
  Origin origin = places.origin;
  origin.address = origin.address.variablePart() + start;
  const std::optional<Atom> root = origin.address.root();
  if (!(root ? origin.address - *root : origin.address).over(size) || places.stride % size != 0 ||
      alignment.bytes < size)
    throw Inexpressible{};
  sources.push_back({std::move(origin), places.stride});
  for (int64_t& offset : offsets) offset -= start;
  if (offsets.back() == (std::ssize(offsets) - 1) * size) offsets.clear();
  return {std::move(offsets), alignment.bytes, 0};
}

int64_t Streams::overReadOf(const Places& places) const {
  // A masked tile may end after its first unit, where the source has read one tile of its own.
  const int64_t units = run_.grainUnits * cut_.grains;
  const int64_t unread = cut_.masked ? std::max<int64_t>(units - run_.sourceUnits, 0) : 0;
  const int64_t spare = overRead_ - places.stride / units * unread;
  if (spare < 0) throw Inexpressible{};
  const auto root = places.origin.address.root();
  const bool meetsStores = !root || std::ranges::any_of(tile_.sinks, [&](const Sink& sink) {
    return sink.places.origin.address.root() == root;
  });
  return meetsStores && !cut_.reckless ? 0 : spare;
}

}  // namespace lanesmith::lift
