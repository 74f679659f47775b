#include "exec/recurrences.h"

#include <algorithm>
#include <deque>
#include <map>

#include "term/facts.h"

namespace lanesmith::exec {
namespace {

using term::Kind;
using term::Node;
using term::Term;
using term::wide;

/// More recurrences than this that feed each other are named in the order in which they are carried.
constexpr size_t kMostReordered = 8;
/// Names of the variables that a fold's body is written in. Those of carried values are not negative.
constexpr int64_t kFirstBound = -1;

constexpr size_t kMostLeaves = 1 << 12;

Term variableAt(const Loop& loop, Term index) {
  return loop.index == loop.variable ? index : loop.count - wide(1) - index;
}

class Solver {
 public:
  Solver(Symbols& symbols, const Loop& loop, std::span<Recurrence* const> all,
         const Memory::NormalForm& normalForm)
      : symbols_(symbols), loop_(loop), normalForm_(normalForm) {
    for (Recurrence* recurrence : all) byVariable_[&recurrence->variable.node()] = recurrence;
  }

  /// Solves `recurrence`, after those that it depends on and with those that depend on it in turn. This is
  /// Tarjan's search for strongly connected components.
  size_t visit(Recurrence& recurrence) {
    if (!recurrence.current.isNone()) return SIZE_MAX;
    const auto [entry, isNew] = places_.try_emplace(&recurrence, stack_.size());
    const size_t place = entry->second;
    if (!isNew) return place;
    stack_.push_back(&recurrence);
    size_t lowest = place;
    for (Recurrence* input : inputsOf(recurrence.next)) lowest = std::min(lowest, visit(*input));
    if (lowest < place) return lowest;
    const std::vector<Recurrence*> component(stack_.begin() + static_cast<ptrdiff_t>(place), stack_.end());
    stack_.resize(place);
    solve(component);
    return SIZE_MAX;
  }

 private:
  /// The recurrences whose variables `term` holds, in the order in which they are met.
  const std::vector<Recurrence*>& inputsOf(Term term) {
    static const std::vector<Recurrence*> kNone;
    if (term.isConstant()) return kNone;
    const Node& node = term.node();
    if (const auto known = inputs_.find(&node); known != inputs_.end()) return known->second;
    std::vector<Recurrence*> found;
    if (const auto own = byVariable_.find(&node); own != byVariable_.end()) found = {own->second};
    for (const Term operand : symbols_.inputsOf(node)) {
      for (Recurrence* input : inputsOf(operand)) {
        if (std::ranges::count(found, input) == 0) found.push_back(input);
      }
    }
    return inputs_[&node] = std::move(found);
  }

  void solve(std::vector<Recurrence*> component) {
    Substitution known(symbols_);
    for (const Recurrence* member : component) {
      for (const Recurrence* input : inputsOf(member->next)) {
        if (!input->current.isNone()) known.set(input->variable, input->current);
      }
    }
    for (Recurrence* member : component) member->next = known(member->next);
    Recurrence& first = *component[0];
    if (component.size() == 1 && (solveAsLag(first) || solveAsSum(first))) return;
    std::ranges::sort(component, term::precedes, &Recurrence::variable);
    if (component.size() > kMostReordered) return fold(component, component.size());
    for (Recurrence* member : component) {
      std::vector<Recurrence*> order{member};
      for (size_t i = 0; i < order.size(); ++i) {
        for (Recurrence* input : inputsOf(order[i]->next)) {
          if (std::ranges::count(order, input) == 0) order.push_back(input);
        }
      }
      fold(order, 1);
    }
  }

  /// A value that stays the same, or that each iteration computes anew for the next.
  bool solveAsLag(Recurrence& recurrence) {
    if (recurrence.next == recurrence.variable) recurrence.next = recurrence.entry;
    if (!inputsOf(recurrence.next).empty()) return false;
    if (shifts_.empty()) {
      for (const Term index : {wide(-1), loop_.index - wide(1), loop_.count - wide(1)})
        shifts_.emplace_back(symbols_).set(loop_.variable, variableAt(loop_, index));
    }
    const Term lagging = shifts_[1](recurrence.next);
    const bool fromStart = shifts_[0](recurrence.next) == recurrence.entry;
    recurrence.current = fromStart ? lagging : ite(slt(wide(0), loop_.index), lagging, recurrence.entry);
    recurrence.final = shifts_[2](recurrence.next);
    return true;
  }

