// Sets of values of the integer arguments, small or regular enough for one symbolic execution each.
#pragma once

#include <map>
#include <vector>

#include "exec/execute.h"
#include "term/bounded.h"

namespace lanesmith::prove {

/// The values `period * count + remainder` of one integer.
struct Axis {
  int64_t period = 1;
  term::Range count;
  term::Range remainder;

  [[nodiscard]] term::Range values() const {
    return {period * count.low + remainder.low, period * count.high + remainder.high};
  }
};

/// The values that a solver chose for some variables.
using Model = std::map<term::Symbol, uint64_t>;

struct Box {
  std::vector<Axis> axes;
  bool refineMasks = true;
  /// Whether to try the hypothesis that both programs' loops carry the same values, such as one accumulator.
  bool pairCarried = true;

  /// The box of these values alone.
  [[nodiscard]] static Box at(const std::vector<int64_t>& integers);

  /// Each axis as a term of 64 bits.
  [[nodiscard]] std::vector<term::Term> terms(term::Pool& pool) const;
  /// `model`, with the value nearest to zero for each variable of the box that it leaves out or puts outside.
  [[nodiscard]] Model complete(Model model) const;
  /// The value of each axis under such a model.
  [[nodiscard]] std::vector<int64_t> integers(const Model& model = {}) const;
  /// The least sum of the absolute values of a point in it.
  [[nodiscard]] term::Wide magnitude() const;

  /// Boxes that cover exactly this one and come nearer to what `undecided` needs. None, if no division helps.
  [[nodiscard]] std::vector<Box> divide(const exec::Undecided& undecided) const;
};

}  // namespace lanesmith::prove
