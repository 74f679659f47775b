#include "rules/statement.h"

#include "ir/builder.h"

namespace lanesmith::rules {
namespace {

using Kind = ir::Type::Kind;

ir::ValueId convert(const isa::Isa& isa, ir::Builder& builder, ir::ValueId value, const ir::Type& result,
                    const Instance& instance) {
  isa::Form form{"pto.vmi.vcvt", {builder.function().typeOf(value)}, {result}};
  if (!instance.rounding.empty()) form.attributes.push_back({"rounding", instance.rounding});
  if (!instance.saturation.empty()) form.attributes.push_back({"saturate", instance.saturation});
  // VMI lacks some of the hardware's conversions, and a rule on 64 bits does not rest on VMI's reading of
  // them.
  const bool inVmi = bits(instance.from) < 64 && bits(instance.to) < 64 && isa.find(form);
  return builder.value(inVmi ? form.name : "lanesmith.convert", {value}, result, form.attributes);
}

}  // namespace

ir::Function stateKey(const isa::Isa& isa, const Key& key, Mask mask, const Instance& instance) {
  ir::Function function{.name = "key"};
  ir::Builder builder(function, function.body);
  const auto addArgument = [&](const ir::Type& type, const char* name) {
    return function.body.arguments.emplace_back(function.addValue(type, name));
  };
  const auto logical = [&](ir::Element element) { return ir::Type{Kind::LogicalVector, element, key.lanes}; };
  const ir::Type result = key.result.inMemory() ? logical(instance.to) : resultType(key, instance);

  ir::ValueId value = addArgument(sourceType(key, instance), key.source.inMemory() ? "src" : "x");
  const ir::ValueId zero = builder.constant(ir::Element::Index, 0);
  if (key.source.inMemory()) {
    value = builder.value("pto.vmi.vload", {value, zero},
                          key.operation == Operation::Load ? result : logical(instance.from));
  }
  if (instance.from != instance.to) value = convert(isa, builder, value, result, instance);
  if (key.operation == Operation::Layout) value = builder.value("pto.vmi.ensure_layout", {value}, result);
  if (!key.result.inMemory()) {
    function.resultTypes = {result};
    builder.op("func.return", {value}, {});
    return function;
  }
  std::vector<ir::ValueId> operands{value, addArgument(resultType(key, instance), "dst"), zero};
  if (mask == Mask::Prefix) {
    const ir::ValueId count = addArgument(ir::Type::scalar(ir::Element::Index), "count");
    operands.push_back(
        builder.value("pto.vmi.create_mask", {count}, {Kind::LogicalMask, ir::Element::I1, key.lanes}));
  }
  builder.op("pto.vmi.vstore", std::move(operands), {});
  return function;
}

}  // namespace lanesmith::rules
