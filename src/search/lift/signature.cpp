#include "search/lift/signature.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "ir/builder.h"
#include "ir/scopes.h"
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
  return {static_cast<size_t>(ir::registerCount(logical)), Type::vreg(logical.element)};
}

/// Defines `logical` from new registers, which it returns.
std::vector<ValueId> receive(ir::Builder& builder, ValueId logical) {
  ir::Function& function = builder.function();
  const auto [type, name, memref, origin] = function.values[logical];
  std::vector<ValueId> registers;
  for (const Type& reg : registersFor(type)) registers.push_back(function.addValue(reg, name));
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
  builder.region().ops.back().results = {logical};
  return registers;
}

std::vector<ValueId> send(ir::Builder& builder, ValueId logical) {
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
  return builder.op(std::string(kSplit), {placed}, registersFor(type));
}

}  // namespace

bool hasLogicalSignature(const ir::Function& function) {
  return std::ranges::any_of(function.argumentTypes(), isLogicalVector) ||
         std::ranges::any_of(function.resultTypes, isLogicalVector);
}

ir::Function lowerSignature(ir::Function function) {
  const auto isLogicalMask = [](const Type& type) { return type.is(Type::Kind::LogicalMask); };
  if (std::ranges::any_of(function.argumentTypes(), isLogicalMask) ||
      std::ranges::any_of(function.resultTypes, isLogicalMask))
    throw Error(function.location, "cannot lower this kernel: its signature has a logical mask");
  if (!ir::scopesOf(function.body).empty())
    throw Error(function.location,
                "cannot lower this kernel: it has a vector scope, and logical vectors in its signature");

  ir::Region old = std::exchange(function.body, {});
  ir::Builder(function, function.body, function.location).vectorScope([&](ir::Builder& builder) {
    const auto replace = [&](const std::vector<ValueId>& values, const auto& lower) {
      std::vector<ValueId> all;
      for (const ValueId value : values)
        std::ranges::copy(
            isLogicalVector(function.typeOf(value)) ? lower(builder, value) : std::vector{value},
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
