#include "ir/op_kind.h"

#include "harness/catch.h"
#include "ir/syntax.h"

namespace lanesmith::ir {

TEST_CASE("each op that has a kind is one that can be read") {
  for (int kind = 0; kind <= static_cast<int>(OpKind::BlockQuery); ++kind) {
    for (const std::string_view name : opsOf(static_cast<OpKind>(kind))) {
      INFO(name);
      const OpSyntax* syntax = syntaxOf(name);
      REQUIRE(syntax != nullptr);
      CHECK(!syntax->guessed);
      CHECK(syntax->unsupported.empty());
    }
  }
}

}  // namespace lanesmith::ir
