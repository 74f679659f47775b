// The fixed lowerings of logical ops. Each defines the op's vectors, or throws `Unlowerable`.
#pragma once

#include "search/lift/edges.h"
#include "search/lift/rote/code.h"

namespace lanesmith::lift {

/// "add", "max" or "min", for an op that combines each group of lanes so; empty for another.
[[nodiscard]] std::string_view reductionKind(const ir::Op& op);
[[nodiscard]] inline bool isReduction(const ir::Op& op) { return !reductionKind(op).empty(); }
void lowerReduction(RoteCode& code, const ir::Op& op, Nans nans);

/// Of consecutive elements, with one vector and no stride.
[[nodiscard]] bool isPlainAccess(const Analysis& analysis, const ir::Op& op);
/// Whether such an access evidently starts at a 32-byte boundary.
[[nodiscard]] bool isAligned(const Analysis& analysis, const ir::Op& op);
/// Whether a store of one vector at a pointer and an offset seems to write what a plain load reads.
[[nodiscard]] bool overwrites(const Analysis& analysis, const ir::Op& store, const ir::Op& load);
/// Of consecutive elements, with another vector for its inactive lanes.
[[nodiscard]] inline bool isMaskedLoad(const ir::Op& op) { return op.name == "pto.vmi.masked_load"; }
/// A gather or a scatter.
[[nodiscard]] bool isIndexedAccess(const ir::Op& op);
/// Of any of these kinds.
void lowerAccess(RoteCode& code, const ir::Op& op);

/// A cast between elements of different widths, which keeps the bytes where they are.
[[nodiscard]] bool isRegrouping(const Analysis& analysis, const ir::Op& op);
/// Lanes that count up or down.
[[nodiscard]] bool isIota(const ir::Op& op);
/// An op on registers alone: an iota, a histogram, a `vselr`, or one that works lane by lane on lanes of one
/// width.
void lowerComputation(RoteCode& code, const ir::Op& op);
/// The results of the last kind, for one register.
[[nodiscard]] Values onOneRegister(RoteCode& code, const ir::Op& op, int laneBytes, int reg);

}  // namespace lanesmith::lift
