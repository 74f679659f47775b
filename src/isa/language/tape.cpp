#include "isa/language/tape.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <cassert>

#include <fmt/format.h>

#include "support/error.h"
#include "support/limits.h"

namespace lanesmith::isa {
namespace {

using term::Term;

class Runner {
 public:
  Runner(const Tape& tape, Machine& machine, Term* terms) : tape_(tape), machine_(machine), terms_(terms) {}

  void run(std::span<const Step> steps, size_t begin, size_t end) {
    for (size_t next = begin; next < end;) {
      const Step& step = steps[next++];
      Term& out = terms_[step.out];
      switch (step.code) {
        case Step::Code::Binary: out = term::binary(step.kind, terms_[step.a], terms_[step.b]); break;
        case Step::Code::Move: out = terms_[step.a]; break;
        case Step::Code::Complement: out = ~terms_[step.a]; break;
        case Step::Code::Ite: out = choose(terms_[step.a], terms_[step.b], terms_[step.c]); break;
        case Step::Code::Extract:
          out = term::extract(terms_[step.a], static_cast<int>(step.b), static_cast<int>(step.c));
          break;
        case Step::Code::SignExtend: out = term::sext(terms_[step.a], static_cast<int>(step.b)); break;
        case Step::Code::Split: term::split(terms_[step.a], {&out, step.b}); break;
        case Step::Code::Join: out = term::join(gather(step)); break;
        case Step::Code::Apply: out = machine_.pool().apply(*tape_.functions[step.c], gather(step)); break;
        case Step::Code::Call: call(step); break;
        case Step::Code::Skip: next = terms_[step.a].is(step.b) ? step.c : next; break;
        case Step::Code::Repeat:
          repeat(steps, next, step);
          next = step.c;
          break;
        case Step::Code::Rely: rely(step); break;
      }
    }
  }

 private:
  static Term choose(const Term& condition, const Term& ifTrue, const Term& ifFalse) {
    if (!condition.isConstant()) return term::ite(condition, ifTrue, ifFalse);
    return condition.is(1) ? ifTrue : ifFalse;
  }

  std::span<const Term> gather(const Step& step) {
    for (uint32_t index = 0; index < step.b; ++index) listed_[index] = terms_[tape_.lists[step.a + index]];
    return {listed_.data(), step.b};
  }

  void call(const Step& step) {
    const Tape::Call& called = tape_.calls[step.c];
    const Inputs inputs(terms_, std::span(tape_.lists).subspan(step.a, step.b));
    called.native(machine_, inputs, {terms_ + step.out, called.results});
  }

  void repeat(std::span<const Step> steps, size_t first, const Step& step) {
    const uint64_t count = machine_.concrete(terms_[step.a]);
    for (uint64_t trip = 0; trip < count; ++trip) {
      if (++trips_ > limits::kLoopTrips) {
        throw Error(fmt::format("this op repeats more than {} times", limits::kLoopTrips));
      }
      terms_[step.out] = term::constant(terms_[step.out].width(), trip);
      run(steps, first, step.c);
    }
  }

  void rely(const Step& step) {
    if (relied_[step.b] || terms_[step.a].is(0)) return;
    relied_[step.b] = true;
    machine_.rely(*tape_.facts[step.b]);
  }

  const Tape& tape_;
  Machine& machine_;
  Term* terms_;
  std::array<Term, Tape::kMostListed> listed_;
  std::bitset<Tape::kMostFacts> relied_;
  int64_t trips_ = 0;
};

}  // namespace

std::vector<Term> Inputs::from(size_t first) const {
  std::vector<Term> terms(size() - first);
  for (size_t index = 0; index < terms.size(); ++index) terms[index] = (*this)[first + index];
  return terms;
}

void Tape::run(Machine& machine, std::span<const Value* const> given, std::span<Value> produced) const {
  assert(given.size() == operands.size() && produced.size() == results.size());
  std::vector<Term> terms = initial;
  for (size_t index = 0; index < given.size(); ++index) {
    const Port& port = operands[index];
    const Value& value = *given[index];
    assert(value.terms.size() + (port.pointer ? 1 : 0) == port.slots.size());
    std::ranges::copy(value.terms, terms.begin() + port.slots[0]);
    if (port.pointer) terms[port.slots[1]] = term::constant(kBufferBits, static_cast<uint64_t>(value.buffer));
  }
  Runner runner(*this, machine, terms.data());
  runner.run(prologue, 0, prologue.size());
  runner.run(steps, 0, steps.size());
  for (size_t index = 0; index < produced.size(); ++index) {
    const Port& port = results[index];
    Value& value = produced[index];
    value.terms.resize(port.pointer ? 1 : port.slots.size());
    for (size_t cell = 0; cell < value.terms.size(); ++cell) value.terms[cell] = terms[port.slots[cell]];
    value.buffer = port.pointer ? bufferOf(machine, terms[port.slots[1]]) : kUnifiedBuffer;
  }
}

BufferId bufferOf(Machine& machine, Term buffer) {
  return static_cast<BufferId>(buffer.isConstant() ? buffer.value() : machine.concrete(buffer));
}

}  // namespace lanesmith::isa
