// What the search finds: in one case, and in all of them.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "prove/guess/plan.h"
#include "prove/guess/points.h"
#include "prove/guess/replay.h"

namespace lanesmith::prove {

/// How far to go on with goals that cheap means leave open.
enum class Persistence : uint8_t {
  None,
  /// A float reduction is put off, since it may only be in another order.
  AllButReductions,
  All,
};

/// Why a goal was given up, for whoever would try again with other options.
struct Doubt {
  std::string reason;  ///< Empty if there is no doubt.
  bool onlyNanBits = false;
  bool putOff = false;
};

/// A place in the text, and what goes wrong there.
using FaultKey = std::pair<std::string, exec::Fault::Kind>;
[[nodiscard]] inline FaultKey keyOf(const exec::Fault& fault) { return {fault.where.str(), fault.kind}; }

/// An undefined value, and the buffer or the result that it reaches.
using Leak = std::pair<const ir::Op*, std::string>;

struct Report {
  std::optional<Proved> proved;
  std::vector<Task> parts;  ///< To be visited in the case's place.
  std::vector<Violation> violations;
  Doubt doubt;
  bool reduces = false;  ///< A goal that failed holds a float reduction.

  /// The question must first change: by an integer in memory to range over, or by a precondition.
  std::optional<std::pair<exec::InputByte, ir::Element>> field;
  std::string precondition;

  std::optional<Point> outside;   ///< The source seems to leave memory here.
  std::optional<Point> excluded;  ///< The same, within the ranges that the user gave.
  /// The case, narrowed to the domain, and its number of loops. Nothing if the source did not run to its end.
  std::optional<Case> ran;
  size_t loops = 0;
  bool produces = false;  ///< The source stores or returns something.
  bool hasEffect = false;
  bool staysInside = false;  ///< No access of the source can leave memory.
  std::vector<Leak> leaks;
  Reliance reliance;
  std::set<std::string> audited;
  int64_t work = 0;
};

}  // namespace lanesmith::prove
