// Concrete inputs.
#pragma once

#include <map>
#include <vector>

#include "exec/memory.h"
#include "ir/type.h"

namespace lanesmith::prove {

struct Sample {
  /// What the elements that are not listed hold.
  enum class Filler : uint8_t {
    Zeros,
    WholeNumbers,
    Fractions,
    Corners,
    RandomBits,
    Negatives,
    NegativeZeros,
    Positions,
    Apart
  };

  std::vector<int64_t> integers;  ///< One for each parameter.
  std::map<std::pair<isa::BufferId, int64_t>, uint8_t> bytes;
  Filler filler = Filler::Zeros;
  uint64_t seed = 0;
  uint64_t junk = 0;  ///< What the target's uninitialised values hold.

  /// `at` is a known address in a buffer of `element`s.
  void fill(const exec::Position& at, ir::Element element, std::span<term::Term> out) const;
};

/// A fixed set of inputs on which most wrong programs show themselves.
[[nodiscard]] std::vector<Sample> trialSamples(const std::vector<int64_t>& integers);

/// A well-mixed function of its operands, for seeded choices.
[[nodiscard]] uint64_t scramble(uint64_t a, uint64_t b);

}  // namespace lanesmith::prove
