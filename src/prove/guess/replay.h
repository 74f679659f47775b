// Runs both programs on concrete inputs. Nothing is reported that a replay has not shown.
#pragma once

#include <optional>
#include <string>

#include "prove/check/goals.h"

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
  /// The source races at an address that comes from data, which puts the sample outside the domain too.
  std::optional<Violation> indexedRace;
  bool isInside = false;  ///< The source has run to its end, or to a fault.
  int64_t work = 0;
};

struct ReplayOptions {
  GoalFilter wanted;
  /// The source's ops whose addresses come from data. A concrete run cannot tell.
  std::set<const ir::Op*> indexed;
  int64_t mostWork = limits::kWork;
  bool needsBoth = false;   ///< A race is outside the domain only if both of its ops are `indexed`.
  bool sourceOnly = false;  ///< It only finds out whether the source stays in memory.
};

/// A sample that does not meet the question's assumptions gives nothing.
[[nodiscard]] Replay replay(const Question& question, const Sample& sample,
                            const ReplayOptions& options = {});

}  // namespace lanesmith::prove
