// From the stores of one block to a run.
#include <algorithm>
#include <numeric>

#include "search/lift/collapse.h"
#include "search/lift/run.h"
#include "search/lift/vectorizer.h"

namespace lanesmith::lift {
namespace {

using term::Term;
using Stores = std::vector<const ir::Op*>;

/// A count at which no mask is partial. It fits an i16.
constexpr int64_t kPlenty = 16384;
/// A count of bytes over lanes of 32 bits.
constexpr int64_t kFinestCount = 4;

/// What the stores that touch one another write.
struct Output {
  Writes writes;
  Stores stores;
};

bool touch(const Writes& a, const Writes& b) {
  if (a.origin != b.origin || ir::bytes(a.element) != ir::bytes(b.element)) return false;
  return std::ranges::any_of(b.bytes, [&](const auto& byte) {
    const auto near = a.bytes.lower_bound(byte.first - 1);
    return near != a.bytes.end() && near->first <= byte.first + 1;
  });
}

/// Later stores overwrite earlier ones.
std::vector<Output> outputsOf(Tracer& tracer, const Stores& stores) {
  std::vector<Output> outputs;
  for (const ir::Op* store : stores) {
    Output joined{tracer.trace(*store), {store}};
    if (joined.writes.bytes.empty()) throw Obstacle{store, "writes nothing"};
    std::erase_if(outputs, [&](Output& earlier) {
      if (!touch(earlier.writes, joined.writes)) return false;
      joined.writes.bytes.merge(earlier.writes.bytes);
      joined.stores.insert(joined.stores.end(), earlier.stores.begin(), earlier.stores.end());
      return true;
    });
    outputs.push_back(std::move(joined));
  }
  return outputs;
}

/// The output as elements of `size` bytes.
std::optional<Sink> sinkOf(Elements& elements, Vectorizer& vectorizer, const Writes& writes, int size) {
  std::vector<Term> lanes;
  std::vector<int64_t> offsets;
  std::vector<Term> pieces;
  for (const auto& [offset, byte] : writes.bytes) {
    if (pieces.empty()) offsets.push_back(offset);
    if (offset != offsets.back() + std::ssize(pieces)) return std::nullopt;
    pieces.push_back(byte);
    if (std::ssize(pieces) < size) continue;
    const std::optional<Term> element = elements.read(pieces);
    if (!element) return std::nullopt;
    lanes.push_back(*element);
    pieces.clear();
  }
  const std::optional<int> vector = pieces.empty() ? vectorizer.add(lanes) : std::nullopt;
  if (!vector) return std::nullopt;
  return Sink{*vector, writes.element, vectorizer.placesOf(writes.origin, std::move(offsets))};
}

Obstacle notElements(const Output& output) {
  return {output.stores.front(), "writes bytes that are no whole elements of a chain, or a table"};
}

/// The size of the elements that an output is made of.
int elementSizeOf(TraceContext& context, const Output& output) {
  const int declared = ir::bytes(output.writes.element);
  const int computed = context.elements.computedBytes(output.writes.bytes.begin()->second).value_or(declared);
  for (const int size : {std::max(declared, computed), declared, 4, 2, 1}) {
    Tile scratch;
    Vectorizer trial(context.elements, context.alignments, scratch);
    if (sinkOf(context.elements, trial, output.writes, size)) return size;
  }
  throw notElements(output);
}

Tile tileOf(TraceContext& context, const std::vector<Output>& outputs) {
  // All outputs are read before any is added, so that none seems to drop the bytes that another takes.
  std::vector<int> sizes;
  for (const Output& output : outputs) sizes.push_back(elementSizeOf(context, output));
  Tile tile;
  Vectorizer vectorizer(context.elements, context.alignments, tile);
  for (size_t i = 0; i < outputs.size(); ++i) {
    std::optional<Sink> sink = sinkOf(context.elements, vectorizer, outputs[i].writes, sizes[i]);
    if (!sink) throw notElements(outputs[i]);
    tile.sinks.push_back(std::move(*sink));
  }
  return tile;
}

/// For each output, how many of its bytes are written when the count is `value`. Throws unless they are its
/// first, and the same as ever.
std::vector<int64_t> prefixes(TraceContext& context, const std::vector<Output>& outputs, const Count& count,
                              int64_t value) {
  Tracer tracer(context, CountSample{count.form, value});
  std::vector<int64_t> sizes;
  for (const Output& output : outputs) {
    std::map<int64_t, Term> written;
    for (const ir::Op* store : output.stores) written.merge(tracer.trace(*store).bytes);
    if (written.size() > output.writes.bytes.size() ||
        !std::equal(written.begin(), written.end(), output.writes.bytes.begin())) {
      throw Obstacle{output.stores.front(), "does not simply stop early under its run-time mask"};
    }
    sizes.push_back(std::ssize(written));
  }
  return sizes;
}

/// The units in all of `outputs`. Also finds whether the count has a sign, and how much of it makes a unit.
int64_t unitsOf(TraceContext& context, const std::vector<Output>& outputs, const Tile& tile, Count& count) {
  const std::vector<int64_t> perUnit = prefixes(context, outputs, count, 1);
  const int64_t units = perUnit.front() == 0 ? 0 : std::ssize(outputs.front().writes.bytes) / perUnit.front();
  while (count.perUnit < kFinestCount && prefixes(context, outputs, count, 2 * count.perUnit) == perUnit)
    count.perUnit *= 2;
  for (const int64_t value : {units / 2 + 1, units - 1}) {
    const std::vector<int64_t> written = prefixes(context, outputs, count, value * count.perUnit);
    for (size_t i = 0; i < outputs.size(); ++i) {
      const int64_t lanes = std::ssize(tile.sinks[i].places.offsets);
      if (perUnit[i] * units != std::ssize(outputs[i].writes.bytes) || written[i] != perUnit[i] * value ||
          lanes % units != 0) {
        throw Obstacle{outputs[i].stores.front(), "has a run-time mask that is no count of its elements"};
      }
    }
  }
  count.isUnsigned = prefixes(context, outputs, count, -1).front() != 0;
  return units;
}

void cutToGrain(Run& run) {
  int64_t common = run.units;
  for (const Vector& vector : run.grain.vectors) common = std::gcd(common, int64_t{vector.lanes});
  run.grainUnits = run.sourceUnits = run.units;
  for (int64_t parts = common; parts > 1; --parts) {
    if (common % parts != 0) continue;
    if (std::optional<Tile> part = divide(run.grain, static_cast<int>(parts))) {
      run.grain = std::move(*part);
      run.grainUnits = run.units / parts;
      return;
    }
  }
}

/// Throws an `Obstacle` at one of `stores`, or at a logical op that feeds them.
Run runOf(TraceContext& context, const Stores& stores) {
  Run run{stores.back(), stores};
  run.count = countOf(context.analysis, stores);
  Tracer tracer(context, run.count ? std::optional(CountSample{run.count->form, kPlenty}) : std::nullopt);
  const std::vector<Output> outputs = outputsOf(tracer, stores);
  run.grain = tileOf(context, outputs);
  run.units = run.count ? unitsOf(context, outputs, run.grain, *run.count)
                        : std::ssize(run.grain.sinks.front().places.offsets);
  cutToGrain(run);
  return run;
}

/// The registers that stay because an op that stays needs them.
std::set<ir::ValueId> neededAnyway(const Analysis& analysis, std::span<const Obstacle> obstacles,
                                   const ir::Op& store) {
  std::vector<ir::ValueId> roots;
  const auto note = [&](const ir::Op& op) {
    roots.insert(roots.end(), op.operands.begin(), op.operands.end());
  };
  for (const Obstacle& obstacle : obstacles) note(*obstacle.op);
  for (const ir::Region& region : analysis.parent(store)->regions) {
    if (!region.ops.empty() && !isInstruction(region.ops.back())) note(region.ops.back());
  }
  std::set<ir::ValueId> needed;
  for (const ir::Op* op : cone(analysis, std::move(roots))) {
    if (analysis.parent(*op) != analysis.parent(store)) continue;
    for (const ir::ValueId result : op->results) {
      if (analysis.typeOf(result).is(ir::Type::Kind::Register)) needed.insert(result);
    }
  }
  return needed;
}

/// Drops the stores that cannot be lifted, one by one.
std::vector<Run> liftFamily(const Analysis& analysis, LaneOps& laneOps, Stores stores,
                            std::vector<Obstacle>& obstacles) {
  const size_t earlier = obstacles.size();
  std::vector<Run> runs;
  while (runs.empty() && !stores.empty()) {
    TraceContext context{analysis, laneOps};
    try {
      runs.push_back(runOf(context, stores));
    } catch (const Obstacle& obstacle) {
      obstacles.push_back(obstacle);
      if (std::erase(stores, obstacle.op) == 0) stores.clear();
    }
    obstacles.insert(obstacles.end(), context.obstacles.begin(), context.obstacles.end());
  }
  if (runs.empty()) return runs;
  if (std::optional<Tile> shorter = collapseChains(analysis, runs.front().grain))
    runs.emplace_back(Run(runs.front())).grain = std::move(*shorter);
  // What stays may be shared with the chain in the layout it has, or be computed again in a better one.
  TraceContext sharing{analysis, laneOps,
                       neededAnyway(analysis, std::span(obstacles).subspan(earlier), *stores[0])};
  try {
    if (!sharing.given.empty()) runs.push_back(runOf(sharing, stores));
  } catch (const Obstacle&) {
    return runs;
  }
  return runs;
}

}  // namespace

std::vector<std::vector<Run>> liftStores(const Analysis& analysis, LaneOps& laneOps, const Stores& stores,
                                         std::vector<Obstacle>& obstacles) {
  // One run has one count.
  std::map<Index, Stores> families;
  for (const ir::Op* store : stores) {
    const std::optional<Count> count = countOf(analysis, {&store, 1});
    families[count ? count->form.variablePart() : Index{}].push_back(store);
  }
  std::vector<std::vector<Run>> sites;
  for (const auto& [count, family] : families) {
    std::vector<Run> runs = liftFamily(analysis, laneOps, family, obstacles);
    if (!runs.empty()) sites.push_back(std::move(runs));
  }
  return sites;
}

}  // namespace lanesmith::lift
