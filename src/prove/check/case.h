// Sets of values of the parameters. A proof divides them, and must account for every part.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "prove/question.h"
#include "term/pool.h"

namespace lanesmith::prove {

/// How a parameter is written: as `period * count + step * remainder`, of two variables. Any period is right.
/// The step divides the period, and is known to divide every value of the case.
struct Axis {
  Range values;
  int64_t period = 1;
  Range remainder;
  int64_t step = 1;

  bool operator==(const Axis&) const = default;
};

/// One of the two variables of a parameter. With a period of 1, there is only the count.
struct Part {
  size_t parameter = 0;
  bool isRemainder = false;
};
[[nodiscard]] std::optional<Part> partOf(const term::Node& node);

/// A condition on the parameters that belongs to no pool.
class Formula {
 public:
  /// Nothing, if `condition` depends on anything but the variables of `axes`.
  [[nodiscard]] static std::optional<Formula> of(term::Term condition, std::span<const Axis> axes);

  [[nodiscard]] term::Term at(term::Pool& pool, std::span<const term::Term> parameters) const;

 private:
  /// A constant, or a slice of an earlier step.
  struct Operand {
    term::Term constant;
    size_t step = 0;
    int low = 0;
    int width = 0;
  };
  struct Step {
    term::Kind kind = term::Kind::Variable;
    int width = 0;
    std::vector<Operand> operands;
    Part part;
    Axis axis;
  };

  std::vector<Step> steps_;
  Operand result_;
};

class Case {
 public:
  /// Every value that the question's ranges and assumptions allow.
  explicit Case(const Question& question);
  /// One point. It is no part of any proof.
  Case(const Question& question, const std::vector<int64_t>& integers);

  /// Where `condition` holds, and where it does not.
  [[nodiscard]] std::array<Case, 2> split(Formula condition) const;
  /// The same values, with the period of each parameter multiplied by its factor.
  [[nodiscard]] Case regrouped(std::span<const int64_t> factors) const;

  /// Makes the parameters in `pool`, and has it assume all that is known of them. Nothing, if it turns out
  /// that the case has no values.
  [[nodiscard]] std::optional<std::vector<term::Term>> enter(term::Pool& pool) const;

  [[nodiscard]] std::span<const Axis> axes() const { return axes_; }
  [[nodiscard]] bool isPoint() const;
  /// The least sum of the absolute values of a point that it may hold.
  [[nodiscard]] Wide magnitude() const;
  /// Whether it leaves out values at which an address of the source wraps round 64 bits.
  [[nodiscard]] bool omitsWraps() const { return omitsWraps_; }
  [[nodiscard]] int depth() const { return branch_ != nullptr ? branch_->depth : 0; }

 private:
  friend class Domain;
  friend class Ledger;

  struct Branch {
    std::shared_ptr<const Branch> parent;
    std::shared_ptr<const Formula> condition;  ///< One object for both sides.
    bool holds = true;
    int depth = 1;
  };

  /// Narrows the axes to what the facts allow.
  void tighten();

  const Question* question_;
  std::vector<Axis> axes_;
  /// The conditions of the branches, and among them what the source needs to stay in memory.
  std::vector<std::pair<std::shared_ptr<const Formula>, bool>> facts_;
  std::shared_ptr<const Branch> branch_;
  bool isEmpty_ = false;
  bool omitsWraps_ = false;
  bool isDetached_ = false;  ///< It is no part of the whole.
};

}  // namespace lanesmith::prove
