#include "prove/lane/lemmas.h"

#include <algorithm>

#include <fmt/format.h>

#include "numeric/values.h"
#include "prove/guess/sample.h"
#include "prove/lane/reassociate.h"
#include "prove/lane/sweep.h"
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
/// And so are more operations of any kind than this.
constexpr size_t kLargestQuery = 2000;
/// A class with more operations than this is cut at the points where its sides agree. A part has at most so
/// many.
constexpr size_t kSmallClass = 6;
constexpr size_t kLargestPart = 48;
constexpr size_t kSweepSamples = 24;
constexpr int kMostRounds = 8;
/// How many parts Z3 may give up on before no more are tried.
constexpr int kMostUndecided = 1;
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

std::vector<uint8_t> trialBytes(const LaneClass& lanes, size_t trial) {
  std::vector<uint8_t> bytes;
  for (const uint8_t count : lanes.groups()) {
    const std::vector<uint64_t>& corners = cornersOf(count);
    uint64_t value = scramble(trial, bytes.size());
    if (trial % 4 != 1 && !corners.empty()) value = corners[value % corners.size()];
    // Near 1 in each float format of 16 or 32 bits, so that a long chain stays finite.
    constexpr uint64_t kFreeBits = 0x83ff83ff83ff83ff;
    if (trial % 4 == 3) value = (scramble(trial, bytes.size()) & kFreeBits) | 0x3c003c003c003c00;
    appendBytes(bytes, value, count);
  }
  return bytes;
}

