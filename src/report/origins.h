// Which input bytes a symbolic term was computed from.
#pragma once

#include <map>
#include <span>
#include <unordered_map>

#include "isa/machine.h"

namespace lanesmith::report {

struct ByteRange {
  int64_t first = 0;
  int64_t last = 0;
};
/// For each buffer, the smallest range that holds those bytes.
using Origins = std::map<isa::BufferId, ByteRange>;

/// For the terms of one `exec::runSymbolic`.
class OriginFinder {
 public:
  [[nodiscard]] Origins find(std::span<const term::Term> terms);

 private:
  void add(term::Term term, Origins& origins) const;

  std::unordered_map<const term::Node*, Origins> known_;
};

}  // namespace lanesmith::report
