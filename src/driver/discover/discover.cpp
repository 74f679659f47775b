#include "driver/discover/discover.h"

#include <algorithm>
#include <mutex>

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include "driver/cache.h"
#include "rules/conflicts.h"
#include "rules/json_text.h"

namespace lanesmith::driver {
namespace {

constexpr int kResultsVersion = 1;

std::string printResults(const rules::Context& context, rules::Lines fronts) {
  using rules::field;
  std::ranges::sort(fronts);
  return rules::block("{}", {field("version", fmt::to_string(kResultsVersion)),
                             field("specs", rules::quote(context.isa.hash())),
                             field("timing", rules::quote(context.timing.hash())),
                             field("searches", rules::block("[]", fronts))}) +
         '\n';
}

std::string keyOf(const rules::Problem& problem) {
  std::string key;
  for (const rules::Conditions& variant : problem.variants)
    key += rules::printRule({problem.name, problem.key, variant, problem.match, problem.given});
  return key;
}

/// An entry is the fronts, and then the table.
void remember(const Cache& cache, const rules::Problem& problem, const Solution& solution) {
  std::vector<std::string> texts = solution.fronts;
  texts.push_back(rules::printTable(solution.table));
  cache.keep(keyOf(problem), texts);
}

std::optional<Solution> recall(const Cache& cache, const rules::Problem& problem) {
  const std::string key = keyOf(problem);
  std::optional<std::vector<std::string>> texts = cache.find(key);
  if (!texts || texts->empty()) return std::nullopt;
  Solution solution{rules::parseTable({cache.pathOf(key), texts->back()})};
  solution.fronts.assign(texts->begin(), texts->end() - 1);
  for (rules::Rule& rule : solution.table.rules) rule.location = problem.location;
  return solution;
}

}  // namespace

Discovery discover(const rules::Context& context, const std::vector<rules::Problem>& problems,
                   const DiscoverOptions& options) {
  std::vector<const rules::Problem*> share;
  for (size_t i = options.shard.index; i < problems.size(); i += options.shard.count)
    share.push_back(&problems[i]);
  const search::Searcher searcher(context.isa, context.timing);
  std::optional<Cache> cache;
  if (options.cacheFolder) cache.emplace(*options.cacheFolder, context.isa, context.timing);

  Discovery discovery;
  std::vector<rules::Table> tables(share.size());
  rules::Lines fronts;
  std::mutex mutex;
  tbb::parallel_for(size_t{0}, share.size(), [&](size_t i) {
    std::optional<Solution> solution = cache ? recall(*cache, *share[i]) : std::nullopt;
    const bool cached = solution.has_value();
    if (!cached) {
      // A thread that waits inside one problem's search must not take up a whole other problem.
      solution = tbb::this_task_arena::isolate([&] { return solve(context, searcher, *share[i]); });
      // Another problem's failure cuts this one's parallel loops short, and such a result is not to be kept.
      if (tbb::is_current_task_group_canceling()) return;
      if (cache) remember(*cache, *share[i], *solution);
    }
    tables[i] = std::move(solution->table);
    const std::scoped_lock lock(mutex);
    std::ranges::move(solution->fronts, std::back_inserter(fronts));
    discovery.cached += cached ? 1 : 0;
    ++discovery.problems;
    if (options.progress) options.progress(discovery.problems, share.size());
  });

  tables.push_back({.shards = rules::Shards{options.shard.count, {options.shard.index}}});
  discovery.table = rules::merge(tables);
  rules::requireNoConflicts(discovery.table);
  discovery.results = printResults(context, std::move(fronts));
  return discovery;
}

}  // namespace lanesmith::driver
