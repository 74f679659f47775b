#include "driver/discover/learn.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "driver/discover/pieces.h"
#include "driver/discover/solve.h"
#include "emit/mlir.h"
#include "rules/compiled.h"
#include "rules/conflicts.h"
#include "rules/header/rewrite.h"
#include "rules/mirror.h"
#include "support/digest.h"

namespace lanesmith::driver {
namespace {

using rules::Problem;

template <typename Job>
void forEach(size_t count, const Job& job) {
  // A thread that waits inside one search must not take up a whole other.
  tbb::parallel_for(size_t{0}, count, [&](size_t i) { tbb::this_task_arena::isolate([&] { job(i); }); });
}

/// The same for pieces that differ only in their types and modes.
std::string fingerprintOf(const Problem& problem) {
  const rules::Instance& instance = problem.key.instances.front();
  std::string text =
      fmt::format("{} {} {}", describeShape(problem.key), bytes(instance.from), bytes(instance.to));
  for (const rules::Step& step : problem.match.steps) text += spelling(step);
  return text;
}

/// The instances of the catalog's casts, or else of its loads, that are as wide as `own`.
std::vector<rules::Instance> instancesLike(const rules::Instance& own, const rules::Table& catalog) {
  const auto operation = own.from != own.to ? rules::Operation::Cast : rules::Operation::Load;
  std::vector<rules::Instance> all{own};
  std::set<rules::Instance> seen{own};
  for (const rules::Rule& rule : catalog.rules) {
    const rules::Instance& first = rule.key.instances.front();
    if (rule.key.operation != operation || bytes(first.from) != bytes(own.from) ||
        bytes(first.to) != bytes(own.to))
      continue;
    std::ranges::copy_if(rule.key.instances, std::back_inserter(all),
                         [&](const rules::Instance& instance) { return seen.insert(instance).second; });
  }
  return all;
}

class Learner {
 public:
  Learner(const rules::Context& context, const std::vector<Example>& examples, const rules::Table& catalog)
      : context_(context), examples_(examples), catalog_(catalog), searcher_(context.isa, context.timing) {}

  Learnt run() {
    std::vector<Piece> pieces = distinctPieces();
    std::vector<std::optional<Problem>> problems(pieces.size());
    std::vector<rules::Table> tables(pieces.size());
    forEach(pieces.size(), [&](size_t i) {
      problems[i] = understand(pieces[i]);
      if (problems[i]) tables[i] = solveForAllTypes(*problems[i]);
    });

    std::vector<int64_t> before(examples_.size());
    forEach(examples_.size(), [&](size_t i) { before[i] = cyclesOf(examples_[i], examples_[i].function); });
    std::vector<int64_t> now = before;
    Learnt learnt{.pieces = pieces.size(), .before = sum(before)};
    for (size_t i = 0; i < pieces.size(); ++i) {
      if (tables[i].rules.empty()) continue;
      rules::Table trial = rules::merge({learnt.table, tables[i]});
      Lesson lesson{.where = problems[i]->location};
      std::vector<size_t> touched(examples_.size());
      std::iota(touched.begin(), touched.end(), 0);
      lesson.saved = learnt.before - sum(cyclesUnder(tables[i], before, touched));
      if (lesson.saved <= 0 || !findConflicts(trial).empty()) continue;
      lesson.kernels = static_cast<int>(touched.size());
      std::vector<int64_t> then = cyclesUnder(trial, now, touched);
      if (sum(then) >= sum(now)) continue;
      now = std::move(then);
      for (const rules::Rule& rule : tables[i].rules) lesson.rules.push_back(rule.name);
      learnt.table = std::move(trial);
      learnt.lessons.push_back(std::move(lesson));
    }
    std::ranges::sort(learnt.lessons, [](const Lesson& a, const Lesson& b) {
      return std::tie(b.saved, a.rules) < std::tie(a.saved, b.rules);
    });
    learnt.after = sum(now);
    return learnt;
  }

 private:
  static int64_t sum(const std::vector<int64_t>& cycles) {
    return std::accumulate(cycles.begin(), cycles.end(), int64_t{0});
  }

  /// The smallest first, so that a larger one is kept only if it saves more than they do.
  [[nodiscard]] std::vector<Piece> distinctPieces() const {
    std::map<std::pair<size_t, std::string>, Piece> distinct;
    for (const Example& example : examples_) {
      for (Piece& piece : cutIntoPieces(example.function)) {
        const Problem& first = piece.readings.front();
        std::pair key(first.match.steps.size(), fingerprintOf(first));
        distinct.try_emplace(std::move(key), std::move(piece));
      }
    }
    std::vector<Piece> pieces;
    for (auto& [key, piece] : distinct) pieces.push_back(std::move(piece));
    return pieces;
  }

  /// The reading of the piece that is proved, under a name that no other piece has.
  [[nodiscard]] std::optional<Problem> understand(const Piece& piece) const {
    for (const Problem& reading : piece.readings) {
      const rules::Rule same{.key = reading.key,
                             .conditions = reading.variants.front(),
                             .match = reading.match,
                             .recipe = reading.match};
      if (!proveInstance(context_, same, reading.key.instances.front()).holds()) continue;
      Problem problem = reading;
      problem.name = fmt::format("learnt.{}.{}", shapeName(reading.key, same.conditions.mask),
                                 digest(fingerprintOf(reading)).substr(0, 6));
      return problem;
    }
    return std::nullopt;
  }

  /// Most pieces gain nothing, so the piece's own types go first.
  [[nodiscard]] rules::Table solveForAllTypes(Problem problem) const {
    if (solve(context_, searcher_, problem).table.rules.empty()) return {};
    problem.key.instances = instancesLike(problem.key.instances.front(), catalog_);
    return {solve(context_, searcher_, problem).table.rules};
  }

  [[nodiscard]] int64_t cyclesOf(const Example& example, ir::Function function) const {
    cost::Options options = example.cost;
    options.defaultOnly = true;
    ir::walk(function.body, [](ir::Op& op) {
      std::erase_if(op.attributes, [](const ir::Attribute& mark) { return mark.name == emit::kRewritten; });
    });
    return cost::predict(context_.timing, exec::Program(context_.isa, std::move(function)), options).cycles();
  }

  /// `cycles`, with those of the `touched` examples predicted again after the `rewrites`. Removes from
  /// `touched` the examples in which none fires.
  std::vector<int64_t> cyclesUnder(const rules::Table& rewrites, std::vector<int64_t> cycles,
                                   std::vector<size_t>& touched) const {
    const rules::CompiledTable compiled(rewrites, context_.timing);
    std::vector<uint8_t> fired(examples_.size());
    forEach(touched.size(), [&](size_t at) {
      const size_t i = touched[at];
      rules::Mirror mirror(examples_[i].function);
      fired[i] = !table::rewrite(compiled.rules(), mirror.function(), {true, true, 0}).empty();
      if (fired[i]) cycles[i] = cyclesOf(examples_[i], mirror.result());
    });
    std::erase_if(touched, [&](size_t i) { return !fired[i]; });
    return cycles;
  }

  const rules::Context& context_;
  const std::vector<Example>& examples_;
  const rules::Table& catalog_;
  search::Searcher searcher_;
};

}  // namespace

Learnt learn(const rules::Context& context, const std::vector<Example>& examples,
             const rules::Table& catalog) {
  return Learner(context, examples, catalog).run();
}

}  // namespace lanesmith::driver
