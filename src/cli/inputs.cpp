#include "cli/inputs.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/arguments.h"
#include "exec/naming.h"
#include "prove/diagnose/traps.h"
#include "support/text.h"

namespace lanesmith::cli {

namespace {

std::vector<Option> joined(std::vector<Option> own, std::initializer_list<Option> shared) {
  own.insert(own.end(), shared);
  return own;
}

std::optional<uint64_t> entryCtrl(const Invocation& invocation) {
  if (!invocation.has("--ctrl")) return std::nullopt;
  const std::string typed = invocation.text("--ctrl");
  const bool isHex = typed.starts_with("0x") || typed.starts_with("0X");
  if (const auto value = parseNumber<uint64_t>(typed.substr(isHex ? 2 : 0), isHex ? 16 : 10)) return value;
  throw Error(
      fmt::format("--ctrl takes a number of 64 bits, such as {:#x}, not '{}'", ir::kLaunchCtrl, typed));
}

}  // namespace

std::vector<Option> withKernelOptions(std::vector<Option> own) {
  return joined(std::move(own),
                {{"--function", "NAME", "The function to take from a file that has several"},
                 {"--arg", "ARG=VALUE",
                  "Fix a scalar, bound it (LO..HI), or fill a buffer (@FILE, raw or .npy, or "
                  "[VALUE,...]). ARG is a name or a position from 0",
                  true},
                 {"-I", "DIR", "For CCE: a folder to search for headers", true},
                 {"-D", "NAME[=VALUE]", "For CCE: a macro to define", true},
                 {"--ctrl", "VALUE",
                  fmt::format("For CCE: the CTRL register on entry (default: {:#x}, as in a launched kernel)",
                              ir::kLaunchCtrl)}});
}

std::vector<Option> withPreconditionOptions(std::vector<Option> own) {
  return joined(
      std::move(own),
      {{"--assume", "EXPR", "A fact about the integer arguments, as a C expression over their names", true},
       {"--infer", "", "Find the preconditions on the integer arguments under which nothing faults"}});
}

std::vector<Option> withAssumptionOptions(std::vector<Option> own) {
  return joined(
      withPreconditionOptions(std::move(own)),
      {{"--in-place", "A=B", "Also prove for calls in which the pointers A and B are the same buffer", true},
       {"--assume-no-nan", "", "Assume that no input is a NaN"},
       {"--nans-equal", "", "Count all NaNs as equal, whatever their sign and payload"},
       {"--allow-reorder", "", "Let float reductions add in any order"},
       {"--compare", "ARG", "Compare only this buffer's final contents (default: all memory)", true},
       {"--over-read", "BYTES",
        fmt::format("How far past the source's accesses a load through a pointer argument may read "
                    "(default: {})",
                    ir::kDefaultOverRead)}});
}

isa::Isa loadIsa(const Invocation& invocation) {
  return invocation.has("--specs") ? isa::Isa::load(invocation.text("--specs")) : isa::Isa::builtin();
}

front::ReadOptions readOptions(const Invocation& invocation) {
  std::string function = invocation.text("--function");
  if (function.starts_with('@')) function.erase(0, 1);
  return {.function = std::move(function),
          .includeFolders = invocation.all("-I"),
          .definitions = invocation.all("-D"),
          .ctrl = entryCtrl(invocation),
          .checkGuess = [&invocation](const ir::Function& guess) {
            for (const prove::Finding& illegal : prove::illegalForms(loadIsa(invocation), guess))
              throw Error(illegal.where, illegal.message);
          }};
}

Kernel loadKernel(const Invocation& invocation, const std::string& path, const std::string& function,
                  Scopes scopes) {
  Kernel kernel{readNamed(path)};
  front::ReadOptions options = readOptions(invocation);
  options.takesFirstScope = scopes == Scopes::First;
  options.mustExist = !function.empty();
  if (options.mustExist) options.function = function.substr(function.starts_with('@') ? 1 : 0);
  kernel.function = front::readFunction(kernel.file, options);
  return kernel;
}

std::vector<ir::Function> loadFunctions(const Invocation& invocation, const std::string& path) {
  if (invocation.has("--function")) return {loadKernel(invocation, path).function};
  return front::readFunctions(readNamed(path), readOptions(invocation));
}

int findArgument(const ir::Function& function, std::string_view name) {
  if (const auto position = lookUpArgument(function, name)) return *position;
  std::vector<std::string> names;
  for (int i = 0; i < std::ssize(function.body.arguments); ++i) names.push_back(exec::nameOf(function, i));
  throw Error(function.location, fmt::format("{} has no argument '{}'; it takes ({})", function.name, name,
                                             fmt::join(names, ", ")));
}

std::map<int, prove::Constraint> parseArguments(const Invocation& invocation, const ir::Function& function) {
  std::map<int, prove::Constraint> constraints;
  for (const std::string& text : invocation.all("--arg")) {
    const Assignment given = splitAssignment("--arg", text);
    const int position = findArgument(function, given.name);
    if (!constraints.emplace(position, parseConstraint(function.argumentType(position), given)).second) {
      throw Error(fmt::format("--arg gives {} more than once", exec::nameOf(function, position)));
    }
  }
  return constraints;
}

static std::pair<int, int> parseInPlace(const ir::Function& function, const std::string& text) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos) throw Error(fmt::format("--in-place takes A=B, not '{}'", text));
  const std::pair pair(findArgument(function, text.substr(0, equals)),
                       findArgument(function, text.substr(equals + 1)));
  const ir::Type& a = function.argumentType(pair.first);
  const ir::Type& b = function.argumentType(pair.second);
  if (!isPointer(a) || !isPointer(b) || a.space != b.space || pair.first == pair.second)
    throw Error(fmt::format(
        "--in-place takes two pointer arguments of one address space, and '{}' is not that", text));
  return pair;
}

prove::Options proofOptions(const Invocation& invocation, const ir::Function& source) {
  prove::Options options;
  options.arguments = parseArguments(invocation, source);
  options.assume = invocation.all("--assume");
  options.infer = invocation.has("--infer");
  for (const std::string& text : invocation.all("--in-place"))
    options.inPlace.push_back(parseInPlace(source, text));
  options.noNanInputs = invocation.has("--assume-no-nan");
  options.nansEqual = invocation.has("--nans-equal");
  options.reorderReductions = invocation.has("--allow-reorder");
  for (const std::string& name : invocation.all("--compare")) {
    const int position = findArgument(source, name);
    if (!source.argumentType(position).is(ir::Type::Kind::Pointer)) {
      throw Error(fmt::format("--compare takes a pointer argument, and {} is not one", name));
    }
    if (std::ranges::count(options.compareOnly, position) == 0) options.compareOnly.push_back(position);
  }
  options.overRead = invocation.integer("--over-read", options.overRead, 0, ir::kUnifiedBufferBytes);
  options.deadline = invocation.deadline;
  return options;
}

}  // namespace lanesmith::cli
