#include "search/layout/graph.h"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

namespace lanesmith::search::layout {
namespace {

using Items = std::vector<ItemId>;

/// Irregular shuffles give a tree of Joins, which no layout would solve well.
constexpr int kMaxJoins = 15;
constexpr size_t kMaxItems = size_t{1} << 14;
/// A shorter piece saves nothing: it does not fill a register of 32-bit lanes.
constexpr int kShortestCut = 64;

int paddedSize(int count) { return static_cast<int>(std::bit_ceil(static_cast<unsigned>(count))); }

/// The index bit that is bit `position` of a packed index.
int nthBit(Bits bits, int position) {
  for (; position > 0; --position) bits &= bits - 1;
  return std::countr_zero(bits);
}

/// Whether `key` tells apart any two items whose packed indices differ only in bit `position`.
template <typename Key>
bool variesWith(const Items& items, int position, const Key& key) {
  const size_t step = size_t{1} << position;
  for (size_t i = 0; i < items.size(); ++i)
    if ((i & step) != 0 && items[i] != kAnyItem && key(items[i]) != key(items[i - step])) return true;
  return false;
}

Items half(const Items& items, int position, size_t which) {
  Items kept;
  for (size_t i = 0; i < items.size(); ++i)
    if ((i >> position & 1U) == which) kept.push_back(items[i]);
  return kept;
}

void dropIrrelevantBits(Bits& bits, Items& items) {
  for (int position = std::popcount(bits) - 1; position >= 0; --position) {
    if (variesWith(items, position, std::identity{})) continue;
    items = half(items, position, 0);
    bits &= ~(Bits{1} << nthBit(bits, position));
  }
}

class GraphBuilder {
 public:
  explicit GraphBuilder(const Tile& tile) : tile_(tile) {}

  std::optional<Graph> build(std::vector<Piece> pieces) {
    std::vector<int> roots;
    while (!pieces.empty()) roots.push_back(addWrite(takeAlike(pieces)));
    if (joins_ > kMaxJoins) return std::nullopt;
    Graph graph = ordered(roots);
    const auto startsInside = [&](const Vector& vector) {
      return vector.kind == Vector::Kind::Read && siteOf(tile_, vector, 0).offset != 0;
    };
    graph.hasOddGaps = tile_.problem().hasShuffle() || std::ranges::any_of(graph.vectors, startsInside);
    return graph;
  }

 private:
  [[nodiscard]] Items itemsOf(const Piece& piece) const {
    const auto first = tile_.output(piece.output).begin() + piece.first;
    Items items(first, first + piece.count);
    items.resize(paddedSize(piece.count), kAnyItem);
    return items;
  }

  /// Whether two vectors are other elements of the same expression, so that one instruction may serve both.
  [[nodiscard]] bool areAlike(const Items& a, const Items& b) const {
    const auto shape = [&](ItemId id) { return id == kAnyItem ? 0 : tile_.item(id).shape; };
    if (a.size() + b.size() > kMaxItems || !std::ranges::equal(a, b, {}, shape, shape)) return false;
    for (int position = 0; size_t{1} << position < a.size(); ++position)
      if (variesWith(a, position, std::identity{}) != variesWith(b, position, std::identity{})) return false;
    std::vector<bool> inFirst(tile_.items().size());
    for (const ItemId id : a)
      if (id != kAnyItem) inFirst[id] = true;
    return std::ranges::none_of(b, [&](ItemId id) { return id != kAnyItem && inFirst[id]; });
  }

  /// Removes the first piece, and a power of two in all of those that are like it.
  std::vector<Piece> takeAlike(std::vector<Piece>& pieces) const {
    std::vector<Piece> taken = {pieces.front()};
    const Items items = itemsOf(pieces.front());
    for (const Piece& other : pieces)
      if (tile_.stores(other.output) == tile_.stores(taken.front().output) && areAlike(items, itemsOf(other)))
        taken.push_back(other);
    taken.resize(std::bit_floor(taken.size()));
    std::erase_if(pieces, [&](const Piece& piece) { return std::ranges::count(taken, piece) != 0; });
    return taken;
  }

