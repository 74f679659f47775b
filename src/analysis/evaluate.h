// One instruction, run through its spec on a machine that only takes notes.
#pragma once

#include <map>
#include <vector>

#include "isa/isa.h"

namespace lanesmith::analysis {

/// A loaded byte is the variable `Symbol{buffer, offset}`, so buffers are numbered from 0. Variables of this
/// space stand for bits that nothing is known of.
inline constexpr int32_t kJunkSpace = -1;

struct Evaluation {
  std::vector<isa::Value> results;
  std::vector<int64_t> accesses;         ///< The offset of each.
  std::vector<int64_t> ends;             ///< The offset just past each.
  std::map<int64_t, term::Term> stored;  ///< By offset.
  /// An address, or whether a byte is accessed, depends on data.
  bool irregular = false;
};

/// Runs with `ctrl` in the CTRL register.
[[nodiscard]] Evaluation evaluate(const isa::Instruction& instruction, uint64_t ctrl, term::Pool& pool,
                                  std::span<const isa::Value> operands, size_t resultCount);

/// Every term is `bits`. A pointer is into buffer 0.
[[nodiscard]] isa::Value filled(const ir::Type& type, int64_t bits);

}  // namespace lanesmith::analysis
