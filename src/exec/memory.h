// The contents of every buffer, one term for each byte.
#pragma once

#include <array>
#include <bitset>
#include <functional>
#include <map>
#include <span>
#include <vector>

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
  /// The address comes from the data, as a gather's does, and not just from integer arguments.
  [[nodiscard]] bool isComputed() const;
  [[nodiscard]] term::Term address() const { return frame + term::wide(offset); }

  [[nodiscard]] Position operator+(int64_t bytes) const { return {buffer, frame, offset + bytes}; }
  bool operator==(const Position&) const = default;
  /// By buffer, then frame, then offset.
  bool operator<(const Position& other) const;
};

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

/// Bytes of different frames are taken to be different bytes. Whoever uses symbolic frames must check that
/// afterwards, from the footprints of the accesses.
class Memory {
 public:
  /// Gives the bytes that a buffer holds on entry.
  using Initial = std::function<void(const Position&, std::span<term::Term>)>;

  struct Page {
    std::array<term::Term, kPageBytes> bytes;
    /// For each byte, the condition under which it was written. Empty if none was.
    std::vector<term::Term> written;
  };

  Memory(term::Pool& pool, Initial initial) : pool_(&pool), initial_(std::move(initial)) {}

  void read(const Position& at, std::span<term::Term> bytes);
  void write(const Position& at, std::span<const term::Term> bytes, std::span<const term::Term> enabled);

  [[nodiscard]] const std::map<Position, Page>& pages() const { return pages_; }
  /// The page that starts at `start`.
  [[nodiscard]] Page& page(const Position& start);

  /// For each buffer that was written at a computed address: a term that stands for its whole contents just
  /// after that. Equal terms mean equal contents. Pages hold only what was written since.
  [[nodiscard]] const std::map<isa::BufferId, term::Term>& scattered() const { return scattered_; }
  /// Such a term for the present contents of any buffer.
  [[nodiscard]] term::Term snapshot(isa::BufferId buffer);

 private:
  void readSnapshot(term::Term contents, const Position& at, std::span<term::Term> bytes);

  term::Pool* pool_;
  Initial initial_;
  std::map<Position, Page> pages_;
  std::map<isa::BufferId, term::Term> scattered_;
  std::map<isa::BufferId, term::Term> snapshots_;  ///< Dropped on each write.
};

}  // namespace lanesmith::exec