  int addWrite(std::vector<Piece> pieces) {
    Vector write{.kind = Vector::Kind::Write, .pieces = std::move(pieces)};
    for (const Piece& piece : write.pieces)
      std::ranges::copy(itemsOf(piece), std::back_inserter(write.items));
    const int output = write.pieces.front().output;
    write.bits = static_cast<Bits>(write.items.size() - 1);
    write.element = tile_.problem().outputs[output].port.element;
    write.moves = tile_.stores(output);
    write.operands = {{vectorOf(write.bits, write.items)}};
    findStrides(write);
    vectors_.push_back(std::move(write));
    return static_cast<int>(vectors_.size()) - 1;
  }

  /// Items with equal keys can share a vector: those of one op, and those of inputs that load alike.
  [[nodiscard]] auto makerOf(ItemId id) const {
    const Source& source = tile_.sourceOf(id);
    const bool isLoad = source.input && source.moves != nullptr;
    return std::tuple(isLoad ? -1 : tile_.item(id).source, source.moves, tile_.item(id).invariant);
  }

  int vectorOf(Bits bits, Items items) {
    dropIrrelevantBits(bits, items);
    if (const auto known = known_.find({bits, items}); known != known_.end()) return known->second;
    const Source& source = tile_.sourceOf(items.front());
    Vector vector{.bits = bits, .items = items, .element = source.element};
    vector.invariant =
        std::ranges::all_of(items, [&](ItemId id) { return id < 0 || tile_.item(id).invariant; });
    if (!source.isMask) {
      vector.shuffles = &tile_.library().shuffles(source.element);
      const std::optional<Move>& merge = tile_.library().combiners(source.element).merge;
      vector.merge = merge ? &*merge : nullptr;
    }
    if (!split(vector)) {
      vector.moves = source.moves;
      if (source.input)
        findStrides(vector);
      else
        addOperands(vector, source.vectors);
    }
    vectors_.push_back(std::move(vector));
    return known_[{bits, std::move(items)}] = static_cast<int>(vectors_.size()) - 1;
  }

  /// Makes `vector` a Join if its items have several makers.
  bool split(Vector& vector) {
    for (int position = std::popcount(vector.bits) - 1; position >= 0; --position) {
      if (!variesWith(vector.items, position, [&](ItemId id) { return makerOf(id); })) continue;
      vector.kind = Vector::Kind::Join;
      vector.selector = nthBit(vector.bits, position);
      if (++joins_ > kMaxJoins) return true;
      for (const size_t which : {0, 1})
        vector.operands.push_back(
            {vectorOf(vector.bits & ~(Bits{1} << vector.selector), half(vector.items, position, which))});
      return true;
    }
    return false;
  }

  void addOperands(Vector& vector, int count) {
    vector.kind = Vector::Kind::Apply;
    std::vector<Items> operands(count);
    for (int operand = 0; operand < count; ++operand)
      for (const ItemId id : vector.items)
        operands[operand].push_back(id == kAnyItem ? id : tile_.item(id).operands[operand]);
    if (count == 2 && areAlike(operands[0], operands[1])) {
      const Bits second = std::bit_ceil(vector.bits + 1);
      std::ranges::copy(operands[1], std::back_inserter(operands[0]));
      const int both = vectorOf(vector.bits | second, std::move(operands[0]));
      vector.operands = {{both, 0}, {both, second}};
      return;
    }
    for (Items& items : operands) vector.operands.push_back({vectorOf(vector.bits, std::move(items))});
  }

