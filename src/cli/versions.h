// What `verify` has to do for functions that were taken out of the code around them.
#pragma once

#include <functional>

#include "cli/inputs.h"
#include "driver/validate/validate.h"

namespace lanesmith::cli {

using Comparison = std::function<driver::Validation(const ir::Function& source, const ir::Function& target)>;

/// `Norm::Compute` of `Norm::Compute<half>#2`.
[[nodiscard]] std::string definitionOf(const std::string& name);

/// Whether `instance` has template arguments, and `other` differs from it in nothing else.
[[nodiscard]] bool isSameTemplate(const std::string& instance, const std::string& other);
/// The instance that has this name, of the template that `other` is an instance of. Throws `Error`.
[[nodiscard]] ir::Function readInstance(const Invocation& invocation, const Kernel& other,
                                        const std::string& name);

/// Pairs the arguments by name, and compares under each CTRL that the functions may start with. It stops at
/// the first verdict that is no proof.
[[nodiscard]] driver::Validation compareVersions(const Invocation& invocation, ir::Function source,
                                                 ir::Function target, const Comparison& compare);

/// The same, for each vector scope and each instance of a template that the command line leaves open.
[[nodiscard]] driver::Validation compareInstances(const Invocation& invocation, const Kernel& source,
                                                  const Kernel& target, const Comparison& compare);

}  // namespace lanesmith::cli
