#include "opt/statistics.h"

#include <algorithm>

#include "analysis/access.h"

namespace lanesmith::opt {
namespace {

constexpr int kFewestRows = 8;

/// The prover follows a statistic from one loop to the next only then.
bool hasKnownTrips(const Statement& statement) {
  return statement.trips.isConstant() && std::ranges::all_of(statement.body, hasKnownTrips);
}

}  // namespace

bool isRowLoop(const Statement& loop) {
  return loop.isLoop() && loop.arguments.empty() && loop.label != kNoLabel && hasKnownTrips(loop) &&
         loop.trips.constant() >= kFewestRows && !hasBarrier(loop.body) && tripsAreIndependent(loop);
}

bool movesStatistic(const Statement& loop, const Statement& access) {
  return (access.is(OpClass::Load) || access.is(OpClass::Store)) && access.info->extent == kStatisticBytes &&
         access.address().stride(*loop.counter) == Index(kStatisticBytes);
}

bool hasBufferToItself(const Statement& loop, const Statement& store) {
  const analysis::Access own = accessOf(store).value();
  return std::ranges::none_of(analysis::accessesIn(loop.body), [&](const analysis::Access& other) {
    return other.statement != &store && mayAlias(own, other);
  });
}

Statement loadLike(const LoopNest& nest, const Statement& like, const char* dist, const Index& address) {
  const isa::Form& form = like.info->form;
  const ir::Type& type = like.is(OpClass::Store) ? form.operands[0] : form.results[0];
  const OpInfo* info =
      nest.ops->find({"pto.vlds",
                      {ir::Type::pointer(type.element), ir::Type::scalar(ir::Element::Index)},
                      {type},
                      {{"dist", dist}}});
  if (info == nullptr) throw NoMatch{};
  return {info, {address, Index(0)}, {}, like.source};
}

}  // namespace lanesmith::opt
