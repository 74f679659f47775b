#include "search/bytes/walk.h"

#include <algorithm>

namespace lanesmith::search::bytes {
namespace {

using Kind = Decision::Kind;

constexpr int64_t kNodesPerWatch = 256;

/// The first lane of `goal` whose item has another source than those before it. There is one.
int firstLaneOfOtherSource(const Tile& tile, const Goal& goal) {
  int lane = 0;
  while (goal.lanes[lane] < 0 || tile.item(goal.lanes[lane]).source == goal.firstSource) ++lane;
  return lane;
}

/// The two goals whose blend at `boundary` meets `goal`.
std::array<Lanes, 2> splitAt(const Lanes& goal, int boundary) {
  std::array parts = {goal, goal};
  for (int lane = 0; lane < goal.size(); ++lane) parts[lane < boundary ? 1 : 0].set(lane, kAnyItem);
  return parts;
}

}  // namespace

Walk::Walk(const Pass& pass, const Front<Candidate>& known)
    : pass_(pass), tile_(pass.tile), seen_(pass.tile.items().size()) {
  for (const Candidate& candidate : known.items()) known_.insert({candidate.usage});
}

void Walk::search(const Subtree& subtree, Watch watch) {
  goals_ = subtree.goals;
  plan_ = subtree.plan;
  watch_ = std::move(watch);
  visit(subtree.state);
}

std::vector<Subtree> Walk::split(const Subtree& subtree) {
  std::vector<Subtree> subtrees;
  subtrees_ = &subtrees;
  search(subtree, [](int64_t) { return true; });
  subtrees_ = nullptr;
  return subtrees;
}

void Walk::visit(const State& state) {
  const bool allStored = state.output == std::ssize(tile_.problem().outputs);
  if (allStored && state.open.empty()) return finish(state);
  if (!allStored) return tile_.stores(state.output) != nullptr ? tryStores(state) : tryOutputRegister(state);
  const GoalId id = std::ranges::max(state.open, {}, [&](GoalId each) { return goals_[each].depth; });
  if (tryOwnMoves(state, id)) return;
  tryUniting(state, id);
  if (stopped_ || pass_.estimator.repertoire(goals_[id]).shuffles == nullptr) return;
  if (!goals_[id].invariant &&
      !isWorthTrying(state, pass_.estimator.ownWork(state) + pass_.estimator.leastExtra()))
    return;
  tryCombiners(state, id);
  if (pass_.usesShuffles) tryShuffles(state, id);
}

void Walk::finish(const State& state) {
  std::optional<Candidate> candidate = assemble(tile_, plan_).finish(pass_.limits);
  if (!candidate) return;
  known_.insert({state.usage});
  found_.push_back(std::move(*candidate));
}

void Walk::tryStores(const State& state) {
  const int output = state.output;
  const int first = state.next;
  const std::span items = std::span(tile_.output(output)).subspan(first);
  const int64_t offset = tile_.outputSite(output, first).offset;
  for (const Move& store : tile_.stores(output)->moves()) {
    int count = 0;
    std::array registers = {Lanes(store.sourceLanes), Lanes(store.sourceLanes)};
    while (count < std::min<int64_t>(store.resultLanes, std::ssize(items)) &&
           tile_.outputSite(output, first + count).offset == offset + store.memory[count] &&
           registers[store.from[count] / store.sourceLanes].require(store.from[count] % store.sourceLanes,
                                                                    items[count]))
      ++count;
    if (tile_.canStore(store, output, offset, count))
      take(state, {.kind = Kind::Store, .move = &store, .port = output, .at = first, .count = count},
           std::span(registers).first(store.sources));
  }
}

void Walk::tryOutputRegister(const State& state) {
  const int output = state.output;
  const Port& port = tile_.problem().outputs[output].port;
  const auto& registers = std::get<Registers>(port.place);
  const int laneBytes = ir::bytes(port.element);
  Lanes goal(lanesOf(laneBytes));
  for (int index = 0; index < port.lanes; ++index) {
    const Site site = tile_.outputSite(output, index);
    if (site.reg != state.next) continue;
    const auto lane = static_cast<int>(site.offset / laneBytes);
    goal.set(lane, tile_.output(output)[index]);
    for (int gap = 1; registers.zeroGaps && gap < registers.layout.laneStride && lane + gap < goal.size();
         ++gap)
      goal.set(lane + gap, kZeroItem);
  }
  take(state, {.kind = Kind::Output, .port = output, .at = state.next, .count = 1}, {&goal, 1});
}

bool Walk::tryOwnMoves(const State& state, GoalId id) {
  const Goal& goal = goals_[id];
  if (!goal.source || goal.obstacle == Obstacle::Here) return false;
  const Source& source = tile_.sources()[*goal.source];
  if (source.input && source.moves != nullptr) return tryLoads(state, id);
  if (source.input) {
    const std::optional<int> reg = inputRegister(tile_, goal.lanes);
    if (reg) take(state, {.kind = Kind::Input, .made = {id, kNoGoal}, .port = *source.input, .at = *reg}, {});
    return reg.has_value();
  }
  for (const Move& move : source.moves->moves())
    if (const std::optional<std::vector<Lanes>> operands = operandsOf(tile_, move, goal.lanes))
      take(state, {.kind = Kind::Apply, .move = &move, .made = {id, kNoGoal}, .source = &source}, *operands);
  return false;
}

bool Walk::tryLoads(const State& state, GoalId id) {
  const Goal& goal = goals_[id];
  const Source& source = tile_.sources()[*goal.source];
  std::vector<Decision> loads;
  for (const Move& move : source.moves->moves()) {
    for (int result = 0; result < move.results; ++result) {
      const std::optional<int64_t> offset = loadOffset(tile_, move, result, goal.lanes);
      if (!offset) continue;
      Decision load{
          .kind = Kind::Load, .move = &move, .port = *source.input, .at = *offset, .source = &source};
      load.made[result] = id;
      if (goal.invariant || isLoaded(load)) {
        take(state, std::move(load), {});
        return true;
      }
      loads.push_back(std::move(load));
    }
  }
  for (Decision& load : loads) take(state, std::move(load), {});
  return false;
}

void Walk::tryUniting(const State& state, GoalId id) {
  const Goal& goal = goals_[id];
  for (const GoalId other : state.open) {
    if (other == id || goals_[other].source != goal.source || goals_[other].depth != goal.depth) continue;
    if (const std::optional<Lanes> both = goal.lanes.unitedWith(goals_[other].lanes))
      take(state, {.kind = Kind::Unite, .made = {id, other}}, {&*both, 1});
  }
}

void Walk::tryShuffles(const State& state, GoalId id) {
  const Goal& goal = goals_[id];
  const auto lanesOfGoal = [&](GoalId each) { return each == kNoGoal ? nullptr : &goals_[each].lanes; };
  const auto attempt = [&](const Move& move, GoalId low, GoalId high) {
    if (const auto sources = pullBack(move, {lanesOfGoal(low), lanesOfGoal(high)}))
      take(state, {.move = &move, .made = {low, high}}, std::span(*sources).first(move.sources));
  };
  for (const Move& move : pass_.estimator.repertoire(goal).shuffles->moves()) {
    attempt(move, id, kNoGoal);
    if (move.results == 1) continue;
    attempt(move, kNoGoal, id);
    for (const GoalId other : state.open) {
      const Goal& partner = goals_[other];
      if (other == id || partner.source != goal.source || partner.lanes.size() != goal.lanes.size()) continue;
      attempt(move, id, other);
      attempt(move, other, id);
    }
  }
}

void Walk::tryCombiners(const State& state, GoalId id) {
  const Goal& goal = goals_[id];
  const Repertoire& moves = pass_.estimator.repertoire(goal);
  const std::array made = {id, kNoGoal};
  for (unsigned bits = moves.merge != nullptr ? moves.mergeBits : 0; bits != 0; bits &= bits - 1)
    if (const auto parts = splitByBit(goal.lanes, std::countr_zero(bits)))
      take(state, {.move = moves.merge, .made = made}, *parts);
  if (goal.obstacle == Obstacle::None && !goal.invariant) return;
  const auto blendAt = [&](int boundary) {
    if (moves.blend != nullptr)
      take(state, {.kind = Kind::Blend, .move = moves.blend, .made = made, .count = boundary},
           splitAt(goal.lanes, boundary));
  };
  if (!goal.source) {
    blendAt(firstLaneOfOtherSource(tile_, goal));
  } else if (const std::optional<int> boundary = firstLaneOutOfReach(tile_, goal.lanes)) {
    blendAt(*boundary);
  } else if (moves.gather != nullptr) {
    for (const Gather& gather : gathersFor(tile_, goal.lanes))
      take(state, {.kind = Kind::Gather, .move = moves.gather, .made = made, .indices = gather.indices},
           {&gather.source, 1});
  }
}

void Walk::take(const State& state, Decision decision, std::span<const Lanes> operands) {
  if (stopped_) return;
  if (++nodes_ % kNodesPerWatch == 0) stopped_ = !watch_(nodes_);

  const size_t goals = goals_.size();
  State next = state;
  charge(decision, next);
  std::erase_if(next.open, [&](GoalId id) { return id == decision.made[0] || id == decision.made[1]; });
  for (const Lanes& operand : operands) decision.operands.push_back(need(operand, next));
  if (isWorthTrying(next, pass_.estimator.ownWork(next) + pass_.estimator.extraWork(next, goals_))) {
    plan_.push_back(std::move(decision));
    if (subtrees_ != nullptr)
      subtrees_->push_back({std::move(next), goals_, plan_});
    else
      visit(next);
    plan_.pop_back();
  }
  goals_.resize(goals);
}

void Walk::charge(const Decision& decision, State& state) const {
  if (decision.kind == Kind::Store || decision.kind == Kind::Output) {
    const Port& port = tile_.problem().outputs[decision.port].port;
    if (decision.move != nullptr) state.usage += tile_.storeUsage(*decision.move);
    state.next += decision.count;
    if (state.next == (decision.move != nullptr ? port.lanes : tile_.outputRegisters(decision.port))) {
      ++state.output;
      state.next = 0;
    }
    return;
  }
  if (decision.move == nullptr || (decision.kind == Kind::Load && isLoaded(decision))) return;
  const Goal& goal = goals_[std::ranges::max(decision.made)];
  if (goal.invariant) {
    state.hoisted += decision.source == nullptr ? 1 : 0;
    return;
  }
  state.usage += decision.move->usage;
  if (decision.kind == Kind::Load) state.unmade[*goal.source] -= decision.move->sourceLanes;
  if (decision.kind == Kind::Apply) state.unmade[*goal.source] -= goal.distinct;
}

GoalId Walk::need(const Lanes& lanes, State& state) {
  if (lanes.firstItem() == lanes.size()) return lanes.wantsZeros() ? kZerosGoal : kNoGoal;
  for (const GoalId id : state.open)
    if (goals_[id].lanes.implies(lanes)) return id;
  goals_.push_back(pass_.estimator.describe(lanes, seen_));
  return state.open.emplace_back(static_cast<GoalId>(goals_.size()) - 1);
}

bool Walk::isLoaded(const Decision& load) const {
  return std::ranges::any_of(plan_, [&](const Decision& earlier) {
    return earlier.move == load.move && earlier.port == load.port && earlier.at == load.at;
  });
}

bool Walk::isWorthTrying(const State& state, const Usage& rest) {
  const Usage least = state.usage + rest;
  if (known_.rulesOut(least)) return false;
  const bool fits = least.instructions() + state.hoisted <= pass_.instructions;
  cutOff_ |= !fits;
  return fits;
}

}  // namespace lanesmith::search::bytes
