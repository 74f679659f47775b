// The timing file: what each instruction costs, under each reading of the facts that are still open.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "ir/program.h"
#include "support/arithmetic.h"
#include "support/files.h"

namespace lanesmith::cost {

/// What instructions compete for.
enum class Unit : uint8_t {
  Load,       ///< The two load ports.
  Store,      ///< The store port.
  Memory,     ///< The two memory slots of a cycle, which loads and stores share.
  Compute,    ///< The ordinary queues of the two compute pipes.
  CrossLane,  ///< The first pipe alone, to which shuffles and reductions are confined.
  Special,    ///< The exp and div queues of the two pipes.
  Predicate,  ///< The mask queues of the two pipes.
};
inline constexpr size_t kUnitCount = 7;

/// "load", "store", "memory", "compute", "cross-lane", "special" or "predicate".
[[nodiscard]] std::string_view name(Unit unit);

/// Time on a unit is counted in half cycles, since most units come in pairs.
inline constexpr int kTicksPerCycle = 2;

/// Ticks on each `Unit`. Uses add up, and no schedule takes less than the largest sum: the port bound.
using Use = std::array<int64_t, kUnitCount>;

struct Model;

/// One complete set of parameters.
struct Scenario {
  std::string name;
  std::string description;
  std::shared_ptr<const Model> model;
};

/// Cheap to copy, and safe to share between threads.
class Timing {
 public:
  [[nodiscard]] static Timing builtin();
  /// Throws a located `Error`.
  [[nodiscard]] static Timing parse(const NamedText& file);

  /// The first is "default", the best fit.
  [[nodiscard]] std::span<const Scenario> scenarios() const { return *scenarios_; }
  /// Changes whenever any prediction may.
  [[nodiscard]] const std::string& hash() const { return hash_; }

 private:
  std::shared_ptr<const std::vector<Scenario>> scenarios_;
  std::string hash_;
};

/// What one execution of `op` takes of each unit. Only the op's name and attributes and the types of its
/// operands and results count. All zeros for what is no vector instruction, such as a bitcast.
[[nodiscard]] Use useOf(const Scenario& scenario, const ir::Function& function, const ir::Op& op);

/// The cycles for which `ticks` keep a unit busy.
[[nodiscard]] constexpr int64_t cyclesOf(int64_t ticks) { return ceilDiv(ticks, kTicksPerCycle); }

/// The cycles of a vector scope that do not shrink with its work: entry, exit, and one load and store's
/// latency.
[[nodiscard]] int overheadOf(const Scenario& scenario);

}  // namespace lanesmith::cost
