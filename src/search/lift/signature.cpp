#include "search/lift/signature.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "ir/builder.h"
#include "ir/scopes.h"
#include "search/lanes.h"
#include "search/lift/edges.h"

namespace lanesmith::lift {
namespace {

using ir::Type;
using ir::ValueId;

bool isLogicalVector(const Type& type) { return type.is(Type::Kind::LogicalVector); }

/// For each element, its lane among those of all the registers.
std::vector<int64_t> lanesOf(const Type& logical) {
  std::vector<int64_t> lanes;
  for (int index = 0; index < logical.lanes; ++index) {
    const auto [reg, lane] = ir::placeOf(logical, index);
    lanes.push_back(int64_t{reg} * Type::vreg(logical.element).lanes + lane);
  }
  return lanes;
}

std::vector<Type> registersFor(const Type& logical) {
  return {static_cast<size_t>(ir::registerCount(logical)),
          isMask(logical) ? Type::mask(ir::bytes(logical.element)) : Type::vreg(logical.element)};
}

/// Defines the logical vector that `pack` gives.
void expandPack(ir::Builder& builder, const ir::Op& pack) {
  const Type type = builder.function().typeOf(pack.results[0]);
  const std::vector<ValueId>& registers = pack.operands;
  // A group's slot is a lane like any other, but naming the slots lets the rest of the register go unread.
  const bool hasSlots =
      type.layout && type.layout->kind == ir::Layout::Kind::GroupSlots && type.layout->laneStride == 1;
  const int slots =
      hasSlots && type.lanes > 1 && ir::placeOf(type, 1).reg == 1 ? 1 : Type::vreg(type.element).lanes;
  const ValueId all = builder.value(std::string(kJoin), registers,
                                    {type.kind, type.element, slots * static_cast<int>(registers.size())},
                                    {{"slots", int64_t{slots}}});
  std::vector<int64_t> lanes = lanesOf(type);
  if (slots == 1) std::iota(lanes.begin(), lanes.end(), 0);
  builder.value("pto.vmi.shuffle", {all}, type, {{"indices", lanes}});
  builder.region().ops.back().results = pack.results;
}

void expandUnpack(ir::Builder& builder, const ir::Op& unpack) {
  const ValueId logical = unpack.operands[0];
  const Type type = builder.function().typeOf(logical);
  const std::vector<int64_t> lanes = lanesOf(type);
  // A gap repeats the element before it.
  std::vector<int64_t> elements(static_cast<size_t>(std::ranges::max(lanes) + 1), -1);
  for (int64_t index = 0; const int64_t lane : lanes) elements[lane] = index++;
  for (size_t lane = 1; lane < elements.size(); ++lane) {
    if (elements[lane] < 0) elements[lane] = elements[lane - 1];
  }
  const ValueId placed =
      builder.value("pto.vmi.shuffle", {logical},
                    {type.kind, type.element, static_cast<int>(elements.size())}, {{"indices", elements}});
  builder.op(std::string(kSplit), {placed}, registersFor(type));
  builder.region().ops.back().results = unpack.results;
}

/// A mask that names no granularity gets that of the first vector that it meets.
void settleGranularity(ir::Function& function, const ir::Region& body, ValueId mask) {
  Type& type = function.values[mask].type;
  ir::walk(body, [&](const ir::Op& op) {
    if (std::ranges::count(op.operands, mask) + std::ranges::count(op.results, mask) == 0) return;
    for (const ValueId operand : op.operands) {
      if (type.element == ir::Element::I1 && isLogicalVector(function.typeOf(operand)))
        type.element = search::signlessOf(ir::bytes(function.typeOf(operand).element));
    }
  });
  if (type.element == ir::Element::I1)
    type.element = search::signlessOf(
        std::clamp<int>(static_cast<int>(std::bit_floor<unsigned>(ir::kRegisterBytes / type.lanes)), 1, 4));
}

/// Gives `value` a layout if it has none, and returns the types of its registers.
std::vector<Type> layOut(ir::Function& function, const ir::Region& body, ValueId value) {
  if (isMask(function.typeOf(value))) settleGranularity(function, body, value);
  Type& type = function.values[value].type;
  if (!type.layout) type.layout.emplace();
  return registersFor(type);
}

}  // namespace

bool hasLogicalSignature(const ir::Function& function) {
  const auto inSignature = [&](const auto& holds) {
    return std::ranges::any_of(function.argumentTypes(), holds) ||
           std::ranges::any_of(function.resultTypes, holds);
  };
  return inSignature(ir::isLogical) ||
         (function.isLogical() && std::ranges::any_of(function.resultTypes, ir::isData) &&
          ir::scopesOf(function.body).empty());
}

bool expandPacking(ir::Builder& builder, const ir::Op& op) {
  const ir::Function& function = builder.function();
  if (op.name == kPack && isLogicalVector(function.typeOf(op.results[0]))) {
    expandPack(builder, op);
  } else if (op.name == kUnpack && isLogicalVector(function.typeOf(op.operands[0]))) {
    expandUnpack(builder, op);
  } else {
    return false;
  }
  return true;
}

ir::Function lowerSignature(ir::Function function) {
  if (!ir::scopesOf(function.body).empty())
    throw Error(function.location,
                "cannot lower this kernel: it has a vector scope, and logical vectors in its signature");

  ir::Region old = std::exchange(function.body, {});
  ir::Builder(function, function.body, function.location).vectorScope([&](ir::Builder& builder) {
    const auto receive = [&](ValueId logical) {
      std::vector<ValueId> registers;
      for (const Type& reg : layOut(function, old, logical))
        registers.push_back(function.addValue(reg, std::string(function.values[logical].name)));
      builder.op(std::string(kPack), registers, {});
      builder.region().ops.back().results = {logical};
      return registers;
    };
    const auto send = [&](ValueId logical) {
      return builder.op(std::string(kUnpack), {logical}, layOut(function, builder.region(), logical));
    };
    const auto replace = [&](const std::vector<ValueId>& values, const auto& lower) {
      std::vector<ValueId> all;
      for (const ValueId value : values)
        std::ranges::copy(isLogical(function.typeOf(value)) ? lower(value) : std::vector{value},
                          std::back_inserter(all));
      return all;
    };
    function.body.arguments = replace(old.arguments, receive);
    for (ir::Op& op : old.ops) {
      if (op.name == "func.return") {
        op.operands = replace(op.operands, send);
        function.resultTypes = function.typesOf(op.operands);
      }
      builder.region().ops.push_back(std::move(op));
    }
  });
  // Its old text has another signature.
  function.bodySpan = {};
  return function;
}

void openScope(ir::Function& function) {
  std::vector<ir::Op> ops = std::move(function.body.ops.front().regions.front().ops);
  function.body.ops = std::move(ops);
}

}  // namespace lanesmith::lift
