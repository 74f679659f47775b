#include "search/validate.h"

#include <algorithm>

#include <fmt/format.h>

#include "support/limits.h"

namespace lanesmith::search {
namespace {

void require(bool condition, std::string_view what) {
  if (!condition) throw Error(fmt::format("cannot search this problem: {}", what));
}

void requireLanes(int lanes) {
  if (lanes < 1 || lanes > limits::kSearchLanes)
    require(false, fmt::format("a vector has {} lanes, and must have 1 to {}", lanes, limits::kSearchLanes));
}

void validatePort(const Port& port) {
  requireLanes(port.lanes);
  require(port.element != ir::Element::I1, "a mask cannot be an input or an output");
  if (const auto* stream = std::get_if<Stream>(&port.place)) {
    require(stream->offsets.empty() || std::ssize(stream->offsets) == port.lanes,
            "a stream needs one offset for each element");
    const auto isElement = [&](int64_t offset) {
      return offset >= 0 && offset % ir::bytes(port.element) == 0;
    };
    require(std::ranges::all_of(stream->offsets, isElement), "an offset is negative or inside an element");
    require(stream->alignment > 0 && stream->overread >= 0, "an alignment or over-read is out of range");
  } else if (const auto* registers = std::get_if<Registers>(&port.place)) {
    const ir::Layout& layout = registers->layout;
    const auto inRange = [](int value) { return value >= 1 && value <= ir::kRegisterBytes; };
    require(inRange(layout.factor) && inRange(layout.laneStride) && layout.slots >= 0,
            "a layout's factor or lane stride is out of range");
    for (int index = 0; index < port.lanes; ++index)
      require(ir::placeOf(logicalType(port), index).lane < ir::Type::vreg(port.element).lanes,
              "a layout does not fit its registers");
  }
}

class NodeCheck {
 public:
  NodeCheck(const Problem& problem, NodeId id) : problem_(problem), id_(id), node_(problem.nodes[id]) {}

  void operator()(const Scalar&) const { require(node_.lanes == 0, "a scalar has lanes"); }

  void operator()(const Read& read) const {
    require(read.input >= 0 && read.input < std::ssize(problem_.inputs), "a node reads no input");
    const Port& port = problem_.inputs[read.input];
    require(port.element == node_.element && port.lanes == node_.lanes,
            "a node differs in type from its input");
  }

  void operator()(const Apply& op) const {
    requireLanes(node_.lanes);
    require(!op.operands.empty(), "an op has no operands");
    for (const NodeId operand : op.operands)
      require(earlier(operand).lanes == node_.lanes || earlier(operand).lanes == 0,
              "the operands of an op differ in length");
    const Node& first = earlier(op.operands.front());
    require(node_.element != ir::Element::I1 || first.lanes != 0, "a mask is not made from a vector");
    require(op.name != kBitcast || (first.lanes != 0 && ir::bits(first.element) == ir::bits(node_.element)),
            "a bitcast changes the width of its elements");
  }

  void operator()(const Shuffle& shuffle) const {
    requireLanes(node_.lanes);
    require(std::ssize(shuffle.picks) == node_.lanes, "a shuffle needs one pick for each lane");
    require(node_.element != ir::Element::I1, "a mask cannot be shuffled");
    for (const auto [source, index] : shuffle.picks)
      require(earlier(source).element == node_.element && index >= 0 && index < earlier(source).lanes,
              "a shuffle picks an element that is missing or of another type");
  }

 private:
  [[nodiscard]] const Node& earlier(NodeId other) const {
    require(other >= 0 && other < id_, "a node uses one that does not come before it");
    return problem_.nodes[other];
  }

  const Problem& problem_;
  NodeId id_;
  const Node& node_;
};

}  // namespace

void validate(const Problem& problem) {
  require(!problem.outputs.empty(), "it has no output");
  require(std::ssize(problem.nodes) <= limits::kSearchNodes,
          fmt::format("it has more than {} nodes", limits::kSearchNodes));
  std::ranges::for_each(problem.inputs, validatePort);
  for (NodeId id = 0; id < std::ssize(problem.nodes); ++id)
    std::visit(NodeCheck(problem, id), problem.nodes[id].source);
  for (const auto& [node, port] : problem.outputs) {
    validatePort(port);
    require(!std::holds_alternative<Uniform>(port.place), "an output cannot be uniform");
    require(node >= 0 && node < std::ssize(problem.nodes) && problem.nodes[node].element == port.element &&
                problem.nodes[node].lanes == port.lanes,
            "an output differs in type from its node");
  }
}

}  // namespace lanesmith::search
