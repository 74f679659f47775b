// A statistic is one 32-bit lane for each trip of a loop over rows, such as a mean. They lie side by side.
#pragma once

#include "opt/rewriter.h"

namespace lanesmith::opt {

inline constexpr int kStatisticBytes = 4;

/// Splits a loop over rows after each statistic that it stores and then broadcasts. The rest loads it back.
bool splitRowLoops(LoopNest& nest);

/// Moves what is computed on statistics alone behind their loop, where it is done on whole registers of them.
bool batchStatistics(LoopNest& nest);

/// Whether its trips are many, known and independent.
[[nodiscard]] bool isRowLoop(const Statement& loop);
/// Whether `access` loads or stores a statistic of `loop`.
[[nodiscard]] bool movesStatistic(const Statement& loop, const Statement& access);
/// Whether `store` is the only access of `loop` to its buffer.
[[nodiscard]] bool hasBufferToItself(const Statement& loop, const Statement& store);
/// Loads from `address` a register of the type that `like` moves. Throws `NoMatch`.
[[nodiscard]] Statement loadLike(const LoopNest& nest, const Statement& like, const char* dist,
                                 const Index& address);

}  // namespace lanesmith::opt
