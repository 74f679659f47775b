#include "ir/builder.h"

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
  if (!next.empty()) inner.op("scf.yield", std::move(next), {});
  std::vector<ValueId> results = op("scf.for", std::move(operands), types);
  region_.ops.back().regions.push_back(std::move(region));
  return results;
}

void Builder::vectorScope(const std::function<void(Builder&)>& body) {
  Region region;
  Builder inner(function_, region, location_);
  body(inner);
  op("pto.vecscope", {}, {});
  region_.ops.back().regions.push_back(std::move(region));
}

}  // namespace lanesmith::ir
