// The rule table, and its JSON form.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "rules/key.h"
#include "rules/recipe.h"
#include "support/files.h"

namespace lanesmith::rules {

inline constexpr int kTableVersion = 2;
/// A table is written in this version if it can be, so that one that was read comes out as it went in.
inline constexpr int kFirstTableVersion = 1;

/// The predicted cycles that one more execution adds to a loop: the port bound, without invariant steps.
struct Price {
  std::string scenario;
  double cycles = 0;

  bool operator==(const Price&) const = default;
};
/// One for each scenario of the timing file, "default" first.
using Prices = std::vector<Price>;

struct Rule {
  std::string name;
  Key key;
  Conditions conditions;
  Recipe match;  ///< What a rewrite replaces, or the op of a lane-wise rule. Empty for any other.
  Recipe recipe;
  Prices matchCost;
  Prices cost;
  std::string optimality;                ///< "meets-bound", "best-in-class" or "best-found".
  std::vector<std::string> assumptions;  ///< Of the proofs of all instances, sorted.
  std::string specs;                     ///< The hash of the specs that it was proved under.
  Location location;
};

/// A key for which the search has no proved lowering.
struct Unsolved {
  std::string name;
  Key key;
  Conditions conditions;
  std::string reason;
};

/// The shards of a campaign that a partial table holds.
struct Shards {
  int count = 1;
  std::set<int> held;  ///< From 0.
};

struct Table {
  std::vector<Rule> rules;
  std::vector<Unsolved> unsolved;
  std::optional<Shards> shards;
};

/// Throws a located `Error`. Whether the rules hold is for `check` to say.
[[nodiscard]] Table parseTable(const NamedText& file);

/// One field or instruction a line, sorted by name, so that equal tables have equal bytes.
[[nodiscard]] std::string printTable(const Table& table);
[[nodiscard]] std::string printRule(const Rule& rule);
[[nodiscard]] std::string printPrices(const Prices& prices);

/// All of `tables`, sorted by name. An entry that several of them hold is kept once. Throws `Error` for
/// shards of different campaigns.
[[nodiscard]] Table merge(const std::vector<Table>& tables);

struct Census {
  size_t rules = 0;
  size_t instances = 0;
  size_t sequences = 0;  ///< Distinct up to element types, modes and bitcasts.
};
[[nodiscard]] Census takeCensus(const Table& table);

}  // namespace lanesmith::rules

namespace lanesmith::embedded {
/// `rules/catalog.json`.
[[nodiscard]] std::vector<NamedText> ruleTables();
}  // namespace lanesmith::embedded
