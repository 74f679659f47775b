// Loop fusion.
#include <algorithm>

#include "analysis/access.h"
#include "opt/copier.h"
#include "opt/memory.h"
#include "opt/rewriter.h"
#include "opt/simplify.h"

namespace lanesmith::opt {
namespace {

using analysis::Access;

/// How many trips of one loop may pair with one trip of the other.
constexpr int kLargestRatio = 8;
/// In instructions. A longer body has no room left to overlap its trips.
constexpr int kLargestBody = 128;

int barriersIn(const Block& block) {
  int count = 0;
  forEachStatement(block,
                   [&](const Statement& statement) { count += statement.is(OpClass::Barrier) ? 1 : 0; });
  return count;
}

/// How many trips of `loop` make one of `other`; 1 if it has no more than `other`.
int ratio(const Statement& loop, const Statement& other) {
  for (int factor = 2; factor <= kLargestRatio; ++factor) {
    if (loop.trips == other.trips * factor) return factor;
  }
  return 1;
}

/// Whether the two share a buffer, and no trip of `second` needs a later trip of `first` to be over.
bool mayFuse(std::span<const Statement> first, std::span<const Statement> second, const Atom& counter) {
  bool shares = false;
  const std::vector<Access> later = analysis::accessesIn(second);
  for (const Access& a : analysis::accessesIn(first)) {
    for (const Access& b : later) {
      shares |= mayAlias(a, b);
      const Range distances = a.isStore || b.isStore ? dependenceDistances(a, b, counter) : Range{};
      if (distances.size() > 0 && distances.low < 0) return false;
    }
  }
  return shares;
}

/// Fuses the loops at `first` and `second` of `block`. Between them lie only barriers and pure statements.
bool fuse(LoopNest& nest, Block& block, size_t first, size_t second) {
  const Statement& a = block[first];
  const Statement& b = block[second];
  const Index trips = ratio(a, b) > 1 ? b.trips : a.trips;
  if (a.trips != trips * ratio(a, b) || b.trips != trips * ratio(b, a) || a.label == kNoLabel) return false;
  bool waits = false;
  for (size_t i = first + 1; i <= second; ++i)
    forEachUse(block[i], [&](ValueId value) { waits |= std::ranges::count(a.results, value) > 0; });
  if (waits) return false;

  Block between(block.begin() + static_cast<ptrdiff_t>(first) + 1,
                block.begin() + static_cast<ptrdiff_t>(second));
  Block barriers;
  std::ranges::copy_if(between, std::back_inserter(barriers),
                       [](const Statement& each) { return each.is(OpClass::Barrier); });
  Statement fused = unrolled(nest, a, 0, trips, ratio(a, b), initialsOf(a));
  const size_t seam = fused.body.size();
  std::ranges::copy(barriers, std::back_inserter(fused.body));
  Values carried = Copier(nest).renew(b.arguments);
  std::ranges::copy(carried, std::back_inserter(fused.arguments));
  for (int copy = 0; copy < ratio(b, a); ++copy)
    carried = appendTrip(nest, b, Index(*fused.counter) * ratio(b, a) + copy, carried, fused.body);
  std::ranges::copy(carried, std::back_inserter(fused.nexts));
  std::ranges::copy(b.operands, std::back_inserter(fused.operands));
  fused.results = a.results;
  std::ranges::copy(b.results, std::back_inserter(fused.results));
  const std::span<const Statement> body = fused.body;
  if (sizeOf(fused.body) > kLargestBody || !mayFuse(body.first(seam), body.subspan(seam), *fused.counter))
    return false;

  // The barriers may also order what comes before the first loop, or after the second.
  between.push_back(std::move(fused));
  std::ranges::move(barriers, std::back_inserter(between));
  const auto at = block.erase(block.begin() + static_cast<ptrdiff_t>(first),
                              block.begin() + static_cast<ptrdiff_t>(second) + 1);
  block.insert(at, between.begin(), between.end());
  return true;
}

/// Tries pair number `skipped` of neighbouring loops. Gives nothing if there is no such pair.
std::optional<bool> fusePair(LoopNest& nest, Block& block, int& skipped) {
  std::optional<size_t> previous;
  for (size_t at = 0; at < block.size(); ++at) {
    if (!block[at].isLoop()) {
      if (!isPure(block[at]) && !block[at].is(OpClass::Barrier)) previous.reset();
      continue;
    }
    if (previous && skipped-- == 0) return fuse(nest, block, *previous, at);
    if (const std::optional<bool> fused = fusePair(nest, block[at].body, skipped)) return fused;
    previous = at;
  }
  return std::nullopt;
}

/// Counts each barrier once for each loop around it.
int weightOfBarriers(const Block& block) {
  int weight = 0;
  forEachStatement(block, [&](const Statement& statement) { weight += barriersIn(statement.body); });
  return weight;
}

}  // namespace

bool fuseLoops(LoopNest& nest, const Scratch& scratch) {
  bool changed = false;
  for (int pair = 0;;) {
    LoopNest trial = nest;
    int skipped = pair;
    const std::optional<bool> fused = fusePair(trial, trial.body, skipped);
    if (!fused) return changed;
    if (*fused) {
      simplify(trial);
      keepInRegisters(trial, scratch);
    }
    if (*fused && weightOfBarriers(trial.body) <= weightOfBarriers(nest.body)) {
      nest = std::move(trial);
      changed = true;
    } else {
      ++pair;
    }
  }
}

bool pairPasses(LoopNest& nest) {
  return Rewriter::run(nest, [](Rewriter& rewriter, const Statement& loop) -> std::optional<Values> {
    if (!loop.isLoop() || std::ranges::count_if(loop.body, &Statement::isLoop) != 1 ||
        !hasBarrier(loop.body) || tripsAreIndependent(loop))
      return std::nullopt;
    const Index pairs = quotient(loop.trips, 2);
    const Values carried =
        rewriter.block().emplace_back(unrolled(rewriter.nest(), loop, 0, pairs, 2, initialsOf(loop))).results;
    return appendRemainder(rewriter.nest(), loop, pairs * 2, carried, rewriter.block());
  });
}

}  // namespace lanesmith::opt
