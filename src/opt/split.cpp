// Loop fission. A loop over rows waits for each reduction in turn; a pass for each leaves nothing to wait
// for.
#include <algorithm>

#include "analysis/access.h"
#include "opt/copier.h"
#include "opt/memory.h"
#include "opt/simplify.h"
#include "opt/statistics.h"

namespace lanesmith::opt {
namespace {

bool stores(const Statement& statement) {
  return std::ranges::any_of(analysis::accessesIn(std::span(&statement, 1)), &analysis::Access::isStore);
}

/// Whether no other access of `loop` touches a buffer that its first `count` statements store to.
bool mayRunFirst(const Statement& loop, size_t count) {
  return std::ranges::all_of(
      analysis::accessesIn(std::span(loop.body).first(count)),
      [&](const analysis::Access& own) { return !own.isStore || hasBufferToItself(loop, *own.statement); });
}

bool broadcasts(Rewriter& rewriter, const Statement& statement, const Statement& store) {
  return broadcastsFirstLane(statement) && statement.operands[0] == store.operands[0] &&
         ir::bytes(statement.info->form.results[0].element) == kStatisticBytes &&
         rewriter.isUnmasked(statement);
}

/// The loops of each pass are scheduled by themselves, so they get labels of their own.
void addPass(Rewriter& rewriter, const Statement& loop) {
  LoopNest& nest = rewriter.nest();
  rewriter.block().push_back(Copier(nest).copy(loop));
  const std::span added(&rewriter.block().back(), 1);
  forEachStatement(added, [&](Statement& each) {
    if (each.isLoop() && each.label != kNoLabel) each.label = nest.fresh();
  });
}

/// What the second pass still needs of the first, such as the loads of a row, it does again.
void splitAfter(Rewriter& rewriter, const Statement& loop, size_t position) {
  const Statement& store = loop.body[position];
  Statement pass = loop;
  pass.body.resize(position + 1);
  addPass(rewriter, pass);
  rewriter.add({&barrierOf(rewriter.nest(), "VST_VLD")});
  pass.body.clear();
  for (size_t i = 0; i < loop.body.size(); ++i) {
    const Statement& each = loop.body[i];
    if (i <= position && stores(each)) {
      if (!each.results.empty()) throw NoMatch{};
    } else if (broadcasts(rewriter, each, store)) {
      pass.body.emplace_back(loadLike(rewriter.nest(), store, "BRC_B32", store.address())).results =
          each.results;
    } else {
      pass.body.push_back(each);
    }
  }
  addPass(rewriter, pass);
}

std::optional<Values> splitLoop(Rewriter& rewriter, const Statement& loop) {
  for (size_t position = 0, end = isRowLoop(loop) ? loop.body.size() : 0; position < end; ++position) {
    const Statement& store = loop.body[position];
    const auto reloads = [&](const Statement& each) { return broadcasts(rewriter, each, store); };
    if (!store.is(OpClass::Store) || !movesStatistic(loop, store) ||
        std::ranges::none_of(std::span(loop.body).subspan(position + 1), reloads) ||
        !mayRunFirst(loop, position + 1))
      continue;
    splitAfter(rewriter, loop, position);
    return Values{};
  }
  return std::nullopt;
}

}  // namespace

bool splitRowLoops(LoopNest& nest) {
  bool changed = false;
  for (; Rewriter::run(nest, splitLoop); changed = true) removeDeadCode(nest.body);
  return changed;
}

}  // namespace lanesmith::opt
