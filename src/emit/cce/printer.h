// One function, or one of its vector scopes, as C++ statements.
#pragma once

#include <string>

#include "emit/cce/variables.h"
#include "front/cce/extracted.h"

namespace lanesmith::emit::cce {

class Printer {
 public:
  Printer(const isa::Isa& isa, const ir::Function& function, Style style, Comments comments = {});

  [[nodiscard]] std::string print() &&;
  /// The statements to follow `head`: the declaration that the function was read from.
  [[nodiscard]] Lines printBody(std::string_view head) &&;
  /// The function's one scope, from what `source` has where that starts. Nothing that is declared before the
  /// scope gets a name that is `avoided`.
  [[nodiscard]] Lines printScope(const front::cce::Extracted& source, bool opensScope,
                                 const Words& avoided) &&;

 private:
  /// Gives `argument` a name, and returns its declaration.
  std::string parameter(ir::ValueId argument);
  void functionBody(bool opensVectorScopes);

  const isa::Isa& isa_;
  const ClosedForms forms_;
  const ir::Function& function_;
  const Style style_;
  Blocks blocks_;
  Variables variables_;
};

}  // namespace lanesmith::emit::cce
