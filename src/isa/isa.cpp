#include "isa/isa.h"

#include <algorithm>
#include <unordered_set>

#include <fmt/format.h>

#include "isa/language/builtins.h"
#include "isa/specs.h"
#include "support/digest.h"

namespace lanesmith::isa {
namespace {

constexpr std::string_view kSuffix = ".spec";

std::unique_ptr<Instruction::Bound> build(const Isa::Specs& specs, const Form& form, ir::Language language,
                                          const Location& where) {
  const auto candidates = specs.of(form.name);
  if (candidates.empty()) throw Error(where, specs.whyUnknown(form.name));
  std::string mismatch;
  try {
    if (const auto found = match(specs.library, candidates, form, language))
      return compile(specs.library, *found, form);
    mismatch = explainMismatch(specs.library, candidates, form, language);
  } catch (const Refusal& refusal) {
    mismatch = fmt::format("{}: {}", form.name, refusal.what());
  } catch (const Error& error) {
    const std::string note = diagnostic(where, "note", fmt::format("while binding {}", spelling(form)));
    throw Error(error.where(), fmt::format("{}\n{}", error.message(), note));
  }
  throw Error(where, mismatch);
}

}  // namespace

Isa::Specs::Specs(std::vector<NamedText> files) : library(std::move(files)) {
  for (const OpSpec& spec : library.declarations().ops) {
    for (const std::string_view name : spec.names) {
      const auto [entry, added] = ops.try_emplace(fmt::format("{}.{}", spec.dialect, name));
      if (added) names.push_back(entry->first);
      entry->second.push_back(&spec);
    }
  }
}

std::span<const OpSpec* const> Isa::Specs::of(std::string_view name) const {
  const auto found = ops.find(name);
  return found == ops.end() ? std::span<const OpSpec* const>() : found->second;
}

std::string Isa::Specs::whyUnknown(std::string_view name) const {
  for (const auto& [pattern, reason] : library.declarations().unsupported) {
    const std::string_view stem = std::string_view(pattern).substr(0, pattern.find('*'));
    if (stem.size() < pattern.size() ? name.starts_with(stem) : name == stem) {
      return fmt::format("{} is unsupported: {}", name, reason);
    }
  }
  return fmt::format("unknown op '{}'", name);
}

void Instruction::evaluate(Machine& machine, std::span<const Value* const> operands,
                           std::span<Value> results) const {
  try {
    bound_->tape.run(machine, operands, results);
  } catch (const LimitExceeded&) {
    throw;
  } catch (const Error& error) {
    if (error.where().file) throw;
    throw Error(location_, error.message());
  }
}

const Traits& Instruction::traits() const { return bound_->traits; }

Isa Isa::builtin() {
  std::vector<NamedText> files = embedded::specs();
  std::erase_if(files, [](const NamedText& file) { return !file.name.ends_with(kSuffix); });
  for (NamedText& file : files) file.name.insert(0, "specs/");
  return parse(std::move(files));
}

Isa Isa::load(const std::string& folder) {
  std::vector<NamedText> files = readFolder(folder, kSuffix);
  if (files.empty())
    throw Error(Location::inFile(folder), fmt::format("this folder has no {} files", kSuffix));
  return parse(std::move(files));
}

Isa Isa::parse(std::vector<NamedText> files) { return Isa(std::make_shared<const Specs>(std::move(files))); }

Instruction Isa::bind(const ir::Function& function, const ir::Op& op) const {
  return bind(Form::of(function, op), function.language, op.location);
}

Instruction Isa::bind(const Form& form, ir::Language language, const Location& where) const {
  Specs::Cache& cache = language == ir::Language::Pto ? specs_->typedMasks : specs_->untypedMasks;
  {
    const std::scoped_lock lock(specs_->mutex);
    if (const auto found = cache.find(form); found != cache.end()) return {*found->second, where};
  }
  auto bound = build(*specs_, form, language, where);
  const std::scoped_lock lock(specs_->mutex);
  return {*cache.try_emplace(form, std::move(bound)).first->second, where};
}

std::optional<LegalForm> Isa::find(const Form& form) const {
  const auto found = match(specs_->library, specs_->of(form.name), form, ir::Language::Pto);
  if (!found) return std::nullopt;
  return LegalForm{form, found->listed, found->evidence().evidence};
}

std::vector<std::string> Isa::opNames() const { return specs_->names; }

std::vector<LegalForm> Isa::forms(std::string_view op, std::span<const ir::Element> elements) const {
  std::vector<LegalForm> legal;
  std::unordered_set<Form, FormHash> seen;
  for (const OpSpec* spec : specs_->of(op)) {
    for (const Form& form : candidateForms(specs_->library, *spec, op, elements)) {
      if (!seen.insert(form).second) continue;
      if (auto found = find(form)) legal.push_back(std::move(*found));
    }
  }
  return legal;
}

std::string Isa::hash() const {
  std::string all;
  for (const NamedText& file : specs_->library.files()) all += file.text;
  return digest(all);
}

}  // namespace lanesmith::isa
