// Executing a program over any terms: control flow, memory, faults and ordering.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "exec/memory.h"
#include "exec/races.h"
#include "exec/run.h"
#include "support/limits.h"

namespace lanesmith::exec {

/// Thrown when the execution cannot go on unless `term` is a constant.
struct Undecided {
  term::Term term;
  Location where;
  std::vector<std::pair<const ir::Op*, term::Term>> loops;  ///< Those that are open, and their variables.
};

/// How the trips of a loop, or the bytes of a copy, are taken: `head` of them one by one, then `count`
/// iterations of `unroll` each, of which one is executed and stands for all, and then the rest one by one.
struct Partition {
  int64_t head = 0;
  int64_t unroll = 1;
  term::Term count;
  bool reversed = false;  ///< The loop's variable counts the iterations from the last.
};

/// Makes the choices of a symbolic execution. No choice can make it wrong. A guide may throw, to try again
/// with fewer values.
class Guide {
 public:
  virtual ~Guide() = default;

  /// For a positive number of `trips` that is no constant.
  [[nodiscard]] virtual Partition divide(const ir::Op& op, term::Term trips, const Loop* outer) = 0;
  /// Before code is executed under a `condition` that is no constant.
  virtual void branch(term::Term condition) = 0;
};

/// What one execution has found that the next must do to be right. Any contents are sound.
struct Lessons {
  using Place = std::pair<const ir::Op*, isa::BufferId>;
  std::set<Place> flushed;  ///< The pages of this buffer are folded into its base before this loop.
  std::set<Place> carried;  ///< And the loop carries that base, since its iterations share bytes.
  std::set<std::pair<const ir::Op*, std::string>> specials;  ///< The loop carries this special register.
  std::set<std::pair<const ir::Op*, size_t>> irregular;      ///< This integer of the loop has no closed form.
  bool carryAll = false;  ///< Each loop carries each buffer that it writes.

  bool operator==(const Lessons&) const = default;
};

/// A fault that takes place where `when` holds.
struct Risk {
  Fault fault;
  term::Term when;
  term::Term address;  ///< Of a misaligned access, and the multiple that it should be.
  int alignment = 1;
};

struct Setting {
  Symbols* symbols = nullptr;
  Memory::Initial initial;
  /// How many bytes a buffer holds. An access at a known address outside them is a fault.
  std::function<int64_t(isa::BufferId)> capacity;
  /// The buffers outside which a read gives zeros and a write is dropped, with no fault.
  std::set<isa::BufferId> lenient;
  /// The value of a special register on entry, or no term for its usual one.
  std::function<term::Term(std::string_view)> special;
  /// Gives the bits of an undefined value; they are variables if it is not set.
  std::function<term::Term(int)> undefined;
  /// Sees what a scalar load gives, where control flow or addresses depend on it.
  std::function<void(const ir::Type&, term::Term)> steers;
  /// The function whose arguments the buffers are numbered and named after, if not the one that runs.
  const ir::Function* namer = nullptr;

  enum class Data : uint8_t {
    Followed,
    Unknown,  ///< An op that only computes registers gives values of which nothing is known.
    Skipped,  ///< As in `RunOptions::skipData`.
  };
  Data data = Data::Followed;
  bool keepGoing = false;  ///< Only leaving memory stops the execution; other faults become risks.
  bool ignoreFaults = false;

  /// Without these, a loop must have a known number of trips.
  Guide* guide = nullptr;
  Lessons* lessons = nullptr;
  Memory::NormalForm normalForm = [](term::Term term) { return term; };

  Observer* observer = nullptr;
  Deadline deadline;
  int64_t mostWork = limits::kWork;
  int64_t* work = nullptr;  ///< If set, grows by the work done, in the units of `limits::kWork`.
};

/// What instructions change.
struct State {
  Memory memory;
  Ordering ordering;
  std::map<std::string, term::Term, std::less<>> specials;  ///< Those that were set, and CTRL.
  int64_t undefined = 0;                                    ///< Counts the undefined values.
};

struct Outcome {
  State state;
  std::vector<isa::Value> results;
  std::optional<Fault> fault;  ///< What stopped the execution, whatever the variables' values.
  std::vector<Risk> risks;     ///< The faults that depend on the variables, or that do not stop it.
  std::vector<std::pair<Signal, Fault>> flagsSetTwice;
  std::deque<Footprint> footprints;
  std::deque<Loop> loops;
  std::set<const isa::Fact*> facts;
  std::vector<const ir::Op*> undefinedBy;  ///< By the name of the variable.
  bool usedUnknown = false;                ///< Some load may overlap the stores of another iteration.

  explicit Outcome(State initial) : state(std::move(initial)) {}
  Outcome(Outcome&&) = default;  ///< There is no copy, since its parts point at each other.
};

/// Wherever the program stays in memory, the outcome's terms have the values that a run would give.
[[nodiscard]] Outcome execute(const Program& program, const std::vector<isa::Value>& arguments,
                              const Setting& setting);

/// The races of `outcome`, which the other operands made. A race for bytes of a load that reach no store,
/// result or address is left out.
[[nodiscard]] std::vector<Race> liveRaces(const Program& program, const std::vector<isa::Value>& arguments,
                                          const Setting& setting, const Outcome& outcome);

}  // namespace lanesmith::exec
