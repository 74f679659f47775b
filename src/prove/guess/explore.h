// Covers the values of the parameters with cases, the smallest values first.
#pragma once

#include "prove/guess/report.h"
#include "prove/lane/lemmas.h"

namespace lanesmith::prove {

/// With more sizes than this, some are likely to depend on others in a way that only the caller knows.
inline constexpr size_t kFewSizes = 3;

struct Findings {
  /// With a target, the search stops at the first. Without one, there is one for each place and kind.
  std::vector<Violation> violations;
  /// Why some values were not covered, if there is no violation or no target.
  Doubt doubt;
  bool reduces = false;
  std::optional<Certificate> certificate;
  Reliance reliance;

  std::optional<Point> outside;  ///< The smallest point found at which the source leaves memory.
  std::optional<Point> excluded;
  std::vector<Report>
      ran;  ///< Some of the cases in which the source ran, those that produce something first.
  bool hasEffect = false;
  std::vector<Leak> leaks;
  std::vector<std::string> required;
  std::set<std::string> audited;
};

/// Adds to `question` the fields that steer its programs, and under `--infer` the preconditions. The outcome
/// does not depend on the number of threads.
[[nodiscard]] Findings explore(Question& question, Lemmas& lemmas, Persistence persistence);

/// A point at which the source stays in memory, and if `producing`, stores or returns something.
[[nodiscard]] std::optional<Point> inhabitantOf(const Question& question, const Findings& found,
                                                bool producing);

/// A point of the domain at which the loops run a few times.
[[nodiscard]] std::optional<Point> exampleOf(const Question& question, const Findings& found);

[[nodiscard]] Narrowing narrowingOf(const Question& question, const Findings& found,
                                    const std::optional<Point>& example);

}  // namespace lanesmith::prove
