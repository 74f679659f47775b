#include "search/lift/pose.h"

#include <algorithm>

#include "search/lift/streams.h"

namespace lanesmith::lift {
namespace {

using ir::Element;
using search::NodeId;
using search::signlessOf;

class Poser {
 public:
  Poser(const Analysis& analysis, const Run& run, const Cut& cut, int64_t overRead)
      : analysis_(analysis),
        run_(run),
        cut_(cut),
        tile_(repeat(run.grain, cut.grains)),
        streams_(run, cut, tile_, overRead) {}

  Posed pose() && {
    posed_.units = run_.grainUnits * cut_.grains;
    posed_.problem.prefix = cut_.masked;

    for (const Sink& sink : tile_.sinks) write(sink);
    return std::move(posed_);
  }

 private:
  /// In the innermost loop around the tile: its own, or else the source's.
  [[nodiscard]] bool isInvariant(const Places& places) const {
    if (cut_.reckless && places.origin.kind == Origin::Kind::Memory) return false;
    if (cut_.spacing != 0) return places.stride == 0;
    const ir::Op& around = *analysis_.parent(*run_.anchor);
    return isFor(around) && (places.origin.kind == Origin::Kind::Memory
                                 ? !analysis_.dependsOn(places.origin.address, around)
                                 : !analysis_.definedInside(places.origin.value, around));
  }

  [[nodiscard]] Element elementAt(const Places& places, Element wanted) const {
    const auto root = places.origin.address.root();
    const Element declared = root && (*root)->kind == Atom::Kind::Value
                                 ? analysis_.typeOf(static_cast<ir::ValueId>((*root)->id)).element
                                 : wanted;
    return ir::bits(declared) == ir::bits(wanted) ? declared : wanted;
  }

  NodeId read(const Window& window, Element wanted) {
    if (const auto known = windowNodes_.find(&window); known != windowNodes_.end()) return known->second;
    const search::Port port{elementAt(*window.places, wanted), static_cast<int>(window.offsets.size()),
                            streams_.input(window, posed_.inputs), isInvariant(*window.places)};
    return windowNodes_[&window] = posed_.problem.read(port);
  }

  NodeId pick(std::vector<search::Shuffle::Pick> picks) {
    const NodeId first = picks.front().source;
    bool whole = nodeAt(first).lanes == std::ssize(picks);
    for (int i = 0; const search::Shuffle::Pick& one : picks)
      whole &= one.source == first && one.index == i++;
    return whole ? first : posed_.problem.shuffle(std::move(picks));
  }

  NodeId fromMemory(const Places& places, int size, Element wanted) {
    const Window& window = streams_.windowOf(places, size);
    const NodeId source = read(window, wanted);
    std::vector<search::Shuffle::Pick> picks;
    for (const int64_t offset : places.offsets) {
      picks.push_back({source, static_cast<int>(std::ranges::lower_bound(window.offsets, offset) -
                                                window.offsets.begin())});
    }
    return pick(std::move(picks));
  }

  NodeId fromValue(const Places& places, int size, Element wanted) {
    const int lanes = static_cast<int>(places.offsets.size());
    const Element declared = analysis_.typeOf(places.origin.value).element;
    const bool invariant = isInvariant(places);
    if (places.origin.kind != Origin::Kind::Register) {
      if (ir::bytes(declared) != size) throw Inexpressible{};
      if (places.origin.kind == Origin::Kind::Scalar)
        return broadcast({declared, places.origin.value}, lanes);
      posed_.inputs.push_back({places.origin});
      return posed_.problem.read({declared, lanes, search::Uniform{}, invariant});
    }
    const auto [entry, added] = registers_.try_emplace({places.origin.value, size});
    if (added) {
      posed_.inputs.push_back({places.origin});
      entry->second = posed_.problem.read({ir::bytes(declared) == size ? declared : wanted,
                                           ir::kRegisterBytes / size, search::Registers{}, invariant});
    }
    std::vector<search::Shuffle::Pick> picks;
    for (const int64_t offset : places.offsets) {
      if (offset % size != 0) throw Inexpressible{};
      picks.push_back({entry->second, static_cast<int>(offset / size)});
    }
    return pick(std::move(picks));
  }

