// The parameters of one scenario, as the scheduler reads them.
#pragma once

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

/// `docs/cost-model.md` says what each means. The last three are switches.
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

  bool operator==(const Machine&) const = default;
};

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

struct Rate {
  SubUnit unit = SubUnit::None;
  int latency = 0;
  int interval = 1;  ///< The least gap between starts in one queue.
  int slots = 1;     ///< Of a load or store: how many of a cycle's memory slots it takes.

  bool operator==(const Rate&) const = default;
};

/// The ops that one entry of the timing file covers. An empty list allows anything.
struct Pattern {
  std::string name;
  std::vector<std::string> ops, dists, masks, from, to;
  bool assumed = false;  ///< Some figure of its `Rate` has no evidence.
};

/// A number that calibration may set to `least`, `least + step`, and so on up to `most`.
struct Fitted {
  std::string name;
  int least = 0;
  int most = 0;
  int step = 1;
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
  /// The least gap from the start of `producer` to the start of `consumer`.
  [[nodiscard]] int forwarding(const Rate& producer, const Rate& consumer) const;
};

/// A key of the timing file, and the least value it takes.
template <typename Owner>
struct Field {
  std::string_view key;
  int Owner::* member;
  int least = 0;
  int most = kLargestParameter;
};
[[nodiscard]] std::span<const Field<Machine>> machineFields();
[[nodiscard]] std::span<const Field<Rate>> rateFields();

/// The mask that `op` runs under, if it has one.
[[nodiscard]] std::optional<ir::ValueId> maskOperand(const ir::Function& function, const ir::Op& op);

}  // namespace lanesmith::cost
