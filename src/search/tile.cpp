#include "search/tile.h"

#include <algorithm>
#include <set>

#include "search/intern.h"
#include "search/validate.h"
#include "support/hash.h"

namespace lanesmith::search {
namespace {

constexpr int64_t kMaxBlockStride = INT16_MAX;

Site siteOf(const Port& port, int number, int index) {
  if (std::holds_alternative<Stream>(port.place)) return {number, 0, offsetOf(port, index)};
  if (std::holds_alternative<Uniform>(port.place)) return {number};
  const ir::Place place = ir::placeOf(logicalType(port), index);
  return {number, place.reg, int64_t{place.lane} * ir::bytes(port.element)};
}

int64_t readableBytes(const Port& port) {
  const auto* stream = std::get_if<Stream>(&port.place);
  if (stream == nullptr) return 0;
  const int64_t last =
      stream->offsets.empty() ? offsetOf(port, port.lanes - 1) : std::ranges::max(stream->offsets);
  return last + ir::bytes(port.element) + stream->overread;
}

bool isAligned(const Move& move, const Port& port, int64_t offset) {
  return offset >= 0 && offset % move.alignment == 0 &&
         std::get<Stream>(port.place).alignment % move.alignment == 0;
}

/// The element of the registers that hold `node`, or that were compared to make it.
ir::Element laneElement(const Problem& problem, NodeId id) {
  const Node& node = problem.nodes[id];
  if (node.element != ir::Element::I1) return node.element;
  return laneElement(problem, std::get<Apply>(node.source).operands.front());
}

ir::Type typeOf(const Problem& problem, const Node& node) {
  if (node.lanes == 0) return ir::Type::scalar(node.element);
  if (node.element != ir::Element::I1) return ir::Type::vreg(node.element);
  return ir::Type::mask(ir::bytes(laneElement(problem, std::get<Apply>(node.source).operands.front())));
}

bool isRetyping(const Apply& op) { return op.name == kBitcast; }

}  // namespace

Tile::Tile(const Problem& problem, const Library& library) : problem_(problem), library_(library) {
  validate(problem);
  for (const Port& port : problem.inputs) readableBytes_.push_back(readableBytes(port));
  if (problem.prefix) tailMask_ = library.tailMaskUsage();
  for (NodeId id = 0; id < std::ssize(problem.nodes); ++id) {
    const Node& node = problem.nodes[id];
    int source = -1;
    if (const auto* read = std::get_if<Read>(&node.source)) {
      const Port& port = problem.inputs[read->input];
      const bool isStream = std::holds_alternative<Stream>(port.place);
      source = intern(sources_,
                      {read->input, isStream ? &library.loads(port.element, blockStrides(port, id)) : nullptr,
                       port.element});
    } else if (const auto* op = std::get_if<Apply>(&node.source); op != nullptr && !isRetyping(*op)) {
      source = intern(sources_, sourceFor(node, *op));
    }
    nodeSources_.push_back(source);
    nodeItems_.emplace_back(node.lanes, kAnyItem);
  }
  for (const auto& [node, port] : problem.outputs) {
    const bool isStream = std::holds_alternative<Stream>(port.place);
    stores_.push_back(isStream ? &library.stores(port.element, blockStrides(port, std::nullopt)) : nullptr);
    outputRegisters_.push_back(isStream ? 0 : ir::registerCount(logicalType(port)));
    const auto output = static_cast<int>(outputs_.size());
    outputs_.emplace_back();
    outputSites_.emplace_back();
    for (int index = 0; index < port.lanes; ++index) {
      outputs_[output].push_back(itemOf(node, index));
      outputSites_[output].push_back(siteOf(port, output, index));
    }
  }
}

Source Tile::sourceFor(const Node& node, const Apply& op) const {
  Source source{.element = node.element, .isMask = node.element == ir::Element::I1};
  if (source.isMask) source.element = laneElement(problem_, op.operands.front());
  isa::Form form{op.name, {}, {typeOf(problem_, node)}, op.attributes};
  for (const NodeId operand : op.operands) {
    form.operands.push_back(typeOf(problem_, problem_.nodes[operand]));
    const auto* scalar = std::get_if<Scalar>(&problem_.nodes[operand].source);
    source.scalars.push_back(scalar != nullptr ? std::optional(scalar->scalar) : std::nullopt);
    if (scalar == nullptr) ++source.vectors;
  }
  if (source.vectors > Source::kMaxVectors) throw Error("'" + op.name + "' has too many vector operands");
  source.moves = &library_.lanewise(form);
  return source;
}

/// The strides between the first two blocks of a stream, as it is and as any shuffle of `read` sees it.
std::vector<int> Tile::blockStrides(const Port& port, std::optional<NodeId> read) const {
  const int block = kBlockBytes / ir::bytes(port.element);
  std::set<int64_t> distances;
  if (port.lanes > block) distances.insert(offsetOf(port, block) - offsetOf(port, 0));
  for (const Node& node : problem_.nodes) {
    const auto* shuffle = std::get_if<Shuffle>(&node.source);
    if (shuffle == nullptr || node.lanes <= block) continue;
    const std::vector<Shuffle::Pick>& picks = shuffle->picks;
    if (picks[0].source == read && picks[block].source == read && picks[1].index == picks[0].index + 1)
      distances.insert(offsetOf(port, picks[block].index) - offsetOf(port, picks[0].index));
  }
  std::vector<int> strides;
  for (const int64_t distance : distances) {
    const int64_t stride = distance / kBlockBytes;
    if (distance % kBlockBytes == 0 && stride > 1 && stride <= kMaxBlockStride)
      strides.push_back(static_cast<int>(stride));
  }
  return strides;
}

ItemId Tile::itemOf(NodeId id, int index) {
  ItemId& item = nodeItems_[id][index];
  if (item != kAnyItem) return item;
  const Node& node = problem_.nodes[id];
  if (const auto* shuffle = std::get_if<Shuffle>(&node.source)) {
    item = itemOf(shuffle->picks[index].source, shuffle->picks[index].index);
  } else if (const auto* op = std::get_if<Apply>(&node.source)) {
    item = isRetyping(*op) ? itemOf(op->operands.front(), index) : applied(id, *op, index);
  } else {
    const Port& port = problem_.inputs[std::get<Read>(node.source).input];
    item = add({.source = nodeSources_[id],
                .index = std::holds_alternative<Uniform>(port.place) ? 0 : index,
                .invariant = port.invariant});
  }
  return item;
}

ItemId Tile::applied(NodeId node, const Apply& op, int index) {
  Item item{.source = nodeSources_[node], .invariant = true};
  size_t vectors = 0;
  for (const NodeId operand : op.operands) {
    if (std::holds_alternative<Scalar>(problem_.nodes[operand].source)) continue;
    const ItemId id = item.operands[vectors++] = itemOf(operand, index);
    item.invariant &= items_[id].invariant;
    item.depth = std::max(item.depth, items_[id].depth + 1);
    item.shape = mix(item.shape, items_[id].shape);
  }
  return add(item);
}

ItemId Tile::add(Item item) {
  decltype(known_)::key_type key = {item.source, item.index};
  std::ranges::copy(item.operands, key.begin() + 2);
  const auto [found, isNew] = known_.try_emplace(key, static_cast<ItemId>(items_.size()));
  if (isNew) {
    item.shape = mix(item.shape, item.source + 1);
    items_.push_back(item);
    const std::optional<int> input = sources_[item.source].input;
    inputSites_.push_back(input ? siteOf(problem_.inputs[*input], *input, item.index) : Site{});
  }
  return found->second;
}

bool Tile::canLoad(const Move& load, int input, int64_t offset) const {
  const Port& port = problem_.inputs[input];
  return isAligned(load, port, offset) &&
         offset + load.memory.back() + ir::bytes(port.element) <= readableBytes_[input];
}

bool Tile::canStore(const Move& store, int output, int64_t offset, int count) const {
  return isAligned(store, problem_.outputs[output].port, offset) && store.canStore(count) &&
         (!problem_.prefix || store.prefixStep == 1);
}

Usage Tile::storeUsage(const Move& store) const { return store.usage + tailMask_; }

std::vector<int> Tile::varyingItems() const {
  std::vector<int> counts(sources_.size());
  for (const Item& item : items_)
    if (!item.invariant) ++counts[item.source];
  return counts;
}

Usage Tile::bound() const {
  const std::vector<int> counts = varyingItems();
  Usage least;
  for (size_t source = 0; source < sources_.size(); ++source)
    if (sources_[source].moves != nullptr) least += sources_[source].moves->leastFor(counts[source]);
  for (size_t output = 0; output < outputs_.size(); ++output)
    if (stores_[output] != nullptr)
      least += stores_[output]->leastFor(static_cast<int>(outputs_[output].size()));
  return least;
}

}  // namespace lanesmith::search
