// The machine that instructions act on. For the files of this folder.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "exec/execute.h"
#include "exec/ordering.h"

namespace lanesmith::exec {

/// Thrown once `Outcome::fault` is set.
struct Stopped {};

class Core final : public isa::Machine {
 public:
  Core(const ir::Function& function, const Setting& setting, Outcome& outcome);

  /// Starts the next op.
  void begin(const ir::Op& op, std::span<const Origin> operands);
  [[nodiscard]] std::span<const Access> accesses() const { return accesses_; }
  [[nodiscard]] Ordering& ordering() { return ordering_; }
  void charge(int64_t work);
  [[nodiscard]] int64_t work() const { return work_; }
  void finish();

  /// Everything takes place only where the guard holds: it is the condition of the branches that depend on
  /// data.
  [[nodiscard]] term::Term guard() const { return guard_; }
  void setGuard(term::Term guard) { guard_ = guard; }

  /// Between these, the ops stand for every period of a loop, counted by `period` up to `count`. A fault
  /// waits for the end, since only then are the carried values known to be right.
  void enterPeriod(term::Term period, term::Term count);
  void leavePeriod();
  [[nodiscard]] bool inPeriod() const { return !period_.isNone(); }

  [[noreturn]] void undecided(Undecided::Need need, term::Term term, int64_t amount = 0) const;

  term::Pool& pool() override { return *setting_.pool; }
  void load(isa::Pipe pipe, const isa::Address& at, std::span<term::Term> bytes, term::Term when) override;
  void store(isa::Pipe pipe, const isa::Address& at, std::span<const term::Term> bytes,
             std::span<const term::Term> enabled) override;
  void copy(isa::Pipe pipe, const isa::Address& to, const isa::Address& from, term::Term length) override;
  void requireAligned(const isa::Address& at, int alignment, term::Term when) override;
  void require(term::Term condition, std::string_view reason) override;
  void sync(const isa::Sync& event) override;
  term::Term special(std::string_view name) override;
  void setSpecial(std::string_view name, term::Term value) override;
  uint64_t concrete(term::Term value) override;
  term::Term arbitrary(int width) override;
  void rely(const isa::Fact& fact) override;

 private:
  /// Checks and records an access. It disables the bytes that lie outside the buffer, and is false if none is
  /// left.
  bool touch(isa::Pipe pipe, bool isStore, const Position& at, std::span<term::Term> enabled,
             term::Term exactLength = {});
  void findHazards(isa::Pipe pipe, bool isStore, const Position& at, std::span<const term::Term> enabled,
                   bool indexed);
  void clip(bool isStore, const Position& at, std::span<term::Term> enabled);
  void outOfRange(bool isStore, const Position& at, term::Term when);
  void report(Fault::Kind kind, const Position& at, const std::string& message, term::Term when,
              const ir::Op* other = nullptr);
  void takeLiberty(Liberty::Kind kind, const Position& at, const std::string& message, term::Term when,
                   const ir::Op* other = nullptr);
  [[nodiscard]] Fault faultHere(Fault::Kind kind, const Position& at, const std::string& message,
                                const ir::Op* other) const;
  [[nodiscard]] std::string describe(const Position& at) const;
  void boundPeriods();

  const ir::Function& function_;  ///< The one that names the buffers.
  term::Term entryCtrl_;
  const Setting& setting_;
  Outcome& outcome_;
  Ordering ordering_;
  const ir::Op* op_ = nullptr;
  std::vector<Access> accesses_;
  std::vector<term::Term> enabled_;
  std::set<std::pair<const ir::Op*, const ir::Op*>> reported_;  ///< The risks that are certain.
  std::map<std::string, term::Term, std::less<>> specials_;
  const isa::Fact* lastFact_ = nullptr;
  int64_t work_ = 0;
  term::Term guard_ = term::boolean(true);

  term::Term period_;
  term::Term count_;
  size_t firstFootprint_ = 0;
  std::map<std::string, term::Term, std::less<>> specialsBefore_;
};

}  // namespace lanesmith::exec
