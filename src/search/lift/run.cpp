// Finds the sites of a function, and lets each run swallow the loops around it.
#include "search/lift/run.h"

#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "ir/views.h"
#include "search/lift/edges.h"
#include "support/arithmetic.h"
#include "support/text.h"

namespace lanesmith::lift {
namespace {

/// A row of more bytes than this gains nothing from being grouped with the next.
constexpr int64_t kLongestGroupedRow = 4 * ir::kRegisterBytes;

bool isVectorStore(const Analysis& analysis, const ir::Op& op) {
  const isa::Instruction* instruction = analysis.instruction(op);
  return instruction != nullptr && instruction->traits().stores &&
         std::ranges::any_of(op.operands,
                             [&](ir::ValueId operand) { return isVector(analysis.typeOf(operand)); });
}

/// Whether `loop` does nothing but `run`. Barriers aside: those may have been there only for its stores.
bool holdsOnly(const Analysis& analysis, const ir::Op& loop, const Run& run) {
  const auto isPartOfRun = [&](const ir::Op& op) {
    if (&op == run.anchor || std::ranges::find(run.stores, &op) != run.stores.end()) return true;
    const isa::Instruction* instruction = analysis.instruction(op);
    if (instruction == nullptr) return op.regions.empty();
    return !instruction->traits().stores && !instruction->traits().writesSpecial;
  };
  const auto isKnown = [&](ir::ValueId result) {
    const Index& form = analysis.form(result);
    return !analysis.isUsed(result) || form.isConstant() ||
           (isPointer(analysis.typeOf(result)) && form != Atom::pointer(result, 1) &&
            !analysis.dependsOn(form, loop));
  };
  return std::ranges::all_of(loop.regions.front().ops, isPartOfRun) &&
         std::ranges::all_of(loop.results, isKnown);
}

/// Whether all that `run` takes from the function is there before `loop`, but for its counter.
bool dependsOnCounterAlone(const Analysis& analysis, const ir::Op& loop, Run& run) {
  std::vector<ir::ValueId> needed;
  const Atom& counter = analysis.evolution().loop(loop)->counter;
  const auto isSteady = [&](const Index& form) {
    const std::optional<Index> stride = form.stride(counter);
    return stride && stride->isConstant() && !analysis.dependsOn(form.with(counter, 0), loop);
  };
  if (run.count && !isSteady(run.count->form)) return false;
  for (const Places* places : run.grain.places()) {
    if (!isSteady(places->origin.address)) return false;
    if (places->origin.kind != Origin::Kind::Memory) needed.push_back(places->origin.value);
  }
  for (const Vector& vector : run.grain.vectors) {
    const auto* compute = std::get_if<Compute>(&vector.source);
    if (compute == nullptr) continue;
    for (const auto& operand : compute->operation.operands) {
      const auto* scalar = std::get_if<ScalarOperand>(&operand);
      if (scalar != nullptr && scalar->value) needed.push_back(*scalar->value);
    }
  }
  return std::ranges::none_of(needed, [&](ir::ValueId value) { return analysis.definedInside(value, loop); });
}

/// Whether a barrier in `loop` lets a trip load what an earlier one has stored.
bool passesThroughMemory(const Analysis& analysis, const ir::Op& loop, const Tile& tile) {
  const auto isBarrier = [&](const ir::Op& op) {
    return analysis.instruction(op) != nullptr && analysis.instruction(op)->traits().synchronizes;
  };
  if (std::ranges::none_of(loop.regions.front().ops, isBarrier)) return false;
  for (const Vector& vector : tile.vectors) {
    const auto* loaded = std::get_if<Places>(&vector.source);
    if (loaded == nullptr || loaded->origin.kind != Origin::Kind::Memory) continue;
    for (const Sink& sink : tile.sinks) {
      const std::optional<int64_t> gap = (sink.places.origin.address - loaded->origin.address).asConstant();
      if (gap && *gap + sink.places.offsets.front() > std::ranges::min(loaded->offsets)) return true;
    }
  }
  return false;
}

/// Makes the count that of the first trip. False unless each trip takes its length off the count.
bool rewindCount(const CountedLoop& loop, Run& run) {
  Count& count = *run.count;
  if (count.form.stride(loop.counter) != Index(-run.units * count.perUnit)) return false;
  count.form = count.form.with(loop.counter, 0);
  return true;
}

struct Swallowed {
  Run run;
  /// It can do all that the inner run can.
  bool supersedes = true;
};

std::optional<Swallowed> swallow(const Analysis& analysis, const ir::Op& op, Run run) {
  const CountedLoop* loop = analysis.evolution().loop(op);
  if (loop == nullptr || run.unbounded || !holdsOnly(analysis, op, run) ||
      !dependsOnCounterAlone(analysis, op, run) || passesThroughMemory(analysis, op, run.grain)) {
    return std::nullopt;
  }
  if (const auto length = run.length()) {
    run.units = *length;
    run.count.reset();
  }
  if (run.units == 0 || run.units % run.grainUnits != 0 || (run.count && !rewindCount(*loop, run)))
    return std::nullopt;

  const int64_t grains = run.units / run.grainUnits;
  const auto advance = [&](const Places* places) {
    return places->origin.address.stride(loop->counter).value().constant();
  };
  const bool seamless = std::ranges::all_of(
      run.grain.places(), [&](const Places* places) { return advance(places) == places->stride * grains; });
  if (!seamless) {
    if (run.grain.byteRange().first * grains > kLongestGroupedRow) return std::nullopt;
    run.grain = repeat(std::move(run.grain), grains);
    run.grainUnits = run.units;
  }
  for (Places* places : run.grain.places()) {
    if (!seamless) places->stride = advance(places);
    if (places->stride < 0) return std::nullopt;
    places->origin.address = places->origin.address.with(loop->counter, 0);
  }
  for (const Sink& sink : run.grain.sinks) {
    if (sink.places.stride == 0) return std::nullopt;
  }
  if (const auto trips = loop->trips.asConstant()) {
    if (*trips > ir::kUnifiedBufferBytes) return std::nullopt;
    run.units *= *trips;
  } else {
    run.unbounded = *loop;
  }
  run.anchor = &op;
  return Swallowed{std::move(run), seamless};
}

void addRuns(const Analysis& analysis, Run run, Site& site) {
  while (std::optional<Swallowed> outer = swallow(analysis, *analysis.parent(*run.anchor), run)) {
    (outer->supersedes ? site.fallbacks : site.runs).push_back(std::move(run));
    run = std::move(outer->run);
  }
  site.runs.push_back(std::move(run));
}

class Finder {
 public:
  Finder(const Analysis& analysis, LaneOps& laneOps, Grouping grouping)
      : analysis_(analysis), laneOps_(laneOps), grouping_(grouping) {}

