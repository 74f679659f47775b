#include "prove/diagnose/lint.h"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/diagnostics.h"
#include "cli/inputs.h"
#include "cli/output.h"
#include "driver/scan/findings.h"
#include "front/pairing.h"
#include "support/text.h"

namespace lanesmith::cli {
namespace {

using Json = nlohmann::ordered_json;
using Severity = prove::Finding::Severity;

struct Summary {
  std::vector<driver::PlacedFinding> findings;
  std::vector<driver::PlacedFinding> silenced;
  std::vector<std::string> unchecked;
  std::vector<Error> refused;  ///< One for each file or vector function that could not be read.
  int functions = 0;
  std::vector<std::pair<std::string, prove::Narrowing>> narrowings;  ///< By the function's name.

  [[nodiscard]] int64_t count(Severity severity) const {
    return std::ranges::count(findings, severity, [](const auto& each) { return each.finding.severity; });
  }
};

void lintFunction(const Invocation& invocation, const isa::Isa& isa, const ir::Function& function,
                  driver::FindingPlacer& placer, Summary& summary) {
  const prove::LintReport report = prove::lint(isa, function,
                                               {.arguments = parseArguments(invocation, function),
                                                .assume = invocation.all("--assume"),
                                                .infer = invocation.has("--infer"),
                                                .deadline = invocation.deadline});
  if (!report.narrowing.describe().empty()) summary.narrowings.emplace_back(function.name, report.narrowing);
  for (const prove::Finding& finding : report.findings) {
    const driver::PlacedFinding placed = placer.place(finding, function);
    auto& list = placed.silenced.empty() ? summary.findings : summary.silenced;
    // The instances of a template often share a finding.
    const auto repeats = [&](const driver::PlacedFinding& each) { return each.repeats(placed); };
    if (!front::isExtracted(function) || std::ranges::none_of(list, repeats)) list.push_back(placed);
  }
  if (!report.unchecked.empty())
    summary.unchecked.push_back(
        diagnostic(function.location, "note", "not every input was checked: " + report.unchecked));
  ++summary.functions;
}

/// One file that cannot be read does not hide what is wrong with the others.
Summary lintAll(const Invocation& invocation) {
  const isa::Isa isa = loadIsa(invocation);
  Summary summary;
  front::ReadOptions options = readOptions(invocation);
  options.forFaultsOnly = true;
  options.onUnread = [&](const std::string& /*name*/, const Error& error) {
    summary.refused.push_back(error);
  };
  for (const std::string& path : invocation.all("KERNEL")) {
    try {
      const NamedText file = readNamed(path);
      driver::FindingPlacer placer;
      placer.know(file);
      for (const ir::Function& function : front::readFunctions(file, options))
        lintFunction(invocation, isa, function, placer, summary);
    } catch (const Error& error) {
      summary.refused.push_back(error);
    }
  }
  return summary;
}

Json toJson(const Summary& summary) {
  const auto listed = [](const std::vector<driver::PlacedFinding>& findings) {
    Json list = Json::array();
    for (const driver::PlacedFinding& finding : findings) list.push_back(finding.json());
    return list;
  };
  std::vector<std::string> required;
  std::vector<std::string> excluded;
  for (const auto& [name, narrowing] : summary.narrowings) {
    std::ranges::copy(narrowing.required, std::back_inserter(required));
    std::ranges::copy(narrowing.excluded, std::back_inserter(excluded));
  }
  return {{"errors", summary.count(Severity::Error)},
          {"warnings", summary.count(Severity::Warning)},
          {"findings", listed(summary.findings)},
          {"silenced", listed(summary.silenced)},
          {"unchecked", summary.unchecked},
          {"requires", required},
          {"excluded", excluded}};
}

void print(const Summary& summary) {
  for (const driver::PlacedFinding& placed : summary.findings) {
    const prove::Finding& finding = placed.finding;
    printDiagnostic(finding.where, placed.severity(), fmt::format("{} [{}]", finding.message, finding.check),
                    finding.other);
    if (placed.inside) printDiagnostic(*placed.inside, "note", "the instruction is here");
  }
  for (const std::string& note : summary.unchecked) fmt::print(stderr, "{}\n", note);
  for (const auto& [name, narrowing] : summary.narrowings) fmt::print("{} {}", name, narrowing.describe());

  const std::string found = summary.findings.empty()
                                ? "nothing found"
                                : fmt::format("{} and {}", counted(summary.count(Severity::Error), "error"),
                                              counted(summary.count(Severity::Warning), "warning"));
  fmt::print("{} in {}{}{}\n", found, counted(summary.functions, "function"),
             summary.unchecked.empty()
                 ? ""
                 : fmt::format(", {} of them not fully checked", summary.unchecked.size()),
             summary.silenced.empty() ? "" : fmt::format("; {} silenced", summary.silenced.size()));
}

Exit lintKernels(const Invocation& invocation) {
  const Summary summary = lintAll(invocation);
  for (const Error& error : summary.refused) fmt::print(stderr, "{}\n", error.what());
  if (invocation.json()) {
    Json answer = summary.refused.empty() ? Json::object() : errorJson(summary.refused.front());
    answer.update(toJson(summary));
    printJson(answer);
  } else if (summary.refused.empty() || summary.functions > 0) {
    print(summary);
  }
  if (!summary.refused.empty()) return Exit::BadInput;
  return summary.count(Severity::Error) > 0 ? Exit::Failed
         : summary.unchecked.empty()        ? Exit::Done
                                            : Exit::Unknown;
}

}  // namespace

Command lintCommand() {
  return {"lint",
          "Find misaligned and out-of-range accesses, missing barriers and illegal forms",
          withPreconditionOptions(
              withKernelOptions({{.names = "KERNEL",
                                  .help = "Files of VPTO, VMI, CCE or AscendNPU IR; - is standard input",
                                  .repeats = true,
                                  .required = true}})),
          {"lanesmith lint kernels/*.pto", "lanesmith lint kernel.cpp --arg total=0..16384"},
          lintKernels};
}

}  // namespace lanesmith::cli
