#include <set>

#include <oneapi/tbb/task_arena.h>

#include "search/enumeration.h"
#include "search/fixture.h"

namespace lanesmith::testing {
namespace {

using namespace search;
using enum ir::Element;

Options bytesAlone(int64_t nodes) { return {.layoutNodes = 0, .byteNodes = nodes, .fallbackNodes = 0}; }

TEST_CASE("Both searches agree with exhaustive enumeration") {
  const Solving& s = builtin();
  const Library library(s.isa, cost::Timing::builtin());
  const Stream exact{.overread = 0};
  const std::vector<Problem> problems = {
      castChain(s.isa, {F32, E4M3}, 64),
      castChain(s.isa, {F32, F16}, 64),
      castChain(s.isa, {F16, F32}, 128, exact),
      castChain(s.isa, {E4M3, F32}, 128, exact),
      castChain(s.isa, {F32, F16, S8}, 64, exact),
      gather(F32, 128, 64, [](int i) { return 2 * i + 1; }),
      gather(F16, 64, 256, [](int i) { return i / 4; }),
      gather(F32, 64, 128, [](int i) { return i / 2; }),
  };
  for (const Problem& problem : problems) {
    INFO(&problem - problems.data());
    const std::optional<int> shortest = enumerate(Tile(problem, library)).instructions;
    CHECK(shortest == fewestInstructions(s.solve(problem, {.fallbackNodes = 0})));
    CHECK(shortest == fewestInstructions(s.solve(problem, bytesAlone(5000))));
  }
}

TEST_CASE("The byte search mixes strategies, and takes any size") {
  const Solving& s = builtin();
  CHECK(fewestInstructions(s.solve(castChain(s.isa, {F32, E4M3}, 192), bytesAlone(10'000))) == 8);
  CHECK(fewestInstructions(s.solve(castChain(s.isa, {F32, E4M3}, 100), bytesAlone(10'000))) == 5);
  const Result mixed = s.solve(castChain(s.isa, {F32, E4M3}, 256), {.byteNodes = 20'000});
  CHECK(std::ranges::count(mixed.front, 3, &Lowering::stores) == 1);
}

TEST_CASE("Dropped, repeated and reordered data is gathered") {
  const Solving& s = builtin();
  const Options quick{.layoutNodes = 500, .fallbackNodes = 4000};
  CHECK(fewestInstructions(s.solve(gather(F32, 64, 64, [](int i) { return 63 - i; }), quick)) == 3);
  CHECK(fewestInstructions(s.solve(gather(U8, 256, 256, [](int i) { return i ^ 5; }), quick)) == 3);
  CHECK(fewestInstructions(s.solve(gather(F16, 43, 128, [](int i) { return i / 3; }), quick)) == 3);
  CHECK(uses(s.solve(gather(F32, 192, 64, [](int i) { return 3 * i; }), quick), "vselr"));
  CHECK(uses(s.solve(gather(F16, 140, 128, [](int i) { return i + 5; }), quick), "vselr"));
}

TEST_CASE("A search stops at its limits, and says which") {
  const Solving& s = builtin();
  const Problem problem = castChain(s.isa, {F32, E4M3}, 512);
  CHECK(s.solve(problem, {.layoutNodes = 100}).stop == Stop::NodeLimit);

  std::set<std::string_view> engines;
  const Result late =
      s.solve(problem, {.byteNodes = int64_t{1} << 40,
                        .deadline = Deadline::after(0),
                        .progress = [&](const Progress& progress) { engines.insert(progress.engine); }});
  CHECK(late.stop == Stop::Deadline);
  CHECK(engines == std::set<std::string_view>{"byte", "layout"});
}

TEST_CASE("The result does not depend on the number of threads") {
  const Solving& s = builtin();
  const Problem problem = castChain(s.isa, {F32, E4M3}, 448);
  const auto solveOn = [&](int threads) {
    return tbb::task_arena(threads).execute(
        [&] { return s.searcher.solve(problem, {.layoutNodes = 10'000, .byteNodes = 20'000}); });
  };
  const Result alone = solveOn(1);
  const Result shared = solveOn(2);
  CHECK(alone.nodes == shared.nodes);
  CHECK(alone.searched == shared.searched);
  CHECK(std::ranges::equal(alone.front, shared.front, {}, &Lowering::steps, &Lowering::steps));
}

}  // namespace
}  // namespace lanesmith::testing
