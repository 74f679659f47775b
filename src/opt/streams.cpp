// One unaligned stream across a loop.
#include <algorithm>

#include "opt/copier.h"
#include "opt/memory.h"
#include "opt/rewriter.h"
#include "opt/uses.h"

namespace lanesmith::opt {
namespace {

bool isState(const ir::Type& type) { return type.is(ir::Type::Kind::Align); }

std::optional<size_t> stateIn(const std::vector<ir::Type>& types) {
  const auto found = std::ranges::find_if(types, isState);
  return found == types.end() ? std::nullopt : std::optional<size_t>(found - types.begin());
}

/// The statements of one stream in a loop's body, by position. The first one opens it.
std::vector<size_t> follow(const Block& body, size_t opening) {
  std::vector<size_t> chain{opening};
  for (size_t at = opening + 1; at < body.size(); ++at) {
    const Statement& last = body[chain.back()];
    const std::optional<size_t> given = stateIn(last.info->form.results);
    const std::optional<size_t> taken =
        body[at].is(OpClass::Stream) ? stateIn(body[at].info->form.operands) : std::nullopt;
    if (given && taken && body[at].value(*taken) == last.results[*given]) chain.push_back(at);
  }
  return chain;
}

/// Where the stream goes on after `access`.
Index endOf(const Statement& access) {
  if (!access.info->traits().stores) return access.address() + ir::kRegisterBytes;
  // A `vstus` takes its count of elements after its state.
  if (!access.isNamed("pto.vstus")) throw NoMatch{};
  return access.address() + access.index(1) * ir::bytes(access.info->form.operands[2].element);
}

std::optional<Values> joinStream(Rewriter& rewriter, const Statement& loop, size_t opening) {
  std::vector<size_t> chain = follow(loop.body, opening);
  const bool stores = loop.body[chain.back()].info->traits().stores;
  if (chain.size() < (stores ? 3 : 2) || (stores && stateIn(loop.body[chain.back()].info->form.results)))
    return std::nullopt;
  const Statement& last = loop.body[chain[chain.size() - (stores ? 2 : 1)]];
  const ValueId state = last.results[*stateIn(last.info->form.results)];
  const Index& start = loop.body[chain[1]].address();
  if (endOf(last) != start.with(*loop.counter, Index(*loop.counter) + 1) ||
      (!stores && Uses({loop}).count(state) > 0))
    return std::nullopt;

  LoopNest& nest = rewriter.nest();
  // With no trips, the source does not touch the stream.
  Statement guard = newLoop(nest, loop, minimum(loop.trips, 1), initialsOf(loop));
  guard.label = kNoLabel;
  Copier outside(nest);
  outside.bind(*loop.counter, 0);
  guard.body.push_back(outside.copy(loop.body[opening]));
  Statement joined = loop;
  joined.operands.assign(guard.arguments.begin(), guard.arguments.end());
  guard.nexts = joined.results = outside.renew(loop.results);
  joined.operands.emplace_back(guard.body.back().results.front());
  joined.arguments.push_back(loop.body[opening].results.front());
  joined.nexts.push_back(state);
  joined.results.push_back(outside.renew({state}).front());
  if (stores) joined.body.erase(joined.body.begin() + static_cast<ptrdiff_t>(chain.back()));
  joined.body.erase(joined.body.begin() + static_cast<ptrdiff_t>(opening));
  guard.body.push_back(std::move(joined));
  outside.bind(*loop.counter, loop.trips - 1);
  if (stores) guard.body.push_back(outside.copy(loop.body[chain.back()]));
  return rewriter.block().emplace_back(std::move(guard)).results;
}

std::optional<Values> joinAnyStream(Rewriter& rewriter, const Statement& loop) {
  if (!loop.isLoop() || loop.trips.range().high < 2 || hasBarrier(loop.body)) return std::nullopt;
  for (size_t at = 0; at < loop.body.size(); ++at) {
    if (!loop.body[at].is(OpClass::Stream) || stateIn(loop.body[at].info->form.operands)) continue;
    if (std::optional<Values> results = joinStream(rewriter, loop, at)) return results;
  }
  return std::nullopt;
}

}  // namespace

bool joinStreams(LoopNest& nest) {
  bool changed = false;
  while (Rewriter::run(nest, joinAnyStream)) changed = true;
  return changed;
}

}  // namespace lanesmith::opt
