// The small tree that Clang's instantiated AST is translated to. Templates, overloads, references, members
// and captures are gone: what is left is C with explicit addresses, loads and conversions.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ir/program.h"
#include "support/error.h"

namespace lanesmith::front::cce {

struct Type;

/// A member, a base or an element.
struct Field {
  std::string name;  ///< Empty for a base, and `[3]` for an element.
  int64_t offset = 0;
  const Type* type = nullptr;
  std::optional<int64_t> constant;  ///< What it always holds, if that is known.
  std::optional<int64_t> likely;    ///< A guess at that, on which nothing may rely.
};

struct Type {
  enum class Kind : uint8_t { Void, Integer, Float, Pointer, Register, Mask, Align, Aggregate, Other };
  Kind kind = Kind::Other;
  /// Of a scalar, of a register's lanes, or of what a pointer points at (U8 if that is no number). Integers
  /// are I1, S8..S64 or U8..U64.
  ir::Element element = ir::Element::U8;
  /// Of a pointer, if it has a qualifier.
  std::optional<ir::Space> space;
  /// The bytes that a copy moves: none for an empty class.
  int64_t bytes = 0;
  std::string name;

  // Only an extracted function needs these.
  std::vector<Field> fields;      ///< Of an aggregate: those that the unit names.
  const Type* pointee = nullptr;  ///< Of a reference or a pointer, unless it points into memory.
  bool isReference = false;
  bool pointsAtConstant = false;

  [[nodiscard]] bool is(Kind other) const { return kind == other; }
};

enum class Operator : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  And,
  Or,
  Xor,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Equal,
  NotEqual,
};

struct Node {
  /// Each comment lists the children.
  enum class Kind : uint8_t {
    Nothing,      ///< An empty statement, or an initializer that leaves its object uninitialised.
    Unsupported,  ///< An error, `text`, if it is reached.
    Constant,     ///< The bits `number`. A register or a mask is all zeros.
    Variable,     ///< The address of variable `number`.
    Temporary,    ///< initializer. The address of a new object.
    Pure,         ///< value. An error, `text`, if it has an effect.
    Require,      ///< condition. A fault, `text`, where it is false.
    Offset,       ///< address [, index]. Adds `number` bytes, times the index.
    Load,         ///< address.
    Assign,       ///< address, value. Gives the address.
    Update,       ///< address, operand, formula. Assigns the formula's value, and gives the address.
    PostUpdate,   ///< The same, but it gives the old value.
    Old,          ///< In a formula: what the object holds.
    Operand,      ///< In a formula: the operand, which is evaluated first of all.
    Convert,      ///< value.
    Negate,       ///< value.
    Binary,       ///< left, right. Applies `op`.
    Conditional,  ///< condition, then, else: of an `if` or of `?:`.
    Comma,        ///< Any number. Gives the last one's value.
    Call,         ///< The arguments of function `number`.
    Construct,    ///< The arguments of constructor `number`, less `this`.
    Members,      ///< Member nodes, which initialise one object.
    Member,       ///< initializer, of the part at offset `number`.
    Intrinsic,    ///< The arguments of the intrinsic `text`.
    Declare,      ///< initializer, of variable `number`, which is called `text`.
    Initialize,   ///< address, initializer, of an object of `type`.
    Block,        ///< Statements. Their variables end with the block.
    Cleanup,      ///< body, destructor call. The call is made however the body is left.
    Loop,         ///< condition, body, step.
    DoLoop,       ///< condition, body, step. The first test is skipped.
    Switch,       ///< value, then statements and labels.
    Case,         ///< The label for `number`.
    Default,
    Break,
    Continue,
    Return,       ///< [value].
    VectorScope,  ///< body.
    Attempt,  ///< statement, fallback. The fallback runs instead, unless the statement is plain arithmetic.
    Forget,   ///< address. The object of `type` there gets unknown contents.
  };
  Kind kind = Kind::Nothing;
  const Type* type = nullptr;
  Location location;
  std::vector<Node> children;
  int64_t number = 0;
  std::string text;
  Operator op = Operator::Add;
  /// The node gives the address of an object of `type`.
  bool isAddress = false;
  /// Of an Offset or a Call: its last child is evaluated first.
  bool isBackward = false;
};

struct Function {
  std::string name;
  Location location;
  /// Declare nodes with no children. `this` comes first, and references are pointers.
  std::vector<Node> parameters;
  const Type* result = nullptr;
  Node body;
  /// Offsets into the main file: of the definition, its `{`, and the byte after its `}`. All are 0 if the
  /// body has no text that stands for it alone.
  size_t begin = 0;
  size_t bodyBegin = 0;
  size_t end = 0;
};

/// A variable that exists before an extracted function starts: `this`, a parameter or a local.
struct Root {
  int64_t variable = 0;
  std::string name;
  const Type* type = nullptr;
  bool isUnknown = true;  ///< Otherwise it starts uninitialised.
  bool isUsedLater = false;
  bool isLocal = false;
};

/// A kernel, which comes first, and the functions that it may call. Nodes point into `types`.
struct Unit {
  Unit() = default;
  Unit(Unit&&) = default;
  Unit& operator=(Unit&&) = default;

  std::deque<Type> types;
  std::deque<Function> functions;
  std::vector<Node> statics;  ///< Declare nodes, of the variables that last as long as the kernel.
  /// Of an extracted function, which has these in place of parameters.
  std::vector<Root> roots;
  /// The constants from outside it that its text names, as Constant nodes with that name as their `text`.
  std::vector<Node> constants;
  /// By the name of a variable or a member: the words of the code that sets it before the scope.
  std::map<std::string, std::string> origins;
  std::vector<ir::StaticArm> staticArms;
  bool lacksNewCode = false;  ///< Of some patch, only the original was read.
  bool isPart = false;        ///< It is one vector scope, and not a whole C++ function.
};

}  // namespace lanesmith::front::cce
