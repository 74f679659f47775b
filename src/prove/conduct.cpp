// What a target can get wrong while it leaves the same bytes as its source.
#include <algorithm>

#include "prove/goals.h"

namespace lanesmith::prove {

std::vector<Goal> conductGoals(const Question& question, const exec::Outcome& source,
                               const exec::Outcome& target) {
  std::vector<Goal> goals;
  for (const exec::Liberty& liberty : target.liberties) {
    if (std::ranges::count(source.liberties, liberty.key(), &exec::Liberty::key) == 0)
      goals.push_back(Goal::avoiding(Side::Target, liberty.risk.fault, liberty.risk.when));
  }
  const auto leaves = [&](const char* message, term::Term when) {
    const exec::Fault fault{exec::Fault::Kind::Hazard, question.target->function().location, message};
    if (!when.is(0)) goals.push_back(Goal::avoiding(Side::Target, fault, when));
  };
  leaves(
      "the flags that are left set and the locks that are left held are not those that the source leaves, so "
      "a "
      "later wait would pass too early or never",
      term::boolean(source.unsettled != target.unsettled));
  for (const auto& [name, count] : target.counts) {
    const auto ours = source.counts.find(name);
    leaves("a DMA loop size is left set, and not as the source leaves it, so a later transfer would repeat",
           ne(count, term::wide(0)) & ne(count, ours != source.counts.end() ? ours->second : term::wide(0)));
  }
  return goals;
}

}  // namespace lanesmith::prove
