// Guesses how the loops of two programs pair. Loops whose trips grow with the same quantity get one count of
// iterations, and so one variable: an iteration is two trips of a plain loop and one of its unrolled twin.
#pragma once

#include <unordered_set>
#include <vector>

#include "prove/guess/refiner.h"

namespace lanesmith::prove {

/// Thrown when a loop has changed the count of others that have already run. The same trial runs again.
struct Restart {};

class Planner final : public exec::Guide {
 public:
  Planner(Trial& trial, const Plan& plan, Refiner& refiner);

  exec::Partition divide(const ir::Op& op, term::Term trips, const exec::Loop* outer) override;
  void branch(term::Term condition) override;

  /// Whether some loop has more trips outside its iterations than another of the same count.
  [[nodiscard]] bool hasSurplus() const;

 private:
  /// A loop of about `rise / run` trips for each unit of some measure.
  struct Member {
    const ir::Op* op = nullptr;
    term::Term trips;
    int64_t rise = 1;
    int64_t run = 1;
    bool inSource = true;

    [[nodiscard]] bool isCopy() const { return op->regions.empty(); }
    [[nodiscard]] double rate() const { return static_cast<double>(rise) / static_cast<double>(run); }
  };
  /// Loops that share a count, which is `times * (measure / period) + shift`.
  struct Group {
    term::Term measure;
    std::vector<Member> members;
    int64_t period = 1;
    int64_t times = 1;
    term::Term count;

    [[nodiscard]] int64_t unrollOf(const Member& member) const;
    /// The trips that its iterations leave over.
    [[nodiscard]] term::Term restOf(const Member& member) const;
  };

  [[nodiscard]] std::pair<term::Term, Member> measure(const ir::Op& op, term::Term trips) const;
  [[nodiscard]] Group& groupFor(term::Term measure, const Member& member);
  void chooseCount(Group& group) const;
  [[nodiscard]] int64_t headOf(const Group& group, const Member& member) const;

  Trial& trial_;
  const Plan& plan_;
  Refiner& refiner_;
  std::unordered_set<const ir::Op*> sourceOps_;
  std::vector<Group> groups_;
};

}  // namespace lanesmith::prove
