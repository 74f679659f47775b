#include "search/lift/rote/code.h"

#include <algorithm>

#include "search/lift/edges.h"
#include "search/moves/library.h"

namespace lanesmith::lift {

using ir::Element;
using ir::Type;
using ir::ValueId;

std::vector<Type> registersOf(const Type& logical) {
  const Type reg = Type::vreg(logical.element);
  return {static_cast<size_t>(ceilDiv(logical.lanes, reg.lanes)), reg};
}

Values RoteCode::split(ValueId logical) {
  if (const auto known = replacements_.registers.find(logical); known != replacements_.registers.end())
    return known->second;
  const Type type = typeOf(logical);
  const ir::Op* maker = analysis_.definition(logical);
  if (maker != nullptr && maker->name == kJoin && maker->integer("slots") == Type::vreg(type.element).lanes)
    return maker->operands;
  const Values registers =
      builder_.op(std::string(kSplit), {replacements_.nameOf(logical)}, registersOf(type));
  if (isWorthSharing(logical)) define(logical, registers);
  return replacements_.registers[logical] = registers;
}

Values RoteCode::splitDealt(ValueId logical, int parts, int run) {
  const Type type{Type::Kind::LogicalVector, typeOf(logical).element, typeOf(logical).lanes};
  const int width = Type::vreg(type.element).lanes;
  std::vector<int64_t> deal(type.lanes);
  std::vector<int64_t> collect(type.lanes);
  for (int lane = 0; lane < type.lanes; ++lane) {
    collect[lane] = dealtPlace(lane, width, parts, run);
    deal[collect[lane]] = lane;
  }
  const auto shuffled = [&](ValueId vector, const std::vector<int64_t>& indices) {
    return builder_.value("pto.vmi.shuffle", {vector}, type, {{"indices", indices}});
  };
  const Values registers =
      builder_.op(std::string(kSplit), {shuffled(replacements_.nameOf(logical), deal)}, registersOf(type));
  if (isWorthSharing(logical))
    replacements_.renamed[logical] = shuffled(join(registers, type, width), collect);
  return registers;
}

/// Later users take what was computed for a split, unless a load or a broadcast is all that it costs.
bool RoteCode::isWorthSharing(ValueId logical) const {
  const ir::Op* maker = analysis_.definition(logical);
  return maker != nullptr && !replacements_.renamed.contains(logical) &&
         std::ranges::any_of(maker->operands, [&](ValueId operand) { return isVector(typeOf(operand)); });
}

ValueId RoteCode::join(const Values& registers, const Type& type, int slots) {
  return builder_.value(std::string(kJoin), registers, type, {{"slots", int64_t{slots}}});
}

void RoteCode::define(ValueId logical, Values registers, std::optional<int> slots) {
  const Type type = typeOf(logical);
  for (ValueId& reg : registers) reg = retype(reg, type.element);
  replacements_.renamed[logical] = join(registers, type, slots.value_or(Type::vreg(type.element).lanes));
  if (!slots) replacements_.registers[logical] = std::move(registers);
}

Values RoteCode::op(std::string name, Values operands, const std::vector<Type>& results,
                    std::vector<ir::Attribute> attributes) {
  if (!analysis_.isa().find({name, builder_.function().typesOf(operands), results, attributes}))
    throw Unlowerable{};
  return builder_.op(std::move(name), std::move(operands), results, std::move(attributes));
}

ValueId RoteCode::apply(std::string name, Values operands, std::vector<ir::Attribute> attributes) {
  const Type type = typeOf(operands.front());
  operands.push_back(fullMask(ir::bytes(type.element)));
  return op(std::move(name), std::move(operands), {type}, std::move(attributes)).front();
}

ValueId RoteCode::retype(ValueId reg, Element element) { return builder_.bitcast(reg, Type::vreg(element)); }

std::vector<Values> RoteCode::deinterleaved(const Values& registers) {
  const Type type = typeOf(registers.front());
  std::vector<Values> pairs;
  for (size_t i = 0; i < registers.size(); i += 2)
    pairs.push_back(
        op("pto.vdintlv", {registers[i], registers[std::min(i + 1, registers.size() - 1)]}, {type, type}));
  return pairs;
}

ValueId RoteCode::splat(Element element, int64_t bits) {
  const Element plain = search::signlessOf(ir::bytes(element));
  const ValueId scalar = builder_.constant(plain, term::constant(ir::bits(plain), bits).signedValue());
  return retype(op("pto.vbr", {scalar}, {Type::vreg(plain)}).front(), element);
}

ValueId RoteCode::ramp(int laneBytes, int64_t first, std::optional<int> period) {
  const Element plain = search::signlessOf(laneBytes);
  const ValueId base = builder_.constant(plain, term::constant(ir::bits(plain), first).signedValue());
  const ValueId lanes = op("pto.vci", {base}, {Type::vreg(plain)}, {{"order", "ASC"}}).front();
  return period ? apply("pto.vand", {lanes, splat(plain, *period - 1)}) : lanes;
}

ValueId RoteCode::fullMask(int laneBytes) {
  const isa::Form form = search::fullMaskForm(Type::mask(laneBytes));
  return builder_.op(form.name, {}, form.results, form.attributes).front();
}

ValueId RoteCode::constantPrefix(int laneBytes, int count) {
  return count >= search::lanesOf(laneBytes) ? fullMask(laneBytes)
                                             : prefix(laneBytes, builder_.constant(Element::I32, count));
}

ValueId RoteCode::prefix(int laneBytes, ValueId count) {
  const isa::Form form = search::prefixMaskForm(Type::mask(laneBytes));
  return builder_.op(form.name, {count}, form.results).front();
}

ValueId RoteCode::lanesBelow(ValueId count, int first, int lanes, Element element) {
  if (const auto known = analysis_.form(count).asConstant())
    return builder_.constant(element, std::clamp<int64_t>(*known, first, first + lanes) - first);
  const Type index = Type::scalar(Element::Index);
  const auto with = [&](const char* name, int64_t other) {
    count = builder_.value(name, {count, builder_.constant(Element::Index, other)}, index);
  };
  if (typeOf(count) != index) count = builder_.value("arith.index_cast", {count}, index);
  // Clamping first keeps the subtraction from wrapping.
  with("arith.maxsi", first);
  with("arith.minsi", first + lanes);
  if (first != 0) with("arith.subi", first);
  return builder_.value("arith.index_cast", {count}, Type::scalar(element));
}

}  // namespace lanesmith::lift
