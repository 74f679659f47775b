// Loop-invariant code motion.
#include <algorithm>
#include <set>

#include "analysis/access.h"
#include "opt/copier.h"
#include "opt/rewriter.h"
#include "opt/simplify.h"

namespace lanesmith::opt {
namespace {

/// The other mask registers are left to comparisons and tails.
constexpr int kHoistedMasks = 5;

class Hoister {
 public:
  Hoister(const Statement& loop, int registers)
      : loop_(loop), registers_(registers), moves_(loop.body.size()) {
    std::set<ValueId> varying(loop.arguments.begin(), loop.arguments.end());
    for (size_t i = 0; i < moves_.size(); ++i) {
      const Statement& statement = loop.body[i];
      moves_[i] = (isPure(statement) || loadsSameBytes(statement)) &&
                  std::ranges::none_of(statement.operands, [&](const Operand& operand) {
                    const auto* index = std::get_if<Index>(&operand);
                    return index != nullptr ? index->mentions(*loop.counter)
                                            : varying.contains(std::get<ValueId>(operand));
                  });
      if (!moves_[i]) varying.insert(statement.results.begin(), statement.results.end());
    }
    // The last statement that moves has no user among those that move, so it can always stay.
    for (size_t i = moves_.size(); i-- > 0 && !fits();) moves_[i] = false;
  }

  std::optional<Values> hoist(Rewriter& rewriter) const {
    Block before;
    Statement rest = loop_;
    rest.body.clear();
    for (size_t i = 0; i < moves_.size(); ++i) (moves_[i] ? before : rest.body).push_back(loop_.body[i]);
    if (before.empty()) return std::nullopt;
    const bool needsGuard = loop_.trips.range().low < 1 && std::ranges::any_of(before, onlyLoads);
    if (!needsGuard) {
      std::ranges::move(before, std::back_inserter(rewriter.block()));
      return rewriter.block().emplace_back(std::move(rest)).results;
    }
    // With no trips, the source does not touch what these loads read.
    Statement guard = newLoop(rewriter.nest(), loop_, minimum(loop_.trips, 1), initialsOf(loop_));
    guard.label = kNoLabel;
    rest.operands.assign(guard.arguments.begin(), guard.arguments.end());
    for (ValueId& result : rest.results) result = rewriter.nest().fresh();
    guard.nexts = rest.results;
    guard.body = std::move(before);
    guard.body.push_back(std::move(rest));
    return rewriter.block().emplace_back(std::move(guard)).results;
  }

 private:
  [[nodiscard]] bool loadsSameBytes(const Statement& load) const {
    if (!onlyLoads(load) || loop_.trips.range().high < 2) return false;
    if (!hasBarrier(loop_.body)) return true;
    const analysis::Access read = *accessOf(load);
    return std::ranges::none_of(analysis::accessesIn(loop_.body), [&](const analysis::Access& other) {
      return other.isStore && mayAlias(other, read);
    });
  }

  /// Whether the values that would be kept across the loop are few enough.
  [[nodiscard]] bool fits() const {
    std::set<ValueId> used;
    for (size_t i = 0; i < moves_.size(); ++i) {
      if (!moves_[i]) forEachUse(loop_.body[i], [&](ValueId value) { used.insert(value); });
    }
    int vectors = 0;
    int masks = 0;
    for (size_t i = 0; i < moves_.size(); ++i) {
      const Statement& statement = loop_.body[i];
      for (size_t j = 0; moves_[i] && j < statement.results.size(); ++j) {
        if (!used.contains(statement.results[j])) continue;
        vectors += isVector(statement.info->form.results[j]) ? 1 : 0;
        masks += isMask(statement.info->form.results[j]) ? 1 : 0;
      }
    }
    return vectors <= registers_ && masks <= kHoistedMasks;
  }

  const Statement& loop_;
  int registers_;
  std::vector<bool> moves_;
};

}  // namespace

bool hoistInvariants(LoopNest& nest, int registers) {
  return Rewriter::run(nest, [&](Rewriter& rewriter, const Statement& loop) {
    return loop.isLoop() ? Hoister(loop, registers).hoist(rewriter) : std::nullopt;
  });
}

}  // namespace lanesmith::opt
