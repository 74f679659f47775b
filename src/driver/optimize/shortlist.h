// Searches and ranks each site of a kernel. Nothing here is proved yet.
#pragma once

#include <vector>

#include "driver/optimize/ranking.h"

namespace lanesmith::driver {

class Shortlist {
 public:
  /// Takes part of the time to the deadline, so that a proof still fits. Throws a located `Error` for a
  /// logical kernel that cannot be lowered whole.
  Shortlist(const Workbench& bench, search::Searcher searcher);

  /// The first of every ranking.
  [[nodiscard]] const Selection& best() const { return best_; }
  /// The same, with the steadier plan of each site that has one. None if no site has.
  [[nodiscard]] std::optional<Selection> steadier() const;
  [[nodiscard]] const Ranking& ranking(size_t site) const { return rankings_[site]; }
  [[nodiscard]] const std::vector<Planner>& planners(size_t site) const { return planners_[site]; }
  /// Searches and ranks the plans that keep more of the source's loops.
  [[nodiscard]] Ranking fallbacks(size_t site);

  /// What could not be lifted, and the sites that have no lowering.
  [[nodiscard]] const std::vector<Remark>& left() const { return left_; }
  [[nodiscard]] search::Stop stop() const { return stop_; }

 private:
  [[nodiscard]] std::vector<Planner> plan(const std::vector<lift::Run>& runs);
  void leave(const ir::Op& op, std::string message);
  void search(size_t site);
  void requirePhysical() const;
  void choose(size_t site);
  void considerTidying();

  const Workbench& bench_;
  Deadline rankDeadline_;
  Solutions solutions_;
  std::vector<std::vector<Planner>> planners_;
  std::vector<Ranking> rankings_;
  Selection best_;
  std::vector<Remark> left_;
  std::optional<Remark> blocker_;  ///< The first of them that is on a logical op.
  search::Stop stop_ = search::Stop::Exhausted;
};

}  // namespace lanesmith::driver
