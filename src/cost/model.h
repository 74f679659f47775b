// The parameters of one scenario, as the scheduler reads them.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cost/timing.h"

namespace lanesmith::cost {

inline constexpr int kPipes = 2;
inline constexpr int kMemorySlots = 2;
/// No parameter is larger.
inline constexpr int kLargestParameter = 1000;

/// Instructions that can wait in one pipe.
inline constexpr int kLongestQueue = 32;

/// Where an instruction runs. Those from `Arithmetic` on lie in the compute pipes.
enum class SubUnit : uint8_t {
  None,
  Barrier,
  Load,
  Store,
  Arithmetic,
  Convert,
  CrossLane,
  Special,
  Predicate
};
inline constexpr size_t kSubUnitCount = 9;

/// `docs/cost-model.md` says what each means.
struct Machine {
  int entry = 0;
  int exit = 0;
  int firstLoop = 0;
  int laterLoop = 0;
  int dispatchWidth = 1;
  int dispatchToStart = 0;
  int computeWindow = 1;
  int memoryWindow = 1;
  int physicalRegisters = 1;
  int registerRelease = 1;
  int inFlight = 1;
  int loadToCompute = 1;
  int loadToStore = 1;
  int bypass = 0;
  int slowBypass = 0;
  int storeBypass = 0;
  int sharedQueue = 0;
  int loadsFirst = 0;
  int bankConflicts = 0;

  // A timing file may leave these out. Each then has the value that takes its mechanism out of the model.
  int nestedLoop = 0;
  int earlySetup = 0;
  int queuedScopes = 0;
  int softwareLoop = 1;
  int scalarOp = 0;
  int scalarDivide = 0;
  int splitResults = 0;
  int physicalMasks = kLargestParameter;
  int releaseOnCompletion = 0;
  int pipeQueue = 1;
  int sharedShuffles = 1;
  int specialInFlight = 1;
  int specialSwitch = 0;
  int storeDelay = 0;
  int writeBuffer = 1;

  /// Whether `unit` waits in the queue of plain arithmetic.
  [[nodiscard]] bool sharesQueue(SubUnit unit) const {
    return unit == SubUnit::Arithmetic ||
           (sharedQueue != 0 &&
            (unit == SubUnit::Convert || (unit == SubUnit::CrossLane && sharedShuffles != 0)));
  }

  bool operator==(const Machine&) const = default;
};

struct Rate {
  SubUnit unit = SubUnit::None;
  int latency = 0;
  int interval = 1;      ///< The least gap between starts in one queue.
  int slots = 1;         ///< Of a load or store: how many of a cycle's memory slots it takes.
  int passCycles = 1;    ///< Of a load or store: the cycles that each further row in one bank takes.
  int randomPasses = 1;  ///< Of a gather or scatter whose indices come from the data: the rows in one bank.
  int inFlight = 1;      ///< Whether it takes one of the places of `Machine::inFlight`.
  int adder = 0;         ///< Whether it waits for the adder of its pipe.
  int holdsAdder = 0;    ///< The cycles from its start until that adder is free.

  bool operator==(const Rate&) const = default;
};

/// The ops that one entry of the timing file covers. An empty list allows anything.
struct Pattern {
  std::string name;
  std::vector<std::string> ops, dists, masks, from, to, kinds;
  bool assumed = false;  ///< Some figure of its `Rate` has no evidence.
};

/// A number that calibration may set to `least`, `least + step`, and so on up to `most`.
struct Fitted {
  std::string name;
  int least = 0;
  int most = 0;
  int step = 1;
  bool graded = true;  ///< As fitted. Otherwise its value does not come from the measurements.
};

struct Model {
  Machine machine;
  /// One of each for every entry. The first pattern that matches decides, and the last matches anything.
  std::vector<Pattern> patterns;
  std::vector<Rate> rates;
  std::vector<Fitted> fitted;

  /// The number called `machine.KEY` or `ENTRY.KEY`, or null if there is none.
  [[nodiscard]] int* parameter(std::string_view name);

  /// The entry for `op`, whose mask was made for lanes of `maskBytes`; nothing if it is no vector
  /// instruction.
  [[nodiscard]] std::optional<size_t> classify(const ir::Function& function, const ir::Op& op,
                                               int maskBytes) const;
  [[nodiscard]] Use use(const Rate& rate) const;
  [[nodiscard]] bool limitsInFlight(const Rate& rate) const {
    return rate.unit >= SubUnit::Arithmetic && rate.inFlight != 0 &&
           (rate.unit != SubUnit::Special || machine.specialInFlight != 0);
  }
  /// The least gap from the start of `producer` to the start of an instruction on `consumer`.
  [[nodiscard]] int forwarding(const Rate& producer, SubUnit consumer) const;
};

inline int Model::forwarding(const Rate& producer, SubUnit consumer) const {
  constexpr int kLeastGap = 2;
  if (producer.unit >= SubUnit::Arithmetic) {
    const bool slow = producer.unit == SubUnit::Special || producer.unit == SubUnit::CrossLane ||
                      consumer == SubUnit::Special;
    const int saved = consumer == SubUnit::Store ? machine.storeBypass
                      : slow                     ? machine.slowBypass
                                                 : machine.bypass;
    return std::max(kLeastGap, producer.latency - saved);
  }
  if (producer.unit == SubUnit::Barrier) return producer.latency;
  // One access hands the next its alignment state.
  if (producer.unit == SubUnit::Store || consumer == SubUnit::Load) return 1;
  const int gap = consumer == SubUnit::Store ? machine.loadToStore : machine.loadToCompute;
  // The gaps were measured for a plain load, which a store may follow one cycle before it completes.
  return gap + std::max(0, producer.latency - 1 - machine.loadToStore);
}

/// A key of the timing file, and the least value it takes.
template <typename Owner>
struct Field {
  std::string_view key;
  int Owner::* member;
  int least = 0;
  int most = kLargestParameter;
  bool optional = false;
};
[[nodiscard]] std::span<const Field<Machine>> machineFields();
[[nodiscard]] std::span<const Field<Rate>> rateFields();

/// The mask that `op` runs under, if it has one.
[[nodiscard]] std::optional<ir::ValueId> maskOperand(const ir::Function& function, const ir::Op& op);

}  // namespace lanesmith::cost
