#include "analysis/evaluate.h"

#include "exec/values.h"
#include "isa/inert_machine.h"

namespace lanesmith::analysis {
namespace {

using term::Term;

class Recorder final : public isa::InertMachine {
 public:
  Recorder(uint64_t ctrl, term::Pool& pool, Evaluation& notes)
      : InertMachine(pool), ctrl_(ctrl), notes_(notes) {}

  void load(isa::Pipe, const isa::Address& at, std::span<Term> bytes, Term when) override {
    int64_t offset = note(at, bytes.size(), when);
    for (Term& byte : bytes) byte = pool().variable(8, {at.buffer, offset++});
  }

  void store(isa::Pipe, const isa::Address& at, std::span<const Term> bytes,
             std::span<const Term> enabled) override {
    const int64_t offset = note(at, bytes.size(), term::boolean(true));
    for (size_t i = 0; i < bytes.size(); ++i) {
      notes_.irregular |= !enabled[i].isConstant();
      if (enabled[i].is(1)) notes_.stored[offset + static_cast<int64_t>(i)] = bytes[i];
    }
  }

  void copy(isa::Pipe, const isa::Address&, const isa::Address&, Term) override { notes_.irregular = true; }

  Term special(std::string_view name) override { return term::wide(name == "ctrl" ? ctrl_ : 0); }

  uint64_t concrete(Term value) override {
    notes_.irregular |= !value.isConstant();
    return InertMachine::concrete(value);
  }

  Term arbitrary(int width) override { return pool().variable(width, {kJunkSpace, width}); }

 private:
  int64_t note(const isa::Address& at, size_t length, Term when) {
    notes_.irregular |= !at.offset.isConstant() || !when.isConstant();
    const int64_t offset = at.offset.isConstant() ? at.offset.signedValue() : 0;
    if (when.is(1)) {
      notes_.accesses.push_back(offset);
      notes_.ends.push_back(offset + static_cast<int64_t>(length));
    }
    return offset;
  }

  uint64_t ctrl_;
  Evaluation& notes_;
};

}  // namespace

Evaluation evaluate(const isa::Instruction& instruction, uint64_t ctrl, term::Pool& pool,
                    std::span<const isa::Value> operands, size_t resultCount) {
  Evaluation evaluation;
  evaluation.results.resize(resultCount);
  std::vector<const isa::Value*> pointers;
  for (const isa::Value& operand : operands) pointers.push_back(&operand);
  Recorder recorder(ctrl, pool, evaluation);
  instruction.evaluate(recorder, pointers, evaluation.results);
  return evaluation;
}

isa::Value filled(const ir::Type& type, int64_t bits) {
  if (type.is(ir::Type::Kind::Align)) return {std::vector(isa::kAlignStateBytes, term::constant(8, 0)), 0};
  const auto [count, width] = exec::shapeOf(type);
  return {std::vector(static_cast<size_t>(count), term::constant(width, static_cast<uint64_t>(bits))), 0};
}

}  // namespace lanesmith::analysis
