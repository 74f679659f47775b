// The contents of every buffer, one term for each byte.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "exec/overlap.h"

namespace lanesmith::exec {

/// A buffer is a base, and the pages that were stored to since. A page of a frame that holds a loop's
/// variable stands for the pages of all its iterations. The stores behind the pages never overlap, but at
/// equal offsets of one frame and one iteration. Any other store first folds the pages into the base, which
/// is then an opaque term: equal terms mean equal contents.
class Memory {
 public:
  /// Gives the bytes that a buffer holds on entry.
  using Initial = std::function<void(const Position&, std::span<term::Term>)>;
  /// Gives a term of the same value, and the same term for as many equal values as it can.
  using NormalForm = std::function<term::Term(term::Term)>;

  struct Page {
    std::array<term::Term, kPageBytes> bytes;
    /// For each byte, the condition under which it was written. Empty if none was.
    std::vector<term::Term> written;
  };

  Memory(Symbols& symbols, Initial initial, NormalForm normalForm)
      : symbols_(&symbols), initial_(std::move(initial)), normalForm_(std::move(normalForm)) {}

  /// The bytes from `at`, of which `access` takes some. Stores of earlier iterations of the loops around
  /// it are not seen: the caller shows that they miss it. False if nothing is known of some bytes.
  bool read(const Footprint& access, const Position& at, std::span<term::Term> bytes);

  /// A store behind the pages that `access` may overlap out of step, the oldest if there are several.
  [[nodiscard]] const Footprint* conflict(const Footprint& access) const;

  /// Needs no conflict. `store` must outlive this.
  void write(const Footprint& store, std::span<const term::Term> bytes);

  /// One term for the present contents. No store behind the pages may be in one of the `open` loops, unless
  /// the base was set inside that loop.
  [[nodiscard]] term::Term contents(isa::BufferId buffer, const Loop* open);
  /// Replaces the base and drops the pages, in an iteration of `open`.
  void reset(isa::BufferId buffer, term::Term contents, const Loop* open);

  /// No term, if it is what the buffer held on entry.
  [[nodiscard]] term::Term baseOf(isa::BufferId buffer) const;
  [[nodiscard]] std::span<const Cluster> storesTo(isa::BufferId buffer) const;
  /// Those that were stored to.
  [[nodiscard]] std::vector<isa::BufferId> buffers() const;
  [[nodiscard]] const std::map<Position, std::shared_ptr<Page>>& pages() const { return pages_; }
  /// The page that starts at `start`.
  [[nodiscard]] const Page& page(const Position& start) { return *find(start); }

 private:
  struct Buffer {
    term::Term base;
    const Loop* basedIn = nullptr;  ///< The innermost loop that was open when the base was set.
    term::Term contents;            ///< Dropped on each write.
    Clusters stores;
  };

  [[nodiscard]] std::shared_ptr<Page>& find(const Position& start);
  void select(term::Term contents, const Position& at, std::span<term::Term> bytes);
  /// Whether `contents` may be called in an iteration of `open`.
  [[nodiscard]] bool isSettled(const Buffer& buffer, const Loop* open) const;

  Symbols* symbols_;
  Initial initial_;
  NormalForm normalForm_;
  std::map<Position, std::shared_ptr<Page>> pages_;  ///< Copies share a page until one writes to it.
  std::map<isa::BufferId, Buffer> buffers_;
};

}  // namespace lanesmith::exec
