#include "search/assembler.h"

#include <algorithm>

namespace lanesmith::search {

using ir::Element;
using ir::Type;

Assembler::Assembler(const Tile& tile) : tile_(tile) {
  for (int output = 0; output < std::ssize(tile.problem().outputs); ++output)
    candidate_.lowering.outputs.emplace_back(tile.outputRegisters(output));
}

std::optional<Type> Assembler::registerType(const Operand& value) const {
  if (const auto* input = std::get_if<operand::Register>(&value))
    return Type::vreg(tile_.problem().inputs[input->input].element);
  const auto* result = std::get_if<operand::Result>(&value);
  if (result == nullptr) return std::nullopt;
  const Type& type = candidate_.lowering.steps[result->step].results[result->index];
  return type.is(Type::Kind::Register) ? std::optional(type) : std::nullopt;
}

bool Assembler::isInvariant(const Operand& value) const {
  const Problem& problem = tile_.problem();
  if (const auto* result = std::get_if<operand::Result>(&value))
    return candidate_.lowering.steps[result->step].invariant;
  if (const auto* input = std::get_if<operand::Register>(&value))
    return problem.inputs[input->input].invariant;
  if (const auto* address = std::get_if<operand::Address>(&value))
    return !address->output && problem.inputs[address->port].invariant;
  return !std::holds_alternative<operand::Tail>(value);
}

std::vector<Operand> Assembler::add(Step step, const Usage& usage) {
  std::vector<Step>& steps = candidate_.lowering.steps;
  step.invariant = std::ranges::all_of(step.operands, [&](const Operand& each) { return isInvariant(each); });
  const auto same = [&](const Step& other) { return other.operands == step.operands && other == step; };
  const auto at = static_cast<int>(std::ranges::find_if(steps, same) - steps.begin());
  if (at == std::ssize(steps)) {
    const auto isAddress = [](const Operand& each) { return std::holds_alternative<operand::Address>(each); };
    if (!step.invariant) {
      candidate_.usage += usage;
      if (std::ranges::any_of(step.operands, isAddress))
        ++(step.results.empty() ? candidate_.lowering.stores : candidate_.lowering.loads);
    }
    steps.push_back(std::move(step));
  }
  std::vector<Operand> results;
  for (int index = 0; index < std::ssize(steps[at].results); ++index)
    results.emplace_back(operand::Result{at, index});
  return results;
}

Operand Assembler::retype(Operand value, const Type& type) {
  if (registerType(value).value_or(type) == type) return value;
  value = uncast(candidate_.lowering, value);
  return registerType(value) == type ? value : add({std::string(kBitcast), {value}, {type}}, {}).front();
}

std::vector<Operand> Assembler::run(const isa::Form& form, std::vector<Operand> operands,
                                    const Usage& usage) {
  size_t position = 0;
  for (Operand& each : operands) {
    each = retype(each, form.operands[position]);
    const auto* address = std::get_if<operand::Address>(&each);
    position += address != nullptr && address->indexed ? 2 : 1;
  }
  if (position < form.operands.size())
    operands.push_back(run(fullMaskForm(form.operands.back()), {}).front());
  return add({form.name, std::move(operands), form.results, form.attributes}, usage);
}

std::vector<Operand> Assembler::run(const Move& move, std::vector<Operand> operands) {
  if (move.immediate) operands.emplace_back(operand::Constant{Element::Index, *move.immediate});
  return run(move.form, std::move(operands), move.usage);
}

Operand Assembler::apply(const Source& source, const Move& move, std::span<const Operand> vectors) {
  if (move.isFree()) return vectors.front();
  std::vector<Operand> operands;
  auto vector = vectors.begin();
  for (const std::optional<int>& scalar : source.scalars)
    operands.push_back(scalar ? operand::Scalar{*scalar} : *vector++);
  return run(move, std::move(operands)).front();
}

void Assembler::appendAddress(const Move& move, operand::Address address,
                              std::vector<Operand>& operands) const {
  const Problem& problem = tile_.problem();
  address.offset /=
      ir::bytes((address.output ? problem.outputs[address.port].port : problem.inputs[address.port]).element);
  address.indexed = !move.blockStride;
  operands.emplace_back(address);
  if (move.blockStride)
    operands.insert(operands.end(),
                    {operand::Constant{Element::I16, *move.blockStride}, operand::Constant{Element::I16, 0}});
}

std::vector<Operand> Assembler::load(const Move& move, int input, int64_t offset) {
  std::vector<Operand> operands;
  appendAddress(move, {false, input, offset}, operands);
  if (std::get<Stream>(tile_.problem().inputs[input].place).readOnce) {
    for (const int64_t element : move.memory) {
      const std::pair load(&move, offset);
      readsTwice_ |= loads_.try_emplace({input, offset + element}, load).first->second != load;
    }
  }
  return run(move, std::move(operands));
}

void Assembler::store(const Move& move, std::vector<Operand> registers, int output, int first, int count) {
  std::vector<Operand> operands = std::move(registers);
  appendAddress(move, {true, output, tile_.outputSite(output, first).offset}, operands);
  const Type& mask = move.form.operands.back();
  if (tile_.problem().prefix) {
    const operand::Tail tail{output, first, count, move.maskScale};
    operands.push_back(run(prefixMaskForm(mask), {tail}, tile_.library().tailMaskUsage()).front());
  } else if (count < move.resultLanes) {
    operands.push_back(prefixMask(mask, count * move.maskScale));
  }
  run(move, std::move(operands));
}

void Assembler::setRegister(int output, int index, const Operand& value) {
  const Operand typed = retype(value, Type::vreg(tile_.problem().outputs[output].port.element));
  candidate_.lowering.outputs[output][index] = typed;
}

Operand Assembler::zeros() {
  const isa::Form splat{"pto.vbr", {Type::scalar(Element::I32)}, {Type::vreg(Element::I32)}};
  return run(splat, {operand::Constant{Element::I32, 0}}).front();
}

Operand Assembler::prefixMask(const Type& type, int lanes) {
  return run(prefixMaskForm(type), {operand::Constant{Element::I32, lanes}}).front();
}

std::optional<Candidate> Assembler::finish(const RegisterCount& limits) && {
  Lowering& lowering = candidate_.lowering;
  lowering.instructions = candidate_.usage.instructions();
  lowering.use = candidate_.usage.use();
  if (readsTwice_ || !arrange(lowering, limits)) return std::nullopt;
  return std::move(candidate_);
}

}  // namespace lanesmith::search
