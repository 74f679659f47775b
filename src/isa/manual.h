// The specs, as people read them.
#pragma once

#include <string>
#include <vector>

#include "isa/isa.h"

namespace lanesmith::isa {

/// Some lines of a spec file.
struct Excerpt {
  Location where;
  std::string description;  ///< The comment above them.
  std::string text;
};

struct Explanation {
  std::string op;
  std::vector<Excerpt> declarations;
  std::vector<Excerpt> definitions;  ///< Of the constants and functions that those use.
  /// The evidence of each form, then what some results rest on besides.
  std::vector<Fact> facts;
};

/// `name` may lack its dialect: `vcvt`, `vmi.vcvt`. Throws `Error` if no op has it.
[[nodiscard]] Explanation explain(const Isa& isa, std::string_view name);

/// A Markdown table.
[[nodiscard]] std::string factTable(const std::vector<Fact>& facts);

/// Every op, in Markdown: the text of docs/instructions.md.
[[nodiscard]] std::string reference(const Isa& isa);

}  // namespace lanesmith::isa
