#include "driver/optimize/optimize.h"

#include <filesystem>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "cli/diagnostics.h"
#include "cli/inputs.h"
#include "cli/optimize_all.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/timing.h"
#include "cli/verdict.h"
#include "driver/optimize/in_place.h"
#include "front/pairing.h"
#include "ir/op_kind.h"
#include "ir/scopes.h"
#include "ir/views.h"

namespace lanesmith::cli {
namespace {

namespace fs = std::filesystem;
using driver::Target;
using Json = nlohmann::ordered_json;

constexpr int kLargestMargin = 10000;

/// What `--emit` says, or else the name of the output, or else the input.
Target targetOf(const Invocation& invocation, const ir::Function& function, std::string_view text) {
  const std::map<std::string, Target> named{{"vpto", Target::Vpto},
                                            {"generic", Target::Generic},
                                            {"cce", Target::Cce},
                                            {"ascendc", Target::AscendC},
                                            {"ave", Target::Ave}};
  if (invocation.has("--emit")) return named.at(invocation.text("--emit"));
  const std::string extension = fs::path(invocation.text("--output")).extension();
  const Target own = driver::defaultTarget(function, text);
  if (extension == ".pto") return Target::Vpto;
  return (extension == ".cpp" || extension == ".cce") && !isCpp(own) ? Target::Cce : own;
}

opt::Capabilities switchedOff(const Invocation& invocation) {
  opt::Capabilities off;
  for (const std::string& name : invocation.all("--without"))
    off.set(
        static_cast<size_t>(std::ranges::find(opt::kCapabilityNames, name) - opt::kCapabilityNames.begin()));
  return off;
}

/// Throws `Error` if writing `text` over the input would lose some of what lies outside the function.
void requireNothingLost(const Kernel& kernel, Target target, const std::string& text,
                        const std::string& output) {
  std::error_code ignored;
  if (!fs::equivalent(kernel.file.name, output, ignored)) return;
  const std::string_view old = kernel.file.text;
  const ir::Span& span = kernel.function.span;
  if (isCpp(target) && !kernel.function.bodySpan.empty() && kernel.function.language == ir::Language::Cce)
    return;
  if (text.starts_with(old.substr(0, span.begin)) && text.ends_with(old.substr(span.end))) return;
  throw Error(
      kernel.function.location,
      fmt::format(
          "the new {} cannot take the old one's place in this file, since {}; write it to another file",
          kernel.function.name,
          span.empty() ? "that comes from a macro or a header, or its vector scopes do"
                       : "it is in another language"));
}

/// Whether only the vector scope of a kernel in C++ is to be written again: its other code is Ascend C's, or
/// stands for other functions too.
bool keepsSurroundings(const ir::Function& function, Target target) {
  if (function.language != ir::Language::Cce || !isCpp(target)) return false;
  const auto isVectorOrScalar = [](const ir::Op& op) {
    return ir::isVectorScope(op) ||
           ir::isA(op.name, ir::OpKind::Terminator, ir::Dialect::Arith, ir::Dialect::Builtin,
                   ir::OpKind::PointerArithmetic, ir::OpKind::RegisterCast);
  };
  return function.bodySpan.empty() ||
         (target == Target::AscendC && !std::ranges::all_of(function.body.ops, isVectorOrScalar));
}

/// None if the kernel is not one vector function of its own file.
std::optional<driver::Optimized> optimizeInPlace(
    const isa::Isa& isa, const cost::Timing& timing, const Kernel& kernel, front::ReadOptions read,
    const std::function<driver::OptimizeOptions(const ir::Function&)>& optionsFor) {
  front::cce::Project project(read, {fs::path(kernel.file.name)});
  const bool isExtracted = front::isExtracted(kernel.function);
  if (read.function.empty() && !isExtracted) read.function = kernel.function.name;
  const std::vector<front::cce::VectorFunction> found =
      driver::extractForRewriting(project, kernel.file, read);
  if (found.size() != 1 || found.front().instances.empty()) return std::nullopt;
  const front::cce::VectorFunction& function = found.front();
  if (!isExtracted && !function.instances.front().obstacle.empty()) return std::nullopt;

  const driver::Patched patched =
      driver::optimizeInPlace(isa, timing, project, kernel.file, function, optionsFor);
  std::optional<driver::Optimized> result = patched.representative().result;
  if (!result) {
    result = {.text = kernel.file.text,
              .function = kernel.function,
              .verdict = {prove::Unknown{"the text is unchanged: " + patched.representative().reason}}};
  }
  for (const driver::Patched::Instance& each : patched.instances) {
    if (!each.reason.empty() && !each.arguments.empty())
      result->left.push_back({function.site.location, fmt::format("<{}>: {}", each.arguments, each.reason)});
  }
  return result;
}

driver::OptimizeOptions optionsFor(const Invocation& invocation, Target target,
                                   const ir::Function& function) {
  return {target,
          readOptions(invocation),
          proofOptions(invocation, function),
          costOptions(invocation, function),
          {},
          static_cast<int>(invocation.integer("--margin", driver::kDefaultMargin, 0, kLargestMargin)),
          switchedOff(invocation)};
}

/// Writes the kernel to `output` if it is proved.
driver::Optimized optimizeKernel(const Invocation& invocation, const isa::Isa& isa, const std::string& path,
                                 const std::string& output,
                                 const std::function<void(const std::string&)>& progress) {
  const Kernel kernel = loadKernel(invocation, path);
  const Target target = targetOf(invocation, kernel.function, kernel.file.text);
  const auto optionsOf = [&](const ir::Function& function) {
    driver::OptimizeOptions options = optionsFor(invocation, target, function);
    options.progress = progress;
    return options;
  };
  const driver::OptimizeOptions options = optionsOf(kernel.function);
  const cost::Timing timing = loadTiming(invocation);
  std::optional<driver::Optimized> inPlace;
  if (keepsSurroundings(kernel.function, target))
    inPlace = optimizeInPlace(isa, timing, kernel, options.read, optionsOf);
  const bool isInPlace = inPlace.has_value();
  driver::Optimized result =
      isInPlace ? std::move(*inPlace) : driver::optimize(isa, timing, kernel.file, kernel.function, options);
  if (progress) progress("");
  writeReport(invocation, [&] {
    return report::optimizePage(isa, {kernel.file, kernel.function}, result, options.cost);
  });
  if (!result.text.empty()) {
    if (!isInPlace) requireNothingLost(kernel, target, result.text, output);
    output == "-" ? fmt::print("{}", result.text) : writeFile(output, result.text);
  }
  return result;
}

Json answerOf(const driver::Optimized& result) {
  Json answer = toJson(result.verdict);
  answer.update(driver::toJson(result));
  return answer;
}

void warnOfConstraints(const Invocation& invocation) {
  std::string given;
  for (const std::string& each : invocation.all("--arg")) given += " --arg " + each;
  for (const std::string& each : invocation.all("--assume")) given += fmt::format(" --assume '{}'", each);
  if (!given.empty()) printDiagnostic({}, "warning", "the output is proved only for" + given);
}

Exit optimizeOne(const Invocation& invocation, const std::string& path) {
  const std::string output = invocation.text("--output", "-");
  if (invocation.json() && output == "-")
    throw Error("--json needs -o FILE, since the kernel would go to standard output too");

  const driver::Optimized result =
      optimizeKernel(invocation, loadIsa(invocation), path, output, showProgress);
  if (result.changed) warnOfConstraints(invocation);
  if (invocation.json()) {
    printJson(answerOf(result));
  } else {
    fmt::print(output == "-" ? stderr : stdout, "{}", driver::describe(result));
  }
  return exitOf(result.verdict);
}

/// Where each of `paths` goes: they keep their places below the deepest folder that holds them all.
std::vector<std::string> outputsIn(const fs::path& folder, const std::vector<std::string>& paths) {
  const auto whole = [](const std::string& path) { return fs::absolute(path).lexically_normal(); };
  fs::path common = whole(paths.front()).parent_path();
  for (const std::string& path : paths) {
    if (path == "-") throw Error("--out-dir cannot name standard input");
    while (common.has_relative_path() && *whole(path).lexically_relative(common).begin() == "..")
      common = common.parent_path();
  }
  std::vector<std::string> outputs;
  for (const std::string& path : paths) outputs.push_back(folder / whole(path).lexically_relative(common));
  return outputs;
}

/// One kernel's failure does not stop the others. The exit code is the highest of theirs.
Exit optimizeMany(const Invocation& invocation, const std::vector<std::string>& paths) {
  if (invocation.has("--output") || invocation.has("--report"))
    throw Error("-o and --report take one kernel, and do not go with --out-dir");
  const isa::Isa isa = loadIsa(invocation);
  const std::vector<std::string> outputs = outputsIn(invocation.text("--out-dir"), paths);
  struct Outcome {
    Exit exit = Exit::Done;
    std::string text;
    Json answer;
  };
  std::vector<Outcome> outcomes(paths.size());
  tbb::parallel_for(
      size_t{0}, paths.size(),
      [&](size_t i) {
        try {
          // A thread that waits inside one kernel must not start another, or the first would wait for it.
          const driver::Optimized result = tbb::this_task_arena::isolate(
              [&] { return optimizeKernel(invocation, isa, paths[i], outputs[i], {}); });
          outcomes[i] = {exitOf(result.verdict), driver::describe(result), answerOf(result)};
        } catch (const Error& error) {
          outcomes[i] = {Exit::BadInput, error.what() + std::string("\n"), {{"error", error.what()}}};
        } catch (const OutOfTime& error) {
          outcomes[i] = {Exit::Unknown, error.what() + std::string("\n"), {{"verdict", "unknown"}}};
        }
      },
      tbb::simple_partitioner());
  warnOfConstraints(invocation);
  Json answers = Json::object();
  for (size_t i = 0; i < paths.size(); ++i) {
    answers[paths[i]] = std::move(outcomes[i].answer);
    if (outcomes[i].exit == Exit::BadInput) {
      fmt::print(stderr, "{}", outcomes[i].text);
    } else if (!invocation.json()) {
      fmt::print("== {}\n{}\n", paths[i], outcomes[i].text);
    }
  }
  if (invocation.json()) printJson({{"kernels", std::move(answers)}});
  return std::ranges::max(outcomes, {}, &Outcome::exit).exit;
}

Exit runOptimize(const Invocation& invocation) {
  if (invocation.has("--all")) {
    warnOfConstraints(invocation);
    return optimizeAll(invocation,
                       [](const Invocation& own, const ir::Function& function, std::string_view text) {
                         return optionsFor(own, targetOf(own, function, text), function);
                       });
  }
  if (invocation.has("--cache")) throw Error("--cache goes with --all");
  checkReportPath(invocation);
  const std::vector<std::string> paths = invocation.all("KERNEL");
  if (invocation.has("--out-dir")) return optimizeMany(invocation, paths);
  if (paths.size() > 1) throw Error("several kernels need --out-dir DIR");
  return optimizeOne(invocation, paths.front());
}

}  // namespace

Command optimizeCommand() {
  return {
      "optimize",
      "Find the fastest lowering, prove it and write the kernel",
      withAssumptionOptions(withKernelOptions({
          {.names = "KERNEL",
           .help = "VPTO, VMI, CCE, Ascend C or AscendNPU IR; - is standard input",
           .repeats = true,
           .required = true},
          {"-o,--output", "OUT",
           "Write the kernel here (default: standard output, with the report on standard error)"},
          {"--out-dir", "DIR",
           "Optimize several kernels side by side, and write each below DIR under its own name"},
          {"--all", "",
           "Optimize every function of the file. One that cannot be improved or read stays as it is"},
          {"--cache", "DIR", "With --all: keep each function's result there, for later runs"},
          {.names = "--emit",
           .value = "LANGUAGE",
           .help = "The language to write (default: that of C++ input; cce for an OUT of .cpp; else vpto)",
           .choices = {"vpto", "generic", "cce", "ascendc", "ave"}},
          {"--margin", "PERCENT",
           fmt::format("How much slower than the best a lowering may be, if it depends less on one "
                       "timing scenario (default: {})",
                       driver::kDefaultMargin)},
          {.names = "--without",
           .value = "CAPABILITY",
           .help = "Do not use this transformation of loop nests",
           .repeats = true,
           .choices = {opt::kCapabilityNames.begin(), opt::kCapabilityNames.end()}},
          reportOption(),
      })),
      {"lanesmith optimize kernel.pto -o fast.pto",
       "lanesmith optimize tail.pto --emit cce -o fast.cpp --timeout 10"},
      runOptimize};
}

}  // namespace lanesmith::cli
