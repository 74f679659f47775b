// Times what the optimizer does to rank one candidate: bind its ops, trace it, and schedule it under the
// default scenario. For each file that it is given, it prints the instructions executed and the median CPU
// milliseconds.
#include "cost/cost.h"

#include <algorithm>
#include <ctime>
#include <span>

#include <fmt/format.h>

#include "front/read.h"
#include "support/files.h"

int main(int argc, char** argv) {
  using namespace lanesmith;
  const isa::Isa isa = isa::Isa::builtin();
  const cost::Timing timing = cost::Timing::builtin();
  for (const char* path : std::span(argv + 1, argv + argc)) {
    const ir::Function function = front::readFunction(readNamed(path));
    std::array<double, 101> milliseconds{};
    int64_t instructions = 0;
    for (double& taken : milliseconds) {
      const std::clock_t start = std::clock();
      instructions = cost::predict(timing, exec::Program(isa, function), {.defaultOnly = true}).instructions;
      taken = 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    }
    std::ranges::sort(milliseconds);
    fmt::print("{} {:.2f}\n", instructions, milliseconds[milliseconds.size() / 2]);
  }
}
