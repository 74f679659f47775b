// Assumptions as a table records them: `ID: WORDING`, or `NAME [GRADE]: WORDING` for a fact of the specs.
#pragma once

#include <string>
#include <string_view>

namespace lanesmith::rules {

/// A line of a verdict, with its id in front if it is a standing assumption.
[[nodiscard]] std::string withId(const std::string& line);

/// Whether `recorded` starts with the id of a standing assumption, which none does in a table of version 1.
[[nodiscard]] bool hasId(std::string_view recorded);
[[nodiscard]] bool isFact(std::string_view recorded);

/// What two records of one assumption have in common, however they word it.
[[nodiscard]] std::string_view identityOf(std::string_view recorded);

}  // namespace lanesmith::rules
