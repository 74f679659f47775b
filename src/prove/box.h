// Sets of values of the integer arguments, small or regular enough for one symbolic execution each.
#pragma once

#include <map>
#include <vector>

#include "exec/execute.h"
#include "term/bounded.h"

namespace lanesmith::prove {

/// Whole turns of an integer round a narrower type, such as a 16-bit trip count.
struct Laps {
  int64_t length = 0;
  Range count;

  auto operator<=>(const Laps&) const = default;
};

/// The values `period * count + remainder` of one integer, plus its laps.
struct Axis {
  int64_t period = 1;
  Range count;
  Range remainder;
  Range domain = count;  ///< All the values of the integer, whatever the box.

  std::vector<Laps> laps;

  [[nodiscard]] Range values() const;
  auto operator<=>(const Axis&) const = default;
};

/// The values that a solver chose for some variables.
using Model = std::map<term::Symbol, uint64_t>;

struct Box {
  std::vector<Axis> axes;
  bool refineMasks = true;
  /// Whether to try the hypothesis that both programs' loops carry the same values, such as one accumulator.
  bool pairCarried = true;
  bool guardLoops = false;  ///< As in `exec::Setting`.

  auto operator<=>(const Box&) const = default;

  /// The box of these values alone.
  [[nodiscard]] static Box at(const std::vector<int64_t>& integers);

  /// Of a count, a remainder or a number of laps.
  [[nodiscard]] const Range& valuesOf(term::Symbol variable) const;
  [[nodiscard]] Range& valuesOf(term::Symbol variable);
  /// Each axis as a term of 64 bits.
  [[nodiscard]] std::vector<term::Term> terms(term::Pool& pool) const;
  /// `model`, with the value nearest to zero for each variable of the box that it leaves out or puts outside.
  [[nodiscard]] Model complete(Model model) const;
  /// The value of each axis under such a model.
  [[nodiscard]] std::vector<int64_t> integers(const Model& model = {}) const;
  /// The least sum of the absolute values of a point in it.
  [[nodiscard]] Wide magnitude() const;

  /// Boxes that cover this one and come nearer to what `undecided` needs. None, if no division helps. Only
  /// for `Unroll` may they hold further values of the domain, so that neighbours give the same boxes.
  [[nodiscard]] std::vector<Box> divide(const exec::Undecided& undecided) const;
};

}  // namespace lanesmith::prove
