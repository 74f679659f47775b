#include "analysis/access.h"

#include <algorithm>

#include "support/arithmetic.h"

namespace lanesmith::analysis {
namespace {

constexpr Range kAnyDistance = signedRange(64);
constexpr Range kNoDistance{1, 0};

void collect(std::span<const Statement> block, std::vector<const Statement*>& loops,
             std::vector<Access>& all) {
  for (const Statement& statement : block) {
    if (statement.isLoop()) {
      loops.push_back(&statement);
      collect(statement.body, loops, all);
      loops.pop_back();
    } else if (std::optional<Access> access = accessOf(statement)) {
      access->loops = loops;
      all.push_back(std::move(*access));
    }
  }
}

bool isAbsolute(const Atom& root) { return root->kind == Atom::Kind::Address; }

/// The offset of `access`, with a counter of its own for each of its loops.
Index inOtherTrips(const Access& access) {
  return access.offset.with([&](const Atom& atom) -> std::optional<Index> {
    const auto counts = [&](const Statement* loop) { return loop->counter == atom; };
    if (std::ranges::none_of(access.loops, counts)) return std::nullopt;
    return Atom({atom->kind, -1 - atom->id, {}, atom->range});
  });
}

}  // namespace

std::optional<Access> accessOf(const Statement& statement) {
  if (statement.isLoop() || !statement.info->accessesMemory()) return std::nullopt;
  const Atom root = statement.address().root().value();
  Access access{&statement, statement.info->traits().stores, root, statement.address() - root};
  if (isAbsolute(root)) access.offset = access.offset + root->operands[0];
  if (statement.info->extent > 0) access.extent = statement.info->extent;
  return access;
}

std::vector<Access> accessesIn(std::span<const Statement> block) {
  std::vector<const Statement*> loops;
  std::vector<Access> all;
  collect(block, loops, all);
  return all;
}

bool mayAlias(const Access& a, const Access& b) {
  // Only a pointer argument is known to be aligned. Any other pointer value may point into any buffer.
  const auto isUnknown = [](const Atom& root) { return !isAbsolute(root) && root->alignment == 1; };
  return a.root == b.root || (isAbsolute(a.root) && isAbsolute(b.root)) || isUnknown(a.root) ||
         isUnknown(b.root);
}

bool mayOverlap(const Access& a, const Access& b) {
  if (!mayAlias(a, b)) return false;
  if (!a.extent || !b.extent || (a.root != b.root && !(isAbsolute(a.root) && isAbsolute(b.root))))
    return true;
  const Index gap = b.offset - a.offset;
  const Range meeting = gap.range().intersect({1 - *b.extent, *a.extent - 1});
  if (meeting.size() <= 0 || gap.isConstant()) return meeting.size() > 0;
  const Wide step = std::max<int64_t>(gap.variablePart().alignment(), 1);
  return meeting.low + floorMod(gap.constant() - meeting.low, step) <= meeting.high;
}

Range dependenceDistances(const Access& a, const Access& b, const Atom& counter) {
  if (!mayAlias(a, b)) return kNoDistance;
  if (!a.extent || !b.extent || (a.root != b.root && !(isAbsolute(a.root) && isAbsolute(b.root))))
    return kAnyDistance;
  const Index gap = inOtherTrips(b) - a.offset;
  // The two meet where the stride times the distance lies in this range.
  const Range meeting = Range{1 - *b.extent, *a.extent - 1} - gap.range();
  const std::optional<Index> stride = b.offset.stride(counter);
  if (!stride || gap.mentions(counter) || *stride == 0) {
    const bool apart =
        (inOtherTrips(b).with(counter, Atom({counter->kind, INT64_MIN, {}, counter->range})) - a.offset)
            .range()
            .intersect({1 - *b.extent, *a.extent - 1})
            .size() <= 0;
    return apart ? kNoDistance : kAnyDistance;
  }
  if (!stride->isConstant())
    return gap.termsWith([](const Atom& atom) { return !Index(atom).varies(); }) == 0 ? Range{0, 0}
                                                                                      : kAnyDistance;
  const Wide step = stride->constant();
  const Range forward = step > 0 ? meeting : Range{} - meeting;
  const Wide size = step > 0 ? step : -step;
  const Wide span = counter->range.high - counter->range.low;
  return Range{ceilDiv(forward.low, size), floorDiv(forward.high, size)}.intersect({-span, span});
}

bool tripsAreIndependent(const Statement& loop) {
  const std::vector<Access> accesses = accessesIn(loop.body);
  for (const Access& store : accesses) {
    if (!store.isStore) continue;
    for (const Access& other : accesses) {
      const Range distances = dependenceDistances(store, other, *loop.counter);
      if (distances.size() > 0 && distances != Range{0, 0}) return false;
    }
  }
  return true;
}

}  // namespace lanesmith::analysis
