#include "ir/op_kind.h"

#include "harness/catch.h"
#include "ir/barrier.h"
#include "ir/syntax.h"

namespace lanesmith::ir {

TEST_CASE("the table of kinds is in order, and each op in it can be read") {
  CHECK(kOpKinds.back().kind == OpKind::Scaffolding);
  for (size_t position = 0; const auto& [kind, names] : kOpKinds) {
    CHECK(static_cast<size_t>(kind) == position++);
    for (const std::string_view name : names) {
      // These have regions, which the parser reads by hand, or no text at all.
      if (name.empty() || isA(name, OpKind::Loop, OpKind::PlainScope) || name == "lanesmith.undef") continue;
      INFO(name);
      CHECK(isA(name, kind));
      const OpSyntax* syntax = syntaxOf(name);
      REQUIRE(syntax != nullptr);
      CHECK(!syntax->guessed);
      CHECK(syntax->unsupported.empty());
    }
  }
}

TEST_CASE("a name is a dialect and a mnemonic") {
  CHECK(dialectOf("pto.vmi.vadd") == Dialect::Vmi);
  CHECK(dialectOf("pto.vmin") == Dialect::Vpto);
  CHECK(dialectOf("arithmetic.addi") == Dialect::Other);
  CHECK(dialectOf("") == Dialect::Other);
  CHECK(mnemonicOf("pto.vmi.vadd") == "vadd");
  CHECK(mnemonicOf("lanesmith.undef") == "lanesmith.undef");
  CHECK(spelling(Dialect::Vmi) == "pto.vmi");
  CHECK(!isA("", OpKind::Floor));
  CHECK(!isA("pto.vlds_", OpKind::Load));
}

TEST_CASE("a barrier orders the accesses that its kind names, and no others") {
  const std::array<std::string, kAccessGroups> groups{"VLD", "VST", "LD", "ST"};
  const std::array<std::string, kAccessGroups> units{"V", "V", "S", "S"};
  for (const std::string kind :
       {"VV_ALL", "VST_VLD", "VLD_VST", "VST_VST", "VS_ALL", "VST_LD", "VLD_ST", "VST_ST", "SV_ALL", "ST_VLD",
        "LD_VST", "ST_VST", "SS_ALL", "ST_LD", "LD_ST", "ST_ST", "ALL"}) {
    for (uint8_t earlier = 0; earlier < kAccessGroups; ++earlier) {
      for (uint8_t later = 0; later < kAccessGroups; ++later) {
        INFO(kind << " between " << groups[earlier] << " and " << groups[later]);
        const bool isNamed = kind == groups[earlier] + "_" + groups[later];
        CHECK(barrierOfKind(kind).orders(AccessGroup{earlier}, AccessGroup{later}) ==
              (isNamed || kind == units[earlier] + units[later] + "_ALL"));
        CHECK((barrierBetween(AccessGroup{earlier}, AccessGroup{later}) == kind || !isNamed));
      }
    }
  }
}

}  // namespace lanesmith::ir
