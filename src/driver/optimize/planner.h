// The ways to cover one run with tiles: which sizes, which lowerings, and what to do with the remainder.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "search/lift/generate.h"
#include "search/search.h"

namespace lanesmith::driver {

/// Solves each problem once, however many runs pose it.
class Solutions {
 public:
  struct Request {
    const search::Problem* problem = nullptr;
    /// Whether the slow byte search may step in where layouts cannot express the problem.
    bool thorough = false;
  };

  Solutions(search::Searcher searcher, search::Options options)
      : searcher_(std::move(searcher)), options_(std::move(options)) {}

  /// In parallel. A problem that the search refuses has an empty front.
  [[nodiscard]] std::vector<const search::Result*> solve(std::span<const Request> requests);

  /// Why the search last refused a problem; empty if it never has.
  [[nodiscard]] const std::string& refusal() const { return refusal_; }

 private:
  search::Searcher searcher_;
  search::Options options_;
  std::map<std::pair<std::string, bool>, search::Result> results_;
  std::string refusal_;
};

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
