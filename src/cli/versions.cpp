#include "cli/versions.h"

#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "front/pairing.h"
#include "front/template_changes.h"

namespace lanesmith::cli {
namespace {

/// The template arguments in a name such as `Norm::Compute<half>#2`, with their brackets.
std::string argumentsIn(const std::string& name) {
  const size_t open = name.find('<');
  return open == std::string::npos ? "" : name.substr(open, name.rfind('>') + 1 - open);
}

std::string scopeIn(const std::string& name) { return name.substr(std::min(name.find('#'), name.size())); }

bool isVariant(const ir::Function& function) {
  return std::ranges::count(function.markers, front::kVariantMarker) > 0;
}

/// One of the two versions, and the name that the command line has for it.
struct Version {
  const Invocation& invocation;
  const Kernel& kernel;
  std::string asked;

  /// Whether the function has that part of a name, and the command line does not give it.
  [[nodiscard]] bool leavesOpen(std::string (*partIn)(const std::string&)) const {
    return front::isExtracted(kernel.function) && !partIn(kernel.function.name).empty() &&
           partIn(asked).empty();
  }

  [[nodiscard]] std::vector<ir::Function> read(const std::string& suffix, bool withVariants) const {
    if (!front::isExtracted(kernel.function)) return {kernel.function};
    front::ReadOptions options = readOptions(invocation);
    options.function = definitionOf(kernel.function.name) + suffix;
    options.withVariants = withVariants;
    return front::readFunctions(kernel.file, options);
  }

  [[nodiscard]] std::vector<ir::Function> readAll(bool withVariants) const {
    return read(argumentsIn(asked) + scopeIn(asked), withVariants);
  }
};

std::set<std::string> scopesOf(const std::vector<ir::Function>& functions) {
  std::set<std::string> scopes;
  for (const ir::Function& function : functions) scopes.insert(scopeIn(function.name));
  return scopes;
}

struct Pair {
  std::string key;  ///< Such as `<half>#2`.
  ir::Function source;
  ir::Function target;

