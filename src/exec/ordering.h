// Finds hazards: two accesses to the same bytes, one of them a store, that nothing orders.
#pragma once

#include <array>
#include <bitset>
#include <deque>
#include <functional>
#include <map>
#include <vector>

#include "exec/memory.h"
#include "ir/program.h"

namespace lanesmith::exec {

/// Stands for the loads that a value was computed from. 0 is none.
using Origin = uint32_t;

/// The pipe that sets it, the pipe that waits for it, and its event.
using Flag = std::tuple<isa::Pipe, isa::Pipe, int64_t>;

/// Bytes of one page that an access at a computed address would race for, if it reached them.
struct Exposure {
  uint64_t serial = 0;  ///< Of the instruction that computes the address.
  bool isStore = false;
  bool dependent = false;  ///< Only a data dependence orders the two accesses.
  Position page;
  std::bitset<kPageBytes> bytes;
};

class Ordering {
 public:
  struct Hazard {
    const ir::Op* earlier;
    Position at;
    term::Term when;
    std::string explanation;  ///< What the earlier access does, and what would order the two.
  };

  /// Starts an instruction whose operands have these origins.
  void begin(const ir::Op& op, std::span<const Origin> operands);
  /// Counts the instructions that have started.
  [[nodiscard]] uint64_t serial() const { return serial_; }
  /// The origin of that instruction's results.
  [[nodiscard]] Origin origin();

  /// Records an access of the present instruction to the bytes from `at` that are `enabled`. Two stores that
  /// are both `indexed` by data are taken to stay apart.
  [[nodiscard]] std::vector<Hazard> access(isa::Pipe pipe, bool isStore, const Position& at,
                                           std::span<const term::Term> enabled, bool indexed);
  [[nodiscard]] std::vector<Exposure> takeExposures() { return std::move(exposures_); }

  /// The flags that are set and not yet waited for, each as often as it is.
  [[nodiscard]] std::vector<Flag> pendingFlags() const;
  /// False if the event waits for a flag that is not set.
  [[nodiscard]] bool sync(const isa::Sync& event);
  void enterScope();
  void leaveScope();

 private:
  static constexpr size_t kPipes = static_cast<size_t>(isa::Pipe::All);
  /// For each pipe, the last of its epochs that is known to be complete.
  using Clock = std::array<uint32_t, kPipes>;

  struct Access {
    const ir::Op* op;
    uint64_t serial;  ///< Of its instruction.
    uint32_t epoch;
    uint32_t scope;
    Origin origin;  ///< Of a load's results.
    isa::Pipe pipe;
    uint8_t group;  ///< Its index among the kinds of access that `mem_bar` tells apart.

    [[nodiscard]] bool isStore() const { return group % 2 == 1; }
  };
  struct Record {
    Access access;
    std::bitset<kPageBytes> bytes;
    std::vector<term::Term> enabled;  ///< Empty if all of `bytes` are.
  };
  struct History {
    std::vector<Record> loads;
    std::vector<Record> stores;
    std::vector<Record> scatters;
  };

  [[nodiscard]] Origin merge(Origin a, Origin b);
  [[nodiscard]] Access describe(isa::Pipe pipe, bool isStore);
  [[nodiscard]] bool synchronized(const Access& earlier, const Access& later) const;
  /// Whether `later`, of the present instruction, uses what `earlier` loaded on the same pipe.
  [[nodiscard]] bool dependent(const Access& earlier, const Access& later) const;
  [[nodiscard]] bool dependsOn(Origin load) const;
  void startIndexed(const Access& access, isa::BufferId buffer);
  void expose(const Access& indexed, const Record& plain, const Position& page);
  void check(const std::vector<Record>& earlier, const Record& later, const Position& page,
             std::vector<Hazard>& hazards) const;
  void fence(std::string_view kind);
  [[nodiscard]] Clock& clockOf(isa::Pipe pipe);
  [[nodiscard]] Clock signal(isa::Pipe pipe);
  void await(isa::Pipe pipe, const Clock& signalled);

  const ir::Op* op_ = nullptr;
  uint64_t serial_ = 0;
  Origin operands_ = 0;
  Origin loaded_ = 0;
  std::vector<std::pair<Origin, Origin>> parents_{{0, 0}};

  uint32_t scope_ = 0;
  int scopeDepth_ = 0;
  /// By earlier and later group: the last barrier's serial.
  std::array<std::array<uint64_t, 4>, 4> fenced_{};
  std::array<Clock, kPipes> clocks_{};
  std::map<Flag, std::deque<Clock>> flags_;
  std::map<int64_t, Clock> locks_;
  std::map<Position, History> pages_;
  std::map<isa::BufferId, std::vector<Access>> indexed_;
  std::vector<Exposure> exposures_;
};

}  // namespace lanesmith::exec
