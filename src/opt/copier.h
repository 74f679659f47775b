// Copies of statements, with values and counters of their own.
#pragma once

#include <map>
#include <unordered_map>

#include "opt/nest.h"

namespace lanesmith::opt {

class Copier {
 public:
  explicit Copier(LoopNest& nest) : nest_(&nest) {}

  void bind(ValueId from, ValueId to) { values_[from] = to; }
  void bind(const Values& from, const Values& to);
  void bind(const Atom& counter, Index value) { counters_.insert_or_assign(counter, std::move(value)); }

  [[nodiscard]] ValueId operator()(ValueId value) const;
  [[nodiscard]] Values operator()(Values values) const;
  [[nodiscard]] Index operator()(const Index& index) const;
  [[nodiscard]] Statement copy(const Statement& statement);
  /// Copies of `values` that nothing defines yet.
  [[nodiscard]] Values renew(const Values& values);

 private:
  LoopNest* nest_;
  std::unordered_map<ValueId, ValueId> values_;
  std::map<Atom, Index> counters_;
};

/// A loop with no body yet, which carries `initials`. It takes its label from `like`.
[[nodiscard]] Statement newLoop(LoopNest& nest, const Statement& like, const Index& trips,
                                const Values& initials);

/// Appends trip number `trip` of `loop` to `block`. Returns what it carries on.
Values appendTrip(LoopNest& nest, const Statement& loop, const Index& trip, const Values& carried,
                  Block& block);

/// A loop that runs `trips` times, and each time does `factor` trips of `loop` in turn, from trip `first`.
[[nodiscard]] Statement unrolled(LoopNest& nest, const Statement& loop, const Index& first,
                                 const Index& trips, int factor, const Values& initials);

/// Appends a loop over the trips of `loop` from `first` on, which no schedule names. Returns its results.
Values appendRemainder(LoopNest& nest, const Statement& loop, const Index& first, const Values& carried,
                       Block& block);

}  // namespace lanesmith::opt
