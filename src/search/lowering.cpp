#include "search/lowering.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "ir/op_kind.h"

namespace lanesmith::search {
namespace {

using ir::Element;
using ir::ValueId;

class Instantiation {
 public:
  Instantiation(const Bindings& bindings, ir::Builder& builder) : bindings_(bindings), builder_(builder) {}

  void add(const Step& step) {
    std::vector<ValueId> operands = valuesOf(step.operands);
    results_.push_back(builder_.op(step.name, std::move(operands), step.results, step.attributes));
  }

  std::vector<ValueId> valuesOf(const std::vector<Operand>& operands) {
    std::vector<ValueId> values;
    for (const Operand& each : operands) std::visit([&](const auto& kind) { append(kind, values); }, each);
    return values;
  }

 private:
  void append(const operand::Result& result, std::vector<ValueId>& values) {
    values.push_back(results_[result.step][result.index]);
  }
  void append(const operand::Register& input, std::vector<ValueId>& values) {
    values.push_back(bindings_.inputs.at(input.input).registers.at(input.index));
  }
  void append(const operand::Scalar& scalar, std::vector<ValueId>& values) {
    values.push_back(bindings_.scalars.at(scalar.scalar));
  }
  void append(const operand::Constant& value, std::vector<ValueId>& values) {
    values.push_back(constant(value.element, value.bits));
  }

  void append(const operand::Address& address, std::vector<ValueId>& values) {
    const PortBinding& port = (address.output ? bindings_.outputs : bindings_.inputs).at(address.port);
    ValueId offset = port.offset ? *port.offset : constant(Element::Index, address.offset);
    if (port.offset && address.offset != 0) offset = arithmetic("arith.addi", offset, address.offset);
    if (address.indexed) {
      values.insert(values.end(), {port.pointer, offset});
      return;
    }
    const ir::Type type = builder_.function().typeOf(port.pointer);
    values.push_back(builder_.value("pto.addptr", {port.pointer, offset}, type));
  }

  void append(const operand::Tail& tail, std::vector<ValueId>& values) {
    // Clamping first keeps the subtraction from wrapping, and the result within an i32.
    ValueId count = arithmetic("arith.maxsi", bindings_.outputs.at(tail.output).remaining, tail.first);
    count = arithmetic("arith.minsi", count, tail.first + tail.count);
    if (tail.first != 0) count = arithmetic("arith.subi", count, tail.first);
    if (builder_.function().typeOf(count).element == Element::Index)
      count = builder_.value("arith.index_cast", {count}, ir::Type::scalar(Element::I32));
    values.push_back(tail.scale == 1 ? count : arithmetic("arith.muli", count, tail.scale));
  }

  ValueId arithmetic(const std::string& name, ValueId value, int64_t other) {
    const auto [found, isNew] = arithmetic_.try_emplace({name, value, other});
    if (isNew) {
      const ir::Type type = builder_.function().typeOf(value);
      found->second = builder_.value(name, {value, constant(type.element, other)}, type);
    }
    return found->second;
  }

  ValueId constant(Element element, int64_t bits) {
    const auto [found, isNew] = constants_.try_emplace({element, bits});
    if (isNew) found->second = builder_.constant(element, bits);
    return found->second;
  }

  const Bindings& bindings_;
  ir::Builder& builder_;
  std::vector<std::vector<ValueId>> results_;
  std::map<operand::Constant, ValueId> constants_;
  std::map<std::tuple<std::string, ValueId, int64_t>, ValueId> arithmetic_;
};

std::string mnemonic(const Step& step) {
  std::string text(ir::mnemonicOf(step.name));
  const auto dist = std::ranges::find(step.attributes, "dist", &ir::Attribute::name);
  if (dist != step.attributes.end()) text += " " + std::get<std::string>(dist->value);
  return text;
}

}  // namespace

double Lowering::cycles() const { return static_cast<double>(std::ranges::max(use)) / cost::kTicksPerCycle; }

std::vector<std::vector<ValueId>> instantiate(const Lowering& lowering, const Bindings& bindings,
                                              ir::Builder& builder) {
  Instantiation instantiation(bindings, builder);
  for (const Step& step : lowering.steps) instantiation.add(step);
  std::vector<std::vector<ValueId>> outputs;
  for (const std::vector<Operand>& registers : lowering.outputs)
    outputs.push_back(instantiation.valuesOf(registers));
  return outputs;
}

std::string summarize(const Lowering& lowering) {
  std::vector<std::pair<std::string, int>> counts;
  for (const Step& step : lowering.steps) {
    if (step.invariant || step.name == kBitcast) continue;
    std::string text = mnemonic(step);
    const auto found = std::ranges::find(counts, text, &std::pair<std::string, int>::first);
    if (found == counts.end())
      counts.emplace_back(std::move(text), 1);
    else
      ++found->second;
  }
  std::string summary;
  for (const auto& [text, count] : counts)
    summary += fmt::format("{}{} {}", summary.empty() ? "" : ", ", count, text);
  return summary.empty() ? "no instructions" : summary;
}

}  // namespace lanesmith::search
