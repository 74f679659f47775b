// How each intrinsic's arguments map to an op. The built-in header, the reader and the printer all come from
// this one table.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "front/cce/options.h"
#include "ir/program.h"

namespace lanesmith::front::cce {

struct Parameter {
  enum class Role : uint8_t {
    Register,
    Mask,
    Align,
    Pointer,
    Offset,   ///< In elements of the pointer, or with `inBytes` in bytes. Under POST_UPDATE, its step.
    Lane,     ///< A scalar of the type of the lanes.
    Integer,  ///< Converted to `passed`, and given to the op as `held`.
    Zero,     ///< An integer that has a model only if it is 0.
    Packed,   ///< An integer whose bits below `split` are `operand`, and the others `highOperand`.
    Option,   ///< Gives `attribute`; or, as a number, `operand`; or nothing.
    Mode,     ///< MODE_MERGING selects between the op's result and the old destination.
  };
  static constexpr int kNone = -1;

  Role role = Role::Register;
  std::string name;
  /// A parameter with both is a variable that the intrinsic reads and then overwrites.
  int operand = kNone;
  int result = kNone;

  ir::Element passed = ir::Element::S32;
  ir::Element held = ir::Element::I32;
  bool inBytes = false;
  int split = 0;
  int highOperand = kNone;

  const Family* family = nullptr;
  std::string attribute;
  std::string only;  ///< The one option that this form takes.
  bool isOptional = false;

  [[nodiscard]] bool is(Role other) const { return role == other; }
};

struct Intrinsic {
  enum class Lanes : uint8_t { Any, Signed, Unsigned };

  std::string name;
  std::string op;
  std::vector<Parameter> parameters;
  std::optional<Parameter> returned;
  std::vector<ir::Attribute> attributes;  ///< Those that the name implies.
  /// The width of the lanes that its masks govern, if its name gives one. Otherwise it is that of the first
  /// register operand.
  int laneBytes = 0;
  int zeroOperand = Parameter::kNone;  ///< An operand that no parameter gives, and that is 0.
  Lanes lanes = Lanes::Any;            ///< Of the first register operand.
  /// MODE_MERGING has a known meaning: each lane of the result comes from the same lane of the operands.
  bool isLaneWise = false;

  [[nodiscard]] int operandCount() const;
  [[nodiscard]] int resultCount() const;
  /// Such as `vadd(dst, a, b, mask[, MODE])`.
  [[nodiscard]] std::string usage() const;
};

/// Overloads share a name. Where several have the same op, the printer prefers the first.
[[nodiscard]] const std::vector<Intrinsic>& intrinsics();

}  // namespace lanesmith::front::cce
