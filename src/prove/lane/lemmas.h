// Decides lane classes with Z3, once each.
#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>

#include "prove/lane/lane_class.h"
#include "prove/options.h"
#include "term/solver.h"

namespace lanesmith::prove {

enum class Status : uint8_t {
  Proved,
  Refuted,  ///< Some values of the variables and the uninterpreted functions tell the terms apart.
  Open,
};

enum class Effort : uint8_t {
  Quick,  ///< Trial values, and a short query with every function uninterpreted.
  Full,   ///< Bit-precise.
};

/// Why a question was left open.
enum class Obstacle : uint8_t {
  None,
  Circuits,
  Size,
  Effort,
  Time,
  Uninterpreted,  ///< The terms differ only for values of a function that the hardware may never give.
  Untried,        ///< Only `Effort::Quick` was spent.
};

/// A clause that says so.
[[nodiscard]] std::string describe(Obstacle obstacle);

/// Safe to share between threads.
class Lemmas {
 public:
  struct Lemma {
    Status status = Status::Open;
    std::vector<uint8_t> inputs;  ///< If refuted.
    /// If open; or Uninterpreted, if a refutation chose the values of a function.
    Obstacle reason = Obstacle::None;
  };

  explicit Lemmas(const Options& options) : options_(options) {}

  [[nodiscard]] Lemma decide(const LaneClass& lanes, term::Pool::Options pool, Effort effort);
  /// Whether the terms can differ, with the functions that they still apply uninterpreted.
  [[nodiscard]] term::Solution separate(term::Term a, term::Term b, Effort effort);

  /// Why `separate` gave no answer.
  [[nodiscard]] Obstacle spent(Effort effort) const;

  /// Whether the queries have taken more than `Options::mostSolverEffort`. No more are then answered.
  [[nodiscard]] bool isExhausted() const;
  [[nodiscard]] int provedClasses() const;
  /// The queries that Z3 answered "unsat".
  [[nodiscard]] std::set<std::string> queries() const;

 private:
  [[nodiscard]] Lemma solve(const LaneClass& lanes, term::Pool::Options options, Effort effort);
  /// Opens the circuits of the terms, as few as it can.
  [[nodiscard]] Lemma solveCircuits(term::Term a, term::Term b, size_t inputCount);
  /// Two terms with the same values as `a` and `b`, which share more.
  [[nodiscard]] std::pair<term::Term, term::Term> merge(term::Term a, term::Term b, const LaneClass& lanes);

  const Options& options_;
  mutable std::mutex mutex_;
  std::map<LaneClass, std::pair<Lemma, Effort>> known_;
  std::set<std::string> queries_;
  std::set<size_t> charged_;  ///< Hashes of queries. Two threads may ask the same one, and it counts once.
  int64_t effort_ = 0;
};

}  // namespace lanesmith::prove
