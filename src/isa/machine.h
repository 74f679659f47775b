// What an instruction can do besides computing its results.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "term/pool.h"

namespace lanesmith::isa {

/// A pointer argument's position, or `kUnifiedBuffer` for an address made from an integer.
using BufferId = int;
inline constexpr BufferId kUnifiedBuffer = -1;

struct Address {
  BufferId buffer = kUnifiedBuffer;
  term::Term offset;  ///< In bytes; 64 bits.
};

inline constexpr int kAlignStateBytes = 64;

/// The contents of an SSA value. `terms` holds, for
///  - a scalar: one term of its width (`index` has 64 bits);
///  - a pointer: its byte offset into `buffer`, in 64 bits;
///  - a register, or a logical vector whatever its layout: one term for each byte, in order;
///  - a mask: 256 bits; a logical mask: one bit for each lane;
///  - an align state: `kAlignStateBytes` bytes, which its instructions lay out.
struct Value {
  std::vector<term::Term> terms;
  BufferId buffer = kUnifiedBuffer;
};

enum class Evidence : uint8_t { Board, Tested, Documented, Assumed, Open };

inline constexpr auto kGrades =
    std::to_array<std::string_view>({"board", "tested", "documented", "assumed", "open"});
[[nodiscard]] inline std::string_view spelling(Evidence evidence) {
  return kGrades[static_cast<size_t>(evidence)];
}

/// Something a spec states about the hardware. It lives as long as its `Isa`.
struct Fact {
  std::string name;       ///< Short, such as `vsts PK4_B32`.
  std::string statement;  ///< One sentence; may be empty.
  Evidence evidence = Evidence::Open;
  std::string source;
};

/// The unit that carries out an access. Accesses of two pipes are ordered only by a `Sync`.
enum class Pipe : uint8_t { Scalar, Vector, Mte1, Mte2, Mte3, Cube, Fix, All };
inline constexpr auto kPipeNames = std::to_array<std::string_view>(
    {"PIPE_S", "PIPE_V", "PIPE_MTE1", "PIPE_MTE2", "PIPE_MTE3", "PIPE_M", "PIPE_FIX", "PIPE_ALL"});
[[nodiscard]] inline std::string_view spelling(Pipe pipe) { return kPipeNames[static_cast<size_t>(pipe)]; }

struct Sync {
  enum class Kind : uint8_t {
    SetFlag,        ///< From `pipe` to `other`, on event `id`.
    WaitFlag,       ///< Likewise.
    Acquire,        ///< Of buffer lock `id`, by `pipe`.
    Release,        ///< Likewise.
    Barrier,        ///< Of `pipe`, which may be All.
    MemoryBarrier,  ///< Inside a vector scope; `text` is its kind, such as `VST_VLD`.
  };
  Kind kind = Kind::Barrier;
  Pipe pipe = Pipe::All;
  Pipe other = Pipe::All;
  int64_t id = 0;
  std::string_view text;
};

/// All conditions are terms of one bit, and may be symbolic. So may addresses and lengths.
class Machine {
 public:
  virtual ~Machine() = default;

  [[nodiscard]] virtual term::Pool& pool() = 0;

  /// Reads consecutive bytes. The access takes place, and can fault, only where `when` holds; elsewhere the
  /// caller must not use the bytes. An instruction reads its whole footprint in one call if it can.
  virtual void load(Pipe pipe, const Address& at, std::span<term::Term> bytes, term::Term when) = 0;
  /// Writes each of the consecutive `bytes` whose `enabled` condition holds.
  virtual void store(Pipe pipe, const Address& at, std::span<const term::Term> bytes,
                     std::span<const term::Term> enabled) = 0;
  /// One burst of a DMA transfer: `length` (64 bits) bytes.
  virtual void copy(Pipe pipe, const Address& to, const Address& from, term::Term length) = 0;
  virtual void requireAligned(const Address& at, int alignment, term::Term when) = 0;
  /// The program faults, for this `reason`, unless `condition` holds.
  virtual void require(term::Term condition, std::string_view reason) = 0;
  virtual void sync(const Sync& event) = 0;

  /// A special register of 64 bits: `ctrl`, `block_idx`, `block_num`, or any other name, which starts as 0.
  [[nodiscard]] virtual term::Term special(std::string_view name) = 0;
  virtual void setSpecial(std::string_view name, term::Term value) = 0;

  /// The value of a term that shapes the work, such as a burst count. If it depends on a scalar argument, the
  /// execution is abandoned and tried again for each of its values, so prefer a symbolic form where there is
  /// one.
  [[nodiscard]] virtual uint64_t concrete(term::Term value) = 0;
  /// Arbitrary contents, such as those of an uninitialised register: no other term is known to equal them.
  [[nodiscard]] virtual term::Term arbitrary(int width) = 0;

  /// Records that the result rests on `fact`.
  virtual void rely(const Fact& fact) = 0;
};

}  // namespace lanesmith::isa
