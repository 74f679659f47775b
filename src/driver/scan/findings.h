// Lint's findings as the author of a function sees them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "prove/diagnose/lint.h"
#include "support/files.h"

namespace lanesmith::driver {

struct PlacedFinding {
  /// Its place is the innermost call in the function's own file.
  prove::Finding finding;
  std::optional<Location> inside;  ///< The instruction, if that is in another file.
  std::string silenced;            ///< The reason that a comment gives for ignoring it; empty if none does.

  [[nodiscard]] std::string_view severity() const;
  [[nodiscard]] nlohmann::ordered_json json() const;
  /// Whether they tell the same, perhaps of two instances of a template.
  [[nodiscard]] bool repeats(const PlacedFinding& other) const;
};

/// A comment `lanesmith: ignore CHECK[,CHECK...]: REASON` silences the findings on its line. One that stands
/// alone on a line silences those on the next.
class FindingPlacer {
 public:
  /// Any other file is read from the disk.
  void know(const NamedText& file);
  [[nodiscard]] PlacedFinding place(prove::Finding finding, const ir::Function& function);

 private:
  /// Nothing if no comment names the check, and empty if the comment gives no reason.
  std::optional<std::string> reasonAt(const Location& where, const std::string& check);

  std::map<std::string, std::vector<std::string>> lines_;
};

}  // namespace lanesmith::driver
