// The standing assumptions. Stored proofs name one by its id, so its wording is free to change.
#pragma once

#include <array>
#include <string_view>

namespace lanesmith::prove::wording {

struct Assumption {
  std::string_view id;
  std::string_view text;  ///< A `{}` stands for a number.
};

inline constexpr Assumption kPointers{
    "pointers",
    "pointer arguments are 32-byte aligned, point at the start of their buffers and do not overlap"};
inline constexpr Assumption kOverRead{
    "over-read", "a load through a pointer argument may read up to {} bytes past what the source touches"};
inline constexpr Assumption kCtrl{
    "ctrl", "VPTO and VMI start with CTRL bit 60 clear, so that `sat` decides saturation"};
inline constexpr Assumption kOrdering{
    "ordering",
    "accesses are ordered by a data dependence, by the end of a vector scope, and within one DMA pipe"};
inline constexpr Assumption kNansEqual{"nans-equal", "all NaNs are equal (--nans-equal)"};
inline constexpr Assumption kMaskBits{"mask-bits",
                                      "the bits of a mask argument that govern no logical lane are zero"};
inline constexpr Assumption kZeroGaps{"zero-gaps", "the gap lanes of register arguments are zero"};

inline constexpr std::array kAll{kPointers, kOverRead, kCtrl, kOrdering, kNansEqual, kMaskBits, kZeroGaps};

}  // namespace lanesmith::prove::wording
