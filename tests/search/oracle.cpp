#include "search/oracle.h"

#include <algorithm>
#include <cstring>
#include <random>

#include <fmt/format.h>

#include "exec/run.h"

namespace lanesmith::testing {
namespace {

using namespace search;
using ir::Element;
using ir::Type;
using Bytes = std::vector<uint8_t>;
using Elements = std::vector<uint64_t>;

constexpr uint8_t kUnwritten = 0xA5;
/// With one element every 8 bytes, the first part of any op leaves each result where its operands were.
constexpr size_t kSpacing = 8;
constexpr size_t kBatch = ir::kRegisterBytes / kSpacing;

void put(Bytes& bytes, size_t at, uint64_t value, int width) { std::memcpy(&bytes.at(at), &value, width); }

uint64_t get(const Bytes& bytes, size_t at, int width) {
  uint64_t value = 0;
  std::memcpy(&value, &bytes.at(at), width);
  return value;
}

int64_t extentOf(const Port& port) {
  int64_t last = 0;
  for (int index = 0; index < port.lanes; ++index) last = std::max(last, offsetOf(port, index));
  return last + ir::bytes(port.element);
}

ir::ValueId addArgument(ir::Function& function, const Type& type) {
  return function.body.arguments.emplace_back(function.addValue(type));
}

/// The value of every node, on random inputs.
class Reference {
 public:
  Reference(const isa::Isa& isa, const Problem& problem) : isa_(isa), problem_(problem) {
    for (const Port& port : problem.inputs) {
      Elements& input = inputs.emplace_back(draw(port.element, port.lanes));
      if (std::holds_alternative<Uniform>(port.place)) input.assign(port.lanes, input.front());
    }
    for (const Node& node : problem.nodes) nodes.push_back(valueOf(node));
  }

  std::vector<Elements> inputs;
  std::vector<Elements> nodes;

 private:
  /// Floats lie near 1, so that narrowing keeps them distinct.
  Elements draw(Element element, int count) {
    const int width = ir::bits(element);
    Elements elements(count);
    for (uint64_t& each : elements) {
      each = random_() >> (64 - width);
      if (element == Element::F32 || element == Element::BF16)
        each = (each >> 6) | uint64_t{0x0F} << (width - 6);
      if (element == Element::F16) each = (each >> 4) | 0x4000;
    }
    return elements;
  }

  Elements valueOf(const Node& node) {
    if (const auto* read = std::get_if<Read>(&node.source)) return inputs[read->input];
    if (const auto* op = std::get_if<Apply>(&node.source)) return applied(node, *op);
    if (node.lanes == 0) return draw(node.element, 1);
    Elements elements;
    for (const auto [source, index] : std::get<Shuffle>(node.source).picks)
      elements.push_back(nodes[source][index]);
    return elements;
  }

  [[nodiscard]] Type typeOf(const Node& node) const {
    if (node.element != Element::I1)
      return node.lanes == 0 ? Type::scalar(node.element) : Type::vreg(node.element);
    return Type::mask(
        ir::bytes(typeOf(problem_.nodes[std::get<Apply>(node.source).operands.front()]).element));
  }

  /// A function of the op's operands that runs it on its first part, with all lanes active.
  [[nodiscard]] ir::Function functionFor(const Node& node, const Apply& op) const {
    ir::Function function{.resultTypes = {typeOf(node)}};
    isa::Form form{op.name, {}, function.resultTypes, op.attributes};
    for (const NodeId operand : op.operands)
      addArgument(function, form.operands.emplace_back(typeOf(problem_.nodes[operand])));
    std::vector<ir::ValueId> operands = function.body.arguments;
    ir::Builder builder(function, function.body);
    const int from = ir::bytes(form.operands.front().element);
    const int to = ir::bytes(form.results.front().element);
    if (from != to)
      form.attributes.push_back({"part", std::max(from, to) == 2 * std::min(from, to) ? "EVEN" : "P0"});
    if (!isa_.find(form)) {
      const Type mask = Type::mask(std::min(from, 4));
      operands.push_back(builder.value(fmt::format("pto.pset_b{}", ir::bits(mask.element)), {}, mask,
                                       {{"pattern", "PAT_ALL"}}));
    }
    builder.op("func.return", builder.op(op.name, operands, form.results, form.attributes), {});
    return function;
  }

  [[nodiscard]] Elements applied(const Node& node, const Apply& op) const {
    const exec::Program program(isa_, functionFor(node, op));
    Elements results(node.lanes);
    for (size_t first = 0; first < results.size(); first += kBatch) {
      const size_t count = std::min(kBatch, results.size() - first);
      std::vector<exec::Datum> arguments;
      for (const NodeId operand : op.operands) {
        exec::Datum& argument = arguments.emplace_back(exec::Datum{.scalar = nodes[operand].front()});
        if (problem_.nodes[operand].lanes == 0) continue;
        argument.bytes.resize(ir::kRegisterBytes);
        for (size_t i = 0; i < count; ++i)
          put(argument.bytes, i * kSpacing, nodes[operand][first + i], kSpacing);
      }
      const Bytes result = exec::run(program, std::move(arguments)).results.front().bytes;
      for (size_t i = 0; i < count; ++i)
        results[first + i] = get(result, i * kSpacing, ir::bytes(node.element));
    }
    return results;
  }

