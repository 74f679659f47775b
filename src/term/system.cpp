#include "term/system.h"

#include <algorithm>

namespace lanesmith::term {
namespace {

Inequality single(int variable) { return {{{variable, 1}}, 0}; }

Inequality scaled(const Inequality& row, Wide factor) {
  Inequality result = row;
  for (auto& [variable, coefficient] : result.terms) coefficient *= factor;
  result.constant *= factor;
  return result;
}

}  // namespace

int System::freshVariable(Range range) {
  system_.variables.push_back(range);
  factors_.emplace_back();
  return static_cast<int>(factors_.size()) - 1;
}

int System::variableOf(const Node& atom) {
  if (const auto known = variables_.find(&atom); known != variables_.end()) return known->second;
  const std::vector<const Node*> factors = factorsOf(atom);
  const auto [entry, isNew] = products_.try_emplace(factors, static_cast<int>(factors_.size()));
  const int variable = variables_[&atom] = entry->second;
  if (!isNew) return variable;
  factors_[freshVariable(atom.bounds->unwrapped)] = factors;
  define(atom, variable);
  return variable;
}

Inequality System::rowOf(const Linear& linear) {
  Inequality row{{}, linear.constant};
  for (const auto& [atom, factor] : linear.parts) row.terms.emplace_back(variableOf(*atom), factor);
  std::ranges::sort(row.terms);
  return row;
}

Inequality System::valueOf(Term term) {
  return rowOf(term.isConstant() || term.node().bounds->exact ? toLinear(term) : opaque(term));
}

void System::order(const Inequality& low, Inequality high, Wide gap) {
  high.constant -= gap;
  if (high.add(low, -1)) system_.rows.push_back(std::move(high));
}

void System::equate(const Inequality& a, const Inequality& b) {
  order(a, b);
  order(b, a);
}

void System::define(const Node& atom, int variable) {
  const Inequality self = single(variable);
  if (!atom.bounds->definition.isNone()) require(atom.bounds->definition);
  if (!atom.bounds->limit.isNone()) order(self, valueOf(atom.bounds->limit), 1);
  if (const std::optional<Quotient> quotient = asQuotient(atom)) {
    const Inequality dividend = valueOf(quotient->dividend);
    order(scaled(self, quotient->divisor), dividend);
    order(dividend, scaled(self, quotient->divisor), 1 - Wide{quotient->divisor});
  } else if (isOpaque(atom)) {
    Inequality unwrapped = rowOf(toLinear(atom.operands[0]));
    const Range all = atom.operands[0].node().bounds->unwrapped;
    const Wide half = Wide{1} << 63;
    const bool bounded = all.low > -kUnbounded && all.high < kUnbounded;
    const int wraps =
        freshVariable(bounded ? Range{(all.low + half) >> 64, (all.high + half) >> 64} : kAnyInteger);
    if (unwrapped.add(single(wraps), -2 * half)) equate(self, unwrapped);
  } else if (isProduct(atom)) {
    // What a counter is multiplied by is a stride, and needs a variable even if it is a product itself.
    for (const Node* factor : factorsOf(atom)) {
      std::ignore = variableOf(*factor);
      std::vector<const Node*> others = factorsOf(atom);
      others.erase(std::ranges::find(others, factor));
      if (factor->bounds->limit.isNone() || others.size() < 2) continue;
      Term stride = whole(*others[0]);
      for (const Node* other : std::span(others).subspan(1))
        stride = rawNode(Kind::Mul, 64, {stride, whole(*other)});
      if (!stride.isConstant()) std::ignore = variableOf(stride.node());
    }
  } else if (atom.kind == Kind::Ite) {
    // The commonest choice is `max(x, 0)`, which is at least `x`.
    const std::optional<Literal> test = asLiteral(atom.operands[0]);
    const Inequality arm = valueOf(atom.operands[1]);
    if (test && test->holds && atom.operands[2].is(0) && arm.constant == -Wide{test->threshold} &&
        arm.terms == valueOf(whole(*test->subject)).terms)
      order(arm, self);
    forks_.push_back({&atom});
  }
}

void System::require(Term condition, bool holds) {
  if (condition.isConstant()) {
    if (condition.is(1) != holds) system_.rows.push_back({{}, -1});
    return;
  }
  if (const Node* negation = wholeNode(condition, Kind::Not)) return require(negation->operands[0], !holds);
  if (const auto known = std::ranges::find(decided_, condition, &std::pair<Term, bool>::first);
      known != decided_.end())
    return require(boolean(known->second), holds);
  decided_.emplace_back(condition, holds);
  const Node& node = condition.node();
  if (node.width != 1) return;
  if (node.kind == (holds ? Kind::And : Kind::Or)) {
    for (const Term operand : node.operands) require(operand, holds);
  } else if (node.kind == Kind::And || node.kind == Kind::Or || node.kind == Kind::Xor ||
             node.kind == Kind::Ite) {
    forks_.push_back({&node, holds});
  } else if (node.kind == Kind::Slt && node.bounds != nullptr && node.operands[0].width() == 64) {
    const Inequality less = valueOf(node.operands[0]);
    const Inequality greater = valueOf(node.operands[1]);
    holds ? order(less, greater, 1) : order(greater, less);
  }
}

void System::take(const Fork& fork, bool first) {
  const Node& node = *fork.node;
  require(node.operands[0], first);
  if (node.width == 64) {
    equate(single(variableOf(node)), valueOf(node.operands[first ? 1 : 2]));
  } else if (node.kind == Kind::Ite) {
    require(node.operands[first ? 1 : 2], fork.holds);
  } else if (node.kind == Kind::Xor) {
    require(node.operands[1], first != fork.holds);
  } else if (first != fork.holds) {
    require(node.operands[1], fork.holds);
  }
}

void System::watch(const Linear& sum) {
  watched_ = freshVariable(intervalOf(sum));
  equate(single(watched_), rowOf(sum));
}

bool System::dropProductFacts() {
  if (std::ranges::all_of(factors_, [](const auto& factors) { return factors.size() < 2; })) return false;
  const std::vector<bool>& multiplies = pool_->state().multiplies;
  known_ = multiplies;
  return std::ranges::count(multiplies, true) > 0;
}

void System::includeFacts() {
  const Pool::State& state = pool_->state();
  const auto isPresent = [&](const Node* subject) { return variables_.contains(subject); };
  for (bool grew = true; grew;) {
    grew = false;
    for (size_t i = 0; i < known_.size(); ++i) {
      if (known_[i] || std::ranges::none_of(state.subjects[i], isPresent)) continue;
      known_[i] = grew = true;
      require(state.facts[i]);
    }
  }
}

/// The product of two rows, if each of its terms has a variable.
std::optional<Inequality> System::product(const Inequality& a, const Inequality& b) const {
  Inequality result;
  std::vector<const Node*> both;
  for (const auto& [x, first] : a.terms) {
    for (const auto& [y, second] : b.terms) {
      both.clear();
      std::ranges::merge(factors_[x], factors_[y], std::back_inserter(both), {}, &Node::id, &Node::id);
      const auto known = products_.find(both);
      if (known == products_.end() || !result.add({{{known->second, first}}}, second)) return std::nullopt;
    }
  }
  const bool fits = result.add(a, b.constant) && result.add({b.terms}, a.constant);
  return fits ? std::optional(result) : std::nullopt;
}

/// A product of two things that are not negative is not negative. That is all that is used of products.
void System::multiplyRows(Inequalities& system) const {
  constexpr Wide kNear = 4096;
  const auto byId = [](const Node* a, const Node* b) { return a->id < b->id; };
  std::vector<bool> isFactor(factors_.size());
  for (size_t variable = 0; variable < factors_.size(); ++variable) {
    const std::vector<const Node*>& own = factors_[variable];
    isFactor[variable] = !own.empty() && std::ranges::any_of(factors_, [&](const auto& all) {
      return all.size() > own.size() && std::ranges::includes(all, own, byId);
    });
  }
  std::vector<Inequality> rows;
  std::ranges::copy_if(system.rows, std::back_inserter(rows), [&](const Inequality& row) {
    return row.terms.size() > 1 &&
           std::ranges::all_of(row.terms, [&](const auto& term) { return isFactor[term.first]; });
  });
  for (int variable = 0; variable < std::ssize(isFactor); ++variable) {
    if (!isFactor[variable]) continue;
    const auto [low, high] = system.variables[variable];
    const bool isNarrow = high - low <= kNear;
    if (low > -kUnbounded && (isNarrow || low + high >= 0)) rows.push_back({{{variable, 1}}, -low});
    if (high < kUnbounded && (isNarrow || low + high < 0)) rows.push_back({{{variable, -1}}, high});
  }
  for (size_t i = 0; i < rows.size(); ++i) {
    for (size_t j = 0; j <= i; ++j) {
      if (std::optional<Inequality> row = product(rows[i], rows[j])) system.rows.push_back(std::move(*row));
    }
  }
  for (const auto& [factors, variable] : products_) {
    Range range{1, 1};
    for (const Node* factor : factors) range = productOf(range, system.variables[variables_.at(factor)]);
    system.variables[variable] = system.variables[variable].intersect(range);
  }
}

std::optional<Range> System::solveRelaxed() const {
  const auto& auditor = pool_->state().auditor;
  Inequalities system = system_;
  const bool isLinear = std::ranges::all_of(factors_, [](const auto& factors) { return factors.size() < 2; });
  const bool refuted = !isLinear && !system.propagate();
  if (!isLinear && !refuted) multiplyRows(system);
  Inequalities asked = !auditor ? Inequalities{} : refuted ? system_ : system;
  const std::optional<Range> range = refuted ? std::nullopt : std::move(system).project(watched_);
  if (!auditor) return range;
  if (!range) auditor(asked.smtLib());
  if (!range || watched_ < 0) return range;
  const Range before = asked.variables[watched_];
  for (const Range outside : {Range{before.low, range->low - 1}, Range{range->high + 1, before.high}}) {
    asked.variables[watched_] = outside;
    if (outside.size() > 0) auditor(asked.smtLib());
  }
  return range;
}

std::optional<Range> System::solve(int& budget) && {
  includeFacts();
  const std::optional<Range> relaxed = solveRelaxed();
  if (!relaxed || forks_.empty() || --budget < 0 || relaxed->size() == 1) return relaxed;
  const Fork fork = forks_.front();
  forks_.erase(forks_.begin());
  std::optional<Range> hull;
  for (const bool first : {true, false}) {
    System branch = *this;
    branch.take(fork, first);
    const std::optional<Range> part = std::move(branch).solve(budget);
    if (part) hull = hull ? Range{std::min(hull->low, part->low), std::max(hull->high, part->high)} : part;
    if (hull && relaxed->within(*hull)) return relaxed;
  }
  return hull;
}

}  // namespace lanesmith::term