std::optional<std::vector<uint8_t>> tryValues(const LaneClass& lanes, term::Pool::Options options) {
  options.mode = term::Pool::Mode::Refute;
  term::Pool pool(options);
  const size_t trials = std::clamp(kTrialSteps / (lanes.size() + 1), kFewestTrials, kMostTrials);
  for (size_t trial = 0; trial < trials; ++trial) {
    const std::vector<uint8_t> bytes = trialBytes(lanes, trial);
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

size_t operationsOf(Term a, Term b) {
  size_t count = 0;
  visitNodes(std::array{a, b}, [&](const term::Node& node) {
    count += node.kind != term::Kind::Variable && node.kind != term::Kind::Concat ? 1 : 0;
    return true;
  });
  return count;
}

/// From the answer to a query on `terms`, which hold no circuit.
Lemmas::Lemma lemmaOf(const term::Solution& solution, const std::array<Term, 2>& terms, size_t inputCount) {
  if (solution.answer == Answer::Unsatisfiable) return {Status::Proved};
  Lemmas::Lemma lemma{Status::Refuted, std::vector<uint8_t>(inputCount)};
  for (const auto& [symbol, value] : solution.model) lemma.inputs[symbol.index] = static_cast<uint8_t>(value);
  if (findNode(terms, [](const term::Node& node) { return node.kind == term::Kind::Apply; }) != nullptr)
    lemma.reason = Obstacle::Uninterpreted;
  return lemma;
}

}  // namespace

std::string describe(Obstacle obstacle) {
  switch (obstacle) {
    case Obstacle::Circuits:
      return fmt::format("the programs differ across more than {} float operations and conversions",
                         kMostCircuits);
    case Obstacle::Size: return "the programs differ across too many operations for one query";
    case Obstacle::Effort:
      return "Z3 spent the work that one query is allowed; with --timeout it may use that time";
    case Obstacle::Time: return "Z3 ran out of time";
    case Obstacle::Uninterpreted: return "it depends on a function whose exact values are not specified";
    case Obstacle::Untried: return "only trial values and a short query were tried";
    case Obstacle::None: break;
  }
  return "the solver found an input on which it differs, and a run on that input did not confirm it";
}

term::Solution Lemmas::separate(Term a, Term b, Effort effort) {
  if (a.isConstant() && b.isConstant()) return {a == b ? Answer::Unsatisfiable : Answer::Satisfiable};
  if (isExhausted()) return {};
  // Through a variable, so that the query shows both terms even where they are the same.
  const Term value = (a.isConstant() ? b : a).node().pool->variable(a.width(), {kLaneValue, a.width()});
  const std::array query{eq(value, a), ne(value, b)};
  const unsigned full = options_.deadline.isSet() ? 0 : kFullEffort;
  term::Solution solution =
      term::solve(query, options_.deadline, effort == Effort::Quick ? kQuickEffort : full);
  options_.deadline.check();
  solution.model.erase(value.node().symbol);
  if (!options_.mostSolverEffort && solution.answer != Answer::Unsatisfiable) return solution;
  std::string script = term::smtLib(query);
  const std::scoped_lock lock(mutex_);
  if (charged_.insert(std::hash<std::string>{}(script) + static_cast<size_t>(effort)).second)
    effort_ += solution.effort;
  if (solution.answer == Answer::Unsatisfiable) queries_.insert(std::move(script));
  return solution;
}

bool Lemmas::isExhausted() const {
  const std::scoped_lock lock(mutex_);
  return options_.mostSolverEffort && effort_ > *options_.mostSolverEffort;
}

Obstacle Lemmas::spent(Effort effort) const {
  return effort == Effort::Quick     ? Obstacle::Untried
         : options_.deadline.isSet() ? Obstacle::Time
                                     : Obstacle::Effort;
}

std::pair<Term, Term> Lemmas::merge(Term a, Term b, const LaneClass& lanes) {
  std::vector<Assignment> samples(kSweepSamples);
  for (size_t trial = 0; trial < samples.size(); ++trial) {
    for (const uint8_t byte : trialBytes(lanes, trial))
      samples[trial][{0, std::ssize(samples[trial])}] = byte;
  }
  term::Pool& pool = *a.node().pool;
  int undecided = 0;
  const auto equal = [&](Term ours, Term theirs) {
    std::vector<LaneClass::Input> inputs;
    // Smaller than the class that asks, so that the asking ends.
    const auto part = LaneClass::of(ours, theirs, LaneClass::Depth::Shared, kLargestPart, inputs);
    if (!part || part->size() >= lanes.size() || undecided >= kMostUndecided) return false;
    const Status status = decide(*part, pool.options(), Effort::Full).status;
    undecided += status == Status::Open ? 1 : 0;
    return status == Status::Proved;
  };
  // The leaves of a tree that have become the same must be sorted again, and then what uses it may agree.
  Reassociator normalise(pool);
  for (int round = 0; round < kMostRounds && a != b; ++round) {
    const Term swept = sweep(a, b, samples, equal);
    if (swept == b && round > 0) break;
    std::tie(a, b) = normalise(a, swept);
  }
  return {a, b};
}

Lemmas::Lemma Lemmas::solveCircuits(Term a, Term b, size_t inputCount) {
  const Functions ours = circuitsOf(a);
  const Functions theirs = circuitsOf(b);
  // First with the functions that both sides apply left uninterpreted, then with every circuit open.
  const auto unshared = [&](const term::Function& function) {
    return !ours.contains(&function) || !theirs.contains(&function);
  };
  const auto countUnshared = [&](const Functions& all) {
    return static_cast<size_t>(std::ranges::count_if(all, [&](const auto* f) { return unshared(*f); }));
  };
  const auto proves = [&](Term x, Term y) {
    return separate(x, y, Effort::Full).answer == Answer::Unsatisfiable;
  };
  const size_t total = ours.size() + theirs.size();
  const size_t few = countUnshared(ours) + countUnshared(theirs);
  if (few > 0 && few < total && few <= kMostCircuits && proves(expand(a, unshared), expand(b, unshared)))
    return {Status::Proved};
  if (total > kMostCircuits) return {.reason = Obstacle::Circuits};
  const std::array open{expand(a), expand(b)};
  const std::array opaque{withOpaqueProducts(open[0]), withOpaqueProducts(open[1])};
  if (opaque[0] != open[0] && opaque[1] != open[1] && proves(opaque[0], opaque[1])) return {Status::Proved};
  const term::Solution solution = separate(open[0], open[1], Effort::Full);
  return solution.answer == Answer::Unknown ? Lemma{.reason = spent(Effort::Full)}
                                            : lemmaOf(solution, open, inputCount);
}

Lemmas::Lemma Lemmas::solve(const LaneClass& lanes, term::Pool::Options options, Effort effort) {
  if (auto bytes = effort == Effort::Quick ? tryValues(lanes, options) : std::nullopt)
    return {Status::Refuted, std::move(*bytes)};
  // The terms are regrouped already. Without that freedom, every identity applies to them.
  options.reorder = false;
  term::Pool pool(options);
  std::vector<Term> inputs;
  while (inputs.size() < lanes.inputCount()) inputs.push_back(pool.variable(8, {0, std::ssize(inputs)}));
  auto [a, b] = lanes.build(pool, inputs);
  const bool precise = circuitsOf(a).empty() && circuitsOf(b).empty();
  if (effort == Effort::Full && !a.isConstant() && !b.isConstant() && operationsOf(a, b) > kSmallClass) {
    std::tie(a, b) = merge(a, b, lanes);
    std::vector<LaneClass::Input> shared;
    const auto rest = LaneClass::of(a, b, LaneClass::Depth::Shared, kLargestQuery, shared);
    if (a == b) return {Status::Proved};
    if (rest && rest->size() < lanes.size() && decide(*rest, options, effort).status == Status::Proved)
      return {Status::Proved};
  }
  if (operationsOf(a, b) > kLargestQuery) return {.reason = Obstacle::Size};
  if (effort == Effort::Full) return solveCircuits(a, b, inputs.size());
  const term::Solution solution = separate(a, b, effort);
  if (solution.answer == Answer::Unknown || (solution.answer == Answer::Satisfiable && !precise))
    return {.reason = spent(effort)};
  return lemmaOf(solution, {a, b}, inputs.size());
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
