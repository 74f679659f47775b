// The parts of a logical kernel that are no chains. They get one fixed lowering, in contiguous registers, and
// so fix the layouts of the chains around them.
#pragma once

#include <optional>
#include <set>
#include <string_view>

#include "search/lift/analysis.h"
#include "search/lift/lane_op.h"

namespace lanesmith::lift {

/// Takes a logical vector and gives its registers. A chain ends here as it does at a store.
inline constexpr std::string_view kSplit = "lanesmith.split";
/// The inverse. A chain starts here as it does at a load.
inline constexpr std::string_view kJoin = "lanesmith.join";
/// The same for a value that has a layout, and for masks too.
inline constexpr std::string_view kUnpack = "pto.vmi.unpack";
inline constexpr std::string_view kPack = "pto.vmi.pack";

/// Whether the proof will tell one NaN from another.
enum class Nans : uint8_t { Distinct, Equal };

/// Lowers `ops`, and the vectors that loops carry and branches give. What it cannot lower stays, as does dead
/// code. None if nothing changes.
[[nodiscard]] std::optional<ir::Function> lowerEdges(const Analysis& analysis, LaneOps& laneOps,
                                                     const std::set<const ir::Op*>& ops, Nans nans);

}  // namespace lanesmith::lift
