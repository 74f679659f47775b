#include "driver/optimize/workbench.h"

#include <algorithm>
#include <filesystem>
#include <numeric>

#include <fmt/format.h>

#include "emit/ave.h"
#include "emit/cce.h"
#include "emit/mlir.h"
#include "emit/saturation.h"
#include "exec/naming.h"
#include "ir/integers.h"
#include "opt/optimizer.h"
#include "prove/diagnose/traps.h"
#include "rules/ave_names.h"
#include "search/lift/scopes.h"
#include "search/lift/signature.h"
#include "search/lift/tidy.h"

namespace lanesmith::driver {
namespace {

/// About a second.
constexpr int64_t kLintWork = 10'000'000;

/// Without the marks that tell `spliceMlir` what to print.
ir::Function unmarked(ir::Function function) {
  for (ir::Op* scope : ir::scopesOf(function.body)) scope->attributes.clear();
  return function;
}

ir::Function withScopes(const isa::Isa& isa, const ir::Function& function) {
  return lift::hasLogicalSignature(function) ? lift::lowerSignature(function)
                                             : lift::encloseVectorCode(isa, function);
}

analysis::ArgumentFacts factsOf(const exec::Program& program, const prove::Options& options,
                                bool expectsAlignment) {
  analysis::ArgumentFacts facts;
  for (const auto& [position, each] : prove::restrictionsOf(program, options))
    facts[position] = {each.range, each.multiple};
  for (int position = 0; expectsAlignment && position < std::ssize(program.function().body.arguments);
       ++position) {
    const ir::Type& type = program.function().argumentType(position);
    if (!isIntegerScalar(type)) continue;
    auto& [range, alignment] =
        facts.try_emplace(position, analysis::ArgumentFact{ir::valuesOf(type.element)}).first->second;
    if (range.size() > analysis::kPointerAlignment)
      alignment = std::lcm(alignment, analysis::kPointerAlignment);
  }
  return facts;
}

/// What `lint` tells of `function`. Only one that has an unset value is worth running.
std::vector<prove::Finding> warningsOf(const isa::Isa& isa, const ir::Function& function,
                                       prove::Options options) {
  bool hasUnset = false;
  ir::walk(function.body, [&](const ir::Op& op) { hasUnset |= op.name == "lanesmith.undef"; });
  if (!hasUnset) return prove::traps(isa, function);
  options.mostWork = options.mostSolverEffort = kLintWork;
  return prove::lint(isa, function, options).findings;
}

}  // namespace

Target defaultTarget(const ir::Function& source, std::string_view text) {
  if (source.language != ir::Language::Cce) return Target::Vpto;
  return emit::dialectOf(text) == emit::Dialect::AscendC ? Target::AscendC : Target::Cce;
}

bool hasInstruction(Target target, const isa::Form& form) {
  return target != Target::Ave || rules::aveHas(form);
}

prove::Options narrowedBy(const prove::Verdict& verdict, prove::Options options) {
  std::ranges::copy(verdict.narrowing.required, std::back_inserter(options.assume));
  return options;
}

bool Selection::changesAnything() const {
  return tidyAll || std::ranges::any_of(plans, [](const auto& plan) { return plan.has_value(); });
}

Workbench::Workbench(const isa::Isa& isa, const cost::Timing& timing, const NamedText& file,
                     const ir::Function& source, const OptimizeOptions& options, const Strategy& strategy)
    : isa_(isa),
      timing_(timing),
      file_(file),
      options_(options),
      source_(isa, source),
      arguments_(factsOf(source_, options.proof, strategy.expectsAlignment)),
      scoped_(withScopes(isa, strategy.restated != nullptr ? *strategy.restated : source)),
      prepared_(lift::prepare(isa, opt::specialize(isa, scoped_, arguments_), arguments_, strategy.rote,
                              strategy.grouping,
                              options.proof.nansEqual ? lift::Nans::Equal : lift::Nans::Distinct)) {}

bool Workbench::inputIsOutput() const {
  switch (scoped_.language) {
    case ir::Language::Cce:
      return options_.destination || options_.target == defaultTarget(source(), file_.text);
    case ir::Language::AscendNpu: return options_.target == Target::Ave;
    case ir::Language::Pto: break;
  }
  return options_.target == Target::Vpto;
}

bool Workbench::mayStay(size_t site) const {
  const auto isWritable = [&](const ir::Op* op) {
    if (analysis().instruction(*op) == nullptr) return true;
    const isa::Form form = isa::Form::of(prepared_->function, *op);
    return std::ranges::none_of(form.operands, ir::isLogical) && hasInstruction(options_.target, form);
  };
  return std::ranges::all_of(lifted().sites[site].runs.front().stores, [&](const ir::Op* store) {
    return isWritable(store) && std::ranges::all_of(lift::cone(analysis(), store->operands), isWritable);
  });
}

void Workbench::tell(const std::string& progress) const {
  if (options_.progress) options_.progress(progress);
}

std::optional<ir::Function> Workbench::assemble(const Selection& selection) const {
  std::vector<lift::Plan> plans;
  std::set<const ir::Op*> rewritten;
  for (size_t site = 0; site < selection.plans.size(); ++site) {
    if (!selection.plans[site]) continue;
    plans.push_back(*selection.plans[site]);
    rewritten.insert(lifted().sites[site].scope);
  }
  ir::Function function = lift::generate(analysis(), plans);
  const auto originals = ir::scopesOf(scoped_.body);
  const auto prepared = ir::scopesOf(prepared_->function.body);
  for (size_t i = 0; ir::Op * scope : ir::scopesOf(function.body)) {
    const ir::Op& original = *originals[i];
    if (!rewritten.contains(prepared[i++]) && !selection.tidyAll) {
      *scope = original;
      continue;
    }
    lift::tidy(isa_, function, *scope, lift::Hoist::LoadsToo);
    emit::markRewritten(*scope);
    const search::RegisterCount had = lift::pressureOf(scoped_, original);
    const search::RegisterCount limit{std::max(had.vectors, ir::kVectorRegisters),
                                      std::max(had.masks, ir::kAllocatableMaskRegisters)};
    if (!lift::pressureOf(function, *scope).fits(limit)) return std::nullopt;
  }
  if (lift::hasLogicalSignature(source())) lift::openScope(function);
  return function;
}

cost::Cost Workbench::predict(ir::Function function, bool defaultOnly, const Deadline& deadline) const {
  cost::Options options = options_.cost;
  options.defaultOnly = defaultOnly;
  options.deadline = deadline;
  return cost::predict(timing_, exec::Program(isa_, unmarked(std::move(function))), options);
}

std::string Workbench::print(const ir::Function& function) const {
  if (function.language == ir::Language::Pto && options_.target == Target::Vpto)
    return emit::spliceMlir(file_.text, function);
  const ir::Function whole =
      unmarked(isCpp(options_.target) ? function : emit::withExplicitSaturation(function));
  switch (options_.target) {
    case Target::Vpto: return emit::printMlir(whole);
    case Target::Generic: return emit::printMlir(whole, emit::Form::Generic);
    case Target::Cce:
    case Target::AscendC:
      return emit::printCce(isa_, opt::withNarrowScalars(isa_, whole), dialectOf(options_.target));
    case Target::Ave: break;
  }
  return function.language == ir::Language::AscendNpu ? emit::spliceAve(file_.text, whole)
                                                      : emit::printAve(whole);
}

ir::Function Workbench::readAgain(const std::string& text) const {
  front::ReadOptions read = options_.read;
  if (source().language == ir::Language::Cce) {
    // The text may still have the input's includes, and helpers that nothing calls any more.
    read.includeFolders.insert(read.includeFolders.begin(),
                               std::filesystem::absolute(file_.name).parent_path());
    if (!source().bodySpan.empty() && read.function.find(source().name) == std::string::npos)
      read.function = source().name;
  }
  return front::readFunction({"<optimized>", text}, read);
}

std::optional<Destination> Workbench::ownBody() const {
  if (!isCpp(options_.target) || source().language != ir::Language::Cce || source().bodySpan.empty())
    return std::nullopt;
  const emit::Dialect dialect = dialectOf(options_.target);
  const emit::Place place(file_.text, source(), dialect);
  Destination body{[=, this](const ir::Function& function) { return place.print(isa_, function); },
                   [=, this](const emit::Version& version) {
                     return emit::withHeader(place.replace({version}).appliedTo(file_.text), file_.text,
                                             dialect);
                   },
                   [this](const std::string& text) { return readAgain(text); }};
  for (const ir::ValueId argument : source().body.arguments)
    body.arguments.push_back(source().values[argument].name);
  return body;
}

prove::Verdict Workbench::prove(const ir::Function& target, const prove::Options& proof) const {
  try {
    return prove::verify(source_, exec::Program(isa_, target), proof);
  } catch (const LimitExceeded& error) {
    return {prove::Unknown{error.message()}};
  }
}

std::optional<std::string> Workbench::newWarning(const Attempt& proved) const {
  const std::vector<prove::Finding> own =
      warningsOf(isa_, proved.function, narrowedBy(proved.verdict, options_.proof));
  if (own.empty()) return std::nullopt;
  const std::vector<prove::Finding> old = warningsOf(isa_, source(), options_.proof);
  for (const prove::Finding& each : own) {
    if (std::ranges::count(old, each.check, &prove::Finding::check) == 0) return each.message;
  }
  return std::nullopt;
}

/// The callers of a function in a library are not known, so it must stay right for those that pass one buffer
/// twice.
Attempt Workbench::attemptInPlace(const ir::Function& function, const prove::Options& proof) const {
  Attempt attempt;
  try {
    attempt.body = destination_->print(opt::withNarrowScalars(isa_, unmarked(function)));
    attempt.text = destination_->place({attempt.body});
    attempt.function = destination_->read(attempt.text);
  } catch (const Error& error) {
    if (!options_.destination) throw;
    return {.verdict = {prove::Unknown{error.message()}}};
  }
  attempt.verdict = prove(attempt.function, proof);
  if (!attempt.verdict.proved() || !options_.destination) return attempt;
  if (const std::optional<std::string> warning = newWarning(attempt))
    return {.verdict = {prove::Unknown{"lint would warn of it, and not of the original: " + *warning}}};
  const auto lost = lostInPlace(attempt.function, attempt.verdict);
  if (lost.empty()) return attempt;
  return {.verdict = {prove::Unknown{
              fmt::format("it is wrong where {} and {} are one buffer, and the original is not",
                          lost.front().first, lost.front().second)}}};
}

std::vector<std::pair<std::string, std::string>> Workbench::lostInPlace(const ir::Function& target,
                                                                        const prove::Verdict& proof) const {
  const prove::Options narrowed = narrowedBy(proof, options_.proof);
  std::vector<std::pair<std::string, std::string>> names;
  for (const auto& [input, output] : prove::lostInPlace(source_, exec::Program(isa_, target), narrowed))
    names.emplace_back(exec::nameOf(source(), input), exec::nameOf(source(), output));
  return names;
}

Attempt Workbench::attempt(const ir::Function& function, const Deadline& deadline,
                           std::optional<int64_t> mostSolverEffort) const {
  prove::Options proof = options_.proof;
  proof.deadline = deadline;
  proof.mostSolverEffort = mostSolverEffort;
  if (destination_ && !function.isLogical()) return attemptInPlace(function, proof);
  Attempt attempt{.function = unmarked(function)};
  // A kernel that is still partly logical is a step on the way, and is never written.
  if (!function.isLogical()) {
    attempt.text = print(function);
    attempt.function = readAgain(attempt.text);
  }
  attempt.verdict = prove(attempt.function, proof);
  return attempt;
}

}  // namespace lanesmith::driver
