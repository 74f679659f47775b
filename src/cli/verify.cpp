#include "prove/verify.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/evidence.h"
#include "cli/inputs.h"
#include "cli/output.h"
#include "cli/report.h"
#include "cli/timing.h"
#include "cli/verdict.h"

namespace lanesmith::cli {
namespace {

/// With no name given, a target that has several functions may still have the source's.
Kernel loadTarget(const Invocation& invocation, const std::string& path, const ir::Function& source) {
  if (invocation.has("--target-function") || invocation.has("--function"))
    return loadKernel(invocation, path, invocation.text("--target-function"));
  Kernel target{readNamed(path)};
  front::ReadOptions options = readOptions(invocation);
  try {
    target.function = front::readFunction(target.file, options);
  } catch (const Error& unnamed) {
    options.function = source.name;
    options.mustExist = true;
    try {
      target.function = front::readFunction(target.file, options);
    } catch (const Error&) {
      throw unnamed;
    }
  }
  return target;
}

Exit verifyKernels(const Invocation& invocation) {
  checkReportPath(invocation);
  const std::string sourcePath = invocation.text("SOURCE");
  const std::string targetPath = invocation.text("TARGET");
  if (sourcePath == "-" && targetPath == "-")
    throw Error("only one of SOURCE and TARGET can be standard input");
  const isa::Isa isa = loadIsa(invocation);
  const Kernel first = loadKernel(invocation, sourcePath);
  const Kernel second = loadTarget(invocation, targetPath, first.function);
  const exec::Program source(isa, first.function);
  const exec::Program target(isa, second.function);

  prove::Options options = proofOptions(invocation, source.function());
  std::vector<std::string> queries;
  if (invocation.has("--emit-smt"))
    options.emitQuery = [&](const std::string& script) { queries.push_back(script); };
  const prove::Verdict verdict = prove::verify(source, target, options);

  if (invocation.has("--emit-smt")) writeQueries(invocation.text("--emit-smt"), queries);
  writeReport(invocation, [&] {
    return report::verifyPage(isa, loadTiming(invocation), {first.file, first.function},
                              {second.file, second.function}, verdict,
                              costOptions(invocation, first.function));
  });
  const std::string replayArguments =
      invocation.has("--witness")
          ? writeWitness(invocation.text("--witness"), source.function(), verdict.witness())
          : "";
  if (invocation.json()) {
    printJson(toJson(verdict));
  } else {
    fmt::print("{}\n", verdict.describe());
    if (!replayArguments.empty()) fmt::print("  replay with: lanesmith run KERNEL {}\n", replayArguments);
    fmt::print("{}", verdict.describeAssumptions());
  }
  return exitOf(verdict);
}

}  // namespace

Command verifyCommand() {
  return {"verify",
          "Prove that TARGET does what SOURCE does, or show an input where it does not",
          withAssumptionOptions(withKernelOptions({
              {.names = "SOURCE",
               .help = "The reference kernel: VPTO, VMI, CCE or AscendNPU IR; - is standard input",
               .required = true},
              {.names = "TARGET", .help = "The kernel that is to replace it", .required = true},
              {"--target-function", "NAME", "The function to take from TARGET, if not that of --function"},
              {"--emit-smt", "DIR", "Write each query that the proof rests on as SMT-LIB"},
              {"--witness", "DIR", "Write a counterexample's inputs, for lanesmith run"},
              reportOption(),
          })),
          {"lanesmith verify cast.pto cast-merged.pto",
           "lanesmith verify logical.pto kernel.cpp --arg total=0..16384 --witness found"},
          verifyKernels};
}

}  // namespace lanesmith::cli
