#pragma once

#include <memory>
#include <span>

#include "term/function.h"
#include "term/term.h"

namespace lanesmith::term {

/// What a variable stands for. The pool only compares these; whoever makes the variable gives them meaning.
/// Negative spaces are the pool's own.
struct Symbol {
  int32_t space = 0;
  int64_t index = 0;

  auto operator<=>(const Symbol&) const = default;
};

struct Bounds;

struct Node {
  Kind kind;
  uint8_t width;
  uint32_t id;  ///< Counts from 0 in each pool. Operands have smaller ids than their users.
  Pool* pool;
  std::span<const Term> operands;  ///< For Concat, two or more, highest first. For Ite, condition first.
  const Function* function;        ///< For Apply.
  Symbol symbol;                   ///< For Variable.
  /// Set if the node is built from bounded variables alone: see `bounded.h`.
  const Bounds* bounds;
};

[[nodiscard]] inline Term whole(const Node& node) { return Term::sliceOf(&node, 0, node.width); }

/// The node of `term`, if `term` is all of one of that `kind`.
[[nodiscard]] inline const Node* wholeNode(Term term, Kind kind) {
  if (term.isConstant() || term.node().kind != kind || term.width() != term.node().width) return nullptr;
  return &term.node();
}

/// A fixed order on the terms of one pool: older nodes first, and constants last.
[[nodiscard]] bool precedes(Term a, Term b);

/// Owns symbolic terms, and makes each once. Terms of two pools do not mix. One thread at a time.
class Pool {
 public:
  /// What becomes of a function that is not Exact when all its operands are constants.
  enum class Mode : uint8_t {
    Run,     ///< It is evaluated, so constant inputs give constant outputs.
    Refute,  ///< Only an Approximate one is evaluated.
    Prove,   ///< It stays symbolic.
  };
  struct Options {
    Mode mode = Mode::Run;
    bool nansEqual = false;  ///< Every NaN result of one format is the same unspecified NaN.
    bool reorder = false;    ///< The result of a Sum that rounds is left unspecified when refuting.
  };

  explicit Pool(Options options);
  explicit Pool(Mode mode = Mode::Run) : Pool(Options{mode}) {}
  ~Pool();
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  [[nodiscard]] const Options& options() const;
  [[nodiscard]] size_t size() const;

  [[nodiscard]] Term variable(int width, Symbol symbol);
  [[nodiscard]] Term apply(const Function& function, std::span<const Term> operands);
  [[nodiscard]] Term apply(const Function& function, std::initializer_list<Term> operands) {
    return apply(function, std::span(operands.begin(), operands.size()));
  }

  struct State;
  /// For the files of this folder.
  [[nodiscard]] State& state() { return *state_; }

 private:
  std::unique_ptr<State> state_;
};

}  // namespace lanesmith::term
