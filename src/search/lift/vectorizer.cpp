#include "search/lift/vectorizer.h"

#include <algorithm>

namespace lanesmith::lift {
namespace {

/// More different sources than this in one vector are a table, not an interleave.
constexpr size_t kMostSources = 8;

/// Cells of one kind make a vector without a merge.
std::pair<Cell::Kind, int64_t> kindOf(const Cell& cell) {
  return {cell.kind, cell.kind == Cell::Kind::Constant ? cell.offset : cell.source};
}

}  // namespace

std::optional<int> Vectorizer::add(const std::vector<CellId>& lanes) {
  if (const auto found = added_.find(lanes); found != added_.end()) return found->second;
  std::optional<Vector> vector = build(asTruncations(lanes));
  if (!vector) return std::nullopt;
  tile_.vectors.push_back(std::move(*vector));
  return added_[lanes] = static_cast<int>(tile_.vectors.size()) - 1;
}

Places Vectorizer::placesOf(int origin, std::vector<int64_t> offsets) const {
  const auto known = alignments_.find(origin);
  return {cells_.origin(origin), known == alignments_.end() ? Alignment{} : known->second,
          std::move(offsets)};
}

/// The low bytes of consecutive elements in memory, whose other bytes nothing reads, are a truncation.
std::vector<CellId> Vectorizer::asTruncations(const std::vector<CellId>& lanes) {
  const Cell& first = cells_[lanes.front()];
  const int size = first.bits / 8;
  const int64_t wide = lanes.size() > 1 ? cells_[lanes[1]].offset - first.offset : 0;
  if (first.kind != Cell::Kind::Input || (wide != 2 && wide != 4) || wide <= size ||
      first.offset % wide != 0 ||
      cells_.contains({first.kind, first.bits, first.source, first.offset + size})) {
    return lanes;
  }
  std::vector<CellId> truncated;
  for (const CellId id : lanes) {
    Cell cell = cells_[id];
    if (kindOf(cell) != kindOf(first) || cell.offset != first.offset + wide * std::ssize(truncated))
      return lanes;
    cell.bits = static_cast<int>(wide) * 8;
    truncated.push_back(cells_.resize(cells_.add(std::move(cell)), size));
  }
  return truncated;
}

std::optional<Vector> Vectorizer::build(const std::vector<CellId>& lanes) {
  const Cell& first = cells_[lanes.front()];
  if (std::ranges::any_of(lanes, [&](CellId id) { return kindOf(cells_[id]) != kindOf(first); }))
    return merge(lanes);
  const int count = static_cast<int>(lanes.size());
  if (first.kind == Cell::Kind::Constant) return Vector{first.bits, count, Splat{first.offset}};
  if (first.kind == Cell::Kind::Input) {
    std::vector<int64_t> offsets;
    for (const CellId id : lanes) offsets.push_back(cells_[id].offset);
    return Vector{first.bits, count, placesOf(first.source, std::move(offsets))};
  }
  Compute compute{cells_.operation(first.source)};
  for (size_t position = 0; position < first.operands.size(); ++position) {
    std::vector<CellId> operands;
    for (const CellId id : lanes) operands.push_back(cells_[id].operands[position]);
    const std::optional<int> operand = add(operands);
    if (!operand) return std::nullopt;
    compute.operands.push_back(*operand);
  }
  return Vector{first.bits, count, std::move(compute)};
}

std::optional<Vector> Vectorizer::merge(const std::vector<CellId>& lanes) {
  std::map<std::pair<Cell::Kind, int64_t>, std::vector<CellId>> groups;
  for (const CellId id : lanes) groups[kindOf(cells_[id])].push_back(id);
  const int bits = cells_[lanes.front()].bits;
  if (groups.size() > kMostSources || bits == 1) return std::nullopt;
  std::map<std::pair<Cell::Kind, int64_t>, int> sources;
  for (const auto& [kind, group] : groups) {
    const std::optional<int> source = add(group);
    if (!source) return std::nullopt;
    sources[kind] = *source;
  }
  Merge merged;
  for (const CellId id : lanes) merged.sources.push_back(sources[kindOf(cells_[id])]);
  return Vector{bits, static_cast<int>(lanes.size()), std::move(merged)};
}

}  // namespace lanesmith::lift
