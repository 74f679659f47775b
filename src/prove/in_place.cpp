// Whether a target can still be called with one buffer as its input and its output.
#include <algorithm>

#include "prove/guess/explore.h"
#include "prove/verify.h"

namespace lanesmith::prove {

std::vector<std::pair<int, int>> lostInPlace(const exec::Program& source, const exec::Program& target,
                                             const Options& options) {
  constexpr int64_t kMostWork = 1 << 24;
  Question question(source, nullptr, options);
  Lemmas lemmas(question.options);
  const std::optional<Point> point = exampleOf(question, explore(question, lemmas, Persistence::None));
  if (!point) return {};
  const Sample sample{.integers = *point, .filler = Sample::Filler::WholeNumbers};
  std::set<int> read;
  std::set<int> written;
  try {
    Trial trial(question, sample);
    const exec::Outcome outcome = trial.run(Side::Source);
    for (const exec::Footprint& access : outcome.footprints) {
      if (access.at.buffer != isa::kUnifiedBuffer)
        (access.isStore() ? written : read).insert(access.at.buffer);
    }
  } catch (const exec::Undecided&) {
    return {};
  }
  Question both(source, &target, options);
  both.parameters = question.parameters;
  std::vector<std::pair<int, int>> lost;
  for (const int input : read) {
    for (const int output : written) {
      const ir::Function& function = question.function();
      if (written.contains(input) ||
          function.argumentType(input).space != function.argumentType(output).space)
        continue;
      both.aliased = {input, output};
      const std::optional<Violation> violation = replay(both, sample, {.mostWork = kMostWork}).violation;
      if (violation && violation->side == Side::Target) lost.emplace_back(input, output);
    }
  }
  return lost;
}

}  // namespace lanesmith::prove
