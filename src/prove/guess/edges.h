// Where the domain ends. It must never end in silence inside a range that the user asked for.
#pragma once

#include "prove/guess/report.h"

namespace lanesmith::prove {

/// The source leaves memory where `outside` holds. Adds to `report` an example, or a fault if the user's
/// ranges allow no such thing.
void noteExclusion(Trial& trial, term::Term outside, bool isBefore, Report& report);

/// The same for each access of `source` that the domain has not yet been narrowed by.
void noteStrays(Trial& trial, const exec::Outcome& source, Report& report);

/// The fault of the source at `point`, if it leaves memory there.
[[nodiscard]] std::optional<Violation> leavingAt(const Question& question, const Point& point);

/// The domain leaves out the inputs on which the source races at an address that comes from data. It is a
/// fault all the same if the source races on every input that is tried, or for the first element of a table.
[[nodiscard]] std::optional<Violation> indexedFault(const Question& question, const Point& point,
                                                    const ReplayOptions& options);

}  // namespace lanesmith::prove
