#include "search/lift/trace.h"

#include <algorithm>

#include "exec/values.h"
#include "search/lift/count.h"
#include "search/lift/edges.h"

namespace lanesmith::lift {
namespace {

using term::Term;

bool arePlain(const Elements& elements, std::span<const Term> pieces) {
  return std::ranges::all_of(pieces, [&](Term piece) { return elements.isPlain(piece); });
}

bool isConstant(const isa::Value& value) { return std::ranges::all_of(value.terms, &Term::isConstant); }

bool repeatsEvery(const isa::Value& value, int bytes) {
  return std::equal(value.terms.begin() + bytes, value.terms.end(), value.terms.begin());
}

std::span<const Term> laneOf(const isa::Value& value, int lane, int size) {
  return std::span(value.terms).subspan(static_cast<size_t>(lane * size), static_cast<size_t>(size));
}

}  // namespace

Writes Tracer::trace(const ir::Op& store) {
  store_ = &store;
  // In program order, so that a long chain does not recurse deeply.
  for (const ir::Op* op : cone(analysis_, store.operands)) {
    for (const ir::ValueId result : op->results) {
      if (isData(analysis_.typeOf(result)) && analysis_.isUsed(result)) valueOf(result);
    }
  }
  if (store.name == kSplit) {
    Writes writes{elements_.add(Origin{Origin::Kind::Register, {}, store.results.front()}),
                  analysis_.typeOf(store.operands.front()).element};
    for (int64_t offset = 0; const Term byte : valueOf(store.operands.front()).terms)
      writes.bytes[offset++] = byte;
    return writes;
  }
  auto [origin, evaluation] = access(store);
  const auto pointer = std::ranges::find_if(
      store.operands, [&](ir::ValueId operand) { return isPointer(analysis_.typeOf(operand)); });
  return {origin, analysis_.typeOf(*pointer).element, std::move(evaluation.stored)};
}

const isa::Value& Tracer::valueOf(ir::ValueId value) {
  if (const auto known = values_.find(value); known != values_.end()) return known->second;
  const ir::Type& type = analysis_.typeOf(value);
  if (isScalar(type)) {
    const Index& form = analysis_.form(value);
    return values_[value] =
               form.isConstant() ? filled(type, form.constant()) : input(value, Origin::Kind::Scalar);
  }
  const ir::Op* op = analysis_.definition(value);
  try {
    if (op == nullptr) {
      const ir::Op* owner = analysis_.owner(value);
      if (owner == nullptr && !isLogical(type)) return values_[value] = input(value, Origin::Kind::Register);
      throw Obstacle{owner != nullptr ? owner : store_,
                     "takes a vector from another iteration or from the caller"};
    }
    std::vector<isa::Value> results = resultsOf(*op);
    for (size_t i = 0; i < results.size(); ++i) {
      if (isData(analysis_.typeOf(op->results[i]))) values_[op->results[i]] = std::move(results[i]);
    }
  } catch (const Obstacle& obstacle) {
    if (isLogical(type) && isVector(type)) throw;
    // An unknown mask is reported at the op that it governs.
    if (isVector(type)) context_.obstacles.push_back(obstacle);
    return values_[value] = input(value, Origin::Kind::Register);
  }
  if (type.is(ir::Type::Kind::Register)) {
    // A broadcast of what stays as it is has been paid for, and serves every layout.
    const isa::Value& bytes = values_[value];
    const bool uniform = repeatsEvery(bytes, ir::bytes(type.element));
    const bool fromRegister = std::ranges::any_of(op->operands, [&](ir::ValueId operand) {
      return isVector(analysis_.typeOf(operand)) && !repeatsEvery(valueOf(operand), 4);
    });
    if (!isConstant(bytes) && (context_.given.contains(value) || (uniform && fromRegister))) {
      values_[value] = input(value, uniform ? Origin::Kind::Uniform : Origin::Kind::Register);
    }
  }
  return values_[value];
}

isa::Value Tracer::input(ir::ValueId value, Origin::Kind kind) {
  const ir::Type& type = analysis_.typeOf(value);
  if (!isVector(type) && !isScalar(type)) {
    return {std::vector(static_cast<size_t>(exec::shapeOf(type).count),
                        elements_.junk(exec::shapeOf(type).width))};
  }
  const int origin = elements_.add(Origin{kind, {}, value});
  const int period = kind == Origin::Kind::Register ? ir::kRegisterBytes : ir::bytes(type.element);
  std::vector<Term> bytes;
  for (int i = 0; i < (isScalar(type) ? period : ir::kRegisterBytes); ++i) {
    bytes.push_back(elements_.inputByte(origin, i % period));
  }
  if (isScalar(type)) return {{term::zext(term::join(bytes), exec::shapeOf(type).width)}};
  return {std::move(bytes)};
}

/// A register that was made by rote, and is not to become part of a chain again.
isa::Value Tracer::asItStands(ir::ValueId reg) {
  const bool uniform = repeatsEvery(valueOf(reg), ir::bytes(analysis_.typeOf(reg).element));
  return input(reg, uniform ? Origin::Kind::Uniform : Origin::Kind::Register);
}

/// An integer from which a mask is made.
isa::Value Tracer::sampled(ir::ValueId value) {
  const ir::Type& type = analysis_.typeOf(value);
  if (const std::optional<int64_t> known = analysis_.form(value).asConstant()) return filled(type, *known);
  const ir::Op* op = analysis_.definition(value);
  if (const auto gap = sample_ ? (countdownOf(analysis_, value) - sample_->count).asConstant() : std::nullopt)
    return filled(type, sample_->value + *gap);
  if (!sample_ || op == nullptr || !isInstruction(*op) || op->operands.empty() ||
      !std::ranges::all_of(op->operands,
                           [&](ir::ValueId operand) { return isScalar(analysis_.typeOf(operand)); })) {
    throw Obstacle{store_, "has a mask that is known only at run time"};
  }
  if (const auto known = counts_.find(value); known != counts_.end()) return known->second;
  std::vector<isa::Value> operands;
  for (const ir::ValueId operand : op->operands) operands.push_back(sampled(operand));
  const auto position = std::ranges::find(op->results, value) - op->results.begin();
  return counts_[value] = run(*op, operands).results[static_cast<size_t>(position)];
}

Evaluation Tracer::run(const ir::Op& op, std::span<const isa::Value> operands) {
  return evaluate(*analysis_.instruction(op), analysis_.function().entryCtrl, elements_.pool(), operands,
                  op.results.size());
}

std::vector<isa::Value> Tracer::resultsOf(const ir::Op& op) {
  const isa::Instruction* instruction = analysis_.instruction(op);
  if (instruction == nullptr) throw Obstacle{&op, "gives a vector that depends on control flow"};
  const isa::Traits& traits = instruction->traits();
  const bool streams = std::ranges::any_of(
      op.operands, [&](ir::ValueId operand) { return analysis_.typeOf(operand).is(ir::Type::Kind::Align); });
  if (streams) throw Obstacle{&op, "is part of an unaligned stream"};
  if (op.name == kSplit) throw Obstacle{&op, {}};
  if (traits.stores) throw Obstacle{&op, "writes memory as well"};
  if (!traits.loads) return compute(op);
  if (analysis_.parent(op) != analysis_.parent(*store_) &&
      analysis_.fencesBefore(op) != analysis_.fencesBefore(*store_)) {
    throw Obstacle{&op, "reads memory that may change before its value is used"};
  }
  std::vector<isa::Value> results = access(op).second.results;
  for (size_t i = 0; i < results.size(); ++i) {
    if (isMask(analysis_.typeOf(op.results[i])) ||
        (isVector(analysis_.typeOf(op.results[i])) && !arePlain(elements_, results[i].terms))) {
      throw Obstacle{&op, "does more than move elements"};
    }
  }
  return results;
}

/// Runs a load or store at the constant part of its address.
std::pair<int, Evaluation> Tracer::access(const ir::Op& op) {
  const std::optional<Index> offset = analysis_.addressOffset(op);
  if (!offset) throw Obstacle{&op, "has a stride that is known only at run time, or is unaligned"};
  const int origin = elements_.add(Origin{Origin::Kind::Memory, *offset});
  std::vector<isa::Value> operands;
  for (const ir::ValueId operand : op.operands) {
    const ir::Type& type = analysis_.typeOf(operand);
    operands.push_back(isData(type) ? valueOf(operand) : filled(type, analysis_.form(operand).constant()));
    operands.back().buffer = origin;
  }
  Evaluation evaluation = run(op, operands);
  if (evaluation.irregular) throw Obstacle{&op, "has addresses or a mask that depend on data"};
  Alignment& known = context_.alignments[origin];
  const int demanded = analysis_.instruction(op)->traits().alignment;
  if (demanded > known.bytes && !evaluation.accesses.empty()) known = {demanded, evaluation.accesses.front()};
  return {origin, std::move(evaluation)};
}

std::vector<isa::Value> Tracer::compute(const ir::Op& op) {
  const bool makesMask = isMask(analysis_.typeOf(op.results.front())) &&
                         std::ranges::none_of(op.operands, [&](ir::ValueId operand) {
                           return isVector(analysis_.typeOf(operand));
                         });
  const std::optional<Index> left = sample_ ? analysis_.evolution().positionalCount(op) : std::nullopt;
  if (const auto gap = left ? (*left - sample_->count).asConstant() : std::nullopt) {
    const int64_t count = std::max<int64_t>(sample_->value + *gap, 0);
    return run(op, {{filled(analysis_.typeOf(op.operands[0]), 0),
                     filled(analysis_.typeOf(op.operands[1]), count)}})
        .results;
  }
  std::vector<isa::Value> operands;
  for (const ir::ValueId operand : op.operands) {
    const ir::Type& type = analysis_.typeOf(operand);
    operands.push_back(makesMask && isScalar(type) ? sampled(operand)
                       : op.name == kJoin          ? asItStands(operand)
                                                   : valueOf(operand));
    if (isMask(type) && std::ranges::any_of(operands.back().terms, Elements::isJunk)) {
      throw Obstacle{&op, "has a mask that is known only at run time"};
    }
  }
  std::vector<isa::Value> results = run(op, operands).results;
  const bool moves =
      std::ranges::all_of(results, [&](const isa::Value& each) { return arePlain(elements_, each.terms); });
  // Only an op that makes zero bytes or keeps some can give a lane that is plain and yet no other element.
  const bool mayMix = results.size() == 1 && !makesMask && !isConstant(results.front()) &&
                      std::ranges::any_of(results.front().terms, &Term::isConstant);
  if (moves && !mayMix) return results;
  const LaneOp* laneOp = context_.laneOps.find(isa::Form::of(analysis_.function(), op));
  if (laneOp != nullptr) {
    nameLanes(op, *laneOp, operands, results.front());
  } else if (!moves) {
    throw Obstacle{&op, isLogical(analysis_.typeOf(op.results.front()))
                            ? "has no lane-by-lane counterpart in VPTO"
                            : "does not work lane by lane"};
  }
  return results;
}

int Tracer::operationOf(const ir::Op& op, const LaneOp& laneOp, bool predicated) {
  Operation operation{laneOp.name, laneOp.attributes, {}, laneOp.result};
  for (const LaneOperand& operand : laneOp.operands) {
    if (operand.kind != LaneOperand::Kind::Scalar) {
      operation.operands.emplace_back(operand.element);
      continue;
    }
    const ir::ValueId value = op.operands[static_cast<size_t>(operand.position)];
    const Index& form = analysis_.form(value);
    operation.operands.emplace_back(form.isConstant() ? ScalarOperand{operand.element, {}, form.constant()}
                                                      : ScalarOperand{operand.element, value});
  }
  if (!predicated) operation.operands.pop_back();
  return elements_.add(operation);
}

/// Replaces each lane that `op` computes by its element.
void Tracer::nameLanes(const ir::Op& op, const LaneOp& laneOp, std::span<const isa::Value> operands,
                       isa::Value& result) {
  const int size = ir::bytes(laneOp.result);
  const LaneOperand& last = laneOp.operands.back();
  const bool hasMask = last.kind == LaneOperand::Kind::Mask;
  const std::array<int, 2> operations{operationOf(op, laneOp, !hasMask), operationOf(op, laneOp, true)};
  for (int lane = 0; lane < std::ssize(result.terms) / size; ++lane) {
    const std::span<Term> pieces =
        std::span(result.terms).subspan(static_cast<size_t>(lane * size), static_cast<size_t>(size));
    const bool plain = arePlain(elements_, pieces);
    if (plain && elements_.read(pieces)) continue;
    int operation = operations[1];
    std::vector<Term> inputs;
    bool known = true;
    for (const LaneOperand& operand : laneOp.operands) {
      if (operand.kind == LaneOperand::Kind::Scalar) continue;
      const int read = operand.lanes[static_cast<size_t>(lane)];
      const std::span<const Term> source = laneOf(operands[static_cast<size_t>(operand.position)],
                                                  std::max(read, 0), ir::bytes(operand.element));
      if (hasMask && &operand == &last && source.front().is(1)) {
        operation = operations[0];
        continue;
      }
      const std::optional<Term> element = read < 0 ? std::nullopt : elements_.read(source);
      known &= element.has_value();
      if (element) inputs.push_back(*element);
    }
    if (plain && known) {
      elements_.alias(pieces, elements_.computed(operation, inputs));
    } else if (!plain) {
      term::split(known ? elements_.computed(operation, inputs) : elements_.junk(ir::bits(laneOp.result)),
                  pieces);
    }
  }
}

}  // namespace lanesmith::lift
