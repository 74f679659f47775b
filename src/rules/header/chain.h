// A graph of logical vector ops, and a choice of layouts and rules for it.
#pragma once

#include <array>
#include <vector>

#include "rules/header/function.h"

namespace lanesmith::table {

/// Element i is in part `i % factor`, at lane `i / factor * stride`. Each of the two is 1, 2 or 4.
struct Layout {
  int factor = 1;
  int stride = 1;

  static constexpr int kCount = 9;
  int number() const { return factor / 2 * 3 + stride / 2; }
  static Layout numbered(int number) { return {1 << (number / 3), 1 << (number % 3)}; }

  /// From "c", "ls(2)", "d(4)" or "d(2,2)".
  static Layout parse(std::string_view text) {
    if (consume(text, "ls(")) return {1, leadingNumber(text)};
    if (!consume(text, "d(")) return {};
    return {leadingNumber(text), text[1] == ',' ? leadingNumber(text.substr(2)) : 1};
  }

  int registers(int lanes, int bytes) const {
    return factor * ((lanes / factor * stride * bytes + kRegisterBytes - 1) / kRegisterBytes);
  }
  bool fillsRegisters(int lanes, int bytes) const {
    return lanes * stride * bytes % (factor * kRegisterBytes) == 0;
  }
};

struct Node {
  enum class Kind : std::uint8_t {
    Load,
    Store,
    Cast,
    LaneWise,      ///< Its inputs leave out those that are the same in every lane.
    Uniform,       ///< The same in every lane, and so in every layout at once.
    Interleave,    ///< `vintlv`: two inputs and two results.
    Deinterleave,  ///< `vdintlv`.
    LoadPair,      ///< The even and the odd elements of twice as many.
    StorePair,
  };
  Kind kind = Kind::Load;
  Instance instance = {};        ///< Both types are the element's, except in a cast.
  std::vector<int> inputs = {};  ///< Result r of node n is `2 * n + r`.
  Conditions conditions = {};    ///< Of a load or store: what the caller grants.
  const Rule* rule = nullptr;    ///< Of a lane-wise op: one of `Selector::laneRules`.
  int weight = 1;                ///< How often it runs, compared with the others.

  bool isPair() const { return kind == Kind::LoadPair || kind == Kind::StorePair; }
  bool loads() const { return kind == Kind::Load || kind == Kind::LoadPair; }
  bool stores() const { return kind == Kind::Store || kind == Kind::StorePair; }
  bool shuffles() const { return kind == Kind::Interleave || kind == Kind::Deinterleave; }
  int results() const { return stores() ? 0 : isPair() || shuffles() ? 2 : 1; }
  bool givesMask() const { return rule != nullptr && startsWith(rule->match.steps[0]->outputs[0], "mask<"); }
};

/// Each node comes after its inputs, and every vector has `lanes` elements.
struct Chain {
  int lanes = 0;
  std::vector<Node> nodes = {};

  /// Returns the node's first result.
  int add(Node node) {
    nodes.push_back(std::move(node));
    return 2 * (static_cast<int>(nodes.size()) - 1);
  }
};

/// How one node is done.
struct Choice {
  Layout input = {};   ///< Of all its inputs.
  Layout output = {};  ///< Of all its results.
  /// Null where no instruction is needed. For a node with two inputs or results that is not lane-wise, it is
  /// a rule for twice the lanes, which sees the two vectors that are interleaved as the parts of one.
  const Rule* rule = nullptr;
  /// For each input, the layout rule that brings it to `input`; null if it is there.
  std::vector<const Rule*> conversions = {};
};

struct Plan {
  std::vector<Choice> choices;  ///< One for each node.
  /// Predicted, for one execution in a loop: the time of the busiest unit, and a little for the others' work.
  double cycles = 0;
  int registers = 0;  ///< The most that hold the chain's values at once, in the order of its nodes.
};

}  // namespace lanesmith::table
