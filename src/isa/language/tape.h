// A spec, compiled for one form: straight-line steps over numbered terms.
#pragma once

#include <deque>
#include <functional>
#include <span>
#include <vector>

#include "isa/machine.h"

namespace lanesmith::isa {

using Slot = uint32_t;

/// The terms that a `Call` reads, in place.
class Inputs {
 public:
  Inputs(const term::Term* terms, std::span<const Slot> slots) : terms_(terms), slots_(slots) {}

  [[nodiscard]] term::Term operator[](size_t index) const { return terms_[slots_[index]]; }
  [[nodiscard]] size_t size() const { return slots_.size(); }
  /// A copy of those from `first` on.
  [[nodiscard]] std::vector<term::Term> from(size_t first) const;

 private:
  const term::Term* terms_;
  std::span<const Slot> slots_;
};

/// The buffer that a pointer's second slot holds.
[[nodiscard]] BufferId bufferOf(Machine& machine, term::Term buffer);

using Native = std::function<void(Machine&, const Inputs&, std::span<term::Term>)>;

struct Step {
  enum class Code : uint8_t {
    Binary,      ///< `kind` of slots a and b.
    Move,        ///< From slot a.
    Complement,  ///< Of slot a.
    Ite,         ///< Of slots a, b and c.
    Extract,     ///< c bits of slot a, from bit b.
    SignExtend,  ///< Slot a to b bits.
    Split,       ///< Slot a into b slots from `out` on.
    Join,        ///< The b slots listed from a.
    Apply,       ///< Function c to the b slots listed from a.
    Call,        ///< Native c on the b slots listed from a.
    Skip,        ///< To step c, if slot a is the constant b. The slots in between stay zero.
    Repeat,      ///< The steps up to c, as often as slot a says, counting in `out`.
    Rely,        ///< On fact b, unless slot a is false.
  };
  Code code = Code::Binary;
  term::Kind kind = term::Kind::And;
  Slot out = 0;
  uint32_t a = 0;
  uint32_t b = 0;
  uint32_t c = 0;
};

struct Tape {
  struct Call {
    Native native;
    uint32_t results = 0;
  };
  /// The slots of one operand or result. Those of a pointer are its offset, then its buffer.
  struct Port {
    std::vector<Slot> slots;
    bool pointer = false;
  };
  static constexpr size_t kMostFacts = 64;
  static constexpr size_t kMostListed = 64;  ///< Slots of a Join or an Apply.
  static constexpr int kBufferBits = 32;

  std::vector<term::Term> initial;  ///< Each slot: its constant, or a zero of its width.
  std::vector<Step> prologue;       ///< What depends on special registers alone.
  std::vector<Step> steps;
  std::vector<Slot> lists;
  std::vector<const term::Function*> functions;
  std::deque<term::Function> openFunctions;
  std::vector<Call> calls;
  std::vector<const Fact*> facts;
  std::vector<const Fact*> openFacts;  ///< That `openFunctions` stand for.
  std::vector<Port> operands;          ///< Each has consecutive slots.
  std::vector<Port> results;

  void run(Machine& machine, std::span<const Value* const> given, std::span<Value> produced) const;
};

}  // namespace lanesmith::isa
