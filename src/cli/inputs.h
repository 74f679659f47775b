// The options that several commands share, and what they load.
#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "front/read.h"
#include "isa/isa.h"
#include "prove/options.h"

namespace lanesmith::cli {

/// `own`, then `--function`, `--arg`, `-I` and `-D`.
[[nodiscard]] std::vector<Option> withKernelOptions(std::vector<Option> own);
/// `own`, then `--assume` and `--infer`.
[[nodiscard]] std::vector<Option> withPreconditionOptions(std::vector<Option> own);
/// `own`, then those and the options that add or drop an assumption.
[[nodiscard]] std::vector<Option> withAssumptionOptions(std::vector<Option> own);

/// The specs of `--specs`, or the built-in ones.
[[nodiscard]] isa::Isa loadIsa(const Invocation& invocation);

[[nodiscard]] front::ReadOptions readOptions(const Invocation& invocation);

struct Kernel {
  NamedText file;
  ir::Function function;
};
/// What to do with a function that has several vector scopes, if none is named.
enum class Scopes : uint8_t { Refuse, First };
/// `function`, if given, takes the place of `--function`, and the file must have it.
[[nodiscard]] Kernel loadKernel(const Invocation& invocation, const std::string& path,
                                const std::string& function = {}, Scopes scopes = Scopes::Refuse);
/// Every function of the file that no other calls, or the one of `--function`.
[[nodiscard]] std::vector<ir::Function> loadFunctions(const Invocation& invocation, const std::string& path);

/// The position of the argument that `name` gives by name or by position. Throws `Error`.
[[nodiscard]] int findArgument(const ir::Function& function, std::string_view name);

/// Every `--arg`, resolved against `function`. Throws `Error`.
[[nodiscard]] std::map<int, prove::Constraint> parseArguments(const Invocation& invocation,
                                                              const ir::Function& function);

/// `--arg`, the assumption options and the deadline.
[[nodiscard]] prove::Options proofOptions(const Invocation& invocation, const ir::Function& source);

}  // namespace lanesmith::cli
