// Addresses, as far as they are known.
#pragma once

#include <algorithm>

#include "isa/machine.h"

namespace lanesmith::exec {

/// An address, as a symbolic `frame` plus a known offset. The frame of a known address is 0.
struct Position {
  isa::BufferId buffer = isa::kUnifiedBuffer;
  term::Term frame;
  int64_t offset = 0;

  [[nodiscard]] static Position fixed(isa::BufferId buffer, int64_t offset) {
    return {buffer, term::wide(0), offset};
  }
  [[nodiscard]] static Position of(const isa::Address& address);

  /// The address is no integer term: it comes from the lanes of a register, as a gather's does.
  [[nodiscard]] bool isComputed() const;
  [[nodiscard]] term::Term address() const { return frame + term::wide(offset); }
  /// Offset 0 of the same frame.
  [[nodiscard]] Position origin() const { return {buffer, frame, 0}; }
  [[nodiscard]] Position operator+(int64_t bytes) const { return {buffer, frame, offset + bytes}; }
  bool operator==(const Position&) const = default;
  /// By buffer, then frame, then offset.
  bool operator<(const Position& other) const;
};

/// A computed address as an integer term, so that its range and its alignment can be worked out.
[[nodiscard]] term::Term integerOf(term::Term address);

inline constexpr int kPageBytes = 256;

/// Calls `visit(page, first, done, count)` for each page that `length` bytes from `at` lie in: they are the
/// `count` bytes from `first` in that page, and `done` bytes come before them.
template <typename Visit>
void forEachPage(const Position& at, size_t length, const Visit& visit) {
  for (size_t done = 0; done < length;) {
    const Position here = at + static_cast<int64_t>(done);
    const auto first = static_cast<size_t>(here.offset & (kPageBytes - 1));
    const size_t count = std::min(kPageBytes - first, length - done);
    visit(here + -static_cast<int64_t>(first), first, done, count);
    done += count;
  }
}

}  // namespace lanesmith::exec
