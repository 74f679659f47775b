// Cheaper ways to move data between lanes.
#pragma once

#include "opt/nest.h"

namespace lanesmith::opt {

/// Replaces a gather at a constant stride by whole loads and shuffles, and a permutation that repeats each
/// lane by interleaves. Neighbouring gathers and permutations then share that work.
bool replaceGathers(LoopNest& nest);

/// The reverse, for a chain of interleaves that repeats each lane: one permutation is less to wait for.
bool permuteRepeats(LoopNest& nest);

/// Where only the first lane of a value is read, leaves out its broadcasts and reduces only once.
bool computeFirstLanes(LoopNest& nest, bool nansEqual);

/// Replaces two adjacent loads and a deinterleave by one load that deinterleaves.
bool deinterleaveInLoads(LoopNest& nest);

/// Where two adjacent stores take the two results of an interleave, computes the even and the odd 32-bit
/// lanes apart, and leaves the interleave to one store.
bool interleaveInStores(LoopNest& nest);

/// In a loop that reduces one short row on each trip, puts several rows in each register, and the results of
/// eight rows in one.
bool packRows(LoopNest& nest);

/// In a loop that moves 32-byte blocks at a stride, takes each block of a register from another trip, so that
/// the blocks of one access lie in different banks.
bool skewBlocks(LoopNest& nest);

}  // namespace lanesmith::opt
