#include "search/lift/pose.h"

#include <algorithm>
#include <numeric>

#include <fmt/ranges.h>

namespace lanesmith::lift {
namespace {

using ir::Element;
using search::NodeId;

/// Pointer arguments are aligned to this, and no access needs more.
constexpr int64_t kBlockBytes = 32;

/// The tile has no form that the search takes.
struct Inexpressible {};

Element signlessOf(int bytes) {
  return bytes == 1 ? Element::I8 : bytes == 2 ? Element::I16 : bytes == 4 ? Element::I32 : Element::I64;
}

/// The distinct places, in order, from which some vectors are read.
struct Window {
  const Places* places = nullptr;
  int size = 0;
  std::vector<int64_t> offsets;
  std::optional<NodeId> node;

  [[nodiscard]] int64_t end() const { return offsets.back() + size; }
};

class Poser {
 public:
  Poser(const Analysis& analysis, const Run& run, const Cut& cut, int64_t overRead)
      : analysis_(analysis),
        run_(run),
        cut_(cut),
        overRead_(overRead),
        tile_(repeat(run.grain, cut.grains)) {}

  Posed pose() && {
    posed_.units = run_.grainUnits * cut_.grains;
    posed_.problem.prefix = cut_.masked;
    for (const Vector& vector : tile_.vectors) addWindow(vector);
    for (const Sink& sink : tile_.sinks) write(sink);
    return std::move(posed_);
  }

 private:
  /// Reads that overlap are one port, and so are neighbours that would each leave a register part empty.
  void addWindow(const Vector& vector) {
    const auto* places = std::get_if<Places>(&vector.source);
    if (places == nullptr || places->origin.kind != Origin::Kind::Memory) return;
    std::set<int64_t> offsets(places->offsets.begin(), places->offsets.end());
    const int size = vector.bits / 8;
    std::erase_if(windows_, [&](const Window& other) {
      const int64_t reach = std::ssize(offsets) * size < ir::kRegisterBytes && offsets.size() > 1 ? 1 : 0;
      if (!serves(other, *places, size) || *offsets.begin() >= other.end() + reach ||
          other.offsets.front() >= *offsets.rbegin() + size + reach) {
        return false;
      }
      offsets.insert(other.offsets.begin(), other.offsets.end());
      return true;
    });
    windows_.push_back({places, size, {offsets.begin(), offsets.end()}});
  }

  static bool serves(const Window& window, const Places& places, int size) {
    return window.size == size && window.places->origin == places.origin &&
           window.places->stride == places.stride;
  }

  [[nodiscard]] Alignment alignmentOf(const Places& places) const {
    int64_t evident = kBlockBytes;
    for (const auto& [atom, coefficient] : places.origin.address.terms) {
      const bool isArgument = analysis_.owner(atom) == nullptr && analysis_.definition(atom) == nullptr;
      if (!isArgument || !isPointer(analysis_.typeOf(atom))) evident = std::gcd(evident, coefficient);
    }
    Alignment known =
        evident > places.alignment.bytes ? Alignment{static_cast<int>(evident)} : places.alignment;
    known.bytes =
        static_cast<int>(std::gcd(int64_t{known.bytes}, places.stride / cut_.grains * cut_.spacing));
    return known;
  }

  /// The stream that starts at the last aligned address up to `offsets`.
  search::Stream streamOf(const Places& places, std::vector<int64_t> offsets, int size,
                          std::vector<PortSource>& sources) {
    const Alignment alignment = alignmentOf(places);
    const int64_t start = offsets.front() - floorMod(offsets.front() - alignment.offset, alignment.bytes);
    Origin origin = places.origin;
    origin.address.constant = start;
    const auto root = analysis_.root(origin.address);
    int64_t common = std::gcd(start, places.stride);
    for (const auto& [atom, coefficient] : origin.address.terms) {
      if (atom != root) common = std::gcd(common, coefficient);
    }
    if (common % size != 0 || alignment.bytes < size) throw Inexpressible{};
    sources.push_back({std::move(origin), places.stride});
    for (int64_t& offset : offsets) offset -= start;
    if (offsets.back() == (std::ssize(offsets) - 1) * size) offsets.clear();
    return {std::move(offsets), alignment.bytes, 0};
  }

  [[nodiscard]] int64_t overReadOf(const Window& window) const {
    const Places& places = *window.places;
    // A masked tile may end after its first unit, where the source has read one tile of its own.
    const int64_t sourceUnits = std::min(run_.sourceUnits, posed_.units);
    const int64_t spare =
        overRead_ - (cut_.masked ? places.stride / posed_.units * (posed_.units - sourceUnits) : 0);
    if (spare < 0) throw Inexpressible{};
    const auto root = analysis_.root(places.origin.address);
    const bool meetsStores = !root || std::ranges::any_of(tile_.sinks, [&](const Sink& sink) {
      return analysis_.root(sink.places.origin.address) == root;
    });
    return meetsStores && !cut_.reckless ? 0 : spare;
  }

