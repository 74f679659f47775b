#include "search/lift/evaluate.h"

namespace lanesmith::lift {
namespace {

using term::Term;

/// With this bit of CTRL set, as it is when CCE starts, a conversion ignores its own `sat`.
constexpr uint64_t kCtrlOverridesSat = uint64_t{1} << 60;

class Recorder final : public isa::Machine {
 public:
  Recorder(ir::Language language, term::Pool& pool, Evaluation& notes)
      : language_(language), pool_(pool), notes_(notes) {}

  term::Pool& pool() override { return pool_; }

  void load(isa::Pipe, const isa::Address& at, std::span<Term> bytes, Term when) override {
    int64_t offset = note(at, when);
    for (Term& byte : bytes) byte = pool_.variable(8, {at.buffer, offset++});
  }

  void store(isa::Pipe, const isa::Address& at, std::span<const Term> bytes,
             std::span<const Term> enabled) override {
    const int64_t offset = note(at, term::boolean(true));
    for (size_t i = 0; i < bytes.size(); ++i) {
      notes_.irregular |= !enabled[i].isConstant();
      if (enabled[i].is(1)) notes_.stored[offset + static_cast<int64_t>(i)] = bytes[i];
    }
  }

  void copy(isa::Pipe, const isa::Address&, const isa::Address&, Term) override { notes_.irregular = true; }
  void requireAligned(const isa::Address&, int, Term) override {}
  void require(Term, std::string_view) override {}
  void sync(const isa::Sync&) override {}
  void setSpecial(std::string_view, Term) override {}
  void rely(const isa::Fact&) override {}

  Term special(std::string_view name) override {
    return term::constant(64, name == "ctrl" && language_ == ir::Language::Cce ? kCtrlOverridesSat : 0);
  }

  uint64_t concrete(Term value) override {
    notes_.irregular |= !value.isConstant();
    return value.isConstant() ? value.value() : 0;
  }

  Term arbitrary(int width) override { return pool_.variable(width, {kJunkSpace, width}); }

 private:
  int64_t note(const isa::Address& at, Term when) {
    notes_.irregular |= !at.offset.isConstant() || !when.isConstant();
    const int64_t offset = at.offset.isConstant() ? at.offset.signedValue() : 0;
    if (when.is(1)) notes_.accesses.push_back(offset);
    return offset;
  }

  ir::Language language_;
  term::Pool& pool_;
  Evaluation& notes_;
};

}  // namespace

Evaluation evaluate(const isa::Instruction& instruction, ir::Language language, term::Pool& pool,
                    std::span<const isa::Value> operands, size_t resultCount) {
  Evaluation evaluation;
  evaluation.results.resize(resultCount);
  std::vector<const isa::Value*> pointers;
  for (const isa::Value& operand : operands) pointers.push_back(&operand);
  Recorder recorder(language, pool, evaluation);
  instruction.evaluate(recorder, pointers, evaluation.results);
  return evaluation;
}

int termCount(const ir::Type& type) {
  if (isVector(type)) return type.lanes * ir::bytes(type.element);
  if (isMask(type)) return isLogical(type) ? type.lanes : ir::kRegisterBytes;
  return 1;
}

int termWidth(const ir::Type& type) {
  if (isVector(type)) return 8;
  if (isMask(type)) return 1;
  return isScalar(type) ? ir::bits(type.element) : 64;
}

isa::Value filled(const ir::Type& type, int64_t bits) {
  return {std::vector(static_cast<size_t>(termCount(type)),
                      term::constant(termWidth(type), static_cast<uint64_t>(bits))),
          0};
}

}  // namespace lanesmith::lift