  /// An associative and commutative operation is folded over each of its other operands by itself. So a sum
  /// that is split over several accumulators, or unrolled, has the same parts.
  bool solveAsSum(Recurrence& recurrence) {
    const Term next = normalForm_(recurrence.next);
    if (next.isConstant() || next != whole(next.node()) || !associates(next.node())) return false;
    const Node& operation = next.node();
    std::vector<Term> leaves;
    for (std::vector<Term> pending{next}; !pending.empty();) {
      const Term part = pending.back();
      pending.pop_back();
      const Node* node = wholeNode(part, operation.kind);
      if (node == nullptr || node->function != operation.function || node->bounds != nullptr) {
        leaves.push_back(part);
      } else {
        pending.insert(pending.end(), node->operands.begin(), node->operands.end());
      }
      if (leaves.size() > kMostLeaves) return false;
    }
    if (std::erase(leaves, recurrence.variable) != 1 ||
        std::ranges::any_of(leaves, [&](Term leaf) { return !inputsOf(leaf).empty(); }))
      return false;
    // The operation, applied to two variables, tells it from every other.
    const auto apply = [&](Term a, Term b) { return rebuild(symbols_.pool(), operation, std::array{a, b}); };
    const std::array bound{boundVariable(0, operation.width), boundVariable(1, operation.width),
                           loop_.variable};
    const Term kind = apply(bound[0], bound[1]);
    recurrence.current = recurrence.final = recurrence.entry;
    for (const Term leaf : leaves) {
      const bool isStep = operation.kind == Kind::Add &&
                          std::ranges::count(symbols_.loopVariablesOf(std::array{leaf}), loop_.variable) == 0;
      const auto upTo = [&](Term end, bool isReversed) {
        if (isStep) return leaf * extract(end, 0, leaf.width());
        return symbols_.summary(operation.width, {term::boolean(isReversed), kind, leaf}, bound, {end});
      };
      recurrence.current = apply(recurrence.current, upTo(loop_.index, loop_.index != loop_.variable));
      recurrence.final = apply(recurrence.final, upTo(loop_.count, false));
    }
    return true;
  }

  Term boundVariable(int64_t place, int width) {
    return symbols_.arbitrary(space::kCarried, width, kFirstBound - place, {});
  }

  /// Makes folds for the first `wanted` of `system`, which holds all that they depend on.
  void fold(std::span<Recurrence* const> system, size_t wanted) {
    Substitution rename(symbols_);
    std::vector<Term> bound{loop_.variable};
    std::vector<Term> operands{Term{}, Term{}};
    for (const Recurrence* member : system) {
      bound.push_back(boundVariable(std::ssize(bound) - 1, member->variable.width()));
      rename.set(member->variable, bound.back());
      operands.push_back(member->entry);
    }
    std::vector<Term> body{loop_.index};
    for (const Recurrence* member : system) body.push_back(normalForm_(rename(member->next)));
    for (size_t i = 0; i < wanted; ++i) {
      operands[0] = wide(i);
      for (Term* form : {&system[i]->current, &system[i]->final}) {
        operands[1] = form == &system[i]->current ? loop_.index : loop_.count;
        *form = symbols_.summary(system[i]->variable.width(), body, bound, operands);
      }
    }
  }

  Symbols& symbols_;
  const Loop& loop_;
  const Memory::NormalForm& normalForm_;
  std::map<const Node*, Recurrence*> byVariable_;
  std::unordered_map<const Node*, std::vector<Recurrence*>> inputs_;
  std::map<const Recurrence*, size_t> places_;
  std::vector<Recurrence*> stack_;
  /// To the iteration before the first, to the one before this, and to the last.
  std::deque<Substitution> shifts_;
};

}  // namespace

Term atIteration(Symbols& symbols, const Loop& loop, Term term, Term index) {
  Substitution move(symbols);
  move.set(loop.variable, variableAt(loop, index));
  return move(term);
}

bool isInductive(Symbols& symbols, const Loop& loop, Term entry, Term form, Term next) {
  const Term following = loop.index + wide(1);
  return mustHold(eq(entry, atIteration(symbols, loop, form, wide(0)))) &&
         !mayHold(slt(following, loop.count) & ne(next, atIteration(symbols, loop, form, following)));
}

void solveRecurrences(Symbols& symbols, const Loop& loop, std::span<Recurrence* const> all,
                      const Memory::NormalForm& normalForm) {
  Solver solver(symbols, loop, all, normalForm);
  for (Recurrence* recurrence : all) solver.visit(*recurrence);
}

}  // namespace lanesmith::exec
