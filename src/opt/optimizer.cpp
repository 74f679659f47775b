#include "opt/optimizer.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "emit/mlir.h"
#include "ir/op_kind.h"
#include "ir/scopes.h"
#include "opt/recipe.h"
#include "opt/tuner.h"

namespace lanesmith::opt {
namespace {

/// More scopes than this are not joined, which keeps the time linear in their number.
constexpr size_t kLargestGroup = 12;
/// So many of the best recipes get the full search for schedules, if they are within so many percent of the
/// best.
constexpr size_t kFinalists = 4;
constexpr int kFinalistMargin = 25;

/// Whether only scalar code lies between two scopes of one region.
bool areNeighbours(const analysis::OpTable& ops, const ir::Function& function, const ir::Op* first,
                   const ir::Op* second) {
  bool found = false;
  const auto search = [&](const ir::Region& region) {
    auto at = std::ranges::find_if(region.ops, [&](const ir::Op& op) { return &op == first; });
    if (at == region.ops.end()) return;
    ++at;
    while (at != region.ops.end() && isInstruction(*at) && ops.of(function, *at).is(OpClass::Scalar)) ++at;
    found = at != region.ops.end() && &*at == second;
  };
  search(function.body);
  ir::walk(function.body, [&](const ir::Op& op) { std::ranges::for_each(op.regions, search); });
  return found;
}

Scratch scratchOf(const ir::Function& function, const analysis::Evolution& evolution,
                  std::span<const ir::Op* const> scopes, const std::vector<int>& compared) {
  Scratch scratch;
  for (int position = 0; !compared.empty() && position < std::ssize(function.body.arguments); ++position) {
    if (std::ranges::count(compared, position) == 0) scratch.insert(function.body.arguments[position]);
  }
  const std::function<void(const ir::Region&)> visit = [&](const ir::Region& region) {
    for (const ir::Op& op : region.ops) {
      if (std::ranges::count(scopes, &op) > 0) continue;
      std::ranges::for_each(op.regions, visit);
      if (ir::isA(op.name, ir::OpKind::PointerArithmetic)) continue;
      for (const ValueId operand : op.operands) {
        if (const std::optional<Atom> root = evolution.of(operand).root())
          scratch.erase(static_cast<ValueId>((*root)->id));
      }
    }
  };
  visit(function.body);
  return scratch;
}

std::string describe(const Schedule& schedule) {
  if (!schedule.cuts.empty())
    return fmt::format("pipelined the loop in {} stages, {} at a time", schedule.cuts.size() + 1,
                       schedule.factor == 1 ? "one trip" : fmt::format("{} trips", schedule.factor));
  return schedule.factor > 1 ? fmt::format("ran {} trips of the loop side by side", schedule.factor)
                             : "reordered the loop, and split off any masked tail";
}

}  // namespace

/// The search for one group of scopes.
class Optimizer::GroupSearch {
 public:
  GroupSearch(const isa::Isa& isa, const cost::Timing& timing, const ir::Function& function,
              const Options& options, const ScopeGroup& group, LoopNest nest, Scratch scratch)
      : options_(options),
        group_(group),
        nest_(std::move(nest)),
        freedoms_{std::move(scratch), options.nansEqual},
        judge_(isa, timing, options.cost, function, group, options.scalars, options.sizes) {}

  /// Writes the best nest into `candidate`, if it is worth it or if the scopes `mustChange`.
  bool improve(Candidate& candidate, Capabilities enabled, bool mustChange, bool& late) {
    variants_.clear();
    try {
      explore(enabled);
    } catch (const OutOfTime&) {
      late = true;
    }
    const Variant* best = choose();
    if (best == nullptr && !mustChange) return false;
    ir::Op& scope = replaceScopes(candidate.function, group_, best != nullptr ? best->tuned.nest : nest_,
                                  options_.scalars);
    emit::markRewritten(scope);
    if (best == nullptr) return true;
    const std::vector<Transformation> done = retrace(*best, scope.location);
    candidate.transformations.insert(candidate.transformations.begin(), done.begin(), done.end());
    return true;
  }

  [[nodiscard]] int64_t gainIfNansEqual() const {
    if (variants_.empty() || freedoms_.nansEqual) return 0;
    const Variant& best = variants_.front();
    const LoopNest nest = transform(nest_, best.recipe, {freedoms_.scratch, true}, [](auto&&...) {});
    const std::optional<Tuned> tuned = sizeOf(nest.body) < sizeOf(best.nest.body)
                                           ? tune(judge_, nest, best.recipe.enabled, Effort::Sample)
                                           : std::nullopt;
    return tuned ? std::max<int64_t>(best.tuned.score.cycles - tuned->score.cycles, 0) : 0;
  }

  [[nodiscard]] const ScopeGroup& group() const { return group_; }

 private:
  struct Variant {
    Recipe recipe;
    LoopNest nest;
    Tuned tuned;
  };

  /// Keeps the variants sorted, and otherwise in the order in which they came.
  void add(const Recipe& recipe, LoopNest nest, Effort effort) {
    std::optional<Tuned> tuned = tune(judge_, nest, recipe.enabled, effort);
    if (!tuned) return;
    const auto rank = [](const Variant& each) { return each.tuned.score.rank; };
    const auto at = std::ranges::upper_bound(variants_, tuned->score.rank, {}, rank);
    variants_.insert(at, {recipe, std::move(nest), std::move(*tuned)});
  }

