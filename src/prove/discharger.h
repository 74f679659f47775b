// Reduces a pair of terms to lane classes.
#pragma once

#include <map>
#include <unordered_map>

#include "prove/box.h"
#include "prove/lemmas.h"
#include "prove/reassociate.h"

namespace lanesmith::prove {

struct Judgement {
  Status status = Status::Proved;
  Model model;  ///< If refuted.
  Obstacle reason = Obstacle::None;
};

/// For the terms of one pool.
class Discharger {
 public:
  Discharger(term::Pool& pool, Lemmas& lemmas) : pool_(pool), lemmas_(lemmas), reassociate_(pool) {}

  /// Whether the terms are equal for all values of their variables.
  [[nodiscard]] Judgement judge(term::Term a, term::Term b, Effort effort);
  /// Has Z3 confirm that a term equals itself, so that the queries cover every class of lanes.
  void restate(term::Term term);

 private:
  /// The tabulated conditions on one variable that the terms hold.
  [[nodiscard]] std::vector<term::Term> conditionsOf(term::Term a, term::Term b);
  [[nodiscard]] term::Rewriter& fixing(const term::Node& variable, size_t position);
  [[nodiscard]] Judgement judgeCase(term::Term a, term::Term b, Effort effort);
  [[nodiscard]] Judgement byClass(term::Term a, term::Term b, Effort effort, size_t mostSteps);
  [[nodiscard]] bool congruent(term::Term a, term::Term b, Effort effort, int depth);

  struct PairHash {
    size_t operator()(const std::pair<term::Term, term::Term>& pair) const {
      return term::TermHash{}(pair.first) * 31 + term::TermHash{}(pair.second);
    }
  };

  term::Pool& pool_;
  Lemmas& lemmas_;
  Reassociator reassociate_;
  std::unordered_set<const term::Node*> unconditional_;
  std::map<std::pair<const term::Node*, size_t>, term::Rewriter> cases_;
  /// For each effort: whether two operands were shown to be equal.
  std::array<std::unordered_map<std::pair<term::Term, term::Term>, bool, PairHash>, 2> operands_;
};

}  // namespace lanesmith::prove
