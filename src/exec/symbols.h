// What the variables of a symbolic execution stand for.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "exec/position.h"
#include "term/rewrite.h"

namespace lanesmith::exec {

/// The values of `Symbol::space`. Below `kInteger`, it is an argument's position plus one, and the index
/// counts the 8-byte words of what that argument holds on entry.
namespace space {
/// An integer that a proof ranges over, or a part of one.
inline constexpr int32_t kInteger = 1 << 20;
/// Any one iteration of a loop.
inline constexpr int32_t kIteration = kInteger + 1;
/// All that the buffer of this index holds on entry.
inline constexpr int32_t kContents = kInteger + 2;
/// A value that the program leaves undefined, such as an uninitialised register.
inline constexpr int32_t kUndefined = kInteger + 3;
/// A value that is defined, and that the execution has not followed.
inline constexpr int32_t kUnknown = kInteger + 4;
/// What a loop carries into some iteration.
inline constexpr int32_t kCarried = kInteger + 5;
/// A byte of a load that is being followed to its uses.
inline constexpr int32_t kTraced = kInteger + 6;
/// From here on, words of a buffer that are counted from a symbolic frame.
inline constexpr int32_t kFramed = kInteger + 7;
}  // namespace space

[[nodiscard]] inline bool isVariable(const term::Node& node, int32_t space) {
  return node.kind == term::Kind::Variable && node.symbol.space == space;
}

/// Whether `node` stands for what a loop accumulates, or for memory whose stores are not told apart.
[[nodiscard]] bool isSummary(const term::Node& node);

/// Names the variables of one pool, so that two executions share them.
class Symbols {
 public:
  explicit Symbols(term::Pool& pool) : pool_(pool) {}

  [[nodiscard]] term::Pool& pool() const { return pool_; }

  /// The bytes that an argument, or the Unified Buffer, holds from `at` on entry.
  void fill(const Position& at, std::span<term::Term> bytes);
  /// Where the word of `symbol` starts, if it is an input word.
  [[nodiscard]] std::optional<Position> locate(term::Symbol symbol) const;

  /// Any number from 0 up to but not including `count`, or 0 if `count` is not positive. All loops of one
  /// count use one variable, in both programs, and that is how their iterations are paired. `tag` gives
  /// further variables for the same count.
  [[nodiscard]] term::Term iteration(term::Term count, int64_t tag);

  /// An arbitrary function of the `iterations` that enclose it. Equal operands give the same variable.
  [[nodiscard]] term::Term arbitrary(int32_t space, int width, int64_t name,
                                     std::span<const term::Term> iterations);
  /// The same, with a name that nothing else has.
  [[nodiscard]] term::Term unknown(int width, std::span<const term::Term> iterations);
  [[nodiscard]] int64_t nameOf(const term::Node& arbitrary) const {
    return names_[arbitrary.symbol.index].name;
  }

  /// A value that `body` determines, where the `bound` variables range over all their values. It is opaque:
  /// two are one term if their bodies and their `operands` are.
  [[nodiscard]] term::Term summary(int width, const std::vector<term::Term>& body,
                                   std::span<const term::Term> bound, std::vector<term::Term> operands);

  /// What `node` is a function of. For a variable, that is the count, the frame or the iterations behind it.
  [[nodiscard]] std::span<const term::Term> inputsOf(const term::Node& node) const;
  /// The iterations and carried values that `terms` depend on, in order of id.
  [[nodiscard]] std::vector<term::Term> loopVariablesOf(std::span<const term::Term> terms) const;

 private:
  friend class Substitution;

  /// A variable that stands for a function of `inputs`.
  struct Name {
    int32_t space = 0;
    int width = 0;
    int64_t name = 0;
    std::vector<term::Term> inputs;
  };
  struct KeyHash {
    size_t operator()(const std::vector<term::Term>& key) const;
  };

  [[nodiscard]] int64_t indexOf(std::vector<term::Term> key);
  [[nodiscard]] term::Term variable(Name name);

  term::Pool& pool_;
  std::vector<Position> frames_;
  std::map<Position, int32_t> frameIndices_;
  std::unordered_map<std::vector<term::Term>, int64_t, KeyHash> indices_;
  std::deque<Name> names_;  ///< By index.
  int64_t unknowns_ = 0;
};

/// Replaces variables by terms, also inside the names of other variables.
class Substitution {
 public:
  explicit Substitution(Symbols& symbols);
  Substitution(const Substitution&) = delete;
  Substitution& operator=(const Substitution&) = delete;

  /// Before any term that holds `variable` is mapped.
  void set(term::Term variable, term::Term value) { values_[&variable.node()] = value; }
  [[nodiscard]] term::Term operator()(term::Term term) { return values_.empty() ? term : rewriter_(term); }

 private:
  [[nodiscard]] term::Term replace(const term::Node& node, std::span<const term::Term> operands);

  Symbols& symbols_;
  std::map<const term::Node*, term::Term> values_;
  term::Rewriter rewriter_;
};

}  // namespace lanesmith::exec
