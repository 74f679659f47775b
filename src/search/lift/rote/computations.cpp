// Logical ops on registers alone, other than reductions.

#include "ir/op_kind.h"
#include "search/lanes.h"
#include "search/lift/rote/masks.h"
#include "search/lift/rote/ops.h"

namespace lanesmith::lift {
namespace {

using ir::Element;
using ir::Type;
using ir::ValueId;

void lowerIota(RoteCode& code, const ir::Op& op) {
  const Type type = code.typeOf(op.results.front());
  const Type reg = Type::vreg(type.element);
  const int laneBytes = ir::bytes(type.element);
  const int size = type.lanes / static_cast<int>(op.integer("group", 1));
  const bool restarts = size != type.lanes && size % reg.lanes != 0;
  if (restarts && reg.lanes % size != 0) throw Unlowerable{};
  const bool descends = op.text("order") == "DESC";
  const std::optional<int64_t> base = code.analysis().form(op.operands.front()).asConstant();
  Values registers;
  for (int first = 0; first < type.lanes; first += reg.lanes) {
    if (base && isInteger(type.element) && !restarts && !descends) {
      registers.push_back(code.ramp(laneBytes, *base + first % size));
      continue;
    }
    ValueId steps = restarts ? code.ramp(laneBytes, 0, size) : code.ramp(laneBytes, first % size);
    if (descends) steps = code.apply("pto.vneg", {steps});
    steps = isInteger(type.element)
                ? code.retype(steps, type.element)
                : code.op("pto.vcvt", {steps, code.fullMask(laneBytes)}, {reg}, {{"rnd", "R"}}).front();
    registers.push_back(code.apply("pto.vadd", {code.op("pto.vbr", op.operands, {reg}).front(), steps}));
  }
  code.define(op.results.front(), std::move(registers));
}

/// An instruction fills one register of bins from one register of bytes.
void lowerHistogram(RoteCode& code, const ir::Op& op) {
  const char* name = op.name == "pto.vmi.vdhist" ? "pto.dhistv2" : "pto.chistv2";
  Values bins = code.split(op.operands[0]);
  for (int reg = 0; const ValueId bytes : code.split(op.operands[1])) {
    const ValueId mask = physicalMask(code, op.operands[2], 1, reg++);
    for (int half = 0; ValueId & counts : bins)
      counts = code.op(name, {counts, bytes, mask, code.builder().constant(Element::I32, half++)},
                       {code.typeOf(counts)})
                   .front();
  }
  code.define(op.results.front(), std::move(bins));
}

/// An index reaches one register only.
void lowerLookup(RoteCode& code, const ir::Op& op) {
  const Values table = code.split(op.operands[0]);
  if (table.size() > 1) throw Unlowerable{};
  const Element plain = search::unsignedOf(ir::bytes(code.typeOf(table.front()).element));
  const ValueId indices = code.retype(code.split(op.operands[1]).front(), plain);
  code.define(op.results.front(),
              code.op("pto.vselr", {code.retype(table.front(), plain), indices}, {Type::vreg(plain)}));
}

/// The specs pair ops of one result. One of several is taken to be VPTO's op of its name, which the proof
/// checks.
LaneOp counterpartOf(RoteCode& code, const ir::Op& op) {
  const isa::Form form = isa::Form::of(code.analysis().function(), op);
  if (const LaneOp* known = code.laneOps().find(form)) return *known;
  if (form.results.size() == 1 || form.operands.empty() || !isMask(form.operands.back())) throw Unlowerable{};
  LaneOp namesake{namesakeOf(op.name), {}, {}, form.results.front().element};
  for (const Type& type : form.operands)
    namesake.operands.push_back(
        {.element = type.element, .position = static_cast<int>(namesake.operands.size())});
  return namesake;
}

}  // namespace

bool isIota(const ir::Op& op) { return ir::isA(op.name, ir::OpKind::Iota); }

bool isRegrouping(const Analysis& analysis, const ir::Op& op) {
  return op.isLogical() && ir::isA(op.name, ir::OpKind::Bitcast) &&
         analysis.typeOf(op.operands.front()).lanes != analysis.typeOf(op.results.front()).lanes;
}

Values onOneRegister(RoteCode& code, const ir::Op& op, int laneBytes, int reg) {
  const LaneOp laneOp = counterpartOf(code, op);
  const auto requireWidth = [&](Element element) {
    if (ir::bytes(element) != laneBytes) throw Unlowerable{};
    return element;
  };
  Values operands;
  for (const LaneOperand& operand : laneOp.operands) {
    ValueId value = op.operands[static_cast<size_t>(operand.position)];
    if (isMask(code.typeOf(value))) value = physicalMask(code, value, laneBytes, reg);
    if (isVector(code.typeOf(value))) {
      const Element element = requireWidth(operand.element);
      value = code.retype(code.split(value)[static_cast<size_t>(reg)], element);
    }
    operands.push_back(value);
  }
  std::vector<Type> results;
  for (const ValueId result : op.results)
    results.push_back(isMask(code.typeOf(result)) ? Type::mask(laneBytes)
                                                  : Type::vreg(requireWidth(laneOp.result)));
  if (!code.analysis().isa().find(
          {laneOp.name, code.builder().function().typesOf(operands), results, laneOp.attributes}))
    operands.push_back(code.constantPrefix(
        laneBytes, code.typeOf(op.results.front()).lanes - reg * search::lanesOf(laneBytes)));
  return code.op(laneOp.name, std::move(operands), results, laneOp.attributes);
}

void lowerComputation(RoteCode& code, const ir::Op& op) {
  if (isRegrouping(code.analysis(), op))
    return code.define(op.results.front(), code.split(op.operands.front()));
  if (isIota(op)) return lowerIota(code, op);
  if (op.name == "pto.vmi.vselr") return lowerLookup(code, op);
  if (ir::isA(op.name, ir::OpKind::Histogram)) return lowerHistogram(code, op);
  const Type type = code.typeOf(op.results.front());
  std::vector<Values> results(op.results.size());
  for (int reg = 0; reg < std::ssize(registersOf(type)); ++reg) {
    for (size_t i = 0; const ValueId made : onOneRegister(code, op, ir::bytes(type.element), reg))
      results[i++].push_back(made);
  }
  for (size_t i = 0; i < results.size(); ++i) {
    if (isVector(code.typeOf(op.results[i]))) code.define(op.results[i], std::move(results[i]));
  }
}

}  // namespace lanesmith::lift
