// What the variables of a symbolic execution stand for.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "exec/memory.h"

namespace lanesmith::exec {

/// The values of `Symbol::space`. Below `kCount`, it is an argument's position plus one, and the index counts
/// the 8-byte words of what that argument holds on entry.
namespace space {
/// An integer argument is `period * count + remainder`; the index tells the arguments apart.
inline constexpr int32_t kCount = 1 << 20;
inline constexpr int32_t kRemainder = kCount + 1;
/// Any one period, below the count of the same index.
inline constexpr int32_t kPeriod = kCount + 2;
/// All that the buffer of this index holds on entry.
inline constexpr int32_t kContents = kCount + 3;
/// Arbitrary values, such as uninitialised registers.
inline constexpr int32_t kSourceJunk = kCount + 4;
inline constexpr int32_t kTargetJunk = kCount + 5;
/// A value that a loop carries through its periods with no closed form. The index is that of the loop's
/// count, modulo `kCarriedStride`.
inline constexpr int32_t kCarried = kCount + 6;
inline constexpr int64_t kCarriedStride = 1 << 20;
/// How many times an integer argument has gone round a narrower type. This and the next few spaces, one for
/// each such type.
inline constexpr int32_t kLaps = kCount + 7;
/// From here on, words of a buffer that are counted from a symbolic frame.
inline constexpr int32_t kFramed = kLaps + 64;
}  // namespace space

/// Names the words of all inputs, so that two executions share them.
class InputWords {
 public:
  explicit InputWords(term::Pool& pool) : pool_(pool) {}

  /// The bytes that an argument, or the Unified Buffer, holds from `at` on entry.
  void fill(const Position& at, std::span<term::Term> bytes);
  /// Where the word of `symbol` starts, if it is an input word.
  [[nodiscard]] std::optional<Position> locate(term::Symbol symbol) const;

 private:
  term::Pool& pool_;
  std::vector<Position> frames_;
};

}  // namespace lanesmith::exec
