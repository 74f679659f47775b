#include <fmt/format.h>

#include "analysis/access.h"
#include "front/read.h"
#include "harness/catch.h"
#include "ir/scopes.h"

namespace lanesmith::analysis {
namespace {

const isa::Isa& builtin() {
  static const isa::Isa kIsa = isa::Isa::builtin();
  return kIsa;
}

/// A loop over `%i` from 0 to `%n` that carries the pointer `%p`, and holds `body`, which yields the next
/// one.
struct Raised {
  explicit Raised(std::string_view body)
      : function(front::readFunction({"test.pto", fmt::format(R"(
          !p = !pto.ptr<f32, ub>
          !v = !pto.vreg<64xf32>
          !m = !pto.mask<b32>
          func.func @kernel(%x: !p, %y: !p, %n: index) {{
            %c0 = arith.constant 0 : index
            %c1 = arith.constant 1 : index
            %c64 = arith.constant 64 : index
            pto.vecscope {{
              %all = pto.pset_b32 "PAT_ALL" : !m
              %end = scf.for %i = %c0 to %n step %c1 iter_args(%p = %x) -> (!p) {{
                %at = arith.muli %i, %c64 : index
                {}
              }}
            }}
            return
          }})",
                                                              body)})) {}

  [[nodiscard]] const Statement& loop() const { return std::get<LoopNest>(nest).body.back(); }

  const ir::Function function;
  OpTable ops{builtin(), function};
  Evolution evolution{ops, function, {{2, {{0, 100}}}}};
  std::variant<LoopNest, Refusal> nest = raise(ops, function, evolution, ir::scopesOf(function.body));
};

}  // namespace

TEST_CASE("an index is a polynomial with a range and an alignment") {
  const Atom row = Atom::counter(1, 16);
  const Atom stride = Atom::value(2, {0, 1024}, 16);
  const Index address = row * Index(stride) * 2 + 64;
  CHECK((address.stride(row) == Index(stride) * 2));
  CHECK(address.alignment() == 32);
  CHECK((address.range() == Range{64, 64 + 15 * 2048}));
  CHECK((address - address).asConstant() == 0);
  CHECK(!(row * Index(row)).stride(row));
  CHECK(!address.over(4));
}

TEST_CASE("ranges settle quotients and extremes where they can") {
  const Index count = Atom::value(1, {0, 1000});
  CHECK(((count - quotient(count, 64) * 64).range() == Range{0, 63}));
  CHECK((quotient(count * 64 + 63, 64) == count));
  CHECK((minimum(count, 1000) == count));
  CHECK((minimum(count, 999) != count));
  CHECK((wrapped(count, ir::Element::U16) == count));
  CHECK((wrapped(count, ir::Element::U8) != count));
}

TEST_CASE("an op's class comes from its spec") {
  const OpTable ops(builtin(), {});
  const ir::Type vector = ir::Type::vreg(ir::Element::F32);
  const ir::Type mask = ir::Type::mask(4);
  CHECK(ops.of({"pto.vadd", {vector, vector, mask}, {vector}}).is(OpClass::LaneWise));
  CHECK(ops.of({"pto.vcadd", {vector, mask}, {vector}}).is(OpClass::CrossLane));
  CHECK(ops.of({"pto.vbitcast", {vector}, {ir::Type::vreg(ir::Element::U8)}}).is(OpClass::Bitcast));
  const OpInfo& load = ops.of({"pto.vlds",
                               {ir::Type::pointer(ir::Element::F32), ir::Type::scalar(ir::Element::Index)},
                               {vector},
                               {{"dist", "BRC_B32"}}});
  CHECK(load.is(OpClass::Load));
  CHECK(load.extent == 4);
}

TEST_CASE("a carried pointer and a computed offset have the same closed form") {
  const Raised raised(R"(%a = pto.vlds %p[%c0] : !p -> !v
                         %b = pto.vlds %x[%at] : !p -> !v
                         %next = pto.addptr %p, %c64 : !p -> !p
                         scf.yield %next : !p)");
  const Block& body = raised.loop().body;
  REQUIRE(body.size() == 2);
  CHECK((body[0].address() == body[1].address()));
  CHECK((body[0].address().stride(*raised.loop().counter) == Index(256)));
  CHECK((raised.loop().trips.range() == Range{0, 100}));
}

TEST_CASE("a store one register ahead of a load ties each trip to the next") {
  const auto copyTo = [](std::string_view to) {
    return fmt::format(R"(%a = pto.vlds %x[%at] : !p -> !v
                          %ahead = arith.addi %at, %c64 : index
                          pto.vsts %a, {}, %all : !v, !p, !m
                          scf.yield %p : !p)",
                       to);
  };
  CHECK(tripsAreIndependent(Raised(copyTo("%x[%at]")).loop()));
  CHECK(tripsAreIndependent(Raised(copyTo("%y[%ahead]")).loop()));
  const Raised shifted(copyTo("%x[%ahead]"));
  const std::vector<Access> accesses = accessesIn(shifted.loop().body);
  CHECK((dependenceDistances(accesses[1], accesses[0], *shifted.loop().counter) == Range{1, 1}));
  CHECK(!tripsAreIndependent(shifted.loop()));
}

TEST_CASE("a pointer whose step grows has no nest") {
  const Raised raised(R"(%a = pto.vlds %p[%c0] : !p -> !v
                         %next = pto.addptr %p, %at : !p -> !p
                         scf.yield %next : !p)");
  REQUIRE(std::holds_alternative<Refusal>(raised.nest));
  CHECK(std::get<Refusal>(raised.nest).op->name == "pto.vlds");
}

}  // namespace lanesmith::analysis
