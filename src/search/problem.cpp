#include "search/problem.h"

#include <algorithm>

namespace lanesmith::search {
namespace {

NodeId add(Problem& problem, Node node) {
  problem.nodes.push_back(std::move(node));
  return static_cast<NodeId>(problem.nodes.size()) - 1;
}

}  // namespace

bool Problem::hasShuffle() const {
  return std::ranges::any_of(nodes,
                             [](const Node& node) { return std::holds_alternative<Shuffle>(node.source); });
}

NodeId Problem::read(Port port) {
  const NodeId node = add(*this, {port.element, port.lanes, Read{static_cast<int>(inputs.size())}});
  inputs.push_back(std::move(port));
  return node;
}

NodeId Problem::scalar(ir::Element element) {
  const auto count = std::ranges::count_if(
      nodes, [](const Node& node) { return std::holds_alternative<Scalar>(node.source); });
  return add(*this, {element, 0, Scalar{static_cast<int>(count)}});
}

NodeId Problem::apply(ir::Element element, int lanes, Apply op) {
  return add(*this, {element, lanes, std::move(op)});
}

NodeId Problem::shuffle(std::vector<Shuffle::Pick> picks) {
  const ir::Element element = nodes.at(picks.at(0).source).element;
  const int lanes = static_cast<int>(picks.size());
  return add(*this, {element, lanes, Shuffle{std::move(picks)}});
}

void Problem::write(NodeId node, Place place) {
  outputs.push_back({node, {nodes.at(node).element, nodes.at(node).lanes, std::move(place)}});
}

int64_t offsetOf(const Port& port, int index) {
  const std::vector<int64_t>& offsets = std::get<Stream>(port.place).offsets;
  return offsets.empty() ? int64_t{index} * ir::bytes(port.element) : offsets[index];
}

ir::Type logicalType(const Port& port) {
  return {ir::Type::Kind::LogicalVector, port.element, port.lanes, ir::Space::Unified,
          std::get<Registers>(port.place).layout};
}

}  // namespace lanesmith::search