  void visit(const ir::Region& region, const ir::Op* scope) {
    std::vector<const ir::Op*> stores;
    for (const ir::Op& op : region.ops) {
      const bool fenced =
          !stores.empty() && analysis_.fencesBefore(op) != analysis_.fencesBefore(*stores.back());
      if (fenced || !op.regions.empty() || grouping_ == Grouping::StoreByStore)
        addSites(std::exchange(stores, {}), scope);
      if (scope != nullptr && isVectorStore(analysis_, op)) stores.push_back(&op);
      if (scope != nullptr && op.name == kSplit) addSites({&op}, scope);
      for (const ir::Region& nested : op.regions) visit(nested, ir::isVectorScope(op) ? &op : scope);
    }
    addSites(std::exchange(stores, {}), scope);
  }

  Lifted finish() && {
    std::map<int, Obstacle> first;
    for (Obstacle& obstacle : lifted_.obstacles)
      if (!obstacle.reason.empty()) first.try_emplace(analysis_.position(*obstacle.op), std::move(obstacle));
    lifted_.obstacles.clear();
    for (auto& [position, obstacle] : first) lifted_.obstacles.push_back(std::move(obstacle));
    return std::move(lifted_);
  }

 private:
  void addSites(const std::vector<const ir::Op*>& stores, const ir::Op* scope) {
    for (std::vector<Run>& runs : liftStores(analysis_, laneOps_, stores, lifted_.obstacles)) {
      Site& site = lifted_.sites.emplace_back(Site{scope});
      for (Run& run : runs) addRuns(analysis_, std::move(run), site);
    }
  }

  const Analysis& analysis_;
  LaneOps& laneOps_;
  Grouping grouping_;
  Lifted lifted_;
};

}  // namespace

std::optional<int64_t> Run::length() const {
  if (unbounded || (count && !count->form.isConstant())) return std::nullopt;
  if (!count) return units;
  const int64_t limit = count->form.constant();
  return limit < 0 && count->isUnsigned && !count->isExact
             ? units
             : std::clamp<int64_t>(ceilDiv(limit, count->perUnit), 0, units);
}

Lifted lift(const Analysis& analysis, LaneOps& laneOps, Grouping grouping) {
  Finder finder(analysis, laneOps, grouping);
  finder.visit(analysis.function().body, nullptr);
  return std::move(finder).finish();
}

std::string describe(const Analysis& analysis, const Run& run) {
  std::vector<ir::ValueId> operands;
  std::set<std::string_view> written;
  for (const ir::Op* store : run.stores)
    operands.insert(operands.end(), store->operands.begin(), store->operands.end());
  for (const Sink& sink : run.grain.sinks) written.insert(ir::spelling(sink.element));
  std::set<std::string_view> read;
  for (const ir::Op* op : cone(analysis, std::move(operands))) {
    const isa::Instruction* instruction = analysis.instruction(*op);
    if (instruction != nullptr && instruction->traits().loads)
      read.insert(ir::spelling(analysis.typeOf(op->results.front()).element));
  }
  if (read.empty()) read.insert("registers");
  const std::optional<int64_t> length = run.length();
  return fmt::format("{}, {} -> {}", length ? counted(*length, "element") : "a run-time number of elements",
                     fmt::join(read, " and "), fmt::join(written, " and "));
}

}  // namespace lanesmith::lift
