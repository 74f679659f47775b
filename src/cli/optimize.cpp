#include "driver/optimize/optimize.h"

#include <cstdio>
#include <filesystem>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "cli/inputs.h"
#include "cli/output.h"
#include "cli/report.h"
#include "cli/timing.h"
#include "cli/verdict.h"

namespace lanesmith::cli {
namespace {

using driver::Target;

/// One line of a terminal, written over and cleared at the end.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { show(""); }

  void show(const std::string& text) const {
    if (onTerminal_) std::fputs(("\r\x1b[K" + text).c_str(), stderr);
  }

 private:
  bool onTerminal_ = isatty(STDERR_FILENO) != 0;
};

/// What `--emit` says, or else the name of the output, or else the language of the input.
Target targetOf(const Invocation& invocation, const ir::Function& source) {
  const std::map<std::string, Target> named{
      {"vpto", Target::Vpto}, {"generic", Target::Generic}, {"cce", Target::Cce}, {"ave", Target::Ave}};
  if (invocation.has("--emit")) return named.at(invocation.text("--emit"));
  const std::string extension = std::filesystem::path(invocation.text("--output")).extension();
  if (extension == ".pto") return Target::Vpto;
  if (extension == ".cpp" || extension == ".cce") return Target::Cce;
  return driver::defaultTarget(source.language);
}

driver::Optimized optimizeKernel(const Invocation& invocation, const isa::Isa& isa, const Kernel& kernel) {
  const ProgressLine line;
  const driver::OptimizeOptions options{targetOf(invocation, kernel.function), readOptions(invocation),
                                        proofOptions(invocation, kernel.function),
                                        costOptions(invocation, kernel.function),
                                        [&](const std::string& text) { line.show(text); }};
  return driver::optimize(isa, loadTiming(invocation), kernel.file, kernel.function, options);
}

Exit runOptimize(const Invocation& invocation) {
  const std::string output = invocation.text("--output", "-");
  if (invocation.json() && output == "-")
    throw Error("--json needs -o FILE, since the kernel would go to standard output too");
  const isa::Isa isa = loadIsa(invocation);
  const Kernel kernel = loadKernel(invocation, invocation.text("KERNEL"));
  const driver::Optimized result = optimizeKernel(invocation, isa, kernel);

  writeReport(invocation, [&] {
    return report::optimizePage(isa, {kernel.file, kernel.function}, result,
                                costOptions(invocation, kernel.function));
  });
  if (result.verdict.proved()) output == "-" ? fmt::print("{}", result.text) : writeFile(output, result.text);
  if (result.changed && invocation.has("--arg")) {
    const std::string only =
        fmt::format("the kernel is proved only for --arg {}", fmt::join(invocation.all("--arg"), " --arg "));
    fmt::print(stderr, "{}\n", diagnostic({}, "warning", only));
  }
  if (invocation.json()) {
    nlohmann::ordered_json answer = toJson(result.verdict);
    answer.update(driver::toJson(result));
    printJson(answer);
  } else {
    fmt::print(output == "-" ? stderr : stdout, "{}", driver::describe(result));
  }
  return exitOf(result.verdict);
}

}  // namespace

Command optimizeCommand() {
  return {"optimize",
          "Find the fastest lowering, prove it and write the kernel",
          withAssumptionOptions(withKernelOptions({
              {.names = "KERNEL",
               .help = "VPTO, VMI, CCE or AscendNPU IR; - is standard input",
               .required = true},
              {"-o,--output", "OUT",
               "Write the kernel here (default: standard output, with the report on standard error)"},
              {.names = "--emit",
               .value = "LANGUAGE",
               .help = "The language to write (default: that of OUT's extension, or else the input's)",
               .choices = {"vpto", "generic", "cce", "ave"}},
              reportOption(),
          })),
          {"lanesmith optimize kernel.pto -o fast.pto",
           "lanesmith optimize tail.pto --emit cce -o fast.cpp --timeout 10"},
          runOptimize};
}

}  // namespace lanesmith::cli
