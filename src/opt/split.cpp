// Loop fission. A loop over rows waits for each reduction in turn; a pass for each leaves nothing to wait
// for.
#include <algorithm>

#include "analysis/access.h"
#include "opt/copier.h"
#include "opt/memory.h"
#include "opt/rewriter.h"
#include "opt/simplify.h"

namespace lanesmith::opt {
namespace {

using analysis::Access;
using ir::Type;

constexpr int kLaneBytes = 4;
constexpr int kLanes = ir::kRegisterBytes / kLaneBytes;
constexpr int kFewestRows = 8;
/// A shorter computation on a statistic does not pay for a barrier.
constexpr size_t kShortestBatch = 3;

/// A statistic is one lane for each trip, and they lie side by side.
bool storesStatistic(const Statement& loop, const Statement& statement) {
  return statement.isNamed("pto.vsts") && statement.info->extent == kLaneBytes &&
         statement.address().stride(*loop.counter) == Index(kLaneBytes);
}

/// Whether no other access of `loop` touches a buffer that its first `count` statements store to.
bool mayRunFirst(const Statement& loop, size_t count) {
  const std::vector<Access> all = analysis::accessesIn(loop.body);
  return std::ranges::none_of(analysis::accessesIn(std::span(loop.body).first(count)),
                              [&](const Access& own) {
                                return own.isStore && std::ranges::any_of(all, [&](const Access& other) {
                                         return other.statement != own.statement && mayAlias(own, other);
                                       });
                              });
}

bool stores(const Statement& statement) {
  return std::ranges::any_of(analysis::accessesIn(std::span(&statement, 1)), &Access::isStore);
}

class Splitter {
 public:
  Splitter(Rewriter& rewriter, const Statement& loop, size_t position)
      : rewriter_(rewriter), loop_(loop), position_(position), store_(loop.body[position]) {}

  void split() {
    const std::vector<const Statement*> batch = batchOf();
    const auto rest = std::span(loop_.body).subspan(position_ + 1);
    const bool isReloaded =
        std::ranges::any_of(rest, [&](const Statement& each) { return broadcasts(each); });
    if (!isReloaded && batch.empty()) throw NoMatch{};
    addFirstPass(batch.empty() ? store_.value(0) : inputOf(*batch.front()).value());
    if (!batch.empty()) addBatch(batch);
    if (std::ranges::any_of(rest, stores)) addRest();
  }

 private:
  [[nodiscard]] bool broadcasts(const Statement& statement) const {
    return broadcastsFirstLane(statement) && statement.operands[0] == store_.operands[0] &&
           ir::bytes(statement.info->form.results[0].element) == kLaneBytes &&
           rewriter_.isUnmasked(statement);
  }

  /// The one register of a lane-wise instruction that is not the same for all rows.
  [[nodiscard]] std::optional<ValueId> inputOf(const Statement& statement) const {
    if (!statement.is(OpClass::LaneWise) || statement.results.size() != 1) return std::nullopt;
    std::optional<ValueId> input;
    for (size_t i = 0; i < statement.operands.size(); ++i) {
      if (const auto* index = std::get_if<Index>(&statement.operands[i])) {
        if (index->mentions(*loop_.counter)) return std::nullopt;
      } else if (const ValueId value = statement.value(i); isOwn(value)) {
        if (input.value_or(value) != value || isMask(statement.info->form.operands[i])) return std::nullopt;
        input = value;
      } else if (isVector(statement.info->form.operands[i]) && !rewriter_.isUniform(value)) {
        return std::nullopt;
      }
    }
    return input;
  }

  [[nodiscard]] bool isOwn(ValueId value) const {
    return std::ranges::any_of(
        loop_.body, [&](const Statement& each) { return std::ranges::count(each.results, value) > 0; });
  }

  /// The instructions that make the statistic from an earlier one, in order. Empty if they are too few.
  [[nodiscard]] std::vector<const Statement*> batchOf() const {
    std::vector<const Statement*> chain;
    for (std::optional value = store_.value(0); value;) {
      const Statement* maker = rewriter_.definition(*value);
      value = maker != nullptr ? inputOf(*maker) : std::nullopt;
      if (value) chain.insert(chain.begin(), maker);
    }
    const bool isAligned = store_.address().with(*loop_.counter, 0).alignment() % 32 == 0;
    return isAligned && chain.size() >= kShortestBatch ? chain : std::vector<const Statement*>{};
  }

