// Which accesses are known to be complete when another starts.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "exec/dependences.h"
#include "exec/pipes.h"

namespace lanesmith::exec {

/// When an access takes place, and what it has waited for.
struct Stamp {
  uint64_t serial = 0;  ///< Of its instruction.
  isa::Pipe pipe = isa::Pipe::Vector;
  uint8_t group = 0;  ///< The index of its `ir::AccessGroup`.
  uint32_t epoch = 0;
  uint32_t events = 0;  ///< How many flags, locks and pipe barriers come before it.
  Origin loaded = 0;    ///< Of a load's results.
  Origin operands = 0;
  Clock awaited{};
  Fences fenced{};

  [[nodiscard]] bool isStore() const { return group % 2 == 1; }
};

/// By the kind of access that waits.
using FenceMatrix = std::array<Fences, 4>;

/// What one iteration of a loop leaves for the next to wait for.
struct Handover {
  uint64_t firstSerial = 0;
  uint32_t firstEvent = 0;
  FenceMatrix fenced{};
  /// The pipes in the next iteration, after each number of its events. Empty if it has none.
  std::vector<Pipes> pipes;
};

class Ordering {
 public:
  /// Starts an instruction whose operands have these origins.
  void begin(std::span<const Origin> operands);
  /// Counts the instructions that have started.
  [[nodiscard]] uint64_t serial() const { return serial_; }
  /// The origin of that instruction's results.
  [[nodiscard]] Origin origin() const { return loaded_ != 0 ? loaded_ : operands_; }
  [[nodiscard]] Dependences& dependences() const { return *dependences_; }
  [[nodiscard]] const Pipes& pipes() const { return pipes_; }

  /// For an access of the present instruction.
  [[nodiscard]] Stamp stamp(isa::Pipe pipe, bool isStore);
  [[nodiscard]] Pipes::Effect sync(const isa::Sync& event);
  void enterScope();
  void leaveScope();

  /// Around code that may not run. Its barriers order only the accesses that are in it.
  struct Branch {
    uint64_t serial;
    FenceMatrix fenced;
  };
  [[nodiscard]] Branch enterBranch() const { return {serial_, fenced_}; }
  void leaveBranch(const Branch& branch);

  /// Around one iteration that stands for all. `leaveLoop` is false if an iteration does not leave the flags
  /// and locks as it found them.
  [[nodiscard]] Handover enterLoop() const { return {serial_, static_cast<uint32_t>(events_.size())}; }
  [[nodiscard]] bool leaveLoop(Handover& handover) const;

  /// Whether barriers, flags or locks make `later` wait for `earlier`. With `across`, `later` is in a later
  /// iteration of that loop. A data dependence of `later` on `earlier` itself is not considered.
  [[nodiscard]] bool orders(const Stamp& earlier, const Stamp& later, const Handover* across) const;

 private:
  /// The barriers of a branch that has ended.
  struct Passed {
    uint64_t first;
    uint64_t last;
    FenceMatrix fenced;
  };

  void fence(std::string_view kind);
  void fenceAll();

  uint64_t serial_ = 0;
  Origin operands_ = 0;
  Origin loaded_ = 0;
  /// It only grows, so the copies of an ordering share it.
  std::shared_ptr<Dependences> dependences_ = std::make_shared<Dependences>();
  int scopeDepth_ = 0;
  FenceMatrix fenced_{};
  std::vector<Passed> passed_;
  Pipes pipes_;
  std::vector<isa::Sync> events_;
};

/// What would order the two: `mem_bar VST_VLD`, or the like.
[[nodiscard]] std::string remedyFor(const Stamp& earlier, const Stamp& later);

}  // namespace lanesmith::exec
