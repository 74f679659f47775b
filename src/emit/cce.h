// Programs to C++: CCE's intrinsics, or Ascend C's register API.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "front/cce/extract.h"
#include "ir/program.h"
#include "isa/isa.h"

namespace lanesmith::emit {

enum class Dialect : uint8_t { Cce, AscendC };

struct Line {
  std::string code;
  std::string comment;  ///< With its `//`. It follows the code.
  int depth = 0;

  bool operator==(const Line&) const = default;
};
using Lines = std::vector<Line>;

/// A whole file that holds `function`. If the function was not read from C++ and CTRL matters to it, the code
/// clears bit 60 first and restores it last. Throws a located `Error` for an op that has no intrinsic.
[[nodiscard]] std::string printCce(const isa::Isa& isa, const ir::Function& function,
                                   Dialect dialect = Dialect::Cce);

/// Code to take the place of the author's.
struct Version {
  Lines body;
  std::vector<std::string> notes;  ///< The sentences of the comment above it.
  /// It is for these template arguments only. Empty for code that is no template.
  std::vector<front::cce::TemplateArgument> arguments;
  /// It is right only where this C++ condition holds. Empty if it always is.
  std::string guard;
};

struct Replacement {
  ir::Span span;
  std::string text;

  [[nodiscard]] std::string appliedTo(std::string_view file) const;
};

/// The braces of a function or of a vector scope, in the text of their file.
class Place {
 public:
  /// The body of a function that was read whole. It must have a `bodySpan`.
  Place(std::string_view text, const ir::Function& function, Dialect dialect);
  Place(std::string_view text, const front::cce::Site& site, Dialect dialect);

  /// Why no other code can be put here. Empty if it can.
  [[nodiscard]] std::string obstacle() const;

  /// The statements of a function that was read whole.
  [[nodiscard]] Lines print(const isa::Isa& isa, const ir::Function& function) const;
  /// The vector scope of `function`, which was made from `instance`, after the scalars that it needs. They
  /// are computed from the variables that the author's code has at this place.
  [[nodiscard]] Lines print(const isa::Isa& isa, const ir::Function& function,
                            const front::cce::Instance& instance) const;

  /// Equal bodies are written once. The author's code stays for whatever no version covers.
  [[nodiscard]] Replacement replace(const std::vector<Version>& versions) const;

 private:
  [[nodiscard]] Lines original() const;

  std::string_view text_;
  Dialect dialect_;
  ir::Span function_;
  ir::Span braces_;
  bool isScope_ = false;
  bool hasNeighbours_ = false;  ///< Its function has other scopes.
  std::string file_;
};

/// The dialect that the vector code of a file is written in.
[[nodiscard]] Dialect dialectOf(std::string_view text);

/// `text`, after the `#include` that code in `dialect` needs, unless `original` was in that dialect.
[[nodiscard]] std::string withHeader(std::string text, std::string_view original, Dialect dialect);

}  // namespace lanesmith::emit
