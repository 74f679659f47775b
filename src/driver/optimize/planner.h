// The ways to cover one run with tiles: which sizes, which lowerings, and what to do with the remainder.
#pragma once

#include <memory>
#include <vector>

#include "driver/optimize/solutions.h"
#include "search/lift/generate.h"

namespace lanesmith::driver {

class Planner {
 public:
  /// A tile of one size, with its front.
  struct Tiling {
    lift::Cut cut;
    std::shared_ptr<const lift::Posed> posed;
    const search::Result* result = nullptr;

    [[nodiscard]] bool hasLowering() const { return result != nullptr && !result->front.empty(); }
  };

  /// Searches for the lowerings of every tile that is worth trying.
  Planner(const lift::Analysis& analysis, const lift::Run& run, Solutions& solutions, int64_t overRead);

  /// One for each lowering of each size, with the likeliest way to finish. Narrow tiles come first.
  [[nodiscard]] std::vector<lift::Plan> plans() const;
  /// `plan` with each other way to finish.
  [[nodiscard]] std::vector<lift::Plan> variations(const lift::Plan& plan) const;

  [[nodiscard]] const lift::Run& run() const { return run_; }
  /// Narrowest first. A tiling's front may be empty.
  [[nodiscard]] const std::vector<Tiling>& tilings() const { return tilings_; }

 private:
  [[nodiscard]] std::vector<lift::Cut> cuts() const;
  /// Searches again for the tilings that have no lowering yet.
  void solve(const lift::Analysis& analysis, Solutions& solutions, int64_t overRead, bool reckless);
  [[nodiscard]] std::vector<std::vector<lift::Piece>> endings(const lift::Piece& main) const;
  /// Whether whole tiles of that many units may leave something over.
  [[nodiscard]] bool leavesRemainder(int64_t units) const;

  const lift::Run& run_;
  std::vector<Tiling> tilings_;
};

}  // namespace lanesmith::driver
