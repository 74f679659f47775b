// Reduces a pair of terms to questions of integer arithmetic and to lane classes.
#pragma once

#include <array>
#include <unordered_map>

#include "prove/check/trial.h"
#include "prove/lane/lemmas.h"

namespace lanesmith::prove {

struct Judgement {
  Status status = Status::Proved;
  Model model;  ///< If refuted, and the terms hold no integer variables.
  Obstacle reason = Obstacle::None;
  /// If it is not proved: a condition on the integers under which it is not.
  term::Term where = term::boolean(true);
  bool isSuspect =
      false;  ///< It is open only because the terms differ for integers that may be out of range.
};

/// For the terms of one trial.
class Discharger {
 public:
  Discharger(Trial& trial, Lemmas& lemmas)
      : pool_(trial.pool()), forms_(trial.normalForms()), lemmas_(lemmas) {}

  /// Whether the terms are equal for all values of their variables. Where `expected` is undefined, `actual`
  /// may hold anything.
  [[nodiscard]] Judgement judge(term::Term expected, term::Term actual, Effort effort);

 private:
  [[nodiscard]] Judgement judgeContents(term::Term a, term::Term b, Effort effort);
  /// Splits the goal by the literals of one subject, and each part by the next.
  [[nodiscard]] Judgement judgeWhere(term::Term where, term::Term a, term::Term b, Effort effort, int depth);
  [[nodiscard]] Judgement judgeLeaf(term::Term where, term::Term a, term::Term b, Effort effort);
  [[nodiscard]] Judgement bySolver(term::Term where, term::Term a, term::Term b);
  [[nodiscard]] Judgement byClass(term::Term a, term::Term b, Effort effort, size_t mostSteps);
  [[nodiscard]] bool congruent(term::Term a, term::Term b, Effort effort, int depth);

  struct PairHash {
    size_t operator()(const std::pair<term::Term, term::Term>& pair) const {
      return term::TermHash{}(pair.first) * 31 + term::TermHash{}(pair.second);
    }
  };

  term::Pool& pool_;
  NormalForms& forms_;
  Lemmas& lemmas_;
  int64_t leavesLeft_ = 0;
  /// For each effort: whether two operands were shown to be equal.
  std::array<std::unordered_map<std::pair<term::Term, term::Term>, bool, PairHash>, 2> operands_;
};

}  // namespace lanesmith::prove
