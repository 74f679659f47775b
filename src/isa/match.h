// Finds the part of the specs that a form falls under.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "isa/form.h"
#include "isa/language/evaluator.h"

namespace lanesmith::isa {

struct Match {
  const OpSpec* spec = nullptr;
  std::vector<const Block*> path;     ///< The op's block, then the forms taken.
  std::vector<Binding> bindings;      ///< Of type parameters, attributes and the names of clauses.
  std::vector<size_t> operandCounts;  ///< For each parameter.
  std::vector<size_t> resultCounts;
  bool listed = true;

  /// That of the innermost block which has one.
  [[nodiscard]] const Fact& evidence() const;
};

/// The first of `specs` that takes `form`.
[[nodiscard]] std::optional<Match> match(const Library& library, std::span<const OpSpec* const> specs,
                                         const Form& form, ir::Language language);

/// Why none does, and what would be legal.
[[nodiscard]] std::string explainMismatch(const Library& library, std::span<const OpSpec* const> specs,
                                          const Form& form, ir::Language language);

/// The forms that `spec` offers for the op `name`, with some repeats, and some that an earlier form hides.
[[nodiscard]] std::vector<Form> candidateForms(const Library& library, const OpSpec& spec,
                                               std::string_view name, std::span<const ir::Element> elements);

}  // namespace lanesmith::isa
