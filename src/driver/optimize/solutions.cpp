#include "driver/optimize/solutions.h"

#include <ranges>

#include <oneapi/tbb/parallel_for.h>

#include "search/intern.h"

namespace lanesmith::driver {

std::vector<const search::Result*> Solutions::solve(std::span<const Request> requests) {
  const size_t solved = requests_.size();
  std::vector<const search::Result*> results;
  for (const Request& request : requests) {
    const int position = search::intern(requests_, request);
    answers_.resize(requests_.size());
    results.push_back(&answers_[position].result);
  }
  tbb::parallel_for(solved, requests_.size(), [&](size_t i) {
    search::Options options = options_;
    if (!requests_[i].thorough) options.fallbackNodes = 0;
    try {
      answers_[i].result = searcher_.solve(requests_[i].problem, options);
    } catch (const Error& error) {
      answers_[i].refusal = error.message();
    }
  });
  return results;
}

std::string Solutions::refusal() const {
  for (const Answer& answer : std::views::reverse(answers_)) {
    if (!answer.refusal.empty()) return answer.refusal;
  }
  return {};
}

}  // namespace lanesmith::driver
