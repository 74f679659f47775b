#include "ir/builder.h"

#include "ir/integers.h"
#include "ir/views.h"

namespace lanesmith::ir {

std::vector<ValueId> Builder::op(std::string name, std::vector<ValueId> operands,
                                 const std::vector<Type>& results, std::vector<Attribute> attributes) {
  Op added{std::move(name), std::move(operands), {}, std::move(attributes), {}, location_, {}};
  for (const Type& type : results) added.results.push_back(function_.addValue(type));
  return region_.ops.emplace_back(std::move(added)).results;
}

ValueId Builder::value(std::string name, std::vector<ValueId> operands, const Type& result,
                       std::vector<Attribute> attributes) {
  return op(std::move(name), std::move(operands), {result}, std::move(attributes)).front();
}

ValueId Builder::constant(Element type, int64_t bits) {
  return value("arith.constant", {}, Type::scalar(type), {{"value", bits}});
}

ValueId Builder::bitcast(ValueId from, const Type& type) {
  if (function_.typeOf(from) == type) return from;
  return value(isPointer(type)   ? "pto.castptr"
               : isScalar(type)  ? "arith.bitcast"
               : isLogical(type) ? "pto.vmi.vinterpret_cast"
               : isMask(type)    ? "pto.pbitcast"
                                 : "pto.vbitcast",
               {from}, type);
}

ValueId Builder::resize(ValueId from, Element type, bool isUnsigned) {
  const Element own = function_.typeOf(from).element;
  if (own == type) return from;
  const auto signless = [](Element element) {
    return element == Element::Index ? element : integerOf(bits(element), Sign::Signless);
  };
  const auto cast = [&](const char* name, ValueId operand) {
    return value(name, {operand}, Type::scalar(type));
  };
  if (signless(own) == signless(type)) return cast("builtin.unrealized_conversion_cast", from);
  // The ops of `arith` take signless integers.
  if (own != signless(own)) return resize(resize(from, signless(own), isUnsigned), type, isUnsigned);
  if (type != signless(type)) return resize(resize(from, signless(type), isUnsigned), type, isUnsigned);
  if (own == Element::Index || type == Element::Index)
    return cast(isUnsigned ? "arith.index_castui" : "arith.index_cast", from);
  return cast(bits(type) < bits(own) ? "arith.trunci" : isUnsigned ? "arith.extui" : "arith.extsi", from);
}

std::vector<ValueId> Builder::loop(ValueId lower, ValueId upper, ValueId step,
                                   const std::vector<ValueId>& carried, const LoopBody& body) {
  Region region;
  region.arguments.push_back(function_.addValue(function_.typeOf(lower)));
  std::vector<ValueId> operands{lower, upper, step};
  std::vector<Type> types;
  for (const ValueId value : carried) {
    operands.push_back(value);
    types.push_back(function_.typeOf(value));
    region.arguments.push_back(function_.addValue(types.back()));
  }
  Builder inner(function_, region, location_);
  std::vector<ValueId> next = body(inner, region.arguments.front(), std::span(region.arguments).subspan(1));
  if (!next.empty()) inner.op(std::string(kYield), std::move(next), {});
  std::vector<ValueId> results = op(std::string(kFor), std::move(operands), types);
  region_.ops.back().regions.push_back(std::move(region));
  return results;
}

void Builder::vectorScope(const std::function<void(Builder&)>& body) {
  Region region;
  Builder inner(function_, region, location_);
  body(inner);
  op(std::string(kVectorScope), {}, {});
  region_.ops.back().regions.push_back(std::move(region));
}

ValueId Bitcasts::cast(const Function& function, ValueId value, const Type& type,
                       const std::function<ValueId(ValueId)>& make) {
  if (function.typeOf(value) == type) return value;
  if (const auto found = operands_.find(value); found != operands_.end()) value = found->second;
  if (function.typeOf(value) == type) return value;
  const ValueId made = make(value);
  operands_[made] = value;
  return made;
}

}  // namespace lanesmith::ir
