// Logical loads and stores that are no part of a chain.
#include <algorithm>

#include "exec/values.h"
#include "ir/op_kind.h"
#include "search/lanes.h"
#include "search/lift/rote/masks.h"
#include "search/lift/rote/ops.h"
#include "support/arithmetic.h"

namespace lanesmith::lift {
namespace {

using ir::Element;
using ir::Type;
using ir::ValueId;

const Type kAlignState{Type::Kind::Align};

/// The pointer operand of a contiguous or grouped access, which its offset follows.
size_t baseOf(const ir::Op& op) { return op.results.empty() ? 1 : 0; }

Index startOf(const Analysis& analysis, const ir::Op& op) {
  const ValueId base = op.operands[baseOf(op)];
  return analysis.form(base) +
         analysis.form(op.operands[baseOf(op) + 1]) * ir::bytes(analysis.typeOf(base).element);
}

ValueId offsetOf(RoteCode& code, const ir::Op& op, int first) {
  const ValueId offset = op.operands[baseOf(op) + 1];
  if (first == 0) return offset;
  return code.builder().value("arith.addi", {offset, code.builder().constant(Element::Index, first)},
                              code.typeOf(offset));
}

ValueId addressOf(RoteCode& code, const ir::Op& op, int first) {
  const ValueId base = op.operands[baseOf(op)];
  return code.op("pto.addptr", {base, offsetOf(code, op, first)}, {code.typeOf(base)}).front();
}

Values loadAligned(RoteCode& code, const ir::Op& op) {
  Values registers;
  for (const Type& reg : registersOf(code.typeOf(op.results.front()))) {
    const ValueId offset = offsetOf(code, op, reg.lanes * static_cast<int>(registers.size()));
    registers.push_back(code.op("pto.vlds", {op.operands.front(), offset}, {reg}).front());
  }
  return registers;
}

Values loadUnaligned(RoteCode& code, const ir::Op& op) {
  ValueId state = code.op("pto.vldas", {addressOf(code, op, 0)}, {kAlignState}).front();
  Values registers;
  for (const Type& reg : registersOf(code.typeOf(op.results.front()))) {
    const ValueId at = addressOf(code, op, reg.lanes * static_cast<int>(registers.size()));
    const Values loaded = code.op("pto.vldus", {at, state}, {reg, kAlignState});
    registers.push_back(loaded[0]);
    state = loaded[1];
  }
  return registers;
}

/// No instruction loads under a mask, so a masked load reads whole registers and then selects.
void load(RoteCode& code, const ir::Op& op) {
  Values registers = isAligned(code.analysis(), op) ? loadAligned(code, op) : loadUnaligned(code, op);
  for (int reg = 0; isMaskedLoad(op) && reg < std::ssize(registers); ++reg) {
    const Type type = code.typeOf(registers[reg]);
    const ValueId mask = physicalMask(code, op.operands[2], ir::bytes(type.element), reg);
    registers[reg] =
        code.op("pto.vsel", {registers[reg], code.split(op.operands[3])[reg], mask}, {type}).front();
  }
  code.define(op.results.front(), std::move(registers));
}

/// A stream takes a count, and so no mask but a prefix.
void storeUnaligned(RoteCode& code, const ir::Op& op) {
  const Type type = code.typeOf(op.operands.front());
  const int width = Type::vreg(type.element).lanes;
  const std::optional<ValueId> mask = maskOperandOf(code.analysis(), op);
  const std::optional<GroupPrefix> prefix = mask ? prefixOf(code.analysis(), *mask) : std::nullopt;
  if (mask && (!prefix || prefix->size != type.lanes)) throw Unlowerable{};
  const Values registers = code.split(op.operands.front());
  Values stream{code.op("pto.init_align", {}, {kAlignState}).front(), addressOf(code, op, 0)};
  for (int first = 0; first < type.lanes; first += width) {
    const int lanes = std::min(width, type.lanes - first);
    const ValueId count =
        prefix ? code.lanesBelow(prefix->count, first, lanes) : code.builder().constant(Element::I32, lanes);
    stream = code.op("pto.vstus", {stream[0], count, registers[first / width], stream[1]},
                     {kAlignState, code.typeOf(stream[1])});
  }
  code.op("pto.vstas", {stream[0], stream[1], code.builder().constant(Element::I32, 0)}, {});
}

void storeMasked(RoteCode& code, const ir::Op& op, ValueId mask) {
  const int laneBytes = ir::bytes(code.typeOf(op.operands.front()).element);
  for (int reg = 0; const ValueId data : code.split(op.operands.front())) {
    const ValueId offset = offsetOf(code, op, reg * search::lanesOf(laneBytes));
    code.op("pto.vsts", {data, op.operands[1], offset, physicalMask(code, mask, laneBytes, reg++)}, {});
  }
}

/// The pointer, the indices and the mask for one register of a gather or a scatter, whose last operands they
/// are.
Values indexOperands(RoteCode& code, const ir::Op& op, int laneBytes, int reg) {
  const std::span last = std::span(op.operands).last(3);
  if (laneBytes != ir::bytes(code.typeOf(last[1]).element)) throw Unlowerable{};
  const ValueId indices = code.retype(code.split(last[1])[reg], search::unsignedOf(laneBytes));
  return {last[0], indices, physicalMask(code, last[2], laneBytes, reg)};
}

void scatter(RoteCode& code, const ir::Op& op) {
  for (int reg = 0; const ValueId data : code.split(op.operands.front())) {
    Values operands = indexOperands(code, op, ir::bytes(code.typeOf(data).element), reg++);
    operands.insert(operands.begin(), data);
    code.op("pto.vscatter", std::move(operands), {});
  }
}

/// Bytes arrive in lanes of 16 bits.
void gather(RoteCode& code, const ir::Op& op) {
  const Type type = code.typeOf(op.results.front());
  const bool ofBytes = ir::bytes(type.element) == 1;
  const Type reg = Type::vreg(ofBytes ? Element::U16 : type.element);
  Values registers;
  for (int i = 0; i < ceilDiv(type.lanes, reg.lanes); ++i)
    registers.push_back(
        code.op("pto.vgather2", indexOperands(code, op, ir::bytes(reg.element), i), {reg}).front());
  if (!ofBytes) return code.define(op.results.front(), std::move(registers));
  for (ValueId& wide : registers) wide = code.retype(wide, Element::U8);
  Values packed;
  for (const Values& sides : code.deinterleaved(registers)) packed.push_back(sides.front());
  code.define(op.results.front(), std::move(packed));
}

}  // namespace

bool isPlainAccess(const Analysis& analysis, const ir::Op& op) {
  if (ir::isA(op.name, ir::OpKind::LogicalLoad))
    return op.operands.size() == 2 && op.results.size() == 1 && op.text("dist_mode") != "brc";
  const bool stores = ir::isA(op.name, ir::OpKind::LogicalStore);
  return stores && op.operands.size() == (maskOperandOf(analysis, op) ? 4U : 3U);
}

bool isAligned(const Analysis& analysis, const ir::Op& op) {
  return alignmentOf(startOf(analysis, op)) == search::kBlockBytes;
}

bool overwrites(const Analysis& analysis, const ir::Op& store, const ir::Op& load) {
  const Index written = startOf(analysis, store);
  const Index read = startOf(analysis, load);
  const std::optional<int64_t> ahead = (written - read).asConstant();
  if (!ahead) return read.root() && read.root() == written.root();
  const auto sizeOf = [&](ValueId vector) {
    return static_cast<int64_t>(exec::bytesOf(analysis.typeOf(vector)));
  };
  return -sizeOf(store.operands.front()) < *ahead && *ahead < sizeOf(load.results.front());
}

bool isIndexedAccess(const ir::Op& op) {
  return op.name == "pto.vmi.vgather" || ir::isA(op.name, ir::OpKind::Scatter);
}

void lowerAccess(RoteCode& code, const ir::Op& op) {
  if (isIndexedAccess(op)) return op.results.empty() ? scatter(code, op) : gather(code, op);
  if (!op.results.empty()) return load(code, op);
  if (!isAligned(code.analysis(), op)) return storeUnaligned(code, op);
  // With no mask, a chain would have taken the store if it could take its value.
  const std::optional<ValueId> mask = maskOperandOf(code.analysis(), op);
  if (!mask) throw Unlowerable{};
  storeMasked(code, op, *mask);
}

}  // namespace lanesmith::lift