  /// The loops of each pass are scheduled by themselves, so they get labels of their own.
  void addLoop(const Statement& loop) {
    LoopNest& nest = rewriter_.nest();
    rewriter_.block().push_back(Copier(nest).copy(loop));
    const std::span added(&rewriter_.block().back(), 1);
    forEachStatement(added, [&](Statement& each) {
      if (each.isLoop() && each.label != kNoLabel) each.label = nest.fresh();
    });
  }

  void addBarrier() { rewriter_.add({&barrierOf(rewriter_.nest(), "VST_VLD")}); }

  [[nodiscard]] Statement load(const char* dist, const Index& address, ValueId result) const {
    const Type& type = store_.info->form.operands[0];
    const OpInfo* info =
        rewriter_.nest().ops->find({"pto.vlds",
                                    {Type::pointer(type.element), Type::scalar(ir::Element::Index)},
                                    {type},
                                    {{"dist", dist}}});
    if (info == nullptr) throw NoMatch{};
    return {info, {address, Index(0)}, {result}, store_.source};
  }

  void addFirstPass(ValueId stored) {
    Statement first = loop_;
    first.body.resize(position_ + 1);
    first.body.back().operands[0] = stored;
    addLoop(first);
  }

  void addBatch(const std::vector<const Statement*>& batch) {
    addBarrier();
    Statement all = newLoop(rewriter_.nest(), loop_, quotient(loop_.trips + (kLanes - 1), kLanes), {});
    all.label = kNoLabel;
    const Index firstRow = Index(*all.counter) * kLanes;
    const Index address = store_.address().with(*loop_.counter, firstRow);
    Block& block = rewriter_.block();
    const auto start = std::ssize(block);
    ValueId value = rewriter_.add(load("NORM", address, 0))[0];
    for (const Statement* step : batch) {
      Statement copy = *step;
      for (size_t i = 0; i < copy.operands.size(); ++i) {
        if (copy.operands[i] == Operand(inputOf(*step).value())) {
          copy.operands[i] = value;
        } else if (isMask(copy.info->form.operands[i])) {
          copy.operands[i] = rewriter_.widened(copy.value(i));
        }
      }
      value = rewriter_.add(std::move(copy))[0];
    }
    isa::Form whole = store_.info->form;
    whole.attributes = {{"dist", "NORM_B32"}};
    rewriter_.add(whole, {value, address, Index(0), rewriter_.firstLanes(kLaneBytes, loop_.trips - firstRow)},
                  store_.source);
    all.body.assign(block.begin() + start, block.end());
    block.resize(start);
    block.push_back(std::move(all));
  }

  /// What it still needs of the first pass, such as the loads of a row, it does again.
  void addRest() {
    addBarrier();
    Statement rest = loop_;
    rest.body.clear();
    for (size_t i = 0; i < loop_.body.size(); ++i) {
      const Statement& each = loop_.body[i];
      if (i <= position_ && stores(each)) {
        if (!each.results.empty()) throw NoMatch{};
      } else {
        rest.body.push_back(broadcasts(each) ? load("BRC_B32", store_.address(), each.results[0]) : each);
      }
    }
    addLoop(rest);
  }

  Rewriter& rewriter_;
  const Statement& loop_;
  size_t position_;
  const Statement& store_;
};

/// The prover follows a statistic from one pass to the next only then.
bool hasKnownTrips(const Statement& statement) {
  return statement.trips.isConstant() && std::ranges::all_of(statement.body, hasKnownTrips);
}

std::optional<Values> splitLoop(Rewriter& rewriter, const Statement& loop) {
  if (!loop.isLoop() || !loop.arguments.empty() || loop.label == kNoLabel || !hasKnownTrips(loop) ||
      loop.trips.constant() < kFewestRows || hasBarrier(loop.body) || !tripsAreIndependent(loop))
    return std::nullopt;
  const auto store =
      std::ranges::find_if(loop.body, [&](const Statement& each) { return storesStatistic(loop, each); });
  const auto position = static_cast<size_t>(store - loop.body.begin());
  if (store == loop.body.end() || !mayRunFirst(loop, position + 1)) return std::nullopt;
  Splitter(rewriter, loop, position).split();
  return Values{};
}

}  // namespace

bool splitRowLoops(LoopNest& nest) {
  bool changed = false;
  for (; Rewriter::run(nest, splitLoop); changed = true) removeDeadCode(nest.body);
  return changed;
}

}  // namespace lanesmith::opt
