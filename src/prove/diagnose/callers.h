// Tells the faults of a function from those of arguments that its caller may never pass.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "prove/guess/report.h"

namespace lanesmith::prove {

class OtherArguments {
 public:
  /// Only the first `stated` assumptions of `question` hold for them.
  OtherArguments(Question question, size_t stated);

  /// Whether some arguments near the witness make at least as many accesses, and do not have its fault.
  [[nodiscard]] bool avoid(const Violation& violation);

 private:
  struct Run {
    std::set<FaultKey> faults;
    std::map<std::string, int64_t> accesses;  ///< By place in the text.
    int64_t allAccesses = 0;
  };

  /// Nothing if it does not run to its end.
  [[nodiscard]] const std::optional<Run>& runOn(const Sample& sample);

  Question question_;
  std::map<Point, std::optional<Run>> runs_;
  int64_t work_ = 0;
};

}  // namespace lanesmith::prove
