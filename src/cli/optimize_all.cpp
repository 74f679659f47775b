#include "cli/optimize_all.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "cli/inputs.h"
#include "cli/output.h"
#include "cli/timing.h"
#include "cli/verify_many.h"
#include "driver/optimize/module.h"

namespace lanesmith::cli {
namespace {

using Json = nlohmann::ordered_json;
using Status = driver::ModuleFunction::Status;

/// The options that can change what a function becomes. The cache itself covers the specs and the timing.
std::string settingsOf(const Invocation& invocation) {
  auto given = invocation.given;
  for (const char* name : {"KERNEL", "--output", "--cache", "--json", "--jobs", "--timeout", "--function"})
    given.erase(name);
  return fmt::format("{}", given);
}

/// A function keeps its language, since it keeps its place in the file.
driver::Target targetIn(const Invocation& invocation, const ir::Function& function, driver::Target asked) {
  const bool isPto = function.language == ir::Language::Pto;
  if (function.language == ir::Language::AscendNpu && !invocation.has("--emit")) return driver::Target::Ave;
  if (isPto && asked != driver::Target::Vpto && asked != driver::Target::Generic)
    throw Error(function.location,
                "with --all, a function of VPTO or VMI can only be written as vpto or generic");
  return asked;
}

Json toJson(const driver::ModuleFunction& function) {
  const auto orNull = [](const std::optional<int64_t>& cycles) { return cycles ? Json(*cycles) : Json(); };
  return {{"name", function.name},
          {"line", function.where.line},
          {"status", name(function.status)},
          {"reason", function.reason.empty() ? Json() : Json(function.reason)},
          {"before", orNull(function.before)},
          {"after", orNull(function.after)},
          {"cached", function.cached},
          {"assumptions", function.assumptions}};
}

std::string describe(const std::vector<driver::ModuleFunction>& functions) {
  std::string text;
  prove::Verdict all{prove::Unknown{}};
  for (const driver::ModuleFunction& function : functions) {
    text += fmt::format("{}: {}", function.name, name(function.status));
    if (function.status == Status::Optimized && function.after) {
      text += fmt::format(", {}{} predicted cycles",
                          function.before ? fmt::format("{} to ", *function.before) : "", *function.after);
    }
    text += fmt::format("{}{}{}\n", function.cached ? " (cached)" : "", function.reason.empty() ? "" : ": ",
                        function.reason);
    for (const std::string& assumption : function.assumptions) {
      if (std::ranges::count(all.assumptions, assumption) == 0) all.assumptions.push_back(assumption);
    }
  }
  return text + all.describeAssumptions() +
         fmt::format("{} of {} functions optimized and proved\n",
                     std::ranges::count(functions, Status::Optimized, &driver::ModuleFunction::status),
                     functions.size());
}

}  // namespace

Exit optimizeAll(const Invocation& invocation, const OptionsReader& optionsFor) {
  if (invocation.all("KERNEL").size() > 1 || invocation.has("--out-dir") || invocation.has("--report"))
    throw Error("--all takes one file, and does not go with --out-dir or --report");
  const std::string output = invocation.text("--output", "-");
  if (invocation.json() && output == "-")
    throw Error("--json needs -o FILE, since the module would go to standard output too");
  const isa::Isa isa = loadIsa(invocation);
  const cost::Timing timing = loadTiming(invocation);
  std::optional<driver::Cache> cache;
  if (invocation.has("--cache")) cache.emplace(invocation.text("--cache"), isa, timing);
  const NamedText file = readNamed(invocation.text("KERNEL"));
  const auto forFunction = [&](const ir::Function& function, const Deadline& deadline) {
    Invocation own = forArgumentsOf(invocation, function);
    own.deadline = deadline;
    driver::OptimizeOptions options = optionsFor(own, function, file.text);
    options.read.function = function.name;
    options.target = targetIn(invocation, function, options.target);
    return options;
  };
  const driver::OptimizedModule module =
      driver::optimizeModule(isa, timing, file,
                             {readOptions(invocation), forFunction, invocation.deadline,
                              cache ? &*cache : nullptr, settingsOf(invocation)});

  output == "-" ? fmt::print("{}", module.text) : writeFile(output, module.text);
  const auto any = [&](Status status) {
    return std::ranges::count(module.functions, status, &driver::ModuleFunction::status) > 0;
  };
  if (invocation.json()) {
    Json functions = Json::array();
    for (const driver::ModuleFunction& function : module.functions) functions.push_back(toJson(function));
    printJson({{"changed", any(Status::Optimized)}, {"functions", std::move(functions)}});
  } else {
    fmt::print(output == "-" ? stderr : stdout, "{}", describe(module.functions));
  }
  return any(Status::Faulty) ? Exit::Failed : Exit::Done;
}

}  // namespace lanesmith::cli