  const isa::Isa& isa_;
  const Problem& problem_;
  std::mt19937_64 random_{1};
};

/// The lowering as a function, with arguments for it.
class Harness {
 public:
  Harness(const Problem& problem, const Reference& reference, const Lowering& lowering) {
    Bindings bindings;
    const ir::ValueId remaining = add(Type::scalar(Element::Index), {});
    for (const auto& [node, port] : problem.outputs) {
      const bool isStream = std::holds_alternative<Stream>(port.place);
      const Bytes contents(isStream ? extentOf(port) : 0, kUnwritten);
      bindings.outputs.push_back(
          {.pointer = add(Type::pointer(port.element), {.bytes = contents, .sized = true}),
           .remaining = remaining});
    }
    for (size_t input = 0; input < problem.inputs.size(); ++input)
      bindings.inputs.push_back(bind(problem.inputs[input], reference.inputs[input]));
    for (size_t node = 0; node < problem.nodes.size(); ++node)
      if (problem.nodes[node].lanes == 0)
        bindings.scalars.push_back(
            add(Type::scalar(problem.nodes[node].element), {reference.nodes[node].front()}));

    ir::Builder builder(function, function.body);
    std::vector<ir::ValueId> results;
    for (const auto& registers : instantiate(lowering, bindings, builder))
      results.insert(results.end(), registers.begin(), registers.end());
    for (const ir::ValueId result : results) function.resultTypes.push_back(function.typeOf(result));
    if (!results.empty()) builder.op("func.return", results, {});
  }

  ir::Function function;
  /// The remaining count, then one buffer for each output, then the inputs and scalars.
  std::vector<exec::Datum> arguments;

 private:
  ir::ValueId add(const Type& type, exec::Datum datum) {
    arguments.push_back(std::move(datum));
    return addArgument(function, type);
  }

  PortBinding bind(const Port& port, const Elements& elements) {
    const int width = ir::bytes(port.element);
    if (const auto* stream = std::get_if<Stream>(&port.place)) {
      Bytes contents(extentOf(port) + stream->overread, kUnwritten);
      for (int index = 0; index < port.lanes; ++index)
        put(contents, offsetOf(port, index), elements[index], width);
      return {.pointer = add(Type::pointer(port.element), {.bytes = contents, .sized = true})};
    }
    const auto* given = std::get_if<Registers>(&port.place);
    const Port placed = given != nullptr ? port : Port{port.element, ir::kRegisterBytes / width, Registers{}};
    std::vector<Bytes> registers(ir::registerCount(logicalType(placed)),
                                 Bytes(ir::kRegisterBytes, kUnwritten));
    for (int index = 0; index < placed.lanes; ++index) {
      const auto [reg, lane] = ir::placeOf(logicalType(placed), index);
      if (given != nullptr && given->zeroGaps)
        std::fill_n(&registers[reg][lane * width], given->layout.laneStride * width, 0);
      put(registers[reg], lane * width, elements[index % port.lanes], width);
    }
    PortBinding binding;
    for (const Bytes& contents : registers)
      binding.registers.push_back(add(Type::vreg(port.element), {.bytes = contents}));
    return binding;
  }
};

std::string flawInStream(const Port& port, const Elements& expected, int written, const Bytes& actual) {
  Bytes wanted(actual.size(), kUnwritten);
  for (int index = 0; index < std::min(written, port.lanes); ++index)
    put(wanted, offsetOf(port, index), expected[index], ir::bytes(port.element));
  if (wanted == actual) return {};
  return fmt::format("byte {} is wrong at length {}",
                     std::ranges::mismatch(wanted, actual).in1 - wanted.begin(), written);
}

std::string flawInRegisters(const Port& port, const Elements& expected, std::span<const exec::Datum> actual) {
  const int width = ir::bytes(port.element);
  const auto& registers = std::get<Registers>(port.place);
  for (int index = 0; index < port.lanes; ++index) {
    const auto [reg, lane] = ir::placeOf(logicalType(port), index);
    for (int gap = 0; gap < (registers.zeroGaps ? registers.layout.laneStride : 1); ++gap)
      if (get(actual[reg].bytes, (lane + gap) * width, width) != (gap == 0 ? expected[index] : 0))
        return fmt::format("lane {} of register {} is wrong", lane + gap, reg);
  }
  return {};
}

}  // namespace

std::string flawIn(const isa::Isa& isa, const Problem& problem, const Lowering& lowering) {
  const Reference reference(isa, problem);
  Harness harness(problem, reference, lowering);
  const exec::Program program(isa, harness.function);
  const int lanes = problem.outputs.front().port.lanes;
  for (const int written :
       problem.prefix ? std::vector{-3, 1, lanes / 2 + 1, lanes - 1, 1 << 30} : std::vector{1 << 30}) {
    harness.arguments.front().scalar = written;
    const exec::RunResult run = exec::run(program, harness.arguments);
    if (run.fault) return run.fault->message;
    std::span results(run.results);
    for (size_t output = 0; output < problem.outputs.size(); ++output) {
      const auto& [node, port] = problem.outputs[output];
      const std::string flaw =
          std::holds_alternative<Stream>(port.place)
              ? flawInStream(port, reference.nodes[node], written, run.arguments[1 + output].bytes)
              : flawInRegisters(port, reference.nodes[node], results);
      if (!flaw.empty()) return fmt::format("output {}: {}", output, flaw);
      results = results.subspan(lowering.outputs[output].size());
    }
  }
  return {};
}

}  // namespace lanesmith::testing
