#pragma once

#include <optional>
#include <vector>

#include "isa/language/item.h"

namespace lanesmith::isa {

/// A set of spec files, parsed and checked, with the value of each global name.
class Library {
 public:
  /// Throws a located `Error`.
  explicit Library(std::vector<NamedText> files);
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;

  [[nodiscard]] const std::vector<NamedText>& files() const { return files_; }
  [[nodiscard]] const Declarations& declarations() const { return declarations_; }
  [[nodiscard]] std::string_view spelling(Name name) const { return declarations_.names[name]; }
  [[nodiscard]] const Item* global(Name name) const { return globals_[name] ? &*globals_[name] : nullptr; }

  /// The name `op`.
  [[nodiscard]] Name opVariable() const { return op_; }
  /// The name `vpto`.
  [[nodiscard]] Name vptoVariable() const { return vpto_; }
  /// The name that `argument`, in the `<>` of a type, gives to a parameter, if it does.
  [[nodiscard]] std::optional<Name> parameterOf(const std::optional<Expression>& argument) const;

 private:
  class Checker;

  std::vector<NamedText> files_;
  Declarations declarations_;
  std::vector<std::optional<Item>> globals_;
  Name op_ = 0;
  Name vpto_ = 0;
};

}  // namespace lanesmith::isa
