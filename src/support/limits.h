// The stated limits on input. Each lies well above any real kernel; past one, a command refuses at once.
#pragma once

#include <cstdint>

namespace lanesmith::limits {

inline constexpr int64_t kFileBytes = int64_t{64} << 20;
/// Regions, types, attributes, expressions and calls.
inline constexpr int kNesting = 128;
/// Ops in one function, with its calls inlined; and definitions in one file.
inline constexpr int64_t kOperations = 200'000;
/// Tokens in one function of MLIR text.
inline constexpr int64_t kTokens = 4'000'000;
/// Attributes of one op.
inline constexpr int64_t kAttributes = 256;
/// Lanes of one logical vector.
inline constexpr int64_t kLanes = 65536;
/// Values in one JSON file.
inline constexpr int64_t kJsonValues = int64_t{4} << 20;
/// Vector instructions that one prediction of cycles schedules.
inline constexpr int64_t kScheduledInstructions = int64_t{1} << 21;
/// Blocks of one run.
inline constexpr int64_t kBlocks = 65535;

/// Values in one compiled instruction, and items in one list of a spec.
inline constexpr int64_t kSpecValues = int64_t{1} << 21;
/// Expressions evaluated to match or compile one instruction.
inline constexpr int64_t kSpecWork = int64_t{1} << 25;
/// Iterations of one loop nest that is executed trip by trip.
inline constexpr int64_t kLoopTrips = int64_t{1} << 22;
/// Bytes that the instructions of one execution produce: about four million whole registers.
inline constexpr int64_t kWork = int64_t{1} << 30;
/// Bytes of memory that one execution reads or writes.
inline constexpr int64_t kTouchedBytes = int64_t{32} << 20;
/// Symbolic terms in one execution.
inline constexpr int64_t kTerms = int64_t{6} << 20;
/// Lanes, instructions and instances of one rule.
inline constexpr int kRuleLanes = 4096;
inline constexpr size_t kRuleSteps = 1024;
inline constexpr size_t kRuleInstances = 4096;
/// Problems in one file, and shards of one campaign.
inline constexpr size_t kProblems = 100'000;
inline constexpr int kShards = 65536;
/// CCE: statements and expressions inside one another, counted through inlined calls.
inline constexpr int kCceNesting = 1024;
/// CCE: elements of a local array, and trips of a loop that has to be unrolled.
inline constexpr int64_t kCceArrayElements = 4096;
/// CCE: expressions evaluated while a kernel is inlined and its loops are analysed.
inline constexpr int64_t kCceSteps = int64_t{4} << 20;

/// Lanes of one vector, and nodes, in a search problem.
inline constexpr int kSearchLanes = 1 << 13;
inline constexpr int kSearchNodes = 1 << 10;
}  // namespace lanesmith::limits
