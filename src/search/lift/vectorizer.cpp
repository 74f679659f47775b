#include "search/lift/vectorizer.h"

#include <algorithm>

#include "support/hash.h"

namespace lanesmith::lift {
namespace {

/// More different sources than this in one vector are a table, not an interleave.
constexpr size_t kMostSources = 8;

using Kind = Elements::Source::Kind;
using term::Term;

}  // namespace

size_t Vectorizer::LanesHash::operator()(const std::vector<Term>& lanes) const {
  uint64_t hash = 0;
  for (const Term lane : lanes) hash = mix(hash, term::TermHash{}(lane));
  return hash;
}

std::optional<int> Vectorizer::add(const std::vector<Term>& lanes) {
  if (const auto found = added_.find(lanes); found != added_.end()) return found->second;
  std::optional<Vector> vector = build(asTruncations(lanes));
  if (!vector) return std::nullopt;
  tile_.vectors.push_back(std::move(*vector));
  return added_[lanes] = static_cast<int>(tile_.vectors.size()) - 1;
}

Places Vectorizer::placesOf(int origin, std::vector<int64_t> offsets) const {
  const auto known = alignments_.find(origin);
  return {elements_.origin(origin), known == alignments_.end() ? Alignment{} : known->second,
          std::move(offsets)};
}

/// The low bytes of consecutive elements in memory, whose other bytes nothing reads, are a truncation.
std::vector<Term> Vectorizer::asTruncations(const std::vector<Term>& lanes) {
  const auto isFromSameInput = [&, first = elements_.sourceOf(lanes.front())](Term lane) {
    return first.kind == Kind::Input && elements_.sourceOf(lane) == first;
  };
  if (lanes.size() < 2 || !std::ranges::all_of(lanes, isFromSameInput)) return lanes;
  const int64_t origin = elements_.sourceOf(lanes.front()).id;
  const int size = lanes.front().width() / 8;
  const int64_t start = Elements::offsetOf(lanes.front());
  const int64_t wide = Elements::offsetOf(lanes[1]) - start;
  if ((wide != 2 && wide != 4) || wide <= size || start % wide != 0 ||
      elements_.hasRead(origin, start + size, size))
    return lanes;
  std::vector<Term> truncated;
  for (const Term lane : lanes) {
    const int64_t offset = Elements::offsetOf(lane);
    if (offset != start + wide * std::ssize(truncated)) return lanes;
    truncated.push_back(elements_.resize(elements_.input(origin, offset, static_cast<int>(wide)), size));
  }
  return truncated;
}

std::optional<Vector> Vectorizer::build(const std::vector<Term>& lanes) {
  const Elements::Source source = elements_.sourceOf(lanes.front());
  if (std::ranges::any_of(lanes, [&](Term lane) { return elements_.sourceOf(lane) != source; }))
    return merge(lanes);
  const int bits = lanes.front().width();
  const int count = static_cast<int>(lanes.size());
  if (source.kind == Kind::Constant) return Vector{bits, count, Splat{source.id}};
  if (source.kind == Kind::Input) {
    std::vector<int64_t> offsets;
    for (const Term lane : lanes) offsets.push_back(Elements::offsetOf(lane));
    return Vector{bits, count, placesOf(static_cast<int>(source.id), std::move(offsets))};
  }
  Compute compute{elements_.operation(source.id)};
  for (size_t position = 0; position < lanes.front().node().operands.size(); ++position) {
    std::vector<Term> operands;
    for (const Term lane : lanes) operands.push_back(lane.node().operands[position]);
    const std::optional<int> operand = add(operands);
    if (!operand) return std::nullopt;
    compute.operands.push_back(*operand);
  }
  return Vector{bits, count, std::move(compute)};
}

std::optional<Vector> Vectorizer::merge(const std::vector<Term>& lanes) {
  std::map<Elements::Source, std::vector<Term>> groups;
  for (const Term lane : lanes) groups[elements_.sourceOf(lane)].push_back(lane);
  const int bits = lanes.front().width();
  if (groups.size() > kMostSources || bits == 1) return std::nullopt;
  std::map<Elements::Source, int> sources;
  for (const auto& [kind, group] : groups) {
    const std::optional<int> source = add(group);
    if (!source) return std::nullopt;
    sources[kind] = *source;
  }
  Merge merged;
  for (const Term lane : lanes) merged.sources.push_back(sources[elements_.sourceOf(lane)]);
  return Vector{bits, static_cast<int>(lanes.size()), std::move(merged)};
}

}  // namespace lanesmith::lift
