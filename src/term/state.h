// The inside of a pool, and the raw node constructor. For the files of this folder.
#pragma once

#include <deque>
#include <map>
#include <memory_resource>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "term/bounded.h"
#include "term/pool.h"

namespace lanesmith::term {

struct Bounds {
  /// Signed for a node of 64 bits, unsigned for a narrower one.
  Range range;
  /// Of a sum that `fromLinear` built; otherwise it has no parts.
  Linear linear;
  /// Of a variable made by `below`.
  const Node* limit = nullptr;
  /// If the node depends on one variable of few values: that variable, and the node's value at each of them.
  const Node* sole = nullptr;
  std::vector<uint64_t> table;
  /// The constant or earlier node that has the same table, if there is one.
  Term same;
};

struct Pool::State {
  struct Slot {
    uint64_t hash = 0;
    const Node* node = nullptr;
  };

  Options options;
  std::pmr::monotonic_buffer_resource arena;
  std::vector<Slot> slots;  ///< Open addressing; the size is 0 or a power of two.
  uint32_t count = 0;
  std::deque<Bounds> bounds;
  /// By variable and truth table, which is packed into a string.
  std::map<const Node*, std::unordered_map<std::string, const Node*>> conditions;
  std::unordered_map<const Function*, const Function*> functions;
  std::unordered_map<std::string_view, const Function*> functionsByName;
};

/// The node with the fields of `shape`, and whether it is new. It is the caller's to set a new one's bounds.
std::pair<Node*, bool> intern(Pool& pool, const Node& shape);

/// A node as it is written, with no algebra. At least one operand is symbolic.
[[nodiscard]] Term rawNode(Kind kind, int width, std::span<const Term> operands,
                           const Linear* linear = nullptr);
[[nodiscard]] inline Term rawNode(Kind kind, int width, std::initializer_list<Term> operands) {
  return rawNode(kind, width, std::span(operands.begin(), operands.size()));
}

/// Works out the bounds of a new node whose operands all have them.
void attachBounds(Node& node, const Linear* linear);

// Each of these gives a simpler form of an operation, or no term.
[[nodiscard]] Term boundedBinary(Kind kind, Term a, Term b);
[[nodiscard]] Term boundedIte(Term condition, Term ifTrue, Term ifFalse);
[[nodiscard]] Term boundedExtension(Term a, int width, bool isSigned);
[[nodiscard]] Term routedBinary(Kind kind, Term a, Term b);

}  // namespace lanesmith::term
