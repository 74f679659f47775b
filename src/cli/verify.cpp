#include "prove/verify.h"

#include <filesystem>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/evidence.h"
#include "cli/inputs.h"
#include "cli/output.h"
#include "cli/report.h"
#include "cli/timing.h"
#include "cli/verdict.h"
#include "cli/verify_many.h"
#include "cli/versions.h"
#include "front/pairing.h"

namespace lanesmith::cli {
namespace {

/// With no name given, a target that has several functions may still have the source's.
Kernel loadTarget(const Invocation& invocation, const std::string& path, const ir::Function& source) {
  if (invocation.has("--target-function") || invocation.has("--function"))
    return loadKernel(invocation, path, invocation.text("--target-function"), Scopes::First);
  Kernel target{readNamed(path)};
  front::ReadOptions options = readOptions(invocation);
  options.takesFirstScope = true;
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

bool isSame(const Kernel& a, const Kernel& b) {
  std::error_code ignored;
  return a.function.name == b.function.name && a.function.location.line == b.function.location.line &&
         std::filesystem::equivalent(a.file.name, b.file.name, ignored);
}

void checkUsage(const Invocation& invocation) {
  if (invocation.has("--passes")) {
    if (invocation.has("SOURCE")) throw Error("--passes takes one log, and no SOURCE or TARGET");
  } else if (!invocation.has("TARGET")) {
    throw Error(invocation.has("SOURCE") ? "TARGET is required" : "SOURCE is required");
  }
  if (invocation.text("SOURCE") == "-" && invocation.text("TARGET") == "-")
    throw Error("only one of SOURCE and TARGET can be standard input");
  for (const char* option : {"--target-function", "--emit-smt", "--witness", "--report"}) {
    if (invocation.has(option) && (invocation.has("--all") || invocation.has("--passes")))
      throw Error(
          fmt::format("{} is for one pair of functions, and does not go with --all or --passes", option));
  }
  checkReportPath(invocation);
}

Exit verifyKernels(const Invocation& invocation) {
  checkUsage(invocation);
  if (invocation.has("--passes")) return verifyPasses(invocation);
  if (invocation.has("--all")) return verifyAll(invocation);
  const std::string sourcePath = invocation.text("SOURCE");
  const std::string targetPath = invocation.text("TARGET");
  const isa::Isa isa = loadIsa(invocation);
  const Kernel first = loadKernel(invocation, sourcePath, "", Scopes::First);
  const Kernel second = loadTarget(invocation, targetPath, first.function);

  std::vector<std::string> queries;
  driver::Validation checked = compareInstances(
      invocation, first, second, [&](const ir::Function& source, const ir::Function& target) {
        prove::Options options = proofOptions(invocation, source);
        if (invocation.has("--emit-smt"))
          options.emitQuery = [&](const std::string& script) { queries.push_back(script); };
        return driver::validate(isa, source, target, validateOptions(invocation, options));
      });
  const prove::Verdict& verdict = checked.verdict;
  if (auto* equivalent = std::get_if<prove::Equivalent>(&checked.verdict.outcome);
      equivalent && isSame(first, second))
    equivalent->remarks.push_back(first.function.name + " is compared with itself");

  if (invocation.has("--emit-smt")) writeQueries(invocation.text("--emit-smt"), queries);
  writeReport(invocation, [&] {
    return report::verifyPage(isa, loadTiming(invocation), {first.file, checked.source},
                              {second.file, checked.target}, verdict,
                              costOptions(invocation, checked.source));
  });
  const std::string replayArguments =
      invocation.has("--witness")
          ? writeWitness(invocation.text("--witness"), checked.source, verdict.witness())
          : "";
  if (invocation.json()) {
    nlohmann::ordered_json json = toJson(verdict);
    json["source_function"] = checked.source.name;
    json["target_function"] = checked.target.name;
    printJson(json);
  } else {
    fmt::print("{}\n", verdict.describe());
    if (invocation.has("--emit-smt") && verdict.proved() && queries.empty())
      fmt::print("  there was nothing to ask a solver: both programs have the same normal form\n");
    if (!replayArguments.empty()) {
      const bool needsName = invocation.has("--function") || front::isExtracted(checked.source);
      fmt::print("  replay with: lanesmith run KERNEL {}{}\n",
                 needsName ? fmt::format("--function '{}' ", checked.target.name) : "", replayArguments);
    }
    fmt::print("source: {} in {}\ntarget: {} in {}\n{}", checked.source.name, first.file.name,
               checked.target.name, second.file.name, verdict.describeAssumptions());
  }
  return exitOf(verdict);
}

}  // namespace

Command verifyCommand() {
  return {
      "verify",
      "Prove that TARGET does what SOURCE does, or show an input where it does not",
      withAssumptionOptions(withKernelOptions({
          {.names = "SOURCE",
           .help = "The reference kernel: VPTO, VMI, CCE or AscendNPU IR; - is standard input"},
          {.names = "TARGET", .help = "The kernel that is to replace it"},
          {"--all", "", "Pair all the functions of two files, or of two folders, by name"},
          {"--passes", "LOG", "In a log of IR dumps, name the first pass that changes a function's meaning"},
          {"--assume-barriers", "", "Assume that a later pass inserts each missing mem_bar, and list them"},
          {"--target-function", "NAME", "The function to take from TARGET, if not that of --function"},
          {"--emit-smt", "DIR", "Write each query that the proof rests on as SMT-LIB"},
          {"--witness", "DIR", "Write a counterexample's inputs, for lanesmith run"},
          reportOption(),
      })),
      {"lanesmith verify cast.pto cast-merged.pto",
       "lanesmith verify logical.pto kernel.cpp --arg total=0..16384 --witness found",
       "lanesmith verify vmi/ lowered/ --all", "lanesmith verify --passes ptoas.log"},
      verifyKernels};
}

}  // namespace lanesmith::cli
