// Lowers the chains of a function from VMI to VPTO.
#pragma once

#include "rules/header/retile.h"

namespace lanesmith::table {

struct Outcome {
  std::vector<Change> changes = {};
  std::vector<Remark> left = {};  ///< One for each chain that is still logical.
};

class Lowering {
 public:
  Lowering(const Selector& selector, Function& function, const Options& options)
      : selector_(selector),
        function_(function),
        options_(options),
        facts_(function, options),
        logical_(selector, function),
        invariants_(function, logical_) {}

  Outcome run() {
    const bool setsCtrl = facts_.setsCtrl();
    std::vector<std::vector<Op*>> sets = connectedOps(function_, logical_);
    for (auto set = sets.begin(); set != sets.end(); ++set) {
      if (set->empty()) continue;
      const Graph graph = GraphReader(function_, logical_).read(*set);
      if (setsCtrl || graph.obstacle) {
        outcome_.left.push_back(
            graph.obstacle.value_or(Remark{set->front()->origin, "the function sets CTRL"}));
      } else if (!options_.retile || !retile(*set->front()->block, sets)) {
        lowerInPlace(graph);
      }
    }
    if (outcome_.changes.empty()) return outcome_;
    function_.sweep();
    lowerCountdowns();
    return outcome_;
  }

 private:
  /// Takes all the chains of a loop together, and empties their sets.
  bool retile(const Block& body, std::vector<std::vector<Op*>>& sets) {
    if (!body.isLoop() || !triedLoops_.insert(&body).second) return false;
    const auto isHere = [&](const Op* op) { return op->block == &body; };
    std::set<Op*> chained;
    for (const std::vector<Op*>& set : sets) {
      if (std::none_of(set.begin(), set.end(), isHere)) continue;
      if (!std::all_of(set.begin(), set.end(), isHere)) return false;
      chained.insert(set.begin(), set.end());
    }
    std::vector<Op*> members;
    std::copy_if(body.ops.begin(), body.ops.end(), std::back_inserter(members),
                 [&](Op* op) { return chained.count(op) != 0; });
    const Graph graph = GraphReader(function_, logical_).read(members);
    if (graph.obstacle) return false;
    std::optional<Change> change =
        Retiler(selector_, function_, options_, logical_, *body.parent, graph).run();
    if (!change) return false;
    outcome_.changes.push_back(std::move(*change));
    for (std::vector<Op*>& set : sets) {
      if (!set.empty() && isHere(set.front())) set.clear();
    }
    return true;
  }

  Footprint footprintOf(const LogicalOp& access) const {
    return {facts_.addressOf(access.pointer, access.offset),
            std::int64_t{access.lanes} * access.bytesPerLane()};
  }

  /// The chain is cut into tiles of `width`, of which the last may be too long.
  std::optional<Tiling> select(const Graph& graph, int width) const {
    const int lanes = graph.chain.lanes;
    const int excess = (width - lanes % width) % width;
    if (width != lanes && graph.has(&Node::shuffles)) return std::nullopt;
    Chain chain = graph.chain;
    chain.lanes = width;
    for (std::size_t node = 0; node < chain.nodes.size(); ++node) {
      const LogicalOp& access = *graph.ops[node];
      if (access.pointer == kNoValue) continue;
      const Footprint footprint = footprintOf(access);
      const int bytes = access.bytesPerLane();
      chain.nodes[node].conditions = {
          excess == 0 && access.stored.constant == lanes ? Mask::Full : Mask::Prefix,
          std::gcd(facts_.alignmentOf(footprint.start), width * bytes),
          access.node.stores() ? 0 : facts_.overReadOf(footprint) - excess * bytes};
    }
    std::optional<Plan> plan = selector_.select(chain);
    return plan ? std::optional<Tiling>({width, std::move(*plan)}) : std::nullopt;
  }

  /// Each op's instructions take its place, so that every access stays in order.
  void lowerInPlace(const Graph& graph) {
    const int lanes = graph.chain.lanes;
    const auto tilesOf = [&](const Tiling& tiling) { return (lanes + tiling.lanes - 1) / tiling.lanes; };
    std::optional<Tiling> best;
    for (const int width : selector_.widths()) {
      std::optional<Tiling> tiling = select(graph, width);
      if (tiling && (!best || tiling->plan.cycles * tilesOf(*tiling) <= best->plan.cycles * tilesOf(*best)))
        best = std::move(tiling);
      if (best && width >= 2 * lanes) break;
    }
    if (!best) {
      outcome_.left.push_back(explain(graph));
      return;
    }
    std::vector<Tile> tiles(tilesOf(*best), Tile(graph, best->plan, best->lanes, logical_, invariants_));
    for (std::size_t node = 0; node < graph.ops.size(); ++node) {
      const LogicalOp& logical = *graph.ops[node];
      Builder builder(function_, *logical.op);
      for (int tile = 0; tile < static_cast<int>(tiles.size()); ++tile) {
        const int first = tile * best->lanes;
        const Argument address{logical.pointer, logical.offset, std::int64_t{first} * logical.span()};
        const int most = std::min(best->lanes, lanes - first);
        tiles[tile].emit(builder, node, address,
                         logical.node.stores() ? countOf(builder, logical, first, most) : kNoValue);
      }
    }
    for (auto op = graph.members.rbegin(); op != graph.members.rend(); ++op) function_.erase(**op);
    outcome_.changes.push_back({graph.members.front()->origin, {}, best->lanes});
    outcome_.changes.back().add(best->plan);
  }

  /// How many elements a store writes of the `most` lanes from `first` on.
  static Value countOf(Builder& builder, const LogicalOp& store, int first, int most) {
    if (store.stored.count == kNoValue)
      return builder.constant(std::int64_t{std::clamp(store.stored.constant - first, 0, most)} * store.span(),
                              "i32");
    return builder.clamp(
        builder.arithWith("subi", builder.arithWith("maxsi", store.stored.count, first), first), most);
  }

  Remark explain(const Graph& graph) const {
    for (const LogicalOp* access : graph.ops) {
      if (access->pointer != kNoValue && facts_.alignmentOf(footprintOf(*access).start) < Facts::kBlockBytes)
        return {access->op->origin, access->op->name + " is not known to be 32-byte aligned"};
    }
    return {graph.members.front()->origin, "the table has no rules for this chain of " +
                                               std::to_string(graph.chain.lanes) +
                                               " lanes that read little enough"};
  }

  /// A logical `plt` whose mask is no longer needed still counts down.
  void lowerCountdowns() {
    const std::vector<int> uses = function_.countUses();
    for (Op* op : opsBelow(function_.body())) {
      if (op->name != "pto.vmi.plt" || op->operands.size() != 1 || op->results.size() != 2) continue;
      if (uses[op->results[0]] > 0) continue;
      Builder builder(function_, *op);
      const int lanes = function_.typeOf(op->results[0]).lanes;
      function_.replaceUses(
          op->results[1],
          builder.arithWith("subi", builder.arithWith("maxsi", op->operands[0], lanes), lanes));
      function_.erase(*op);
    }
  }

  const Selector& selector_;
  Function& function_;
  Options options_;
  Facts facts_;
  LogicalOps logical_;
  Invariants invariants_;
  std::set<const Block*> triedLoops_;
  Outcome outcome_;
};

/// Lowers each chain of logical ops that the table covers whole, and leaves the others as they are.
inline Outcome lower(const Selector& selector, Function& function, const Options& options = {}) {
  return Lowering(selector, function, options).run();
}

}  // namespace lanesmith::table
