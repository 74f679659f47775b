// The custom assembly syntax of ops, as data: one table in syntax/ drives the reader and the printer.
// docs/input.md describes the table's notation.
#pragma once

#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace lanesmith::ir {

/// One element of a form.
struct Piece {
  enum class Kind : uint8_t {
    Literal,
    Operand,      ///< `%name`, of the slot `text`.
    MixedList,    ///< `&name`: `[%a, 4]`, as operands and the attribute `static_name`.
    OperandType,  ///< `$name`: of the slot's next operand. `$*`, with no `text`: of all that are left.
    ResultType,   ///< `$>`
    Attribute,    ///< `@name`
    Dictionary,   ///< `{}`: the attributes that the form does not place.
    Group,        ///< `<? ?>`, at most once; or `<* *>`, which is `repeated`.
  };
  /// How an attribute is printed. Every style is read.
  enum class Style : uint8_t { Quoted, Bare, Angled, Qualified };

  Kind kind = Kind::Literal;
  std::string text;
  bool spaced = false;    ///< Printed after a space.
  bool repeated = false;  ///< `...` after an operand or a result type: a list of one or more.
  Style style = Style::Quoted;
  size_t slot = 0;
  std::vector<Piece> pieces;
};

/// The operands that share a name in a form.
struct Slot {
  std::string name;
  std::string impliedType;  ///< `%name:index`
  std::string otherType;    ///< `%name:index|i16`: the operand may have this type instead.
  size_t fewest = 0;
  size_t most = 0;
  bool untyped = false;  ///< `%name!`: left out of `$*`.
};

struct CustomForm {
  std::vector<Piece> pieces;
  std::vector<Slot> slots;  ///< In the order of the generic form.
};

struct AttributeSyntax {
  std::string type;  ///< `unit`, `bool`, `i32`, `elements`, `cases`, or a mnemonic such as `#pto.pipe`.
  std::vector<std::string> cases;  ///< The generic form writes the index of one of these.
  std::map<std::string, std::string, std::less<>> aliases;  ///< Other spellings of its values.
};

struct OpSyntax {
  /// Tried in order. An op with none has only the generic form.
  std::vector<CustomForm> forms;
  std::map<std::string, AttributeSyntax, std::less<>> attributes;
  std::map<std::string, std::string, std::less<>> renamedAttributes;
  /// The types of the results that a form leaves out. `$>` repeats the first result's.
  std::vector<std::string> impliedResults;
  /// The generic form has `operandSegmentSizes`. The IR keeps it only where types cannot stand in for it.
  enum class Segments : uint8_t { None, Inferred, Kept };
  Segments segments = Segments::None;
  std::string unsupported;  ///< What kind of op this is, if it is of a kind that is refused.
  bool guessed = false;     ///< No row names the op itself.

  [[nodiscard]] const AttributeSyntax& attribute(std::string_view name) const;
};

/// Stands for an operand in a mixed list.
inline constexpr int64_t kDynamic = std::numeric_limits<int64_t>::min();
/// The attribute that says how many operands each slot has, where their types alone cannot.
inline constexpr std::string_view kSegmentSizes = "operandSegmentSizes";

/// The row that names `op`, or else the one with the longest matching `prefix*`, or null.
[[nodiscard]] const OpSyntax* syntaxOf(std::string_view op);

}  // namespace lanesmith::ir
