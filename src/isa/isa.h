#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "ir/program.h"
#include "isa/form.h"
#include "isa/machine.h"
#include "support/files.h"

namespace lanesmith::isa {

/// One op's spec, with its types and attributes filled in. Cheap to copy, and safe to share between threads.
/// It must not outlive its `Isa`.
class Instruction {
 public:
  struct Bound;
  Instruction(const Bound& bound, Location location) : bound_(&bound), location_(std::move(location)) {}

  /// Overwrites `results`, which has one entry for each result of the op. Throws a located `Error` for
  /// operand values that the spec does not support.
  void evaluate(Machine& machine, std::span<const Value* const> operands, std::span<Value> results) const;

  [[nodiscard]] const Traits& traits() const;

 private:
  const Bound* bound_;
  Location location_;
};

/// The specs: every op but those with regions, their terminators and `func.call`. Safe to share between
/// threads.
class Isa {
 public:
  [[nodiscard]] static Isa builtin();
  /// Reads the `.spec` files below `folder`. Throws `Error`.
  [[nodiscard]] static Isa load(const std::string& folder);
  [[nodiscard]] static Isa parse(std::vector<NamedText> files);

  /// Throws a located `Error` for an unknown or unsupported op, attribute or form, and for a type mismatch.
  [[nodiscard]] Instruction bind(const ir::Function& function, const ir::Op& op) const;
  [[nodiscard]] Instruction bind(const Form& form, ir::Language language = ir::Language::Pto,
                                 const Location& where = {}) const;
  /// The form with its standing, if PTOAS accepts it and it has a spec. Much cheaper than a first `bind`.
  [[nodiscard]] std::optional<LegalForm> find(const Form& form) const;

  /// Every op that has a spec, with its dialect, in the order of the files.
  [[nodiscard]] std::vector<std::string> opNames() const;
  /// The forms of `op` whose type parameters are among `elements`, with and without each optional operand and
  /// result; none if it has no spec. Masks have their natural granularity, and attributes that have a default
  /// are spelled out. Where a spec takes any integer, such as a logical vector's length, these are samples.
  [[nodiscard]] std::vector<LegalForm> forms(std::string_view op,
                                             std::span<const ir::Element> elements) const;

  /// Changes whenever the meaning of any spec may have.
  [[nodiscard]] std::string hash() const;

  struct Specs;
  /// For the files of this folder.
  [[nodiscard]] const Specs& specs() const { return *specs_; }

 private:
  explicit Isa(std::shared_ptr<const Specs> specs) : specs_(std::move(specs)) {}
  std::shared_ptr<const Specs> specs_;
};

}  // namespace lanesmith::isa
