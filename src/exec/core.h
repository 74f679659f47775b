// The machine that instructions act on. For the files of this folder.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "exec/execute.h"
#include "exec/liveness.h"

namespace lanesmith::exec {

/// Thrown once `Outcome::fault` is set.
struct Stopped {};

class Core final : public isa::Machine {
 public:
  /// With `liveness`, the loads that it traces give its variables.
  Core(const ir::Function& function, const Setting& setting, Outcome& outcome, Liveness* liveness);

  /// Starts the next op.
  void begin(const ir::Op& op, std::span<const Origin> operands);
  [[nodiscard]] std::span<const Access> accesses() const { return accesses_; }
  [[nodiscard]] State& state() { return outcome_.state; }
  [[nodiscard]] Symbols& symbols() const { return *setting_.symbols; }
  void charge(int64_t work);
  [[nodiscard]] int64_t work() const { return work_; }
  void finish();

  /// Has `body` take place only where `condition` holds.
  void underCondition(term::Term condition, const std::function<void()>& body);
  /// `condition`, or a constant if the facts decide it. The guide may first want to divide the values.
  [[nodiscard]] term::Term decide(term::Term condition);
  [[noreturn]] void undecided(term::Term term) const;
  [[nodiscard]] term::Term unknown(int width) { return symbols().unknown(width, iterations_); }
  /// Records that the program's behaviour depends on `terms`.
  void use(std::span<const term::Term> terms);

  /// The guide's partition of `trips`, once it is shown to add up, and the trips that it leaves at the end.
  [[nodiscard]] std::pair<Partition, term::Term> divide(term::Term trips);
  /// Between these, the ops stand for every iteration of a loop. `leaveLoop` checks that they may, and if
  /// not, adds to the lessons. A fault waits until no loop is open, since only then is it known to be real.
  Loop& enterLoop(const ir::Op& op, const Partition& partition);
  void leaveLoop();
  [[nodiscard]] const Loop* loop() const { return open_.empty() ? nullptr : open_.back().loop; }

  /// Runs `body`, and then takes back all that it did.
  void rehearse(const std::function<void()>& body);
  /// The same, only to guess from: stores are dropped, and nothing is checked.
  void probe(const std::function<void()>& body);
  [[nodiscard]] bool isProbing() const { return probing_; }

  term::Pool& pool() override { return symbols().pool(); }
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
  struct Open {
    Loop* loop;
    size_t firstFootprint;
    std::map<std::string, term::Term, std::less<>> specials;
  };

  /// Checks and records an access. It disables the bytes that lie outside the buffer, and is null if none is
  /// left.
  Footprint* touch(isa::Pipe pipe, bool isStore, const Position& at, std::span<term::Term> enabled);
  void read(isa::Pipe pipe, const Position& at, std::span<term::Term> bytes, std::span<term::Term> enabled);
  void write(isa::Pipe pipe, const Position& at, std::span<const term::Term> bytes,
             std::span<term::Term> enabled);
  void copyBytes(isa::Pipe pipe, const isa::Address& to, const isa::Address& from, term::Term length);
  /// Makes room in the pages for a store.
  void separate(const Footprint& store);
  /// Has `innermost` and the loops around it carry `buffer`.
  void carry(const Loop* innermost, isa::BufferId buffer);
  void clip(bool isStore, const Position& at, std::span<term::Term> enabled);
  void outOfRange(bool isStore, const Position& at, term::Term when);
  void report(Fault::Kind kind, const Position& at, const std::string& message, Risk risk);
  [[nodiscard]] Fault faultHere(Fault::Kind kind, const Position& at, const std::string& message) const;
  [[nodiscard]] std::string describe(const Position& at) const;

  const ir::Function& function_;  ///< The one that names the buffers.
  const Setting& setting_;
  Outcome& outcome_;
  Liveness* liveness_;
  const ir::Op* op_ = nullptr;
  std::vector<Access> accesses_;
  std::vector<term::Term> enabled_;
  std::set<const ir::Op*> reported_;  ///< The risks that are certain.
  const isa::Fact* lastFact_ = nullptr;
  int64_t work_ = 0;
  term::Term guard_ = term::boolean(true);
  std::vector<Open> open_;
  std::vector<term::Term> iterations_;  ///< The variables of the open loops.
  bool probing_ = false;
};

}  // namespace lanesmith::exec
