#include "exec/run.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "cli/arguments.h"
#include "cli/inputs.h"
#include "cli/npy.h"
#include "cli/output.h"
#include "exec/naming.h"
#include "exec/values.h"
#include "numeric/values.h"
#include "support/limits.h"

namespace lanesmith::cli {
namespace {

using Kind = ir::Type::Kind;

constexpr int64_t kPreviewItems = 8;

/// Something that a run leaves behind: a buffer, a returned value, or the Unified Buffer.
struct Output {
  enum class Source : uint8_t { Argument, Result, UnifiedBuffer };
  Source source;
  int position;
  std::string name;
  ir::Type type;

  [[nodiscard]] std::vector<uint8_t> bytes(const exec::RunResult& run) const {
    if (source == Source::UnifiedBuffer) return run.unifiedBuffer;
    const exec::Datum& datum = (source == Source::Argument ? run.arguments : run.results).at(position);
    if (!type.is(Kind::Scalar)) return datum.bytes;
    std::vector<uint8_t> scalar;
    for (int i = 0; i < ir::bytes(type.element); ++i)
      scalar.push_back(static_cast<uint8_t>(datum.scalar >> (8 * i)));
    return scalar;
  }
};

Output argumentOutput(const ir::Function& function, int position) {
  return {Output::Source::Argument, position, exec::nameOf(function, position),
          argumentType(function, position)};
}

Output resultOutput(const ir::Function& function, int position) {
  return {Output::Source::Result, position, fmt::format("result{}", position),
          function.resultTypes.at(position)};
}

Output findOutput(const ir::Function& function, const std::string& name) {
  if (!lookUpArgument(function, name)) {
    if (name == "ub") return {Output::Source::UnifiedBuffer, 0, name, ir::Type::pointer(ir::Element::U8)};
    for (int i = 0; i < std::ssize(function.resultTypes); ++i) {
      if (Output result = resultOutput(function, i); result.name == name) return result;
    }
  }
  return argumentOutput(function, findArgument(function, name));
}

std::vector<exec::Datum> initialData(const Invocation& invocation, const ir::Function& function) {
  std::map<int, prove::Constraint> given = parseArguments(invocation, function);
  std::vector<exec::Datum> data;
  for (int position = 0; position < std::ssize(function.body.arguments); ++position) {
    const ir::Type& type = argumentType(function, position);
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
    const NamedText file{path, readFile(path)};
    options.unifiedBuffer =
        isNpy(file) ? parseNpy(file).bytes : std::vector<uint8_t>(file.text.begin(), file.text.end());
    if (std::ssize(options.unifiedBuffer) > ir::kUnifiedBufferBytes) {
      throw Error(Location::inFile(path),
                  fmt::format("the Unified Buffer holds only {} bytes", ir::kUnifiedBufferBytes));
    }
  }
  return options;
}

/// The array that filled an argument, if a .npy file did.
std::optional<NpyArray> givenArray(const Invocation& invocation, const ir::Function& function, int position) {
  for (const std::string& text : invocation.all("--arg")) {
    const Assignment given = splitAssignment("--arg", text);
    if (findArgument(function, given.name) != position || !given.value.ends_with(".npy")) continue;
    const std::string path = given.value.substr(1);
    return parseNpy({path, readFile(path)});
  }
  return std::nullopt;
}

struct Save {
  Output output;
  std::string path;
  std::optional<NpyArray> model;  ///< Gives its type and shape to an array of the same size.

  void write(const exec::RunResult& run) const {
    std::vector<uint8_t> bytes = output.bytes(run);
    if (!path.ends_with(".npy")) {
      writeFile(path, std::string(bytes.begin(), bytes.end()));
    } else if (model && model->bytes.size() == bytes.size()) {
      writeFile(path, printNpy({model->kind, model->itemBytes, model->shape, std::move(bytes)}));
    } else {
      writeFile(path, printNpy(NpyArray::of(itemType(output.type), std::move(bytes))));
    }
  }
};

std::vector<Save> savesOf(const Invocation& invocation, const ir::Function& function) {
  std::vector<Save> saves;
  for (const std::string& text : invocation.all("--save")) {
    const Assignment given = splitAssignment("--save", text);
    Save& save = saves.emplace_back(Save{findOutput(function, given.name), given.value});
    if (save.output.source == Output::Source::Argument && save.path.ends_with(".npy")) {
      save.model = givenArray(invocation, function, save.output.position);
    }
  }
  return saves;
}

/// An output as people read it.
struct Listing {
  std::string name;
  std::string element;
  int64_t count = 0;
  std::vector<std::string> values;  ///< The first few, or all.
};

Listing list(const Output& output, const exec::RunResult& run, bool whole) {
  const ir::Element element = itemType(output.type);
  const NpyArray array = NpyArray::of(element, output.bytes(run));
  Listing listing{output.name, std::string(spelling(element)), array.shape[0]};
  for (int64_t i = 0; i < (whole ? listing.count : std::min(listing.count, kPreviewItems)); ++i) {
    uint64_t bits = 0;
    for (int byte = array.itemBytes; byte-- > 0;)
      bits = bits << 8 | array.bytes.at(i * array.itemBytes + byte);
    listing.values.push_back(numeric::formatValue(element, bits));
  }
  return listing;
}

/// The buffers that differ from `before`, and the returned values.
std::vector<Output> changedOutputs(const ir::Function& function, const std::vector<exec::Datum>& before,
                                   const exec::RunResult& run) {
  std::vector<Output> outputs;
  for (int i = 0; i < std::ssize(before); ++i) {
    if (argumentType(function, i).is(Kind::Pointer) && run.arguments.at(i).bytes != before.at(i).bytes) {
      outputs.push_back(argumentOutput(function, i));
    }
  }
  for (int i = 0; i < std::ssize(function.resultTypes); ++i) outputs.push_back(resultOutput(function, i));
  return outputs;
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
  fmt::print(stderr, "{}\n", diagnostic(fault.where, severity, fault.message));
  if (fault.other) fmt::print(stderr, "{}\n", diagnostic(*fault.other, "note", "the earlier access is here"));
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
          list(output, run, asked || (invocation.json() && output.source == Output::Source::Result)));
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
