// Decides lane classes with Z3, once each.
#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>

#include "prove/lane_class.h"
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

/// Safe to share between threads.
class Lemmas {
 public:
  struct Lemma {
    Status status = Status::Open;
    std::vector<uint8_t> inputs;  ///< If refuted.
  };

  explicit Lemmas(const Options& options) : options_(options) {}

  [[nodiscard]] Lemma decide(const LaneClass& lanes, term::Pool::Options pool, Effort effort);
  /// Whether the terms can differ, with the functions that they still apply uninterpreted.
  [[nodiscard]] term::Solution separate(term::Term a, term::Term b, Effort effort);

  [[nodiscard]] int provedClasses() const;
  /// The queries that Z3 answered "unsat".
  [[nodiscard]] std::set<std::string> queries() const;

 private:
  [[nodiscard]] Lemma solve(const LaneClass& lanes, term::Pool::Options options, Effort effort);

  const Options& options_;
  mutable std::mutex mutex_;
  std::map<LaneClass, std::pair<Lemma, Effort>> known_;
  std::set<std::string> queries_;
};

}  // namespace lanesmith::prove
