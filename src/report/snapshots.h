// One symbolic execution of each instruction of a kernel, kept for drawing.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "exec/run.h"

namespace lanesmith::report {

struct Snapshot {
  const ir::Op* op = nullptr;
  std::vector<isa::Value> operands;
  std::vector<isa::Value> results;
  std::vector<exec::Access> accesses;
};

struct Recording {
  std::vector<Snapshot> snapshots;  ///< In program order.
  /// Where a vector store puts the byte in focus, before DMA moves it on.
  std::optional<exec::InputByte> focus;
  std::string cutShort;  ///< Why later instructions are missing, if they are.
};

/// Keeps the first execution of each op that reads or writes lanes, or the first from the iteration that
/// stores `focus`. The terms belong to `pool`.
[[nodiscard]] Recording record(const exec::Program& program, std::span<const int64_t> scalars,
                               std::optional<exec::InputByte> focus, term::Pool& pool,
                               const Deadline& deadline);

/// What one store leaves in consecutive bytes of memory. A byte that it does not write is no term.
struct Written {
  isa::BufferId buffer = isa::kUnifiedBuffer;
  int64_t offset = 0;
  std::vector<term::Term> bytes;
};

/// Evaluates the spec of a store again, to see its bytes.
[[nodiscard]] std::vector<Written> replayStores(const isa::Instruction& instruction, const Snapshot& snapshot,
                                                term::Pool& pool);

}  // namespace lanesmith::report
