// The chains of a function: its logical ops, in sets that share no vector.
#pragma once

#include <functional>

#include "rules/header/logical_ops.h"

namespace lanesmith::table {

/// Why something was left as it was.
struct Remark {
  int origin;  ///< Of the op that is the cause.
  std::string reason;
};

/// A chain, and the ops that it stands for.
struct Graph {
  Chain chain = {};
  /// For each node. That of a uniform node is the op that defines it.
  std::vector<const LogicalOp*> ops = {};
  std::vector<Op*> members = {};  ///< What its lowering replaces, in program order.
  std::optional<Remark> obstacle = {};

  bool has(bool (Node::*test)() const) const {
    return std::any_of(chain.nodes.begin(), chain.nodes.end(),
                       [&](const Node& node) { return (node.*test)(); });
  }
};

/// Each set is in program order, and so are the sets by their first ops.
inline std::vector<std::vector<Op*>> connectedOps(const Function& function, LogicalOps& logical) {
  std::vector<Op*> ops;
  std::vector<std::size_t> leaders;
  std::map<Value, std::size_t> holders;
  const auto leaderOf = [&](std::size_t at) {
    while (leaders[at] != at) at = leaders[at] = leaders[leaders[at]];
    return at;
  };
  for (Op* op : opsBelow(function.body())) {
    std::vector<Value> values = op->operands;
    values.insert(values.end(), op->results.begin(), op->results.end());
    const auto isChained = [&](Value value) { return logical.isChained(value); };
    values.erase(std::remove_if(values.begin(), values.end(), std::not_fn(isChained)), values.end());
    if (values.empty() && !(op->is(ir::Dialect::Vmi) && op->results.empty())) continue;
    leaders.push_back(ops.size());
    for (const Value value : values) {
      const std::size_t other = leaderOf(holders.emplace(value, ops.size()).first->second);
      const std::size_t own = leaderOf(ops.size());
      leaders[std::max(own, other)] = std::min(own, other);
    }
    ops.push_back(op);
  }
  std::map<std::size_t, std::vector<Op*>> byLeader;
  for (std::size_t at = 0; at < ops.size(); ++at) byLeader[leaderOf(at)].push_back(ops[at]);
  std::vector<std::vector<Op*>> sets;
  for (auto& entry : byLeader) sets.push_back(std::move(entry.second));
  return sets;
}

class GraphReader {
 public:
  GraphReader(const Function& function, LogicalOps& logical) : function_(function), logical_(logical) {}

  Graph read(const std::vector<Op*>& members) {
    graph_.members = members;
    for (Op* op : members) {
      if (const char* reason = logical_.isAlias(*op) ? nullptr : add(*op)) {
        graph_.obstacle = Remark{op->origin, op->name + ' ' + reason};
        return std::move(graph_);
      }
    }
    for (const auto& [op, prefix] : droppedMasks_) {
      const auto storesOther = [&, stored = prefix](const LogicalOp* other) {
        return other->node.stores() && !(other->stored == stored);
      };
      if (graph_.has(&Node::shuffles) || std::any_of(graph_.ops.begin(), graph_.ops.end(), storesOther))
        graph_.obstacle = Remark{op->origin, op->name + " has a prefix mask that is not that of the stores"};
    }
    if (graph_.ops.empty())
      graph_.obstacle = Remark{members.front()->origin, "no op of the table makes this vector"};
    weigh();
    return std::move(graph_);
  }

 private:
  /// Returns what is wrong with `op`, or null.
  const char* add(Op& op) {
    const LogicalOp* logical = logical_.read(op);
    if (logical == nullptr) return "has no rule in this form";
    if (!graph_.ops.empty() && logical->lanes != graph_.chain.lanes) return "has another number of lanes";
    graph_.chain.lanes = logical->lanes;
    Node node = logical->node;
    const bool isLaneWise = node.kind == Node::Kind::LaneWise;
    for (const Value operand : logical->operands) {
      if (logical_.isChained(operand)) {
        const auto found = results_.find(logical_.resolve(operand));
        if (found == results_.end()) return "takes a vector that is an argument";
        if (bytesOf(graph_.chain.nodes[found->second / 2].instance.to) != bytesOf(node.instance.from))
          return "takes a mask of lanes of another width";
        node.inputs.push_back(found->second);
      } else if (operand != kNoValue && function_.is(operand, Type::Kind::Predicate)) {
        // The lanes that it turns off are never stored, so they may be computed like the others.
        if (!logical_.isAllLanes(operand)) droppedMasks_.emplace_back(&op, *logical_.prefixOf(operand));
      } else if (!isLaneWise) {
        graph_.ops.push_back(logical_.read(*function_.definer(logical_.resolve(operand))));
        node.inputs.push_back(
            graph_.chain.add({Node::Kind::Uniform, {node.instance.from, node.instance.from}}));
      }
    }
    int result = graph_.chain.add(std::move(node));
    graph_.ops.push_back(logical);
    for (const Value value : op.results) results_[value] = result++;
    return nullptr;
  }

  /// Work outside the innermost loop counts for little.
  void weigh() {
    constexpr int kInnermost = 16;
    std::vector<int> depths;
    for (const LogicalOp* logical : graph_.ops) {
      int& depth = depths.emplace_back(0);
      for (const Block* block = logical->op->block; block->parent != nullptr; block = block->parent->block)
        depth += block->isLoop() ? 1 : 0;
      if (graph_.chain.nodes[depths.size() - 1].kind == Node::Kind::Uniform) depth = -1;
    }
    const int deepest = depths.empty() ? 0 : *std::max_element(depths.begin(), depths.end());
    const auto isOuter = [&](int depth) { return depth >= 0 && depth < deepest; };
    if (std::none_of(depths.begin(), depths.end(), isOuter)) return;
    for (std::size_t i = 0; i < depths.size(); ++i)
      graph_.chain.nodes[i].weight = isOuter(depths[i]) ? 1 : kInnermost;
  }

  const Function& function_;
  LogicalOps& logical_;
  Graph graph_;
  std::map<Value, int> results_;
  std::vector<std::pair<const Op*, Prefix>> droppedMasks_;
};

}  // namespace lanesmith::table
