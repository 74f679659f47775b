// How each intrinsic's arguments map to an op. The built-in header, the reader and the printer all come from
// this one table, which is read from `specs/intrinsics.map`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "front/cce/options.h"
#include "ir/integers.h"
#include "ir/program.h"
#include "support/files.h"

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
  bool isVariable = false;  ///< An option that need not be known at compile time.
  int split = 0;
  int highOperand = kNone;

  const Family* family = nullptr;
  std::string attribute;
  std::string only;  ///< The one option that this form takes.
  bool isOptional = false;
  bool isPrinted = true;

  /// What the vendor's overloads demand, whatever the type of the lanes: a register's sign or its whole type,
  /// and what a pointer points at.
  ir::Sign sign = ir::Sign::Signless;
  std::string registerType;
  std::optional<ir::Element> pointee;

  [[nodiscard]] bool is(Role other) const { return role == other; }
};

struct Intrinsic {
  std::string name;
  std::string op;
  std::vector<Parameter> parameters;
  std::optional<Parameter> returned;
  std::vector<ir::Attribute> attributes;  ///< Those that the name implies.
  /// The width of the lanes that its masks govern, if its name gives one. Otherwise it is that of the first
  /// register operand.
  int laneBytes = 0;
  int zeroOperand = Parameter::kNone;  ///< An operand that no parameter gives, and that is 0.
  /// MODE_MERGING has a known meaning: each lane of the result comes from the same lane of the operands.
  bool isLaneWise = false;
  int mergedLanes = 0;  ///< Or it writes this many lanes, and keeps the others.

  /// The lanes on which the vendor's libraries call it, and those of its first result. Empty for any.
  std::vector<ir::Element> types;
  std::vector<ir::Element> resultTypes;
  std::vector<ir::Element> lackedTypes;  ///< The lanes for which it is known to have no overload.
  bool isCalled = true;                  ///< By some library of the vendor.
  bool movesBits = false;                ///< Lanes of another type of the same width give the same bits.
  bool isLogic = false;     ///< It is printed on integers, since Ascend C has it on no other lanes.
  std::string broadcastOp;  ///< The op that does the same with its scalar in a register.

  [[nodiscard]] int operandCount() const;
  [[nodiscard]] int resultCount() const;
  /// The first parameter in `role`, or null.
  [[nodiscard]] const Parameter* find(Parameter::Role role) const;
  /// The parameter whose element `types` speaks of: a register of data or, failing that, a pointer. Or null.
  [[nodiscard]] const Parameter* data() const;
  [[nodiscard]] bool takes(ir::Element lanes) const;
  [[nodiscard]] bool gives(ir::Element lanes) const;
  /// Such as `vadd(dst, a, b, mask[, MODE])`.
  [[nodiscard]] std::string usage() const;
};

inline constexpr const char* kIntrinsicsFile = "intrinsics.map";

/// Throws a located `Error`.
[[nodiscard]] std::vector<Intrinsic> parseIntrinsics(const NamedText& file);

/// Overloads share a name. Where several have the same op, the printer prefers the first.
[[nodiscard]] const std::vector<Intrinsic>& intrinsics();

/// Takes the table from a user's folder of specs, if that has one. To be called before any CCE is read.
void useIntrinsicsOf(const std::string& folder);

}  // namespace lanesmith::front::cce
