#include "prove/far_samples.h"

namespace lanesmith::prove {
namespace {

constexpr int kLeastPower = 11;
constexpr int kGreatestPower = 17;
/// Several registers and a tail.
constexpr int64_t kBeyond = 1027;

std::optional<Violation> alongAxis(const Question& question, size_t axis) {
  std::vector<int64_t> integers;
  for (const Parameter& parameter : question.parameters)
    integers.push_back(static_cast<int64_t>(parameter.range.nearest(1)));
  for (int power = kLeastPower; power <= kGreatestPower; ++power) {
    integers[axis] = (int64_t{1} << power) + kBeyond;
    if (!question.parameters[axis].range.contains(integers[axis])) continue;
    Replay result = replay(question, {.integers = integers, .filler = Sample::Filler::Fractions});
    if (result.violation || result.leavesMemory) return std::move(result.violation);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Violation> tryFarSamples(const Question& question) {
  for (size_t axis = 0; axis < question.parameters.size(); ++axis) {
    try {
      if (auto violation = alongAxis(question, axis)) return violation;
    } catch (const LimitExceeded&) {
      continue;
    } catch (const OutOfTime&) {
      break;
    }
  }
  return std::nullopt;
}

}  // namespace lanesmith::prove
