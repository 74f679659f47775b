// Executing a program whose scalar arguments are known.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "exec/program.h"
#include "support/deadline.h"

namespace lanesmith::exec {

/// One argument or result, in concrete form.
struct Datum {
  uint64_t scalar = 0;  ///< The bits of a scalar.
  /// The contents of a buffer, a register or a logical vector. A mask has one byte, 0 or 1, for each bit.
  std::vector<uint8_t> bytes;
  /// A buffer ends with `bytes`. Otherwise it holds zeros past them, and grows as it is written.
  bool sized = false;
};

/// The footprint of one access.
struct Access {
  isa::BufferId buffer = isa::kUnifiedBuffer;
  int64_t offset = 0;
  int64_t length = 0;
  bool isStore = false;
};

/// Sees each step of an execution, in program order.
class Observer {
 public:
  virtual ~Observer() = default;
  /// After an op that has no regions and is no terminator.
  virtual void executed(const ir::Op& /*op*/, std::span<const isa::Value* const> /*operands*/,
                        std::span<const isa::Value> /*results*/, std::span<const Access> /*accesses*/) {}
  /// Around each execution of a region of `op`: once for each iteration of a loop.
  virtual void entered(const ir::Op& /*op*/, const ir::Region& /*region*/) {}
  virtual void left(const ir::Op& /*op*/, const ir::Region& /*region*/) {}
  /// Values flow with no op between them: into a region's arguments, or out to an op's results.
  virtual void forwarded(std::span<const ir::ValueId> /*from*/, std::span<const ir::ValueId> /*to*/) {}
};

struct Fault {
  enum class Kind : uint8_t { Misaligned, OutOfRange, Hazard, Illegal };
  Kind kind = Kind::Illegal;
  Location where;
  std::string message;
  isa::BufferId buffer = isa::kUnifiedBuffer;
  int64_t offset = 0;
  std::optional<Location> other;  ///< Of a hazard: the earlier access.
};

/// `misaligned`, `out-of-range`, `hazard` or `illegal`.
[[nodiscard]] std::string_view nameOf(Fault::Kind kind);

struct RunOptions {
  /// The function runs this many times, one after another, each with a fresh Unified Buffer.
  int blocks = 1;
  /// Outside a sized GM buffer, a read gives zeros and a write is dropped.
  bool lenient = false;
  /// Only control flow and addresses matter: ops that turn registers into registers are shown to the observer
  /// but not evaluated, DMA moves nothing, and no fault is reported.
  bool skipData = false;
  std::vector<uint8_t> unifiedBuffer;  ///< Its first bytes on entry; the rest are zeros.
  Observer* observer = nullptr;
  Deadline deadline;
};

struct RunResult {
  std::vector<Datum> arguments;  ///< With each buffer's final contents.
  std::vector<Datum> results;
  std::vector<uint8_t> unifiedBuffer;  ///< Up to the last byte written.
  std::optional<Fault> fault;          ///< What stopped the run, if anything did.
  std::vector<Fault> hazards;          ///< One for each pair of ops. They do not stop the run.
};

/// The most bytes that a buffer can hold.
[[nodiscard]] int64_t capacityOf(const ir::Function& function, isa::BufferId buffer);

/// Runs in program order. Open facts take their first alternative. Throws `Error` past a limit, and
/// `OutOfTime`.
[[nodiscard]] RunResult run(const Program& program, std::vector<Datum> arguments,
                            const RunOptions& options = {});

/// Runs with every input byte and every float argument a variable of `pool`, so that `observer` can see where
/// data goes. `integers` has one entry for each argument, and gives those of integer type. Faults are
/// ignored.
void runSymbolic(const Program& program, std::span<const int64_t> integers, term::Pool& pool,
                 Observer& observer, const Deadline& deadline = {});

/// A byte of an argument on entry: of a buffer, a register or a scalar.
struct InputByte {
  isa::BufferId argument = isa::kUnifiedBuffer;
  int64_t offset = 0;

  auto operator<=>(const InputByte&) const = default;
};

/// The first byte of `term`, if `term` is nothing but consecutive input bytes of `runSymbolic`.
[[nodiscard]] std::optional<InputByte> asInput(term::Term term);

}  // namespace lanesmith::exec
