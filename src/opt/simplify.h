// The classical clean-ups, on a nest.
#pragma once

#include "opt/nest.h"

namespace lanesmith::opt {

enum class Loads : uint8_t { Repeat, Share };

/// Gives equal statements one result. Returns whether it merged any loads.
bool numberValues(Block& block, Loads loads);
void removeDeadCode(Block& block);
/// Removes loops of no trip or one, and tail masks that are full. Then numbers values and removes dead code.
void simplify(LoopNest& nest, Loads loads = Loads::Repeat);

/// Replaces by copies of its body each inner loop that then has at most `limit` instructions.
bool unrollInnerLoops(LoopNest& nest, int limit);

/// Moves invariants out of loops, until `registers` vector registers are kept across a loop.
bool hoistInvariants(LoopNest& nest, int registers);

}  // namespace lanesmith::opt