  [[nodiscard]] bool isGuess() const { return isVariant(source) && isVariant(target); }
  [[nodiscard]] bool isUnchanged() const { return front::isUnchanged(source, target); }
};

/// Whether it shows that the target may not replace the source.
bool refutes(const prove::Verdict& verdict) {
  const auto* faulty = std::get_if<prove::Faulty>(&verdict.outcome);
  return faulty != nullptr ? faulty->side == prove::Side::Target : verdict.witness() != nullptr;
}

/// A proof of several pairs rests on what any of them does.
driver::Validation joined(driver::Validation all, driver::Validation one) {
  if (!all.verdict.proved()) return one;
  const auto add = [](std::vector<std::string>& known, const std::vector<std::string>& more) {
    for (const std::string& each : more) {
      if (std::ranges::count(known, each) == 0) known.push_back(each);
    }
  };
  add(all.verdict.assumptions, one.verdict.assumptions);
  add(all.verdict.narrowing.required, one.verdict.narrowing.required);
  return all;
}

/// The pairs that are the same code are only listed, unless all are. A guess counts only if it is decided.
driver::Validation comparePairs(const Invocation& invocation, const std::vector<Pair>& pairs,
                                front::TemplateChanges changes, const Comparison& compare) {
  std::vector<std::string> proved;
  std::vector<std::string> unchanged;
  const bool hasChanged = !std::ranges::all_of(pairs, &Pair::isUnchanged);
  driver::Validation all{pairs.front().source, pairs.front().target};
  std::optional<driver::Validation> undecided;
  for (const Pair& pair : pairs) {
    const bool isListed = pair.isUnchanged() && (hasChanged || pair.isGuess());
    if (isListed && !pair.isGuess()) unchanged.push_back(pair.key);
    if (isListed) changes.noteCompared(pair.source, pair.target);
    if (isListed || (pair.isGuess() && !proved.empty() && !changes.isNew(pair.source, pair.target))) continue;
    if (undecided && invocation.deadline.passed()) break;
    driver::Validation one{pair.source, pair.target};
    try {
      one = compareVersions(invocation, pair.source, pair.target, compare);
    } catch (const OutOfTime& late) {
      one.verdict.outcome = prove::Unknown{late.what()};
    } catch (const Error& error) {
      if (!pair.isGuess()) throw;
      one.verdict.outcome = prove::Unknown{error.what()};
    }
    if (pair.isGuess() ? refutes(one.verdict) : one.verdict.witness() != nullptr) return one;
    if (one.verdict.proved()) {
      changes.noteCompared(pair.source, pair.target);
      proved.push_back(pair.key);
      all = joined(std::move(all), std::move(one));
    } else if (!undecided && (!pair.isGuess() || proved.empty())) {
      undecided = std::move(one);
    }
  }
  if (undecided) return *undecided;
  if (const std::optional<std::string> doubt = changes.doubt()) all.verdict.outcome = prove::Unknown{*doubt};
  std::string covered = fmt::format("the instance is one of {}", fmt::join(proved, ", "));
  if (!unchanged.empty())
    covered += fmt::format("; or one of {}, which have not changed and are not checked for faults",
                           fmt::join(unchanged, ", "));
  all.verdict.assumptions.push_back(std::move(covered));
  return all;
}

}  // namespace

std::string definitionOf(const std::string& name) { return name.substr(0, name.find_first_of("<#")); }

bool isSameTemplate(const std::string& instance, const std::string& other) {
  return !argumentsIn(instance).empty() && definitionOf(instance) == definitionOf(other) &&
         scopeIn(instance) == scopeIn(other);
}

ir::Function readInstance(const Invocation& invocation, const Kernel& other, const std::string& name) {
  // With a scope's number, the function is extracted as its other version is.
  const std::string scope = scopeIn(name);
  return Version{invocation, other}.read(argumentsIn(name) + (scope.empty() ? "#1" : scope), false).front();
}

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
  const std::string own = definitionOf(source.name);
  const std::string other = definitionOf(target.name);
  checked.verdict.assumptions.push_back(
      fmt::format("only the vector functions {} are compared, and arguments of one name hold one value",
                  own == other ? "named " + own : own + " and " + other));
  return checked;
}

driver::Validation compareInstances(const Invocation& invocation, const Kernel& source, const Kernel& target,
                                    const Comparison& compare) {
  const Version ours{invocation, source, invocation.text("--function")};
  const Version theirs{invocation, target, invocation.text("--target-function", ours.asked)};
  const bool byArguments = ours.leavesOpen(argumentsIn) && theirs.leavesOpen(argumentsIn);
  const bool byScope = ours.leavesOpen(scopeIn) || theirs.leavesOpen(scopeIn);
  if (!byArguments && !byScope) return compareVersions(invocation, source.function, target.function, compare);

  const std::vector<ir::Function> sources = ours.readAll(byArguments);
  const std::vector<ir::Function> targets = theirs.readAll(byArguments);
  if (byScope && scopesOf(sources) != scopesOf(targets)) {
    throw Error(target.function.location,
                "the two functions do not have the same number of vector scopes; choose one of each, with "
                "--function 'NAME#1' and --target-function");
  }
  const auto keyOf = [&](const ir::Function& function) {
    return (byArguments ? argumentsIn(function.name) : "") + (byScope ? scopeIn(function.name) : "");
  };
  std::vector<Pair> pairs;
  for (const ir::Function& instance : sources) {
    const std::string key = keyOf(instance);
    if (std::ranges::count(pairs, key, &Pair::key) > 0) continue;
    if (const auto namesake = std::ranges::find(targets, key, keyOf); namesake != targets.end()) {
      pairs.push_back({key, instance, *namesake});
    } else if (!isVariant(instance)) {
      const std::string scope = scopeIn(byScope ? instance.name : target.function.name);
      pairs.push_back({key, instance, readInstance(invocation, target, argumentsIn(instance.name) + scope)});
    }
  }
  return comparePairs(invocation, pairs,
                      byArguments ? front::TemplateChanges(sources, targets) : front::TemplateChanges({}, {}),
                      compare);
}

}  // namespace lanesmith::cli