  void findStrides(Vector& vector) const {
    std::vector<Site> sites;
    forEachSubset(vector.bits, [&](Bits at) {
      sites.push_back(vector.items[sites.size()] == kAnyItem ? Site{} : siteOf(tile_, vector, at));
    });
    vector.strides.assign(std::bit_width(vector.bits), Vector::kNoStride);
    for (int position = 0; position < std::popcount(vector.bits); ++position) {
      const size_t step = size_t{1} << position;
      const int64_t stride = sites[step].offset - sites[0].offset;
      bool isRegular = true;
      for (size_t i = step; i < sites.size() && isRegular; i = (i + 1) | step) {
        const Site& low = sites[i - step];
        isRegular = vector.items[i] == kAnyItem || (sites[i].port == low.port && sites[i].reg == low.reg &&
                                                    sites[i].offset - low.offset == stride);
      }
      if (isRegular) vector.strides[nthBit(vector.bits, position)] = stride;
    }
  }

  /// Users first; then the shallower operand, so that a search soon has only one demand to carry.
  Graph ordered(const std::vector<int>& roots) {
    std::vector<int> depths;
    for (const Vector& vector : vectors_) {
      int depth = 0;
      for (const Vector::Operand& operand : vector.operands)
        depth = std::max(depth, depths[operand.vector] + 1);
      depths.push_back(depth);
    }
    std::vector<int> places(vectors_.size(), -1);
    int next = static_cast<int>(vectors_.size());
    const std::function<void(int)> visit = [&](int id) {
      if (places[id] >= 0) return;
      std::vector<Vector::Operand> operands = vectors_[id].operands;
      std::ranges::sort(operands, std::greater{},
                        [&](const auto& each) { return std::pair(depths[each.vector], each.vector); });
      for (const Vector::Operand& operand : operands) visit(operand.vector);
      places[id] = --next;
    };
    std::for_each(roots.rbegin(), roots.rend(), visit);

    Graph graph{std::vector<Vector>(vectors_.size())};
    for (size_t id = 0; id < vectors_.size(); ++id) {
      for (Vector::Operand& operand : vectors_[id].operands) operand.vector = places[operand.vector];
      graph.vectors[places[id]] = std::move(vectors_[id]);
    }
    return graph;
  }

  const Tile& tile_;
  std::vector<Vector> vectors_;  ///< Operands first.
  std::map<std::pair<Bits, Items>, int> known_;
  int joins_ = 0;
};

}  // namespace

ItemId Vector::itemAt(Bits at) const {
  size_t packed = 0;
  int position = 0;
  for (Bits rest = bits; rest != 0; rest &= rest - 1)
    packed |= size_t{at >> std::countr_zero(rest) & 1U} << position++;
  return items[packed];
}

std::pair<int, int> Vector::outputAt(Bits at) const {
  const auto size = static_cast<Bits>(items.size() / pieces.size());
  const Piece& piece = pieces[at / size];
  return {piece.output, piece.first + static_cast<int>(at % size)};
}

std::vector<Piece> wholePieces(const Tile& tile) {
  std::vector<Piece> pieces;
  for (const Output& output : tile.problem().outputs)
    pieces.push_back({static_cast<int>(pieces.size()), 0, output.port.lanes});
  return pieces;
}

std::vector<Piece> cutPieces(const Tile& tile) {
  std::vector<Piece> pieces;
  for (Piece rest : wholePieces(tile)) {
    while (tile.stores(rest.output) != nullptr && rest.count > kShortestCut &&
           rest.count != paddedSize(rest.count)) {
      const int count = paddedSize(rest.count) / 2;
      pieces.push_back({rest.output, rest.first, count});
      rest = {rest.output, rest.first + count, rest.count - count};
    }
    pieces.push_back(rest);
  }
  return pieces;
}

std::optional<Graph> graphOf(const Tile& tile, const std::vector<Piece>& pieces) {
  return GraphBuilder(tile).build(pieces);
}

Site siteOf(const Tile& tile, const Vector& vector, Bits at) {
  if (vector.kind == Vector::Kind::Read) return tile.inputSite(vector.itemAt(at));
  const auto [output, index] = vector.outputAt(at);
  return tile.outputSite(output, index);
}

}  // namespace lanesmith::search::layout