  /// In the innermost loop around the tile: its own, or else the source's.
  [[nodiscard]] bool isInvariant(const Places& places) const {
    if (cut_.spacing != 0) return places.stride == 0;
    const ir::Op& around = *analysis_.parent(*run_.anchor);
    const auto varies = [&](ir::ValueId value) { return analysis_.definedInside(value, around); };
    if (around.name != "scf.for") return false;
    if (places.origin.kind != Origin::Kind::Memory) return !varies(places.origin.value);
    return std::ranges::none_of(places.origin.address.terms,
                                [&](const auto& term) { return varies(term.first); });
  }

  [[nodiscard]] Element elementAt(const Places& places, Element wanted) const {
    const auto root = analysis_.root(places.origin.address);
    const Element declared = root ? analysis_.typeOf(*root).element : wanted;
    return ir::bits(declared) == ir::bits(wanted) ? declared : wanted;
  }

  NodeId read(Window& window, Element wanted) {
    if (window.node) return *window.node;
    std::vector<int64_t>& offsets = window.offsets;
    // Small gaps are dropped elements of a dense vector, which is how the layouts can say them.
    int64_t gap = window.size;
    for (size_t i = 1; i < offsets.size(); ++i) gap = std::max(gap, offsets[i] - offsets[i - 1]);
    const bool onGrid =
        std::ranges::all_of(offsets, [&](int64_t offset) { return offset % window.size == 0; });
    if (gap > window.size && gap < kBlockBytes && onGrid) {
      const int64_t first = offsets.front() - floorMod(offsets.front(), gap);
      const int64_t end = first + ceilDiv(window.end() - first, gap) * gap;
      offsets.clear();
      for (int64_t offset = first; offset < end; offset += window.size) offsets.push_back(offset);
    }
    search::Stream stream = streamOf(*window.places, offsets, window.size, posed_.inputs);
    stream.overread = overReadOf(window);
    window.node = posed_.problem.read({elementAt(*window.places, wanted), static_cast<int>(offsets.size()),
                                       std::move(stream), isInvariant(*window.places)});
    return *window.node;
  }

  NodeId pick(std::vector<search::Shuffle::Pick> picks) {
    const NodeId first = picks.front().source;
    bool whole = nodeAt(first).lanes == std::ssize(picks);
    for (int i = 0; const search::Shuffle::Pick& one : picks)
      whole &= one.source == first && one.index == i++;
    return whole ? first : posed_.problem.shuffle(std::move(picks));
  }

  NodeId fromMemory(const Places& places, int size, Element wanted) {
    Window& window = *std::ranges::find_if(windows_, [&](const Window& candidate) {
      return serves(candidate, places, size) && std::ranges::all_of(places.offsets, [&](int64_t offset) {
               return std::ranges::binary_search(candidate.offsets, offset);
             });
    });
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
    std::vector<int64_t> offsets = sink.places.offsets;
    std::ranges::sort(offsets);
    if (std::ranges::adjacent_find(offsets) != offsets.end()) throw Inexpressible{};
    posed_.problem.write(id, streamOf(sink.places, sink.places.offsets, size, posed_.outputs));
  }

  const Analysis& analysis_;
  const Run& run_;
  Cut cut_;
  int64_t overRead_;
  Tile tile_;
  std::vector<Window> windows_;
  std::map<std::pair<ir::ValueId, int>, NodeId> registers_;
  std::map<int, NodeId> nodes_;
  std::map<std::pair<int, Element>, NodeId> typed_;
  Posed posed_;
};

std::string keyOf(const search::Port& port) {
  const auto* stream = std::get_if<search::Stream>(&port.place);
  return fmt::format(
      "{} {} {} {} {};", ir::spelling(port.element), port.lanes, port.invariant, port.place.index(),
      stream != nullptr ? fmt::format("{} {} {}", stream->offsets, stream->alignment, stream->overread) : "");
}

}  // namespace

std::optional<Posed> pose(const Analysis& analysis, const Run& run, const Cut& cut, int64_t overRead) {
  try {
    return Poser(analysis, run, cut, overRead).pose();
  } catch (const Inexpressible&) {
    return std::nullopt;
  }
}

std::string keyOf(const search::Problem& problem) {
  std::string key = problem.prefix ? "prefix;" : "";
  for (const search::Port& port : problem.inputs) key += keyOf(port);
  for (const search::Node& node : problem.nodes) {
    key += fmt::format("\n{} {} {}", ir::spelling(node.element), node.lanes, node.source.index());
    if (const auto* op = std::get_if<search::Apply>(&node.source)) {
      key += fmt::format("{} {}", isa::spelling(isa::Form{op->name, {}, {}, op->attributes}), op->operands);
    } else if (const auto* shuffle = std::get_if<search::Shuffle>(&node.source)) {
      for (const search::Shuffle::Pick& pick : shuffle->picks)
        key += fmt::format(" {}.{}", pick.source, pick.index);
    }
  }
  for (const search::Output& output : problem.outputs)
    key += fmt::format("\n{} {}", output.node, keyOf(output.port));
  return key;
}

}  // namespace lanesmith::lift
