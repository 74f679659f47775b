// The record of a walk from the outputs back to the inputs, and the program that it describes.
#pragma once

#include <span>
#include <vector>

#include "search/assembler.h"
#include "search/bytes/gather.h"

namespace lanesmith::search::bytes {

/// Numbers the goals of one walk.
using GoalId = int;
/// A register that nothing reads, and one of zeros.
inline constexpr GoalId kNoGoal = -1;
inline constexpr GoalId kZerosGoal = -2;

struct Decision {
  enum class Kind : uint8_t {
    Store,    ///< `count` elements of output `port`, from element `at`.
    Output,   ///< Register `at` of output `port`.
    Load,     ///< From byte `at` of input `port`.
    Input,    ///< Register `at` of input `port`.
    Apply,    ///< The op `source`.
    Shuffle,  ///< Any move on registers alone, merges included.
    Blend,    ///< Of the first `count` lanes.
    Gather,
    Unite,  ///< One register meets both goals.
  };
  Kind kind = Kind::Shuffle;
  const Move* move = nullptr;
  /// The goal that each result meets.
  std::array<GoalId, 2> made = {kNoGoal, kNoGoal};
  int port = 0;
  int64_t at = 0;
  int count = 0;
  const Source* source = nullptr;
  Indices indices;
  std::vector<GoalId> operands;
};

[[nodiscard]] Assembler assemble(const Tile& tile, std::span<const Decision> plan);

}  // namespace lanesmith::search::bytes
