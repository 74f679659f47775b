// A step on one row's statistic takes as long as a step on those of 64 rows.
#include <algorithm>
#include <map>
#include <ranges>

#include "analysis/access.h"
#include "opt/copier.h"
#include "opt/memory.h"
#include "opt/statistics.h"

namespace lanesmith::opt {
namespace {

constexpr int kLanes = ir::kRegisterBytes / kStatisticBytes;
/// Fewer steps do not pay for a barrier.
constexpr size_t kShortestBatch = 3;

class Batcher {
 public:
  Batcher(Rewriter& rewriter, Statement loop) : rewriter_(rewriter), loop_(std::move(loop)) {
    for (const Statement& each : loop_.body) {
      for (const ValueId result : each.results) makers_[result] = &each;
    }
  }

  void batch() {
    findSteps();
    if (steps_.size() < kShortestBatch) throw NoMatch{};
    for (const Statement& each : loop_.body) {
      const bool isStatistic = isAlignedStatistic(each) && !isBatched(each);
      if (isStatistic && each.is(OpClass::Store)) homes_.emplace(each.value(0), &each);
      if (isStatistic && each.is(OpClass::Load)) homes_.emplace(each.results[0], &each);
    }
    Statement first = loop_;
    first.body.clear();
    for (const Statement& each : loop_.body) {
      if (!isBatched(each)) {
        first.body.push_back(each);
      } else if (const std::optional<ValueId> parked = park(each.value(0), each)) {
        first.body.emplace_back(each).operands[0] = *parked;
      }
    }
    rewriter_.block().push_back(std::move(first));
    rewriter_.add({&barrierOf(rewriter_.nest(), "VST_VLD")});
    addBatch();
  }

 private:
  /// Whether whole registers of it may be moved once the loop is over.
  [[nodiscard]] bool isAlignedStatistic(const Statement& access) const {
    if (!movesStatistic(loop_, access) || access.results.size() != (access.is(OpClass::Load) ? 1 : 0) ||
        access.address().with(*loop_.counter, 0).alignment() % 32 != 0)
      return false;
    if (access.is(OpClass::Store)) return hasBufferToItself(loop_, access);
    return std::ranges::none_of(analysis::accessesIn(loop_.body), [&](const analysis::Access& other) {
      return other.isStore && mayAlias(accessOf(access).value(), other);
    });
  }

  [[nodiscard]] bool isSameForAllRows(const Statement& step, size_t operand) const {
    if (const auto* index = std::get_if<Index>(&step.operands[operand]))
      return !index->mentions(*loop_.counter);
    const ValueId value = step.value(operand);
    return isMask(step.info->form.operands[operand]) ? rewriter_.constantOf(value) != nullptr
                                                     : !makers_.contains(value) && rewriter_.isUniform(value);
  }

  /// The lane-wise instructions whose results go nowhere but to stored statistics.
  void findSteps() {
    std::set<ValueId> wanted;
    std::set<ValueId> usedByRows;
    for (const Statement& each : loop_.body | std::views::reverse) {
      const auto isBatchable = [&](size_t i) {
        return isSameForAllRows(each, i) ||
               (isVector(each.info->form.operands[i]) && makers_.contains(each.value(i)));
      };
      const bool isStep = each.is(OpClass::LaneWise) && each.results.size() == 1 &&
                          wanted.contains(each.results[0]) && !usedByRows.contains(each.results[0]) &&
                          std::ranges::all_of(std::views::iota(size_t{0}, each.operands.size()), isBatchable);
      if (isStep) steps_.insert(each.results[0]);
      std::set<ValueId>& uses =
          isStep || (each.is(OpClass::Store) && isAlignedStatistic(each)) ? wanted : usedByRows;
      forEachUse(each, [&](ValueId value) { uses.insert(value); });
    }
  }

  [[nodiscard]] bool isBatched(const Statement& store) const {
    return store.is(OpClass::Store) && steps_.contains(store.value(0));
  }

  /// The input of `value` that memory does not hold yet. It waits in the place of `store`, so there may be
  /// one.
  std::optional<ValueId> park(ValueId value, const Statement& store) {
    if (!steps_.contains(value))
      return homes_.emplace(value, &store).second ? std::optional(value) : std::nullopt;
    if (!visited_.insert(value).second) return std::nullopt;
    const Statement& step = *makers_.at(value);
    std::optional<ValueId> parked;
    for (size_t i = 0; i < step.operands.size(); ++i) {
      const std::optional<ValueId> input =
          isSameForAllRows(step, i) ? std::nullopt : park(step.value(i), store);
      if (input && parked) throw NoMatch{};
      if (input) parked = input;
    }
    return parked;
  }

  void addBatch() {
    Statement all = newLoop(rewriter_.nest(), loop_, quotient(loop_.trips + (kLanes - 1), kLanes), {});
    all.label = kNoLabel;
    firstRow_ = Index(*all.counter) * kLanes;
    Block& block = rewriter_.block();
    const auto start = std::ssize(block);
    std::vector<std::pair<const Statement*, ValueId>> stores;
    for (const Statement& each : loop_.body) {
      if (isBatched(each)) stores.emplace_back(&each, forAllRows(each.value(0)));
    }
    for (const auto& [store, value] : stores) {
      isa::Form whole = store->info->form;
      whole.attributes = {{"dist", "NORM_B32"}};
      const ValueId rows = rewriter_.firstLanes(kStatisticBytes, loop_.trips - firstRow_);
      rewriter_.add(whole, {value, addressOf(*store), Index(0), rows}, store->source);
    }
    all.body.assign(block.begin() + start, block.end());
    block.resize(start);
    block.push_back(std::move(all));
  }

  [[nodiscard]] Index addressOf(const Statement& access) const {
    return access.address().with(*loop_.counter, firstRow_);
  }

  ValueId forAllRows(ValueId value) {
    if (const auto known = batched_.find(value); known != batched_.end()) return known->second;
    if (!steps_.contains(value)) {
      const Statement& home = *homes_.at(value);
      return batched_[value] = rewriter_.add(loadLike(rewriter_.nest(), home, "NORM", addressOf(home)))[0];
    }
    Statement step = *makers_.at(value);
    for (size_t i = 0; i < step.operands.size(); ++i) {
      if (isMask(step.info->form.operands[i])) {
        step.operands[i] = rewriter_.widened(step.value(i));
      } else if (!isSameForAllRows(step, i)) {
        step.operands[i] = forAllRows(step.value(i));
      }
    }
    return batched_[value] = rewriter_.add(std::move(step))[0];
  }

  Rewriter& rewriter_;
  Statement loop_;
  std::map<ValueId, const Statement*> makers_;
  std::set<ValueId> steps_;
  std::set<ValueId> visited_;
  std::map<ValueId, const Statement*> homes_;  ///< An access to where each input of the steps lies.
  std::map<ValueId, ValueId> batched_;
  Index firstRow_;
};

}  // namespace

bool batchStatistics(LoopNest& nest) {
  return Rewriter::run(nest, [](Rewriter& rewriter, const Statement& loop) -> std::optional<Values> {
    if (!isRowLoop(loop)) return std::nullopt;
    Batcher(rewriter, loop).batch();
    return Values{};
  });
}

}  // namespace lanesmith::opt
