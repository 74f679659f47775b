// Unroll-and-jam.
#include <algorithm>
#include <set>

#include "analysis/access.h"
#include "opt/copier.h"
#include "opt/rewriter.h"
#include "opt/schedule.h"

namespace lanesmith::opt {
namespace {

void appendJammed(LoopNest& nest, const Statement& statement, std::vector<Copier>& copies, Block& block) {
  if (statement.is(OpClass::Barrier)) return block.push_back(statement);
  if (!statement.isLoop()) {
    for (Copier& copy : copies) block.push_back(copy.copy(statement));
    return;
  }
  Statement fused = newLoop(nest, statement, copies.front()(statement.trips), {});
  const auto append = [](auto& to, const Values& values) {
    to.insert(to.end(), values.begin(), values.end());
  };
  for (Copier& copy : copies) {
    if (copy(statement.trips) != fused.trips) throw NoMatch{};
    copy.bind(*statement.counter, *fused.counter);
    append(fused.operands, copy(initialsOf(statement)));
    append(fused.arguments, copy.renew(statement.arguments));
  }
  for (const Statement& inner : statement.body) appendJammed(nest, inner, copies, fused.body);
  for (Copier& copy : copies) {
    append(fused.nexts, copy(statement.nexts));
    append(fused.results, copy.renew(statement.results));
  }
  block.push_back(std::move(fused));
}

}  // namespace

Statement jammed(LoopNest& nest, const Statement& loop, int factor, const Index& trips) {
  const bool hasBarriers = hasBarrier(loop.body);
  if (factor > 1 && hasBarriers && !tripsAreIndependent(loop)) throw NoMatch{};
  Statement made = newLoop(nest, loop, trips, initialsOf(loop));
  std::vector copies(factor, Copier(nest));
  for (int i = 0; i < factor; ++i) copies[i].bind(*loop.counter, Index(*made.counter) * factor + i);

  // What depends on the trip before goes last, one trip after another.
  std::set<ValueId> recurrent(loop.arguments.begin(), loop.arguments.end());
  std::vector<const Statement*> inTurn;
  for (const Statement& statement : loop.body) {
    bool waits = false;
    forEachUse(statement, [&](ValueId value) { waits |= recurrent.contains(value); });
    if (!waits) {
      appendJammed(nest, statement, copies, made.body);
      continue;
    }
    if (hasBarriers || statement.isLoop()) throw NoMatch{};
    recurrent.insert(statement.results.begin(), statement.results.end());
    inTurn.push_back(&statement);
  }
  for (Copier& copy : copies) {
    copy.bind(loop.arguments, made.nexts);
    for (const Statement* statement : inTurn) made.body.push_back(copy.copy(*statement));
    made.nexts = copy(loop.nexts);
  }
  return made;
}

}  // namespace lanesmith::opt
