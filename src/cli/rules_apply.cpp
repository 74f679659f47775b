#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "cli/inputs.h"
#include "cli/output.h"
#include "cli/rule_files.h"
#include "cli/timing.h"
#include "cli/verdict.h"
#include "cost/json.h"
#include "driver/apply/apply.h"

namespace lanesmith::cli {
namespace {

using Json = nlohmann::ordered_json;

rules::Table loadTable(const Invocation& invocation) {
  return invocation.has("--table") ? loadTables(invocation.all("--table")) : builtinTable();
}

Json locationJson(const Location& where) {
  return {{"file", where.file ? *where.file : ""}, {"line", where.line}, {"column", where.column}};
}

struct Costs {
  std::optional<cost::Cost> before;
  std::optional<cost::Cost> after;
};

Json answerOf(const driver::Applied& applied, const Costs& costs) {
  Json answer = toJson(applied.verdict);
  answer["changed"] = !applied.changes.empty();
  answer["before"] = costs.before ? cost::toJson(*costs.before) : Json();
  answer["after"] = costs.after ? cost::toJson(*costs.after) : Json();
  answer["changes"] = answer["left"] = Json::array();
  for (const auto& [where, lanes, rules] : applied.changes)
    answer["changes"].push_back({{"location", locationJson(where)}, {"lanes", lanes}, {"rules", rules}});
  for (const auto& [where, message] : applied.left)
    answer["left"].push_back({{"location", locationJson(where)}, {"message", message}});
  answer["selection_seconds"] = applied.selectionSeconds;
  return answer;
}

std::string describe(const driver::Applied& applied, const Costs& costs) {
  std::string text = applied.verdict.describe() + '\n' + applied.verdict.describeAssumptions();
  if (costs.before) text += fmt::format("before: {}\n", cost::summarize(*costs.before));
  if (costs.after) text += fmt::format("after:  {}\n", cost::summarize(*costs.after));
  for (const auto& [where, lanes, rules] : applied.changes)
    text += fmt::format("{}: {} at a time: {}\n", where.str(), lanes, fmt::join(rules, ", "));
  for (const auto& [where, message] : applied.left)
    text += diagnostic(where, "note", "this chain stays logical: " + message) + '\n';
  return text;
}

Exit runApply(const Invocation& invocation) {
  const std::string output = invocation.text("--output", "-");
  if (invocation.json() && output == "-")
    throw Error("--json needs -o FILE, since the kernel would go to standard output too");
  const Kernel kernel = loadKernel(invocation, invocation.text("KERNEL"));
  const isa::Isa isa = loadIsa(invocation);
  const cost::Timing timing = loadTiming(invocation);
  const driver::Applied applied =
      driver::RuleApplier(isa, timing, loadTable(invocation))
          .apply(kernel.file, kernel.function, proofOptions(invocation, kernel.function));
  Costs costs;
  if (applied.isSound) {
    const auto costOf = [&](const ir::Function& function) -> std::optional<cost::Cost> {
      if (function.isLogical()) return std::nullopt;
      return cost::predict(timing, exec::Program(isa, function), costOptions(invocation, kernel.function));
    };
    costs = {costOf(kernel.function), costOf(applied.function)};
    output == "-" ? fmt::print("{}", applied.text) : writeFile(output, applied.text);
  }
  if (invocation.json()) {
    printJson(answerOf(applied, costs));
  } else {
    fmt::print(output == "-" ? stderr : stdout, "{}", describe(applied, costs));
  }
  return applied.isSound ? Exit::Done : exitOf(applied.verdict);
}

}  // namespace

Command rulesApplyCommand() {
  return {
      "rules apply",
      "Lower or rewrite a kernel by the tables alone, and prove the result",
      withAssumptionOptions(withKernelOptions(
          {{.names = "KERNEL", .help = "VMI or VPTO; - is standard input", .required = true},
           {"--table", "TABLE", "A rule table, or a folder of them (default: the built-in catalog)", true},
           {"-o,--output", "OUT",
            "Write the kernel here (default: standard output, with the report on standard error)"}})),
      {"lanesmith rules apply logical.pto -o lowered.pto",
       "lanesmith rules apply kernel.pto --table mine/rules -o fast.pto"},
      runApply};
}

}  // namespace lanesmith::cli
