// The inside of a pool, and the raw node constructor. For the files of this folder.
#pragma once

#include <deque>
#include <map>
#include <memory_resource>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "term/bounded.h"
#include "term/inequalities.h"
#include "term/pool.h"

namespace lanesmith::term {

struct Bounds {
  /// Signed for a node of 64 bits, unsigned for a narrower one.
  mutable Range range;
  /// Of a sum or a product over the integers; for any other node it is `range`.
  Range unwrapped;
  /// The node's value is known to be that sum or product, with no wrapping.
  mutable bool exact = true;
  bool fromData = false;
  /// Of a sum that `fromLinear` built; otherwise it has no parts.
  Linear linear;
  /// Of a variable made by `below`.
  Term limit;
  /// What ties an atom to its operands, where its kind does not say.
  mutable Term definition;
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
  std::unordered_map<const Function*, const Function*> functions;
  std::unordered_map<std::string_view, const Function*> functionsByName;

  /// The last application to constants. Neighbouring lanes often hold the same values.
  struct {
    const Function* function = nullptr;
    std::vector<Term> operands;
    Term result;
  } evaluated;

  std::vector<Term> facts;
  /// For each fact, the atoms that it is about.
  std::vector<std::vector<const Node*>> subjects;
  std::vector<bool> multiplies;  ///< For each fact, whether it holds a product of atoms.
  /// What the facts have been found to imply: the range of a sum, and whether a condition may hold.
  std::map<decltype(Linear::parts), Range> ranges;
  std::unordered_map<Term, bool, TermHash> answers;
  /// The first few quotients of each sum by each divisor, whatever their constants.
  std::map<std::pair<decltype(Linear::parts), int64_t>, std::vector<Term>> quotients;
  std::function<void(std::string)> auditor;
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

/// The function behind `asInteger`.
[[nodiscard]] const Function& integerFunction();

/// As `rangeOf`, from the ranges of the atoms alone.
[[nodiscard]] Range intervalOf(Term term);
[[nodiscard]] Range intervalOf(const Linear& linear);

/// The range of the sum of `parts` under the facts.
[[nodiscard]] Range deduceRange(const decltype(Linear::parts)& parts);

/// An atom with the value of the 64-bit `term`, for a sum or product that may wrap.
[[nodiscard]] Linear opaque(Term term);
[[nodiscard]] inline bool isProduct(const Node& atom) {
  return atom.kind == Kind::Mul && !atom.operands[1].isConstant();
}

/// A form that equals the 64-bit `term` over the integers, and not just modulo 2^64.
[[nodiscard]] Linear exact(Term term);
[[nodiscard]] Linear multiply(Term a, Term b);

// Each of these gives a simpler form of an operation, or no term.
[[nodiscard]] Term boundedBinary(Kind kind, Term a, Term b);
[[nodiscard]] Term boundedComparison(Kind kind, Term a, Term b);
[[nodiscard]] Term joinLiterals(Kind kind, Term a, Term b);
[[nodiscard]] Term boundedIte(Term condition, Term ifTrue, Term ifFalse);
[[nodiscard]] Term boundedExtension(Term a, int width, bool isSigned);
[[nodiscard]] Term routedBinary(Kind kind, Term a, Term b);

/// Tells the pool's auditor, if it has one, that an operation on `operands` was replaced by `result`.
void auditRewrite(Kind kind, std::initializer_list<Term> operands, Term result);

}  // namespace lanesmith::term
