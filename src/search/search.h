// Finds the best lowerings of a problem. The search is not trusted: its caller proves what it keeps.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cost/timing.h"
#include "isa/isa.h"
#include "search/lowering.h"
#include "search/problem.h"
#include "support/deadline.h"

namespace lanesmith::search {

struct Progress {
  std::string_view engine;  ///< "layout" or "byte".
  int depth = 0;            ///< The number of shuffles, or of instructions, now being tried.
  int64_t nodes = 0;
  int lowerings = 0;  ///< On the front so far.
};

/// Effort is counted in nodes, so that only the deadline can make two runs differ.
struct Options {
  /// About a million nodes take a second. Eight times as many are tried before giving up with no lowering. 0
  /// turns the layout search off.
  int64_t layoutNodes = 30'000;
  /// About 100,000 nodes take a second. This much is spent on every problem.
  int64_t byteNodes = 0;
  /// Spent by the byte search instead, if that is more, where layouts fit the problem badly or not at all.
  int64_t fallbackNodes = 10'000;
  /// The byte search tries no longer programs.
  int byteInstructions = 256;
  /// The registers that the tile may use.
  RegisterCount registers;
  /// When it passes, the search returns what it has.
  Deadline deadline;
  /// Called now and then, by one thread at a time.
  std::function<void(const Progress&)> progress;
};

enum class Optimality : uint8_t {
  MeetsBound,   ///< The first lowering's port bound is `Result::bound`.
  BestInClass,  ///< Nothing in `Result::searched` has a lower port bound.
  BestFound,
};
/// "meets-bound", "best-in-class" or "best-found".
[[nodiscard]] std::string_view name(Optimality optimality);

enum class Stop : uint8_t { Exhausted, LengthLimit, NodeLimit, Deadline };
/// "exhausted", "length-limit", "node-limit" or "deadline".
[[nodiscard]] std::string_view name(Stop stop);

/// What every lowering over the modelled instructions takes at least.
struct Bound {
  int instructions = 0;
  cost::Use use{};

  [[nodiscard]] double cycles() const;
};

struct Result {
  /// None is worse than another in every one of: instructions, and the use of each unit under the default and
  /// under the worst scenario. Sorted by port bound, then by instructions. Empty if none was found.
  std::vector<Lowering> front;
  Bound bound;
  Optimality optimality = Optimality::BestFound;
  /// The class of programs that was searched to the end, in words; empty if none was.
  std::string searched;
  Stop stop = Stop::Exhausted;
  int64_t nodes = 0;
};

class Library;

/// Derives moves from the specs as problems need them, and keeps them: make one, and solve many problems with
/// it. Cheap to copy, and safe to share between threads.
class Searcher {
 public:
  /// `filter`, if given, says which forms the target language has.
  Searcher(const isa::Isa& isa, const cost::Timing& timing,
           std::function<bool(const isa::Form&)> filter = {});

  /// Runs on the current TBB arena. Throws `Error` for a malformed problem, and for an `Apply` that the specs
  /// do not allow or that does not work lane by lane.
  [[nodiscard]] Result solve(const Problem& problem, const Options& options = {}) const;

 private:
  std::shared_ptr<const Library> library_;
};

}  // namespace lanesmith::search
