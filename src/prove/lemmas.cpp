#include "prove/lemmas.h"

#include <algorithm>

#include "prove/sample.h"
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
constexpr int kTrials = 64;
/// The space of the variable that stands for a lane's value.
constexpr int32_t kLaneValue = 1 << 30;

/// Bytes that make up small numbers, ties, extremes and NaNs in every format, or else any byte.
uint8_t trialByte(int trial, size_t input) {
  constexpr auto kCorners = std::to_array<uint8_t>(
      {0, 0, 0, 1, 0x10, 0x38, 0x3c, 0x3f, 0x40, 0x47, 0x7f, 0x80, 0x80, 0xc0, 0xff, 0xff});
  const uint64_t random = scramble(trial, input);
  return trial % 2 == 0 ? kCorners[random % kCorners.size()] : static_cast<uint8_t>(random >> 8);
}

std::optional<std::vector<uint8_t>> tryValues(const LaneClass& lanes, term::Pool::Options options) {
  options.mode = term::Pool::Mode::Refute;
  term::Pool pool(options);
  std::vector<uint8_t> bytes(lanes.inputCount());
  std::vector<Term> inputs(bytes.size());
  for (int trial = 0; trial < kTrials; ++trial) {
    for (size_t i = 0; i < bytes.size(); ++i) inputs[i] = term::constant(8, bytes[i] = trialByte(trial, i));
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
