#include "prove/lemmas.h"

#include <algorithm>

#include "numeric/values.h"
#include "prove/sample.h"
#include "support/bytes.h"
#include "term/rewrite.h"

namespace lanesmith::prove {
namespace {

using Answer = term::Solution::Answer;
using term::Term;
using Functions = std::multiset<const term::Function*>;

// In Z3's units of work, which do not depend on the machine or its load.
constexpr unsigned kQuickEffort = 300'000;
constexpr unsigned kFullEffort = 40'000'000;
/// More circuits than this in one query are out of a SAT solver's reach.
constexpr size_t kMostCircuits = 24;
/// A class is tried on as many values as this many operations allow, within limits.
constexpr size_t kTrialSteps = 20'000;
constexpr size_t kFewestTrials = 16;
constexpr size_t kMostTrials = 1024;
/// The space of the variable that stands for a lane's value.
constexpr int32_t kLaneValue = 1 << 30;

/// Small numbers, ties, extremes and NaNs of every format that has this many bytes.
const std::vector<uint64_t>& cornersOf(size_t bytes) {
  static const auto kCorners = [] {
    using enum ir::Element;
    std::array<std::vector<uint64_t>, 9> all;
    for (const ir::Element element : {I8, E4M3, I16, F16, BF16, I32, F32, I64}) {
      std::ranges::copy(numeric::interestingValues(element), std::back_inserter(all[ir::bytes(element)]));
    }
    return all;
  }();
  return kCorners.at(bytes);
}

std::optional<std::vector<uint8_t>> tryValues(const LaneClass& lanes, term::Pool::Options options) {
  options.mode = term::Pool::Mode::Refute;
  term::Pool pool(options);
  const size_t trials = std::clamp(kTrialSteps / (lanes.size() + 1), kFewestTrials, kMostTrials);
  for (size_t trial = 0; trial < trials; ++trial) {
    std::vector<uint8_t> bytes;
    for (const uint8_t count : lanes.groups()) {
      const std::vector<uint64_t>& corners = cornersOf(count);
      uint64_t value = scramble(trial, bytes.size());
      if (trial % 4 != 1 && !corners.empty()) value = corners[value % corners.size()];
      appendBytes(bytes, value, count);
    }
    std::vector<Term> inputs;
    for (const uint8_t byte : bytes) inputs.push_back(term::constant(8, byte));
    const auto [a, b] = lanes.build(pool, inputs);
    if (ne(a, b).is(1)) return bytes;
  }
  return std::nullopt;
}

Functions circuitsOf(Term term) {
  Functions found;
  visitNodes(std::array{term}, [&](const term::Node& node) {
    if (node.kind == term::Kind::Apply && node.function->meaning == term::Function::Meaning::Exact)
      found.insert(node.function);
    return true;
  });
  return found;
}

}  // namespace

term::Solution Lemmas::separate(Term a, Term b, Effort effort) {
  if (a.isConstant() && b.isConstant()) return {a == b ? Answer::Unsatisfiable : Answer::Satisfiable};
  // Through a variable, so that the query shows both terms even where they are the same.
  const Term value = (a.isConstant() ? b : a).node().pool->variable(a.width(), {kLaneValue, a.width()});
  const std::array query{eq(value, a), ne(value, b)};
  const unsigned full = options_.deadline.isSet() ? 0 : kFullEffort;
  term::Solution solution =
      term::solve(query, options_.deadline, effort == Effort::Quick ? kQuickEffort : full);
  options_.deadline.check();
  solution.model.erase(value.node().symbol);
  if (solution.answer == Answer::Unsatisfiable) {
    std::string script = term::smtLib(query);
    const std::scoped_lock lock(mutex_);
    queries_.insert(std::move(script));
  }
  return solution;
}

Lemmas::Lemma Lemmas::solve(const LaneClass& lanes, term::Pool::Options options, Effort effort) {
  if (auto bytes = effort == Effort::Quick ? tryValues(lanes, options) : std::nullopt)
    return {Status::Refuted, std::move(*bytes)};
  term::Pool pool(options);
  std::vector<Term> inputs;
  while (inputs.size() < lanes.inputCount()) inputs.push_back(pool.variable(8, {0, std::ssize(inputs)}));
  const auto [a, b] = lanes.build(pool, inputs);
  const Functions ours = circuitsOf(a);
  const Functions theirs = circuitsOf(b);

  // First with the functions that both sides apply left uninterpreted, then with every circuit open.
  const auto unshared = [&](const term::Function& function) {
    return !ours.contains(&function) || !theirs.contains(&function);
  };
  const auto countUnshared = [&](const Functions& all) {
    return static_cast<size_t>(std::ranges::count_if(all, [&](const auto* f) { return unshared(*f); }));
  };
  const size_t total = ours.size() + theirs.size();
  const size_t few = countUnshared(ours) + countUnshared(theirs);
  term::Solution solution;
  bool precise = total == 0;
  if (effort == Effort::Quick || total == 0) {
    solution = separate(a, b, effort);
  } else {
    if (few > 0 && few < total && few <= kMostCircuits)
      solution = separate(expand(a, unshared), expand(b, unshared), effort);
    precise = solution.answer != Answer::Unsatisfiable && total <= kMostCircuits;
    if (precise) solution = separate(expand(a), expand(b), effort);
  }
  if (solution.answer == Answer::Unsatisfiable) return {Status::Proved};
  if (solution.answer == Answer::Unknown || !precise) return {};
  Lemma lemma{Status::Refuted, std::vector<uint8_t>(inputs.size())};
  for (const auto& [symbol, value] : solution.model) lemma.inputs[symbol.index] = static_cast<uint8_t>(value);
  return lemma;
}

Lemmas::Lemma Lemmas::decide(const LaneClass& lanes, term::Pool::Options pool, Effort effort) {
  std::unique_lock lock(mutex_);
  const auto known = known_.find(lanes);
  const bool tried = known != known_.end();
  if (tried && (known->second.first.status != Status::Open || known->second.second >= effort))
    return known->second.first;
  lock.unlock();
  Lemma lemma = tried ? Lemma{} : solve(lanes, pool, Effort::Quick);
  if (lemma.status == Status::Open && effort == Effort::Full) lemma = solve(lanes, pool, effort);
  lock.lock();
  known_[lanes] = {lemma, effort};
  return lemma;
}

int Lemmas::provedClasses() const {
  const std::scoped_lock lock(mutex_);
  return static_cast<int>(std::ranges::count_if(
      known_, [](const auto& entry) { return entry.second.first.status == Status::Proved; }));
}

std::set<std::string> Lemmas::queries() const {
  const std::scoped_lock lock(mutex_);
  return queries_;
}

}  // namespace lanesmith::prove
