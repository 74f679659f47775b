// A problem, element by element. Equal elements are one item, so shuffles vanish and shared work shows.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "search/moves/library.h"
#include "search/problem.h"

namespace lanesmith::search {

/// An index into the items of a `Tile`.
using ItemId = int32_t;
/// In place of an item: a lane that may hold anything, and one that must be zero.
inline constexpr ItemId kAnyItem = -1;
inline constexpr ItemId kZeroItem = -2;

/// An input or a lanewise op. Only items of one source can come from one instruction.
struct Source {
  static constexpr int kMaxVectors = 4;

  std::optional<int> input;
  /// The loads of a stream, or the ways to run an op. Null for an input in registers.
  const MoveSet* moves = nullptr;
  /// For a comparison's result, the element compared.
  ir::Element element = ir::Element::F32;
  bool isMask = false;
  /// For each operand of an op: its scalar, or none for a vector.
  std::vector<std::optional<int>> scalars;
  int vectors = 0;

  bool operator==(const Source&) const = default;
};

struct Item {
  int source = 0;
  int index = 0;  ///< Within an input.
  std::array<ItemId, Source::kMaxVectors> operands{};
  bool invariant = false;
  int depth = 0;  ///< Ops on the longest path to an input.
  /// Equal for two items whose expressions differ only in which elements of their inputs they read.
  uint64_t shape = 0;
};

/// Where an element of a port is.
struct Site {
  int port = 0;
  int reg = 0;         ///< 0 in a stream.
  int64_t offset = 0;  ///< In bytes.
};

class Tile {
 public:
  /// Throws `Error` for a malformed problem. Both arguments must outlive the tile.
  Tile(const Problem& problem, const Library& library);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const Library& library() const { return library_; }
  [[nodiscard]] const std::vector<Source>& sources() const { return sources_; }
  [[nodiscard]] const std::vector<Item>& items() const { return items_; }
  [[nodiscard]] const Item& item(ItemId id) const { return items_[id]; }
  [[nodiscard]] const Source& sourceOf(ItemId id) const { return sources_[items_[id].source]; }
  [[nodiscard]] const std::vector<ItemId>& output(int output) const { return outputs_[output]; }
  /// Null for an output in registers.
  [[nodiscard]] const MoveSet* stores(int output) const { return stores_[output]; }

  /// 0 for a stream.
  [[nodiscard]] int outputRegisters(int output) const { return outputRegisters_[output]; }
  [[nodiscard]] const Site& inputSite(ItemId read) const { return inputSites_[read]; }
  [[nodiscard]] const Site& outputSite(int output, int index) const { return outputSites_[output][index]; }
  /// Whether `load` may be used at this byte offset.
  [[nodiscard]] bool canLoad(const Move& load, int input, int64_t offset) const;
  /// Whether `store` may write `count` elements at this byte offset.
  [[nodiscard]] bool canStore(const Move& store, int output, int64_t offset, int count) const;
  /// Of one store, with its mask.
  [[nodiscard]] Usage storeUsage(const Move& store) const;
  /// By source: how many of its items are not invariant.
  [[nodiscard]] std::vector<int> varyingItems() const;
  /// What every lowering takes at least.
  [[nodiscard]] Usage bound() const;

 private:
  [[nodiscard]] Source sourceFor(const Node& node, const Apply& op) const;
  [[nodiscard]] std::vector<int> blockStrides(const Port& port, std::optional<NodeId> read) const;
  [[nodiscard]] ItemId itemOf(NodeId node, int index);
  [[nodiscard]] ItemId applied(NodeId node, const Apply& op, int index);
  [[nodiscard]] ItemId add(Item item);

  const Problem& problem_;
  const Library& library_;
  std::vector<Source> sources_;
  std::vector<Item> items_;
  std::vector<std::vector<ItemId>> outputs_;
  std::vector<const MoveSet*> stores_;
  std::vector<int> outputRegisters_;
  std::vector<Site> inputSites_;  ///< By item.
  std::vector<std::vector<Site>> outputSites_;
  std::vector<int64_t> readableBytes_;  ///< By input.
  Usage tailMask_;

  // By node, while the items are being made.
  std::vector<int> nodeSources_;
  std::vector<std::vector<ItemId>> nodeItems_;
  std::map<std::array<int, 2 + Source::kMaxVectors>, ItemId> known_;
};

}  // namespace lanesmith::search
