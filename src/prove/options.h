#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ir/type.h"
#include "support/deadline.h"

namespace lanesmith::prove {

/// What is known about one argument of the source.
struct Constraint {
  /// An integer lies in this closed range. For a float, both ends are its bits.
  std::optional<std::pair<int64_t, int64_t>> range;
  /// The first bytes of a buffer or register.
  std::vector<uint8_t> bytes;
};

/// The lanes of a physical register that a logical vector's layout leaves unused.
enum class Gaps : uint8_t { Arbitrary, Zero };

struct Options {
  std::map<int, Constraint> arguments;  ///< By position.

  std::vector<std::string> assume;  ///< Facts about the integer arguments, as C expressions.
  bool infer = false;               ///< Whether to add the facts under which nothing faults.
  /// With `infer`: the facts to start from, such as those of another instance of the template.
  std::vector<std::string> firstGuesses;
  /// With `infer`: a comparison may also bound the sizes to spare cases, as lint does. That could hide a
  /// difference, so it is only for a caller that will test the preconditions at run time.
  bool mayBoundSizes = false;
  /// Pairs of pointer arguments. The proof also covers the calls in which the two are one buffer.
  std::vector<std::pair<int, int>> inPlace;
  bool noNanInputs = false;
  bool nansEqual = false;
  bool reorderReductions = false;
  /// The source's sums that have `reassoc` are open to any order. `verify` sets this itself.
  bool anyOrder = false;
  /// The pointer arguments whose final contents count. With none given, all memory does.
  std::vector<int> compareOnly;
  /// How far past the source's accesses the target may read through a pointer argument.
  int64_t overRead = ir::kDefaultOverRead;
  /// Where a logical vector of one program pairs with physical registers of the other: what the gaps of an
  /// argument hold, and what those of a result must hold.
  Gaps gapsIn = Gaps::Arbitrary;
  Gaps gapsOut = Gaps::Arbitrary;

  /// Receives each query that Z3 answered "unsat", as SMT-LIB, in a fixed order.
  std::function<void(const std::string&)> emitQuery;
  Deadline deadline;
  /// For a caller that has other things to try. Unlike a deadline, these end a proof at the same point on
  /// every machine: what all queries may take in Z3's units, and all cases in those of `limits::kWork`.
  std::optional<int64_t> mostSolverEffort;
  std::optional<int64_t> mostWork;
};

}  // namespace lanesmith::prove