  void explore(Capabilities enabled) {
    std::set<uint64_t> seen;
    const auto sample = [&](const Recipe& recipe) {
      LoopNest nest = transform(nest_, recipe, freedoms_, [](auto&&...) {});
      if (seen.insert(hashOf(nest.body)).second) add(recipe, std::move(nest), Effort::Sample);
    };
    sample({enabled});
    for (const auto& vary : recipeVariations()) {
      Recipe recipe = variants_.empty() ? Recipe{enabled} : variants_.front().recipe;
      vary(recipe);
      sample(recipe);
    }
    const std::vector<Variant> finalists(
        variants_.begin(), variants_.begin() + std::ssize(variants_ | std::views::take(kFinalists)));
    for (const Variant& each : finalists) {
      if (each.tuned.score.cycles * 100 <= finalists.front().tuned.score.cycles * (100 + kFinalistMargin))
        add(each.recipe, each.nest, Effort::Full);
    }
  }

  /// The best that gains enough, and loses little under any scenario.
  [[nodiscard]] const Variant* choose() const {
    const cost::Cost& original = judge_.original();
    for (const Variant& each : variants_) {
      if (each.tuned.score.cycles * (100 + options_.margin) >= original.cycles() * 100) continue;
      const auto keepsUp = [&](const cost::Prediction& after, const cost::Prediction& before) {
        return after.cycles * 100 <= before.cycles * (100 + options_.margin);
      };
      if (std::ranges::equal(judge_.cost(each.tuned.nest).scenarios, original.scenarios, keepsUp))
        return &each;
    }
    return nullptr;
  }

  /// Does again what led to `variant`, and costs each step.
  [[nodiscard]] std::vector<Transformation> retrace(const Variant& variant, const Location& where) const {
    std::vector<Transformation> done;
    int64_t cycles = judge_.original().cycles();
    const auto note = [&](Capability capability, const Location& at, std::string description,
                          const LoopNest& nest) {
      const int64_t before = std::exchange(cycles, judge_.cost(nest).cycles());
      done.push_back({capability, at, std::move(description), before, cycles});
    };
    static_cast<void>(transform(nest_, variant.recipe, freedoms_,
                                [&](Capability capability, const std::string& text, const LoopNest& nest) {
                                  note(capability, where, text, nest);
                                }));
    if (variant.tuned.schedules.contains(kNoLabel))
      note(Capability::Jam, where, "reordered the instructions", variant.tuned.nest);
    Schedules some;
    forEachStatement(variant.nest.body, [&](const Statement& loop) {
      const auto found = variant.tuned.schedules.find(loop.label);
      if (!loop.isLoop() || found == variant.tuned.schedules.end() || !some.insert(*found).second) return;
      note(found->second.cuts.empty() ? Capability::Jam : Capability::Pipeline,
           loop.source != nullptr ? loop.source->location : where, describe(found->second),
           scheduled(judge_, variant.nest, some).value_or(variant.nest));
    });
    return done;
  }

  const Options& options_;
  ScopeGroup group_;
  LoopNest nest_;
  Freedoms freedoms_;
  Judge judge_;
  std::vector<Variant> variants_;
};

Capabilities Candidate::used() const {
  Capabilities all;
  for (const Transformation& each : transformations) all.set(bit(each.capability));
  return all;
}

Optimizer::Optimizer(const isa::Isa& isa, const cost::Timing& timing, ir::Function function, Options options)
    : function_(std::move(function)),
      options_(std::move(options)),
      ops_(isa, function_),
      evolution_(ops_, function_, options_.arguments) {
  const std::vector<const ir::Op*> scopes = ir::scopesOf(std::as_const(function_).body);
  std::optional<ScopeGroup> open;
  for (size_t i = 0; i < scopes.size(); ++i) {
    const auto raised = analysis::raise(ops_, function_, evolution_, std::span(scopes).subspan(i, 1));
    const auto* refusal = std::get_if<analysis::Refusal>(&raised);
    if (refusal == nullptr && open && open->count < kLargestGroup &&
        areNeighbours(ops_, function_, scopes[i - 1], scopes[i])) {
      ++open->count;
      continue;
    }
    if (open) add(isa, timing, *open);
    open = refusal == nullptr ? std::optional(ScopeGroup{i}) : std::nullopt;
    if (refusal != nullptr) refusals_.push_back(*refusal);
  }
  if (open) add(isa, timing, *open);
}

Optimizer::~Optimizer() = default;

void Optimizer::add(const isa::Isa& isa, const cost::Timing& timing, const ScopeGroup& group) {
  const std::vector<const ir::Op*> all = ir::scopesOf(std::as_const(function_).body);
  const std::span scopes = std::span(all).subspan(group.first, group.count);
  groups_.push_back(
      std::make_unique<GroupSearch>(isa, timing, function_, options_, group,
                                    std::get<LoopNest>(analysis::raise(ops_, function_, evolution_, scopes)),
                                    scratchOf(function_, evolution_, scopes, options_.compared)));
}

int64_t Optimizer::gainIfNansEqual() const {
  int64_t gain = 0;
  for (const std::unique_ptr<GroupSearch>& each : groups_) gain += each->gainIfNansEqual();
  return gain;
}

std::optional<Candidate> Optimizer::search(Capabilities enabled) {
  Candidate candidate{function_};
  const std::vector<ir::Op*> scopes = ir::scopesOf(function_.body);
  bool changed = false;
  // From the last, since joining scopes moves those that follow.
  for (const std::unique_ptr<GroupSearch>& each : groups_ | std::views::reverse) {
    const bool isNew =
        function_.language != ir::Language::Cce ||
        std::ranges::any_of(std::span(scopes).subspan(each->group().first, each->group().count),
                            [](const ir::Op* scope) { return scope->find(emit::kRewritten) != nullptr; });
    changed |= each->improve(candidate, enabled, isNew && options_.scalars == Scalars::Narrow, late_);
  }
  return changed ? std::optional(std::move(candidate)) : std::nullopt;
}

}  // namespace lanesmith::opt
