// Transformations that keep values out of memory.
#pragma once

#include <set>

#include "opt/nest.h"

namespace lanesmith::opt {

/// The pointer arguments whose final contents do not count, and that only the nest uses.
using Scratch = std::set<ValueId>;

/// Replaces a load of what its own block has stored by the stored register, or by one shuffle of such.
bool forwardStores(LoopNest& nest);
/// Replaces a register that is loaded, or shuffled from loads, by a load of two registers that gives it too.
bool mergeLoads(LoopNest& nest);
/// Removes the stores that are overwritten before anything reads them, and those to scratch that nothing
/// reads.
bool removeDeadStores(LoopNest& nest, const Scratch& scratch);
/// Removes the barriers that order no two accesses to one byte, and narrows full ones to what they order.
bool removeBarriers(LoopNest& nest);
/// Forwards stores, and then removes what that leaves needless.
bool keepInRegisters(LoopNest& nest, const Scratch& scratch);

/// Fuses neighbouring loops over one buffer, where that needs no new barrier in the fused loop.
bool fuseLoops(LoopNest& nest, const Scratch& scratch);
/// Unrolls by two a loop of passes with barriers between them, so that two passes are neighbours.
bool pairPasses(LoopNest& nest);

/// Keeps one unaligned stream open across a loop whose trips each open one where the last one ended.
bool joinStreams(LoopNest& nest);

[[nodiscard]] const OpInfo& barrierOf(const LoopNest& nest, const std::string& kind);

}  // namespace lanesmith::opt
