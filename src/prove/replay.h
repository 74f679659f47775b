// Runs both programs on concrete inputs. Nothing is reported that a replay has not shown.
#pragma once

#include <optional>
#include <string>

#include "prove/goals.h"

namespace lanesmith::prove {

/// A goal that fails on a sample, whatever the specs leave open. It holds no terms.
struct Violation {
  Sample sample;
  Goal::Kind kind = Goal::Kind::Memory;
  isa::BufferId buffer = isa::kUnifiedBuffer;
  int64_t offset = 0;
  int width = 0;                     ///< Of the two values.
  std::optional<uint64_t> expected;  ///< Nothing where its bits are unspecified, as a NaN's are.
  std::optional<uint64_t> actual;
  Side side = Side::Target;
  std::optional<exec::Fault> fault;
  std::vector<exec::Datum> inputs;
  std::vector<uint8_t> unifiedBuffer;
};

struct Replay {
  std::optional<Violation> violation;
  /// How the source does, which puts the sample outside the domain.
  std::optional<exec::Fault> leavesMemory;
  /// What the programs may differ through, if the specs leave that open.
  std::string openFact;
  bool onlyNanBits = false;
};

/// With `only`, a goal of another trial, it looks at no other place.
[[nodiscard]] Replay replay(const Question& question, const Sample& sample, const Goal* only = nullptr);

}  // namespace lanesmith::prove
