// Facts about the integer arguments, as C expressions.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "term/term.h"

namespace lanesmith::prove {

/// It is computed in 64 bits, with sign unless an operand is a `uint64_t`.
class Predicate {
 public:
  struct Name {
    size_t parameter = 0;
    size_t length = 0;  ///< Of its spelling.
    bool isUnsigned = false;
  };
  /// Finds the parameter whose name starts a text.
  using Lookup = std::function<std::optional<Name>(std::string_view)>;

  /// Throws `Error`.
  Predicate(const std::string& text, const Lookup& lookup);

  [[nodiscard]] term::Term holds(std::span<const term::Term> parameters) const;

  struct Value {
    std::function<term::Term(std::span<const term::Term>)> compute;
    bool isUnsigned = false;
  };

 private:
  Value value_;
};

}  // namespace lanesmith::prove
