// Programs in SSA form. Op names, operand order and attribute names are those of PTOAS's generic form,
// whatever language a program was read from. Nothing here knows what an instruction means.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "ir/type.h"
#include "support/error.h"

namespace lanesmith::ir {

/// An index into `Function::values`.
using ValueId = uint32_t;

struct ValueInfo {
  Type type;
  std::string name;  ///< Without the `%`. May be empty or repeated: a printer makes names unique.
  /// For an argument that was a memref: that type, whose shape `type` does not keep.
  std::string memref;
  /// For an argument that stands for what code with no model has computed: the words of that code.
  std::string origin;
};

/// A unit attribute is 1, and a boolean is 0 or 1. The `value` of an `arith.constant` is an integer: for a
/// float type, its bits. An enumerator is its bare name: `PIPE_V`, `slt`.
using AttributeValue = std::variant<int64_t, std::string, std::vector<int64_t>>;

struct Attribute {
  std::string name;
  AttributeValue value;

  bool operator==(const Attribute&) const = default;
};

/// Byte offsets into the text that was read. Empty for an op that was built, or lowered from another
/// language.
struct Span {
  size_t begin = 0;
  size_t end = 0;
  /// The text stands for other ops too, as a call does for those it inlines, and cannot be replaced for one.
  bool shared = false;

  [[nodiscard]] bool empty() const { return begin == end; }
};

struct Op;

/// One block. Its last op is `scf.yield` or `func.return` where it gives values; otherwise that op is left
/// out.
struct Region {
  std::vector<ValueId> arguments;
  std::vector<Op> ops;
};

/// The ops with regions are `pto.vecscope` (no operands), `scf.for` (lower, upper, step, then the carried
/// values; the comparison is signed), `scf.if` (two regions, the second perhaps empty) and `scf.while`.
struct Op {
  std::string name;  ///< With its dialect: `pto.vlds`, `pto.vmi.vcvt`, `arith.addi`.
  std::vector<ValueId> operands;
  std::vector<ValueId> results;
  std::vector<Attribute> attributes;
  std::vector<Region> regions;
  Location location;
  Span span;

  [[nodiscard]] const AttributeValue* find(std::string_view attribute) const;
  /// The attribute, or `otherwise` if it is absent. Throws `Error` if it is of another kind.
  [[nodiscard]] std::string_view text(std::string_view attribute, std::string_view otherwise = {}) const;
  [[nodiscard]] int64_t integer(std::string_view attribute, int64_t otherwise = 0) const;
  void set(std::string_view attribute, AttributeValue value);

  /// An op of VMI, which has no cycles until it is lowered.
  [[nodiscard]] bool isLogical() const;
  /// It gives a register or a mask another type, and is no instruction.
  [[nodiscard]] bool isBitcast() const;
};

/// What a program was written in. It decides which typing rules apply.
enum class Language : uint8_t { Pto, Cce, AscendNpu };

/// The CTRL register of a kernel that has just been launched, as read on a board. Bits 3, 48 and 60 are set.
inline constexpr uint64_t kLaunchCtrl = 0x1001'0000'0000'0008;
/// PTOAS and AscendNPU IR then clear bit 60, so that each conversion decides its own saturation.
inline constexpr uint64_t kCompiledCtrl = kLaunchCtrl & ~(uint64_t{1} << 60);

/// What a reader saw in the source text that does not change the program's meaning, and that lint warns of.
struct Remark {
  std::string check;  ///< The name of lint's check.
  Location location;
  std::string message;
};

/// An arm of an `if` of the C++ source that is decided at compile time.
struct StaticArm {
  Location location;
  std::string words;  ///< Its tokens, after those of its condition.
  bool isTaken = false;
};

struct Function {
  std::string name;
  Language language = Language::Pto;
  uint64_t entryCtrl = kCompiledCtrl;  ///< The CTRL register on entry. The reader decides it.
  std::vector<ValueInfo> values;
  Region body;  ///< Its arguments are the function's.
  std::vector<Type> resultTypes;
  /// Of an extracted function: the variable that each result is left in, named as an argument would be.
  std::vector<std::string> resultNames;
  Location location;
  Span span;
  Span bodySpan;                     ///< From `{` to `}`.
  std::vector<std::string> markers;  ///< Its unit attributes, such as `pto.entry`.
  /// Some op had an `overflow` or `fastmath` flag other than `none`, which lets a compiler change its result.
  bool hadLaxFlags = false;
  std::vector<Remark> remarks;
  std::vector<StaticArm> staticArms;  ///< Of an extracted function, and of those that it calls.

  [[nodiscard]] const Type& typeOf(ValueId value) const { return values[value].type; }
  [[nodiscard]] std::vector<Type> typesOf(std::span<const ValueId> ids) const;
  [[nodiscard]] const Type& argumentType(int position) const { return typeOf(body.arguments.at(position)); }
  [[nodiscard]] std::vector<Type> argumentTypes() const { return typesOf(body.arguments); }
  /// Whether some op in it is.
  [[nodiscard]] bool isLogical() const;
  ValueId addValue(Type type, std::string valueName = {});
};

/// Calls `visit` on each op of `region`, in order, and before the ops nested in it.
template <typename RegionType, typename Visit>
void walk(RegionType& region, const Visit& visit) {
  for (auto& op : region.ops) {
    visit(op);
    for (auto& nested : op.regions) walk(nested, visit);
  }
}

}  // namespace lanesmith::ir
