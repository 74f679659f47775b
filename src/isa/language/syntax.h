// Spec files as trees. docs/specs.md describes the language.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "ir/type.h"
#include "isa/machine.h"
#include "support/error.h"
#include "support/files.h"

namespace lanesmith::isa {

struct Position {
  const NamedText* file = nullptr;
  int line = 0;
  int column = 0;

  [[nodiscard]] Location location() const { return Location::inFile(file->name, line, column); }
};

/// Runs `action`, and puts an `Error` that has no location at `position`.
template <typename Action>
auto locating(const Position& position, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    if (error.where().file) throw;
    throw Error(position.location(), error.message());
  }
}

using Name = uint32_t;

/// Numbers each distinct name, from 0. The spellings must outlive it.
class Names {
 public:
  Name intern(std::string_view spelling) {
    const auto [entry, added] = numbers_.try_emplace(spelling, static_cast<Name>(spellings_.size()));
    if (added) spellings_.push_back(spelling);
    return entry->second;
  }
  [[nodiscard]] std::string_view operator[](Name name) const { return spellings_[name]; }
  [[nodiscard]] size_t size() const { return spellings_.size(); }

 private:
  std::unordered_map<std::string_view, Name> numbers_;
  std::vector<std::string_view> spellings_;
};

enum class Operator : uint8_t {
  LogicalOr,
  LogicalAnd,
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  In,
  Range,
  Or,
  Xor,
  And,
  ShiftLeft,
  ShiftRight,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
};

struct Expression {
  enum class Kind : uint8_t {
    Integer,
    Text,
    Variable,
    List,
    Comprehension,  ///< `[parts[0] for name in parts[1]]`
    Negate,
    Complement,
    Not,
    Binary,
    Choice,  ///< `parts[0] ? parts[1] : parts[2]`
    Call,    ///< Of `parts[0]`.
    Index,
    View,  ///< `parts[0]` in lanes of `integer` bits.
  };
  Kind kind = Kind::Integer;
  Position position;
  std::vector<Expression> parts;
  Operator op = Operator::Add;
  Name name = 0;
  int64_t integer = 0;
  std::string_view text;
};

struct Statement {
  enum class Kind : uint8_t { Let, Assign, Evaluate, For, Repeat, If, Rely, Return };
  Kind kind = Kind::Evaluate;
  Position position;
  std::vector<Name> names;  ///< That it declares.
  Expression target;        ///< Of an assignment, or the name that a `repeat` carries.
  Expression value;
  std::vector<Statement> body;
  std::vector<Statement> otherwise;
};

struct Clause {
  enum class Kind : uint8_t { Member, Equal, Condition, Attribute, Unlisted, Unsupported };
  /// For an attribute with no list of values.
  enum class Sort : uint8_t { Integer, Text, Integers };

  Kind kind = Kind::Condition;
  Position position;
  std::vector<Name> names;
  std::optional<Expression> value;
  std::optional<Expression> fallback;  ///< An attribute's default.
  Sort sort = Sort::Text;
  bool head = false;  ///< Of a form, where a name with no value yet is an attribute.
  std::string_view message;
};

/// The body of an op or of a form.
struct Block {
  Position position;
  int lastLine = 0;
  std::string label;  ///< Such as `vsts PK4_B32`.
  std::vector<Clause> clauses;
  std::vector<Statement> before;  ///< The statements above the forms.
  std::vector<Block> forms;
  std::vector<Statement> after;
  std::optional<Fact> evidence;
  std::optional<Pipe> pipe;
};

struct Parameter {
  enum class Count : uint8_t { One, Optional, Any };
  Name name = 0;
  Count count = Count::One;
  ir::Type::Kind kind = ir::Type::Kind::Scalar;
  std::optional<ir::Space> space;
  std::optional<Expression> lanes;    ///< Of a logical vector or mask.
  std::optional<Expression> element;  ///< For a mask, the bytes of a lane.
};

struct OpSpec {
  std::string_view dialect;
  std::vector<std::string_view> names;
  std::vector<Parameter> operands;
  std::vector<Parameter> results;
  Block body;
};

/// A `def`, or a `let` outside any block.
struct Definition {
  Position position;
  int lastLine = 0;
  Name name = 0;
  bool isFunction = false;
  std::vector<Name> parameters;
  std::vector<Statement> body;
};

struct FactSpec {
  Position position;
  Name name = 0;
  Fact fact;
};

struct Unsupported {
  std::string pattern;  ///< An op's full name, or a prefix and `*`.
  std::string_view reason;
};

/// A special register that outlives a kernel.
struct StateSpec {
  std::string_view name;
  std::string_view meaning;
  bool isScratch = false;
};

/// It points into the files that it was read from.
struct Declarations {
  Names names;
  std::deque<OpSpec> ops;
  std::deque<Definition> definitions;
  std::deque<FactSpec> facts;
  std::vector<Unsupported> unsupported;
  std::vector<StateSpec> state;
};

/// The strings that `expression` is, or that it lists.
[[nodiscard]] std::vector<std::string_view> stringsOf(const Expression& expression);

/// Adds the declarations of `file`. Throws a located `Error`.
void parseSpec(const NamedText& file, Declarations& into);

/// Throws `Error` unless `name` is as VPTO spells a pipe.
[[nodiscard]] Pipe pipeNamed(std::string_view name);

}  // namespace lanesmith::isa
