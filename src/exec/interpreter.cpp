#include "exec/interpreter.h"

#include "exec/values.h"
#include "term/bounded.h"

namespace lanesmith::exec {

using term::Term;

namespace {
/// What an instruction costs besides the bytes it produces.
constexpr int64_t kInstructionWork = 16;
}  // namespace

Interpreter::Interpreter(const Program& program, const Setting& setting, Outcome& outcome, Liveness* liveness)
    : program_(program),
      function_(program.function()),
      setting_(setting),
      core_(function_, setting, outcome, liveness),
      followsData_(setting.data == Setting::Data::Followed && liveness == nullptr),
      slots_(function_.values.size()) {}

std::vector<isa::Value> Interpreter::call(const std::vector<isa::Value>& arguments) {
  for (size_t i = 0; i < function_.body.arguments.size(); ++i)
    slots_[function_.body.arguments[i]].value = arguments.at(i);
  for (const Step& step : program_.body().steps) run(step);
  core_.finish();
  std::vector<isa::Value> results;
  for (const ir::ValueId value : program_.body().yielded) {
    results.push_back(slots_[value].value);
    core_.use(results.back().terms);
  }
  return results;
}

void Interpreter::run(const Step& step) {
  origins_.clear();
  for (const ir::ValueId operand : step.op->operands) origins_.push_back(slots_[operand].origin);
  core_.begin(*step.op, origins_);
  core_.charge(kInstructionWork);
  switch (step.kind) {
    case Step::Kind::Instruction: return runInstruction(step);
    case Step::Kind::For: return runFor(step);
    case Step::Kind::If: return runIf(step);
    case Step::Kind::While: return runWhile(step);
    case Step::Kind::Scope:
      core_.state().ordering.enterScope();
      runRegion(step, 0);
      core_.state().ordering.leaveScope();
      return forward(step.blocks[0].yielded, step.op->results);
  }
}

void Interpreter::runRegion(const Step& step, size_t index) {
  const Program::Block& block = step.blocks[index];
  if (setting_.observer != nullptr) setting_.observer->entered(*step.op, *block.region);
  for (const Step& inner : block.steps) run(inner);
  if (setting_.observer != nullptr) setting_.observer->left(*step.op, *block.region);
  core_.begin(*step.op, {});
  core_.charge(kInstructionWork);
}

void Interpreter::forward(std::span<const ir::ValueId> from, std::span<const ir::ValueId> to) {
  if (from.empty()) return;
  // Through a copy, since a loop may swap its carried values.
  moving_.resize(std::max(moving_.size(), from.size()));
  for (size_t i = 0; i < from.size(); ++i) moving_[i] = slots_[from[i]];
  for (size_t i = 0; i < from.size(); ++i) std::swap(slots_[to[i]], moving_[i]);
  if (setting_.observer != nullptr) setting_.observer->forwarded(from, to);
}

/// Gives unknown values. Where data is skipped, they are registers of zeros, and masks with every lane on.
void Interpreter::skip(const Step& step) {
  constexpr int kWordBits = 64;
  for (size_t i = 0; i < results_.size(); ++i) {
    const Shape shape = shapeOf(function_.typeOf(step.op->results[i]));
    std::vector<Term>& terms = results_[i].terms;
    if (terms.empty()) terms.assign(shape.count, term::constant(shape.width, shape.width == 1));
    if (setting_.data == Setting::Data::Skipped) continue;
    const int each = kWordBits / shape.width;
    Term word;
    for (int at = 0; at < shape.count; ++at) {
      if (at % each == 0) word = core_.unknown(kWordBits);
      terms[at] = extract(word, at % each * shape.width, shape.width);
    }
  }
}

// An access moves its pointer on without waiting for the data.
Origin Interpreter::addressOrigin(const ir::Op& op) {
  Origin origin = 0;
  for (const ir::ValueId operand : op.operands) {
    const ir::Type& type = function_.typeOf(operand);
    if (isPointer(type) || isScalar(type))
      origin = core_.state().ordering.dependences().merge(origin, slots_[operand].origin);
  }
  return origin;
}

void Interpreter::runInstruction(const Step& step) {
  const ir::Op& op = *step.op;
  operands_.clear();
  for (const ir::ValueId operand : op.operands) operands_.push_back(&slots_[operand].value);
  // The results take over the storage that they had the last time round.
  results_.resize(op.results.size());
  for (size_t i = 0; i < results_.size(); ++i) results_[i] = std::move(slots_[op.results[i]].value);
  if (step.dataOnly && (setting_.data != Setting::Data::Followed || core_.isProbing())) {
    skip(step);
  } else {
    step.instruction->evaluate(core_, operands_, results_);
    for (const isa::Value& result : results_) core_.charge(std::ssize(result.terms));
  }
  for (size_t i = 0; i < results_.size(); ++i) {
    if (!program_.steers(op.results[i]) || isBounded(results_[i].terms[0])) continue;
    if (setting_.steers && !core_.isProbing())
      setting_.steers(function_.typeOf(op.results[i]), results_[i].terms[0]);
    results_[i].terms[0] = asInteger(results_[i].terms[0]);
  }
  if (setting_.observer != nullptr) setting_.observer->executed(op, operands_, results_, core_.accesses());
  for (size_t i = 0; i < results_.size(); ++i) {
    const bool isAddress = isPointer(function_.typeOf(op.results[i]));
    slots_[op.results[i]] = {std::move(results_[i]),
                             isAddress ? addressOrigin(op) : core_.state().ordering.origin()};
  }
}

void Interpreter::runIf(const Step& step) {
  const Term condition = core_.decide(scalar(step.op->operands[0]));
  const auto branch = [&](size_t index) {
    if (index >= step.blocks.size()) return;
    runRegion(step, index);
    forward(step.blocks[index].yielded, step.op->results);
  };
  if (condition.isConstant()) return branch(condition.is(1) ? 0 : 1);
  core_.underCondition(condition, [&] { branch(0); });
  const std::vector<Slot> taken = copyOf(step.op->results);
  core_.underCondition(~condition, [&] { branch(1); });
  merge(condition, taken, step.op->results);
}

void Interpreter::runWhere(Term condition, std::span<const ir::ValueId> values,
                           const std::function<void()>& body) {
  condition = core_.decide(condition);
  const std::vector<Slot> before = condition.isConstant() ? std::vector<Slot>{} : copyOf(values);
  core_.underCondition(condition, body);
  merge(~condition, before, values);
}

std::vector<Slot> Interpreter::copyOf(std::span<const ir::ValueId> values) const {
  std::vector<Slot> copy;
  for (const ir::ValueId value : values) copy.push_back(slots_[value]);
  return copy;
}

void Interpreter::merge(Term condition, std::span<const Slot> taken, std::span<const ir::ValueId> values) {
  for (size_t i = 0; i < taken.size(); ++i) {
    Slot& slot = slots_[values[i]];
    const isa::Value& other = taken[i].value;
    if (other.buffer != slot.value.buffer && !core_.isProbing()) core_.undecided(condition);
    // Lane by lane, and for an align state word by word.
    const ir::Type& type = function_.typeOf(values[i]);
    const size_t count = isVector(type) ? bytes(type.element) : type.is(ir::Type::Kind::Align) ? 8 : 1;
    for (size_t at = 0; at < other.terms.size(); at += count) {
      const std::span<Term> lane = std::span(slot.value.terms).subspan(at, count);
      const Term chosen = ite(condition, join(std::span(other.terms).subspan(at, count)), join(lane));
      split(program_.steers(values[i]) ? asInteger(chosen) : chosen, lane);
    }
    // A dependence orders accesses only if it holds either way.
    if (slot.origin != taken[i].origin) slot.origin = 0;
  }
}

void Interpreter::runWhile(const Step& step) {
  const Program::Block& test = step.blocks[0];
  const Program::Block& body = step.blocks[1];
  const auto passed = std::span(test.yielded).subspan(1);
  forward(step.op->operands, test.region->arguments);
  for (int64_t trips = 1;; ++trips) {
    runRegion(step, 0);
    if (core_.concrete(scalar(test.yielded[0])) == 0) return forward(passed, step.op->results);
    limitTrips(step, trips);
    forward(passed, body.region->arguments);
    runRegion(step, 1);
    forward(body.yielded, test.region->arguments);
  }
}

}  // namespace lanesmith::exec
