// The functions that specs can call without defining them. docs/specs.md lists them.
#pragma once

#include <span>
#include <stdexcept>

#include "isa/language/item.h"

namespace lanesmith::isa {

using Arguments = std::span<const Item>;

/// A `refuse` that every execution of the form would reach. It is the op's fault, not the spec's.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Builtin {
  std::string_view name;
  size_t least = 0;  ///< Arguments.
  size_t most = 0;
  /// A misuse is an `Error` with no location.
  Item (*call)(Assembler&, Arguments) = nullptr;
};

[[nodiscard]] std::span<const Builtin> valueBuiltins();
[[nodiscard]] std::span<const Builtin> machineBuiltins();
[[nodiscard]] std::span<const Builtin> numericBuiltins();

/// A `when`, or bits that always count.
[[nodiscard]] Guarded toGuarded(Assembler& assembler, const Item& item);

}  // namespace lanesmith::isa
