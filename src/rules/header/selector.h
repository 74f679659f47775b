// Chooses a layout for each value of a chain and a rule for each op.
#pragma once

#include <set>

#include "rules/header/beam_search.h"

namespace lanesmith::table {

/// An index of a table. Make one and keep it: it can be shared between threads.
class Selector {
 public:
  explicit Selector(Span<Rule> rules) : rules_(rules) {
    for (const Rule& rule : rules) {
      if (rule.operation == Operation::Rewrite) continue;
      if (rule.operation == Operation::LaneWise) {
        for (const Instance& instance : rule.instances)
          laneRules_[{rule.match.steps[0]->op, instance.from}].push_back(&rule);
        continue;
      }
      if (rule.operation == Operation::Cast && (rule.source == "memory" || rule.result == "memory")) continue;
      const Layout result = Layout::parse(rule.result);
      const Way& way = ways_.emplace_back(
          Way{Layout::parse(rule.source).number(), rule.conditions.gapsIn == Gaps::Zero, result.number(),
              rule.conditions.gapsOut == Gaps::Zero && result.stride > 1, &rule, useOf(rule)});
      for (const Instance& instance : rule.instances)
        index_[keyOf(rule.operation, rule.lanes, instance)].push_back(&way);
      if (rule.operation == Operation::Store) widths_.insert(rule.lanes);
    }
  }
  Selector(const Selector&) = delete;
  Selector& operator=(const Selector&) = delete;

  Span<Rule> rules() const { return rules_; }
  /// The lane counts that the table has rules for.
  const std::set<int>& widths() const { return widths_; }

  /// The rules for a lane-wise op of VMI on `element`. They differ in its operands and attributes.
  const std::vector<const Rule*>& laneRules(std::string_view op, std::string_view element) const {
    const auto found = laneRules_.find({op, element});
    return found == laneRules_.end() ? noRules_ : found->second;
  }

  /// Whether some rule is for this cast, or for loading, storing or moving this type.
  bool covers(Operation operation, const Instance& instance) const {
    return std::any_of(widths_.begin(), widths_.end(),
                       [&](int lanes) { return !waysFor(operation, lanes, instance).empty(); });
  }

  /// The plan of least cost that the search finds. None if the table lacks a rule, or if more than 12 values
  /// are needed at once.
  std::optional<Plan> select(const Chain& chain) const {
    std::vector<BeamSearch::Menu> menus;
    for (const Node& node : chain.nodes)
      menus.push_back({waysOf(node, chain.lanes), &layoutWays(chain.lanes, node.instance.from)});
    return BeamSearch(chain, menus).run();
  }

 private:
  using IndexKey =
      std::tuple<Operation, int, std::string_view, std::string_view, std::string_view, std::string_view>;

  static IndexKey keyOf(Operation operation, int lanes, const Instance& instance) {
    return {operation, lanes, instance.from, instance.to, instance.rounding, instance.saturation};
  }

  static Use useOf(const Rule& rule) {
    Use use;
    std::copy_n(rule.use.begin(), std::min(rule.use.size, Use::kMostUnits), use.ticks.begin());
    return use;
  }

  const std::vector<const Way*>& waysFor(Operation operation, int lanes, const Instance& instance) const {
    const auto found = index_.find(keyOf(operation, lanes, instance));
    return found == index_.end() ? noWays_ : found->second;
  }

  const std::vector<const Way*>& layoutWays(int lanes, std::string_view element) const {
    return waysFor(Operation::Layout, lanes, {element, element});
  }

  std::vector<Way> waysOf(const Node& node, int lanes) const {
    if (node.kind == Node::Kind::LaneWise || node.kind == Node::Kind::Uniform) return laneWays(node, lanes);
    if (node.shuffles()) return shuffleWays(node, lanes);
    const Operation operation = node.loads()    ? Operation::Load
                                : node.stores() ? Operation::Store
                                                : Operation::Cast;
    std::vector<Way> ways;
    for (const Way* way : waysFor(operation, node.isPair() ? 2 * lanes : lanes, node.instance)) {
      if (operation != Operation::Cast && !grants(node.conditions, *way->rule)) continue;
      Way own = *way;
      if (!node.isPair() || halve(node.loads() ? own.output : own.input)) ways.push_back(own);
    }
    return ways;
  }

  /// From the layout of two interleaved vectors to that of each. False if they share registers.
  static bool halve(int& number) {
    Layout layout = Layout::numbered(number);
    if (layout.factor == 1) return false;
    layout.factor /= 2;
    number = layout.number();
    return true;
  }

  static std::vector<Way> laneWays(const Node& node, int lanes) {
    const int bytes = bytesOf(node.instance.to);
    std::vector<Way> ways;
    for (int number = 0; number < Layout::kCount; ++number) {
      Way& way = ways.emplace_back(Way{number, false, number, false, node.rule, {}});
      if (node.rule != nullptr)
        way.use.add(useOf(*node.rule), Layout::numbered(number).registers(lanes, bytes));
    }
    return ways;
  }

  /// Both are a change of layout of one vector of twice the lanes: from two parts to two halves, or back.
  std::vector<Way> shuffleWays(const Node& node, int lanes) const {
    std::vector<Way> ways;
    const auto add = [&](Way way) {
      const bool interleaves = node.kind == Node::Kind::Interleave;
      const Layout halves = Layout::numbered(interleaves ? way.output : way.input);
      if (halves.fillsRegisters(lanes, bytesOf(node.instance.from)) &&
          halve(interleaves ? way.input : way.output))
        ways.push_back(way);
    };
    for (int number = 0; number < Layout::kCount; ++number) add({number, false, number, false, nullptr, {}});
    for (const Way* way : layoutWays(2 * lanes, node.instance.from)) add(*way);
    return ways;
  }

  Span<Rule> rules_;
  std::deque<Way> ways_;
  std::map<IndexKey, std::vector<const Way*>> index_;
  std::map<std::pair<std::string_view, std::string_view>, std::vector<const Rule*>> laneRules_;
  std::set<int> widths_;
  std::vector<const Way*> noWays_;
  std::vector<const Rule*> noRules_;
};

}  // namespace lanesmith::table
