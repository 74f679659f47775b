// Runs single ops through their specs, to learn where their accesses land. Memory reads as zeros.
#pragma once

#include <deque>
#include <map>

#include "cost/outline.h"

namespace lanesmith::cost {

/// What is known of a value during a trace.
struct Slot {
  int64_t number = 0;  ///< A scalar, extended by its sign, or the offset of a pointer.
  isa::BufferId buffer = isa::kUnifiedBuffer;
  /// Where a register's contents were made. Bitcasts keep this: it is the bits that the hardware sees.
  int32_t scope = -1;
  uint32_t step = 0;
  int32_t maskBytes = 0;
  const isa::Value* contents = nullptr;  ///< Of a register that indices are made from, unless it holds data.
};

/// An op's address and pointer result as linear functions of its operands, and the shape of its access.
struct Footprint {
  struct Term {
    ir::ValueId operand = 0;
    int64_t address = 0;  ///< The slopes.
    int64_t pointer = 0;
  };
  std::vector<Term> terms;
  int64_t address = 0;  ///< Of the first byte, where every operand of `terms` is 0.
  int64_t pointer = 0;
  std::optional<ir::ValueId> base;    ///< The pointer operand.
  std::optional<ir::ValueId> result;  ///< The pointer result.

  int64_t length = 0;  ///< From the first byte to the end of the last. 0 if it touches none.
  uint16_t banks = 0;  ///< Where the first byte is in bank 0.
  uint8_t passes = 1;  ///< As in `Step`.

  [[nodiscard]] uint16_t banksAt(int64_t firstByte) const;
};

class Evaluator {
 public:
  Evaluator(const ir::Function& function, std::vector<Slot>& slots) : function_(function), slots_(slots) {}

  /// Sets the scalar and pointer results of `node`.
  void computeScalars(const Node& node);
  /// Sets the contents of the results of `node`, if those of its operands are known.
  void computeContents(const Node& node);
  /// At the present values of the operands. Those that `varies` marks may change later.
  [[nodiscard]] Footprint measure(const Node& node, const std::vector<bool>& varies);

 private:
  struct Effect;
  Effect evaluate(const Node& node);
  const isa::Value& blankOf(const ir::Type& type);

  const ir::Function& function_;
  std::vector<Slot>& slots_;
  term::Pool pool_;
  std::vector<isa::Value> scalars_;
  std::vector<const isa::Value*> operands_;
  std::vector<isa::Value> results_;
  std::deque<isa::Value> contents_;
  std::map<std::pair<int, int>, isa::Value> blanks_;                         ///< By count and width.
  std::map<std::pair<const isa::Traits*, size_t>, Footprint::Term> slopes_;  ///< By form and operand.
};

}  // namespace lanesmith::cost
