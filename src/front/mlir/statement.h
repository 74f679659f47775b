// Ops as they are written, whatever their dialect and whether their form is custom or generic.
#pragma once

#include <string_view>
#include <vector>

#include "front/mlir/cursor.h"
#include "ir/syntax.h"

namespace lanesmith::front::mlir {

/// A use or a definition of a value. A use has no `type` where its form writes none.
struct Typed {
  std::string_view name;
  std::string_view type;
};

/// `%name`, or `%name:count`.
struct ResultGroup {
  std::string_view name;
  int64_t count = 1;
};

struct Statement;

struct Block {
  std::vector<Typed> arguments;
  std::vector<Statement> statements;
};

struct Statement {
  std::string_view text;  ///< All of it.
  std::string_view at;    ///< Its name as written, for messages.
  std::string_view name;  ///< With its dialect.
  const ir::OpSyntax* syntax = nullptr;
  std::vector<ResultGroup> results;
  std::vector<Typed> operands;    ///< In the order of the generic form.
  std::vector<int64_t> segments;  ///< The operands in each slot, for a custom form.
  std::vector<std::string_view> resultTypes;
  std::vector<Entry> attributes;
  std::vector<Block> regions;
};

/// Parses a function's body, from `{` to `}`.
[[nodiscard]] Block parseBody(const Source& source, std::string_view body);

/// Reads `%name: type, ...)`, with any attributes and locations.
[[nodiscard]] std::vector<Typed> parseArguments(Cursor& cursor);

}  // namespace lanesmith::front::mlir
