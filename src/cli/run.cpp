#include "exec/run.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "cli/buffer_file.h"
#include "cli/diagnostics.h"
#include "cli/inputs.h"
#include "cli/output.h"
#include "cli/run_outputs.h"
#include "exec/naming.h"
#include "exec/values.h"
#include "support/limits.h"

namespace lanesmith::cli {
namespace {

using Kind = ir::Type::Kind;

std::vector<exec::Datum> initialData(const Invocation& invocation, const ir::Function& function) {
  std::map<int, prove::Constraint> given = parseArguments(invocation, function);
  std::vector<exec::Datum> data;
  for (int position = 0; position < std::ssize(function.body.arguments); ++position) {
    const ir::Type& type = function.argumentType(position);
    exec::Datum& datum = data.emplace_back();
    datum.sized = given.contains(position) && type.is(Kind::Pointer) && type.space == ir::Space::Global;
    prove::Constraint& constraint = given[position];
    if (!type.is(Kind::Scalar)) {
      datum.bytes = std::move(constraint.bytes);
      if (!type.is(Kind::Pointer) && !type.is(Kind::Align)) datum.bytes.resize(exec::bytesOf(type));
    } else if (constraint.range && constraint.range->first == constraint.range->second) {
      datum.scalar = static_cast<uint64_t>(constraint.range->first) & term::lowBits(bits(type.element));
    } else {
      throw Error(function.location,
                  fmt::format("run needs one value for the scalar {0}: add --arg {0}=VALUE",
                              exec::nameOf(function, position)));
    }
  }
  return data;
}

exec::RunOptions runOptions(const Invocation& invocation) {
  exec::RunOptions options;
  options.blocks = static_cast<int>(invocation.integer("--blocks", 1, 1, limits::kBlocks));
  options.lenient = invocation.has("--lenient");
  options.deadline = invocation.deadline;
  if (invocation.has("--ub")) {
    const std::string path = invocation.text("--ub");
    options.unifiedBuffer = readBuffer(path, ir::Element::U8, "the Unified Buffer");
    if (std::ssize(options.unifiedBuffer) > ir::kUnifiedBufferBytes) {
      throw Error(Location::inFile(path),
                  fmt::format("the Unified Buffer holds only {} bytes", ir::kUnifiedBufferBytes));
    }
  }
  return options;
}

void printReport(const exec::RunResult& run, const std::vector<Listing>& listings) {
  using Json = nlohmann::ordered_json;
  const auto describe = [](const exec::Fault& fault) {
    return Json{{"location", fault.where.str()}, {"message", fault.message}};
  };
  Json report{
      {"status", run.fault ? "fault" : "done"}, {"outputs", Json::array()}, {"hazards", Json::array()}};
  for (const Listing& listing : listings) {
    report["outputs"].push_back({{"name", listing.name},
                                 {"element", listing.element},
                                 {"count", listing.count},
                                 {"values", listing.values}});
  }
  for (const exec::Fault& hazard : run.hazards) report["hazards"].push_back(describe(hazard));
  if (run.fault) report["fault"] = describe(*run.fault);
  printJson(report);
}

void printText(const std::vector<Listing>& listings) {
  for (const Listing& listing : listings) {
    fmt::print("{}: {} x {} = [{}{}]\n", listing.name, listing.count, listing.element,
               fmt::join(listing.values, ", "), std::ssize(listing.values) < listing.count ? ", ..." : "");
  }
}

void printFault(const exec::Fault& fault, std::string_view severity) {
  printDiagnostic(fault.where, severity, fault.message, fault.other);
}

Exit runKernel(const Invocation& invocation) {
  const isa::Isa isa = loadIsa(invocation);
  const exec::Program program(isa, loadKernel(invocation, invocation.text("KERNEL")).function);
  const ir::Function& function = program.function();
  const std::vector<exec::Datum> arguments = initialData(invocation, function);
  const std::vector<Save> saves = savesOf(invocation, function);
  std::vector<Output> shown;
  for (const std::string& name : invocation.all("--print")) shown.push_back(findOutput(function, name));

  const exec::RunResult run = exec::run(program, arguments, runOptions(invocation));
  for (const exec::Fault& hazard : run.hazards) printFault(hazard, "warning");
  std::vector<Listing> listings;
  if (run.fault) {
    printFault(*run.fault, "error");
  } else {
    for (const Save& save : saves) save.write(run);
    const bool asked = !shown.empty();
    if (!asked) shown = changedOutputs(function, arguments, run);
    for (const Output& output : shown) {
      listings.push_back(
          output.list(run, asked || (invocation.json() && output.source == Output::Source::Result)));
    }
  }
  if (invocation.json()) {
    printReport(run, listings);
  } else {
    printText(listings);
  }
  return run.fault ? Exit::Failed : Exit::Done;
}

}  // namespace

Command runCommand() {
  return {"run",
          "Execute a kernel on concrete bytes",
          withKernelOptions({
              {.names = "KERNEL",
               .help = "VPTO, VMI, CCE or AscendNPU IR; - is standard input",
               .required = true},
              {"--save", "ARG=FILE",
               "Write a buffer's final contents, raw or as .npy. ARG may also be result0, result1, ... or ub",
               true},
              {"--print", "ARG", "Print every element of this output, not the start of each one that changed",
               true},
              {"--ub", "FILE", "The first bytes of the Unified Buffer on entry (default: zeros)"},
              {"--blocks", "N", "Run N blocks, one after another (default: 1)"},
              {"--lenient", "", "Past the end of a GM buffer, read zeros and drop writes"},
          }),
          {"lanesmith run cast.pto --arg in=@x.npy --save out=y.npy",
           "lanesmith run tail.pto --arg in=[1,2.5,-3] --arg count=3 --print out"},
          runKernel};
}

}  // namespace lanesmith::cli
