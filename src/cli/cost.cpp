#include <filesystem>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/diagnostics.h"
#include "cli/inputs.h"
#include "cli/output.h"
#include "cli/timing.h"
#include "cost/comparison.h"
#include "cost/json.h"
#include "cost/scalars.h"
#include "support/json_reader.h"

namespace lanesmith::cli {
namespace {

constexpr int64_t kMostCycles = int64_t{1} << 48;

Exit costKernel(const Invocation& invocation) {
  const int64_t measured = invocation.integer("--measured", 0, 1, kMostCycles);
  const isa::Isa isa = loadIsa(invocation);
  const exec::Program program(isa, loadKernel(invocation, invocation.text("KERNEL")).function);
  const cost::Cost cost =
      cost::predict(loadTiming(invocation), program, costOptions(invocation, program.function()));
  nlohmann::ordered_json json = cost::toJson(cost);
  std::string text = cost::describe(cost);
  if (measured > 0) {
    const auto distance = [measured](const cost::Prediction& one) { return std::abs(one.cycles - measured); };
    const cost::Prediction closest = std::ranges::min(cost.scenarios, {}, distance);
    const double error = cost::errorOf(measured, cost.cycles());
    json.update({{"measured", measured}, {"error_percent", error}, {"closest_scenario", closest.scenario}});
    text += fmt::format(
        "\nmeasured {} cycles: the prediction is off by {:+.1f}%, and the closest scenario is {} ({})\n",
        measured, error, closest.scenario, closest.cycles);
  }
  invocation.json() ? printJson(json) : fmt::print("{}", text);
  return Exit::Done;
}

/// An entry's `function` and `args` stand for `--function` and `--arg`.
cost::Point loadPoint(Invocation invocation, const JsonValue& entry, const isa::Isa& isa,
                      const cost::Timing& timing) {
  const JsonValue* group = entry.find("group");
  cost::Point point{entry.at("kernel").text(), group != nullptr ? group->text() : "ungrouped",
                    entry.at("cycles").integer(1, kMostCycles)};
  if (const JsonValue* platform = entry.find("platform")) point.platform = platform->text();
  if (const JsonValue* before = entry.find("before")) point.before = before->text();
  if (const JsonValue* function = entry.find("function")) {
    point.function = function->text();
    invocation.given["--function"] = {point.function};
  }
  if (const JsonValue* arguments = entry.find("args")) invocation.given["--arg"] = arguments->texts();
  const auto folder = std::filesystem::path(invocation.text("--measurements")).parent_path();
  const exec::Program program(isa, loadKernel(invocation, (folder / point.kernel).string()).function);
  std::vector<std::string> guesses;
  const cost::Options options = cost::withSizes(timing, program, costOptions(invocation, program.function()));
  const auto scalars = cost::chooseScalars(program.function(), options, guesses);
  for (const std::string& guess : guesses) printDiagnostic(entry.where(), "warning", guess);
  point.trace = cost::takeTrace(*timing.scenarios().front().model, program, scalars, invocation.deadline);
  return point;
}

Exit compareMeasurements(const Invocation& invocation) {
  const std::string path = invocation.text("--measurements");
  const JsonValue root = JsonValue::parse(readNamed(path));
  const bool bare = root.is(JsonValue::Kind::Array);
  if (!bare) root.requireVersion(1);
  const JsonValue& entries = bare ? root : root.at("measurements");

  const isa::Isa isa = loadIsa(invocation);
  const cost::Timing timing = loadTiming(invocation);
  std::vector<cost::Point> points;
  for (const JsonValue& entry : entries.items()) {
    // A form to fill in has null for what is not measured yet.
    if (!entry.at("cycles").is(JsonValue::Kind::Null))
      points.push_back(loadPoint(invocation, entry, isa, timing));
  }
  if (points.empty()) entries.fail("there are no measurements: fill in the 'cycles' of some entries");
  const cost::Comparison comparison =
      cost::compare(timing, std::move(points), invocation.has("--calibrate"), invocation.deadline);
  invocation.json() ? printJson(cost::toJson(comparison)) : fmt::print("{}", cost::describe(comparison));
  return Exit::Done;
}

Exit runCost(const Invocation& invocation) {
  const bool many = invocation.has("--measurements");
  if (many == invocation.has("KERNEL")) throw Error("cost takes either a KERNEL or --measurements FILE");
  if (many && invocation.has("--measured")) throw Error("--measured goes with a KERNEL");
  if (!many && invocation.has("--calibrate")) throw Error("--calibrate needs --measurements FILE");
  return many ? compareMeasurements(invocation) : costKernel(invocation);
}

}  // namespace

Command costCommand() {
  return {
      "cost",
      "Predict cycles and name the bottleneck",
      withKernelOptions(
          {{"KERNEL", "", "The kernel, or - for standard input"},
           {"--measured", "CYCLES", "Compare the prediction with your own measurement"},
           {"--measurements", "FILE", "Compare every kernel of a JSON list with its measured cycles"},
           {"--calibrate", "", "Also refit the fitted parameters to the measurements, and cross-validate"}}),
      {"lanesmith cost kernel.pto", "lanesmith cost kernel.pto --arg total=4096 --measured 412",
       "lanesmith cost --measurements measurements.json --calibrate"},
      runCost};
}

}  // namespace lanesmith::cli
