#include "search/moves/move.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <set>

#include "support/arithmetic.h"

namespace lanesmith::search {
namespace {

bool supersedes(const Move& a, const Move& b) {
  const auto agrees = [](int16_t mine, int16_t theirs) { return mine == theirs || theirs == Move::kJunk; };
  const bool masksAsWell = b.prefixStep == 0 || (a.prefixStep != 0 && a.prefixStep <= b.prefixStep);
  return a.usage.covers(b.usage) && a.sources == b.sources && a.results == b.results &&
         a.memory == b.memory && a.alignment <= b.alignment && masksAsWell && a.keepsZero >= b.keepsZero &&
         a.needsZeroGaps <= b.needsZeroGaps && std::ranges::equal(a.from, b.from, agrees);
}

/// The source lane that `family` gives to a written destination lane.
int sourceOf(const Family& family, unsigned lane) {
  unsigned source = family.variants.front().fixed;
  for (int bit = 0; bit < family.sourceBits; ++bit)
    if (family.from[bit] != Family::kFixed) source |= (lane >> family.from[bit] & 1U) << bit;
  return static_cast<int>(source);
}

/// Guesses a family of one from the neighbours of the first written lane, then checks it on every lane.
std::optional<Family> familyOf(const Move& move) {
  const auto written = std::ranges::find_if(move.from, [](int16_t source) { return source >= 0; });
  const auto sourceLanes = static_cast<unsigned>(move.sourceLanes * move.sources);
  if (written == move.from.end() || !std::has_single_bit(move.from.size()) ||
      !std::has_single_bit(sourceLanes) ||
      std::max<size_t>(sourceLanes, move.from.size()) > size_t{1} << Family::kMaxBits)
    return std::nullopt;

  const auto first = static_cast<unsigned>(written - move.from.begin());
  Family family{.sourceBits = std::countr_zero(sourceLanes),
                .resultBits = std::countr_zero(move.from.size())};
  family.from.fill(Family::kFixed);
  for (int bit = 0; bit < family.resultBits; ++bit) {
    const int neighbour = move.from[first ^ 1U << bit];
    if (neighbour < 0)
      family.guardBits |= 1U << bit;
    else if (neighbour == *written)
      family.repeatBits |= 1U << bit;
    else
      family.from[log2Of(neighbour ^ *written)] = static_cast<int8_t>(bit);
  }
  family.variants = {{&move, static_cast<unsigned>(*written), first}};
  family.zeroElsewhere = std::ranges::find(move.from, Move::kJunk) == move.from.end();
  for (unsigned lane = 0; lane < move.from.size(); ++lane) {
    const bool isWritten = (lane & family.guardBits) == first;
    if (isWritten ? move.from[lane] != sourceOf(family, lane) : move.from[lane] >= 0) return std::nullopt;
  }
  return family;
}

bool areVariants(const Family& a, const Family& b) {
  const Move& x = a.first();
  const Move& y = b.first();
  return a.from == b.from && a.guardBits == b.guardBits && a.repeatBits == b.repeatBits &&
         a.zeroElsewhere == b.zeroElsewhere && x.form.name == y.form.name && x.usage == y.usage &&
         x.memory.empty() && y.memory.empty() && x.keepsZero == y.keepsZero;
}

}  // namespace

const Move* Family::find(unsigned fixed, unsigned guard) const {
  for (const Variant& variant : variants)
    if (variant.fixed == fixed && variant.guard == guard) return variant.move;
  return nullptr;
}

MoveSet::MoveSet(std::vector<Move> moves) {
  for (Move& move : moves) {
    if (std::ranges::any_of(moves_, [&](const Move& kept) { return supersedes(kept, move); })) continue;
    std::erase_if(moves_, [&](const Move& kept) { return supersedes(move, kept); });
    moves_.push_back(std::move(move));
  }
  for (const Move& move : moves_) {
    const std::set<int16_t> sources(move.from.begin(), move.from.end());
    capacities_.push_back(
        std::max(1, static_cast<int>(std::distance(sources.lower_bound(0), sources.end()))));
    std::optional<Family> family = familyOf(move);
    if (!family) continue;
    const auto known =
        std::ranges::find_if(families_, [&](const Family& f) { return areVariants(f, *family); });
    if (known == families_.end())
      families_.push_back(std::move(*family));
    else
      known->variants.push_back(family->variants.front());
  }
}

Usage MoveSet::leastFor(int count) const {
  Usage least;
  if (moves_.empty()) return least;
  for (size_t unit = 0; unit < Usage::kSize; ++unit) {
    int best = std::numeric_limits<int>::max();
    int quantum = 0;
    for (size_t i = 0; i < moves_.size(); ++i) {
      const int each = moves_[i].usage.counts[unit];
      best = std::min(best, ceilDiv(count * each, capacities_[i]));
      quantum = std::gcd(quantum, each);
    }
    if (quantum != 0) least.counts[unit] = roundUp(best, quantum);
  }
  return least;
}

}  // namespace lanesmith::search
