#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "search/search.h"

namespace lanesmith::driver {

/// Solves each problem once, however many runs pose it.
class Solutions {
 public:
  struct Request {
    search::Problem problem;
    /// Whether the slow byte search may step in where layouts cannot express the problem.
    bool thorough = false;

    bool operator==(const Request&) const = default;
  };

  Solutions(search::Searcher searcher, search::Options options)
      : searcher_(std::move(searcher)), options_(std::move(options)) {}

  /// In parallel. A problem that the search refuses has an empty front.
  [[nodiscard]] std::vector<const search::Result*> solve(std::span<const Request> requests);
  /// Why the search last refused a problem; empty if it never has.
  [[nodiscard]] std::string refusal() const;

 private:
  struct Answer {
    search::Result result;
    std::string refusal;
  };

  search::Searcher searcher_;
  search::Options options_;
  std::vector<Request> requests_;
  std::deque<Answer> answers_;  ///< One for each request.
};

}  // namespace lanesmith::driver
