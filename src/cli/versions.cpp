#include "cli/versions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "front/pairing.h"

namespace lanesmith::cli {
namespace {

/// The template arguments in a name such as `Norm::Compute<half>#2`, with their brackets.
std::string argumentsIn(const std::string& name) {
  const size_t open = name.find('<');
  return open == std::string::npos ? "" : name.substr(open, name.rfind('>') + 1 - open);
}

std::string withArguments(std::string name, const std::string& arguments) {
  return name.replace(name.find('<'), argumentsIn(name).size(), arguments);
}

}  // namespace

driver::Validation compareVersions(const Invocation& invocation, ir::Function source, ir::Function target,
                                   const Comparison& compare) {
  if (!front::isExtracted(source) && !front::isExtracted(target)) return compare(source, target);
  const std::optional<std::string> doubted = front::computedDifferently(source, target);
  front::pairByName(source, target);
  driver::Validation checked = compare(source, target);
  if (checked.verdict.proved() && !invocation.has("--ctrl") && front::isExtracted(source) &&
      front::isExtracted(target)) {
    source.entryCtrl = target.entryCtrl = ir::kCompiledCtrl;
    checked = compare(source, target);
    if (checked.verdict.proved())
      std::erase_if(checked.verdict.assumptions,
                    [](const std::string& each) { return each.starts_with("CCE starts with"); });
  }
  if (doubted && checked.verdict.proved()) {
    checked.verdict.outcome =
        prove::Unknown{fmt::format("{0} comes from code that has no model, and that code has changed. The "
                                   "functions are equivalent if {0} still has the same value",
                                   *doubted)};
  }
  checked.verdict.assumptions.push_back(fmt::format(
      "only the vector functions {} and {} are compared, and arguments of one name hold one value",
      source.name, target.name));
  return checked;
}

driver::Validation compareInstances(const Invocation& invocation, const Kernel& source, const Kernel& target,
                                    const Comparison& compare) {
  const auto isOpen = [&](const Kernel& kernel, const char* option) {
    return front::isExtracted(kernel.function) && !argumentsIn(kernel.function.name).empty() &&
           argumentsIn(invocation.text(option, invocation.text("--function"))).empty();
  };
  if (!isOpen(source, "--function") || !isOpen(target, "--target-function"))
    return compareVersions(invocation, source.function, target.function, compare);

  front::ReadOptions options = readOptions(invocation);
  options.function = withArguments(source.function.name, "");
  std::vector<std::string> proved;
  driver::Validation checked{.verdict = {prove::Unknown{"the source has no instance"}}};
  for (const ir::Function& instance : front::readFunctions(source.file, options)) {
    options.function = withArguments(target.function.name, argumentsIn(instance.name));
    // With a scope's number, the function is extracted as the source's is.
    if (options.function.find('#') == std::string::npos) options.function += "#1";
    checked = compareVersions(invocation, instance, front::readFunction(target.file, options), compare);
    if (!checked.verdict.proved()) return checked;
    proved.push_back(argumentsIn(instance.name));
  }
  checked.verdict.assumptions.push_back(
      fmt::format("the template arguments are one of {}", fmt::join(proved, ", ")));
  return checked;
}

}  // namespace lanesmith::cli
