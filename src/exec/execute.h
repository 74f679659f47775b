// Executing a program over any terms: control flow, memory, faults and ordering.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "exec/memory.h"
#include "exec/ordering.h"
#include "exec/run.h"

namespace lanesmith::exec {

/// Thrown when the integer arguments, as they were given, leave open something that shapes the execution. The
/// caller divides their values as `need` says, and tries again.
struct Undecided {
  enum class Need : uint8_t {
    Narrow,    ///< The values of `term` must lie within `amount` of each other.
    Mask,      ///< The bit `term` of a mask would be easier to reason about over fewer values.
    Fewer,     ///< The variables of `term` must have fewer values.
    Unroll,    ///< The loops that the variables of `term` count cannot be taken by periods.
    Cut,       ///< The variable `term` must be below `amount`, or not.
    Multiple,  ///< The period of the count `term` must be `amount` times as long.
    Borrow,    ///< `amount` periods must move from the count `term` to its remainder.
  };
  Need need = Need::Narrow;
  term::Term term;
  int64_t amount = 0;
  Location where;
};

/// The bytes that one access may touch.
struct Footprint {
  Position at;
  int64_t length = 0;
  /// It certainly touches the bytes this far from `at`, and that far. Nothing is certain if they are equal.
  int64_t sureBegin = 0;
  int64_t sureEnd = 0;
  bool isStore = false;
  bool uniform = false;  ///< It touches all of its bytes, or none.
  term::Term when;       ///< Whether it touches any byte.
  /// For each byte, whether it is touched. Kept only if it is not `uniform`, and the data decides where it
  /// lands.
  std::vector<term::Term> enabled;
  term::Term exactLength;  ///< Of a copy, which touches every byte up to there.
  term::Term period;  ///< If it stands for an access in each period of a loop: the variable that counts them.
  const ir::Op* op = nullptr;
  uint64_t serial = 0;  ///< Tells the executions of instructions apart.
};

/// A fault that takes place where `when` holds.
struct Risk {
  Fault fault;
  term::Term when;
};

/// What kernels commonly get away with, so that it is a fault only in a target whose source does without it.
struct Liberty {
  enum class Kind : uint8_t { UnorderedTransfers, FlagSetTwice };

  Kind kind = Kind::UnorderedTransfers;
  Risk risk;

  [[nodiscard]] auto key() const { return std::pair(kind, risk.fault.buffer); }
};

/// One term of a value that a loop carries through its periods with no closed form. A variable stands for it.
struct Carried {
  term::Term entry;  ///< Its value before the first period.
  term::Term next;   ///< Its value after a period, given `Outcome::carried`'s key before it.
  term::Term last;   ///< The variable for its value after the last period.
};

struct Setting {
  term::Pool* pool = nullptr;
  Memory::Initial initial;
  /// How many bytes a buffer holds. An access at a known address outside them is a fault.
  std::function<int64_t(isa::BufferId)> capacity;
  /// The buffers outside which a read gives zeros and a write is dropped, with no fault.
  std::set<isa::BufferId> lenient;
  /// The value of a special register on entry, or no term for its usual one.
  std::function<term::Term(std::string_view)> special;
  /// Gives an arbitrary value of a width; zeros if it is not set.
  std::function<term::Term(int, const ir::Op&)> junk;

  /// The function whose arguments the buffers are numbered and named after, if not the one that runs.
  const ir::Function* namer = nullptr;

  bool keepGoing = false;  ///< Only leaving memory stops the execution; other faults become risks.
  bool skipData = false;   ///< As in `RunOptions`.
  bool ignoreFaults = false;
  bool footprints = false;   ///< Whether to record them.
  bool refineMasks = false;  ///< Whether to throw `Undecided` for a mask.
  /// A loop whose trip count is tabulated runs to the greatest, the doubtful iterations under a guard.
  bool guardLoops = false;
  /// Two executions with the same number use the same variables for their `Carried` terms, in order.
  int carriedNames = 0;
  Observer* observer = nullptr;
  Deadline deadline;
  int64_t* work = nullptr;  ///< If set, grows by the work done, in the units of `limits::kWork`.
};

struct Outcome {
  Memory memory;
  std::vector<isa::Value> results;
  std::optional<Fault> fault;  ///< What stopped the execution, whatever the variables' values.
  std::vector<Risk> risks;     ///< Hazards, and the faults that depend on the variables.
  std::vector<Footprint> footprints;
  std::vector<Exposure> exposures;
  std::map<term::Symbol, Carried> carried;
  std::set<const isa::Fact*> facts;
  std::vector<Liberty> liberties;
  Unsettled unsettled;
  /// The special registers that it has set and that later DMA repeats by.
  std::map<std::string, term::Term, std::less<>> counts;
  term::Term changedCtrl;  ///< The CTRL register at the end, if it may not be what it was on entry.
};

/// A loop whose trip count is a multiple of a `space::kCount` variable, plus a constant, is not unrolled. One
/// period of it runs, at a symbolic place, and then the iterations that are left. That stands for the whole
/// loop only if the periods touch separate bytes, which the caller must check from the footprints.
[[nodiscard]] Outcome execute(const Program& program, const std::vector<isa::Value>& arguments,
                              const Setting& setting);

}  // namespace lanesmith::exec
