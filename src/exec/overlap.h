// Whether two accesses can touch the same byte, in any of the iterations that they stand for.
#pragma once

#include <functional>
#include <vector>

#include "exec/footprint.h"
#include "exec/symbols.h"

namespace lanesmith::exec {

/// The addresses that are at least each of `begins` and less than each of `ends`, where `when` holds.
struct Interval {
  std::vector<term::Term> begins;
  std::vector<term::Term> ends;
  term::Term when;
};

/// Intervals that hold every byte that `access` touches. A tail mask gives an interval an end of its own.
[[nodiscard]] std::vector<Interval> intervalsOf(const Footprint& access);

/// Which iterations of two accesses are in question.
struct Pairing {
  /// Both are in the same iteration of this loop and of those around it.
  const Loop* shared = nullptr;
  /// Leaves out, for accesses of one frame, the pairs whose loops of one variable all agree. There the
  /// offsets alone tell which bytes are the same.
  bool skipAligned = false;
  /// A further condition. It is given the names that the first access's variables have.
  std::function<term::Term(Substitution&)> only;

  /// The first access is in an earlier iteration of `loop` than the second.
  [[nodiscard]] static Pairing across(const Loop& loop);
};

/// False if the two are shown never to touch the same byte. Otherwise a condition under which they may.
/// Both must stay in memory.
[[nodiscard]] term::Term overlap(Symbols& symbols, const Footprint& first, const Footprint& second,
                                 const Pairing& pairing);

/// Accesses of one frame and one loop, which are first asked about as one.
struct Cluster {
  Footprint hull;
  std::vector<const Footprint*> members;
};

/// The least and the greatest offset that some member touches in every iteration, if there are any.
[[nodiscard]] std::optional<Range> sureBytesOf(const Cluster& cluster);

/// Sorts accesses into clusters, keeping loads and stores apart.
class Clusters {
 public:
  /// `access` must outlive this.
  void add(const Footprint& access);
  [[nodiscard]] const std::vector<Cluster>& all() const { return clusters_; }

 private:
  std::vector<Cluster> clusters_;
  std::map<std::tuple<Position, const Loop*, bool>, size_t> indices_;
};

/// Whether some member of `first` may overlap some member of `second`.
[[nodiscard]] bool mayOverlap(Symbols& symbols, const Cluster& first, const Cluster& second,
                              const Pairing& pairing);

}  // namespace lanesmith::exec
