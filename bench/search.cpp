// Times the two searches beside plain forward enumeration, and the byte search on one thread and on two.
//
//   search_bench OUT.md [SECONDS]     SECONDS limits the enumeration of each problem (default 5)
#include "search/search.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <thread>

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include "search/enumeration.h"
#include "search/problems.h"
#include "support/files.h"
#include "support/table.h"

namespace {

using namespace lanesmith;
using namespace lanesmith::search;
using enum ir::Element;

constexpr int64_t kUnlimited = int64_t{1} << 40;
constexpr int kRepeats = 3;

constexpr std::string_view kPage = R"(# The search beside forward enumeration

Written by `build/bench/search_bench results/search.md`, on a machine with {} hardware threads. Times are elapsed, on one
thread unless stated, and all three methods use the same moves. Each problem is a cast from memory to memory.

- **Forward enumeration** tries every program, shortest first, with no bounds. It stops at the first that works, or after
  {} s; then the table gives the length that it had ruled out.
- The **byte search** runs alone, until it has tried all programs of the shortest length.
- The **layout search** runs alone, to its end or its default limit, and finds the whole front.

{}
Deriving the moves for the first problem, which a process does once, took {}.

## Two threads

The byte search on the problem that takes it the most nodes, {}. Best of {} runs. If one thread's elapsed time is well above
its processor time, the machine was busy and the speed-up means little.

{})";

struct Case {
  std::string name;
  std::vector<ir::Element> types;
  int lanes = 0;
};

template <typename Work>
double secondsFor(int threads, const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  tbb::task_arena(threads).execute(work);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::string duration(double seconds) {
  return seconds < 1 ? fmt::format("{:.1f} ms", 1000 * seconds) : fmt::format("{:.2f} s", seconds);
}

int fewestInstructions(const Result& result) {
  if (result.front.empty()) throw Error("a search found no lowering");
  return std::ranges::min(result.front, {}, &Lowering::instructions).instructions;
}

class Benchmark {
 public:
  explicit Benchmark(double limit) : limit_(limit) {}

  std::string run(const std::vector<Case>& cases) {
    std::vector<TableRow> rows = {{"Problem", "Fewest instructions", "Forward enumeration", "Byte search",
                                   "Its nodes", "Layout search", "Its nodes", "Its front"}};
    for (const Case& each : cases) rows.push_back(measure(each));
    return fmt::format(kPage, std::thread::hardware_concurrency(), limit_, markdownTable(rows),
                       duration(*deriving_), hardest_.name, kRepeats, markdownTable(compareThreads()));
  }

 private:
  struct Hardest {
    std::string name;
    Problem problem;
    Options options;
    int64_t nodes = 0;
  };

  TableRow measure(const Case& each) {
    const Problem problem = testing::castChain(isa_, each.types, each.lanes);
    Result layouts;
    const auto searchLayouts = [&] { layouts = searcher_.solve(problem, {.fallbackNodes = 0}); };
    const double coldSeconds = secondsFor(1, searchLayouts);
    const double layoutSeconds = secondsFor(1, searchLayouts);
    if (!deriving_) deriving_ = coldSeconds - layoutSeconds;

    Result bytes;
    const Options alone{
        .layoutNodes = 0, .byteNodes = kUnlimited, .byteInstructions = fewestInstructions(layouts)};
    const double byteSeconds = secondsFor(1, [&] { bytes = searcher_.solve(problem, alone); });
    if (bytes.nodes > hardest_.nodes) hardest_ = {each.name, problem, alone, bytes.nodes};

    return {each.name,
            std::to_string(fewestInstructions(bytes)),
            enumerate(problem, fewestInstructions(bytes)),
            duration(byteSeconds),
            std::to_string(bytes.nodes),
            duration(layoutSeconds),
            std::to_string(layouts.nodes),
            std::to_string(layouts.front.size())};
  }

  [[nodiscard]] std::string enumerate(const Problem& problem, int expected) const {
    const Tile tile(problem, library_);
    testing::Enumerated found;
    const double seconds = secondsFor(1, [&] { found = testing::enumerate(tile, Deadline::after(limit_)); });
    if (found.ruledOut >= expected || found.instructions.value_or(expected) != expected)
      throw Error("the enumeration and the searches disagree");
    return found.instructions ? duration(seconds) : fmt::format("gave up past {}", found.ruledOut);
  }

  /// The elapsed and the processor seconds of the fastest run.
  [[nodiscard]] std::pair<double, double> timeHardest(int threads) const {
    std::vector<std::pair<double, double>> runs;
    for (int run = 0; run < kRepeats; ++run) {
      const std::clock_t start = std::clock();
      const double elapsed =
          secondsFor(threads, [&] { std::ignore = searcher_.solve(hardest_.problem, hardest_.options); });
      runs.emplace_back(elapsed, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    return std::ranges::min(runs);
  }

  [[nodiscard]] std::vector<TableRow> compareThreads() const {
    const auto [one, oneBusy] = timeHardest(1);
    const auto [two, twoBusy] = timeHardest(2);
    return {{"Threads", "Elapsed", "Processor time", "Speed-up"},
            {"1", duration(one), duration(oneBusy), "1.00"},
            {"2", duration(two), duration(twoBusy), fmt::format("{:.2f}", one / two)}};
  }

  double limit_;
  isa::Isa isa_ = isa::Isa::builtin();
  Searcher searcher_{isa_, cost::Timing::builtin()};
  Library library_{isa_, cost::Timing::builtin()};
  std::optional<double> deriving_;
  Hardest hardest_;
};

}  // namespace

int main(int argc, char** argv) {
  const double limit = argc == 3 ? std::strtod(argv[2], nullptr) : 5;
  if (argc < 2 || argc > 3 || !(limit > 0)) {
    fmt::print(stderr, "usage: search_bench OUT.md [SECONDS]\n");
    return 2;
  }
  try {
    const std::string page = Benchmark(limit).run({
        {"f32 to fp8, 64", {F32, E4M3}, 64},
        {"f16 to f32, 128", {F16, F32}, 128},
        {"f32 to f16, 128", {F32, F16}, 128},
        {"f32 to fp8, 192", {F32, E4M3}, 192},
        {"fp8 to f32, 256", {E4M3, F32}, 256},
        {"f32 to fp8, 256", {F32, E4M3}, 256},
        {"f32 to f16 to i8, 256", {F32, F16, S8}, 256},
        {"f32 to fp8, 512", {F32, E4M3}, 512},
    });
    writeFile(argv[1], page);
    fmt::print("{}", page);
  } catch (const Error& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
