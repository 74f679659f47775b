// Finds hazards: two accesses to the same bytes, one of them a store, that nothing orders.
#pragma once

#include <array>
#include <bitset>
#include <map>
#include <vector>

#include "exec/dependences.h"
#include "exec/memory.h"
#include "exec/pipes.h"
#include "ir/program.h"

namespace lanesmith::exec {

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
    bool withinPipe = false;  ///< Two transfers of one DMA pipe write the same bytes.
  };

  /// Starts an instruction whose operands have these origins.
  void begin(const ir::Op& op, std::span<const Origin> operands);
  /// Counts the instructions that have started.
  [[nodiscard]] uint64_t serial() const { return serial_; }
  /// The origin of that instruction's results.
  [[nodiscard]] Origin origin() const { return loaded_ != 0 ? loaded_ : operands_; }
  [[nodiscard]] Origin merge(Origin a, Origin b) { return dependences_.merge(a, b); }

  /// Records an access of the present instruction to the bytes from `at` that are `enabled`. Two stores that
  /// are both `indexed` by data are taken to stay apart.
  [[nodiscard]] std::vector<Hazard> access(isa::Pipe pipe, bool isStore, const Position& at,
                                           std::span<const term::Term> enabled, bool indexed);
  [[nodiscard]] std::vector<Exposure> takeExposures() { return std::move(exposures_); }

  [[nodiscard]] Unsettled unsettled() const { return pipes_.unsettled(); }

  [[nodiscard]] Pipes::Effect sync(const isa::Sync& event);
  void enterScope();
  void leaveScope();

 private:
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

  [[nodiscard]] Access describe(isa::Pipe pipe, bool isStore);
  [[nodiscard]] bool synchronized(const Access& earlier, const Access& later) const;
  /// Whether `later`, of the present instruction, uses what `earlier` loaded, or what a load did that waited
  /// for it.
  [[nodiscard]] bool dependent(const Access& earlier, const Access& later) const;

  void startIndexed(const Access& access, isa::BufferId buffer);
  void expose(const Access& indexed, const Record& plain, const Position& page);
  void check(const std::vector<Record>& earlier, const Record& later, const Position& page,
             std::vector<Hazard>& hazards) const;
  void fence(std::string_view kind);

  const ir::Op* op_ = nullptr;
  uint64_t serial_ = 0;
  Origin operands_ = 0;
  Origin loaded_ = 0;
  Dependences dependences_;

  uint32_t scope_ = 0;
  int scopeDepth_ = 0;
  std::array<Fences, 4> fenced_{};  ///< By the group that waits.
  Pipes pipes_;
  std::map<Position, History> pages_;
  std::map<isa::BufferId, std::vector<Access>> indexed_;
  std::vector<Exposure> exposures_;
};

}  // namespace lanesmith::exec