  NodeId scalar(const ScalarOperand& operand) {
    posed_.scalars.push_back(operand);
    return posed_.problem.scalar(operand.element);
  }

  NodeId broadcast(const ScalarOperand& operand, int lanes) {
    return posed_.problem.apply(operand.element, lanes, {"pto.vbr", {scalar(operand)}});
  }

  NodeId splat(const Vector& vector, Element wanted) {
    if (vector.bits == 1) throw Inexpressible{};
    const auto bits = static_cast<uint64_t>(std::get<Splat>(vector.source).bits);
    if (wanted == Element::F16 || wanted == Element::BF16 || wanted == Element::F32) {
      return broadcast({wanted, {}, static_cast<int64_t>(bits)}, vector.lanes);
    }
    return broadcast({signlessOf(vector.bits / 8), {}, term::constant(vector.bits, bits).signedValue()},
                     vector.lanes);
  }

  NodeId apply(const Compute& compute, int lanes) {
    search::Apply op{compute.operation.name, {}, compute.operation.attributes};
    auto next = compute.operands.begin();
    for (const auto& operand : compute.operation.operands) {
      const auto* element = std::get_if<Element>(&operand);
      op.operands.push_back(element != nullptr ? node(*next++, *element)
                                               : scalar(std::get<ScalarOperand>(operand)));
    }
    return posed_.problem.apply(compute.operation.result, lanes, std::move(op));
  }

  NodeId build(const Vector& vector, Element wanted) {
    if (const auto* compute = std::get_if<Compute>(&vector.source)) return apply(*compute, vector.lanes);
    if (const auto* places = std::get_if<Places>(&vector.source)) {
      return places->origin.kind == Origin::Kind::Memory ? fromMemory(*places, vector.bits / 8, wanted)
                                                         : fromValue(*places, vector.bits / 8, wanted);
    }
    const auto* merged = std::get_if<Merge>(&vector.source);
    if (merged == nullptr) return splat(vector, wanted);
    std::map<int, int> used;
    std::vector<search::Shuffle::Pick> picks;
    for (const int source : merged->sources) picks.push_back({node(source, wanted), used[source]++});
    return pick(std::move(picks));
  }

  /// The node for a vector, with elements of type `wanted`.
  NodeId node(int vector, Element wanted) {
    if (const auto found = typed_.find({vector, wanted}); found != typed_.end()) return found->second;
    if (!nodes_.contains(vector))
      nodes_.emplace(vector, build(tile_.vectors[static_cast<size_t>(vector)], wanted));
    NodeId id = nodes_.at(vector);
    if (nodeAt(id).element != wanted)
      id = posed_.problem.apply(wanted, nodeAt(id).lanes, {"pto.vbitcast", {id}});
    return typed_[{vector, wanted}] = id;
  }

  [[nodiscard]] const search::Node& nodeAt(NodeId id) const {
    return posed_.problem.nodes[static_cast<size_t>(id)];
  }

  void write(const Sink& sink) {
    const int size = tile_.vectors[static_cast<size_t>(sink.vector)].bits / 8;
    const NodeId id = node(sink.vector, ir::bytes(sink.element) == size ? sink.element : signlessOf(size));
    if (sink.places.origin.kind == Origin::Kind::Register) {
      if (cut_.grains != 1 || cut_.masked || ir::bytes(sink.element) != size) throw Inexpressible{};
      posed_.outputs.push_back({sink.places.origin});
      posed_.problem.write(id, search::Registers{});
      return;
    }
    posed_.problem.write(id, streams_.output(sink.places, size, posed_.outputs));
  }

  const Analysis& analysis_;
  const Run& run_;
  Cut cut_;
  Tile tile_;
  Streams streams_;
  std::map<const Window*, NodeId> windowNodes_;
  std::map<std::pair<ir::ValueId, int>, NodeId> registers_;
  std::map<int, NodeId> nodes_;
  std::map<std::pair<int, Element>, NodeId> typed_;
  Posed posed_;
};

}  // namespace

std::optional<Posed> pose(const Analysis& analysis, const Run& run, const Cut& cut, int64_t overRead) {
  try {
    return Poser(analysis, run, cut, overRead).pose();
  } catch (const Inexpressible&) {
    return std::nullopt;
  }
}

}  // namespace lanesmith::lift
