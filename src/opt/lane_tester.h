// Runs expressions over one lane on test vectors.
#pragma once

#include <unordered_map>

#include "opt/lane_rule.h"

namespace lanesmith::opt {

/// The registers are `x`, `y` and `z`, and the holes `#a` and `#b`. A sample gives each a value. One thread
/// at a time.
class LaneTester {
 public:
  /// Hashes of all the lanes of a result.
  struct Fingerprint {
    uint64_t bits = 0;
    uint64_t values = 0;  ///< In which all NaNs are equal.
  };

  LaneTester(const analysis::OpTable& ops, ir::Element element);

  [[nodiscard]] size_t samples() const { return samples_.size(); }
  /// In sample 0 it is an ordinary positive number.
  [[nodiscard]] double firstHole(size_t sample) const;
  [[nodiscard]] Fingerprint run(const LaneExpression& expression, size_t sample);

 private:
  struct Sample {
    LaneBindings holes;
    std::unordered_map<std::string, isa::Value> known;  ///< The registers, and calls that others have used.
  };

  [[nodiscard]] isa::Value evaluate(const LaneExpression& expression, Sample& sample);
  [[nodiscard]] isa::Value registerOf(const std::vector<uint64_t>& lanes) const;

  const analysis::OpTable& ops_;
  ir::Element element_;
  term::Pool pool_;
  std::vector<Sample> samples_;
};

}  // namespace lanesmith::opt
