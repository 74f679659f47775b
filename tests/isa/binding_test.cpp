#include <algorithm>
#include <array>
#include <set>

#include "harness/catch.h"
#include "isa/isa.h"

namespace lanesmith::isa {
namespace {

using ir::Element;
using ir::Type;
using testing::hasText;

const Isa& isa() {
  static const Isa builtin = Isa::builtin();
  return builtin;
}

Form convert(Element from, Element to, std::vector<ir::Attribute> attributes) {
  return {
      "pto.vcvt", {Type::vreg(from), Type::mask(ir::bytes(from))}, {Type::vreg(to)}, std::move(attributes)};
}

Form merge(Element element, int maskBytes) {
  return {
      "pto.vor", {Type::vreg(element), Type::vreg(element), Type::mask(maskBytes)}, {Type::vreg(element)}};
}

Form store(const std::string& dist) {
  const Type index = Type::scalar(Element::Index);
  return {"pto.vsts",
          {Type::vreg(Element::F32), Type::pointer(Element::F32), index, Type::mask(4)},
          {},
          {{"dist", dist}}};
}

TEST_CASE("an illegal form says what would be legal") {
  const std::vector<std::pair<Form, std::string>> cases{
      {convert(Element::F32, Element::E4M3, {{"rnd", "F"}, {"sat", "SAT"}, {"part", "P0"}}),
       "'rnd' must be R, A, H or Z here, not F"},
      {convert(Element::F32, Element::F16, {{"rnd", "R"}, {"sat", "SAT"}, {"part", "P0"}}),
       "'part' must be EVEN or ODD here, not P0"},
      {convert(Element::F32, Element::F16, {{"rnd", "R"}, {"part", "ODD"}}),
       "'sat' is missing; it must be SAT or NOSAT"},
      {convert(Element::F16, Element::F32, {{"rnd", "R"}, {"part", "ODD"}}),
       "this form takes no attribute 'rnd'"},
      {convert(Element::F16, Element::F32, {{"part", "ODD"}, {"colour", 1}}),
       "this form takes no attribute 'colour'"},
      {convert(Element::E4M3, Element::F16, {}), "f8E4M3FN converts to f32, not to f16"},
      {merge(Element::F16, 4), "the granularity of 'mask' must be b16 here, not b32"},
      {{"pto.vnot", {Type::vreg(Element::F16), Type::mask(2)}, {Type::vreg(Element::F32)}},
       "the element type of 'y' must be f16 here, not f32"},
      {{"pto.vnot", {Type::vreg(Element::F16)}, {}}, "takes (a: register, mask: mask) -> (y: register), not"},
      {store("PK2"), "'dist' must be NORM_B8, "},
      {store("MRG4CHN_B8"), "unsupported: the A5 lacks MRG4CHN_B8"},
      {{"pto.mad_acc"}, "unsupported: it belongs to the cube unit"},
      {{"pto.vadd2"}, "unknown op 'pto.vadd2'"},
  };
  for (const auto& entry : cases) {
    CHECK_THROWS_WITH(isa().bind(entry.first, ir::Language::Pto, Location::inFile("k.pto", 3, 5)),
                      hasText("k.pto:3:5: error: ") && hasText(entry.second));
    CHECK_FALSE(isa().find(entry.first));
  }
}

TEST_CASE("masks are untyped in CCE, and for the types that PTOAS does not check") {
  CHECK(isa().bind(merge(Element::F16, 4), ir::Language::Cce).traits().maskLaneBytes == 2);
  CHECK(isa().bind(merge(Element::E4M3, 4)).traits().maskLaneBytes == 1);
}

TEST_CASE("traits come from what a spec does") {
  const Traits& packed = isa().bind(store("PK_B64")).traits();
  CHECK((packed.stores && !packed.loads && !packed.pure() && packed.needsScope && !packed.ignoresMask));
  CHECK(packed.alignment == 32);
  CHECK(packed.maskOperand == 3);
  CHECK(packed.maskLaneBytes == 8);
  CHECK(isa().bind(store("1PT_B32")).traits().ignoresMask);

  const Traits& odd = isa().bind(convert(Element::F16, Element::F32, {{"part", "ODD"}})).traits();
  CHECK(odd.pure());
  CHECK((odd.maskBits[2] && !odd.maskBits[0] && odd.maskBits.count() == 64));
}

TEST_CASE("the forms of an op are listed with their standing") {
  std::set<std::string> listed;
  size_t narrowings = 0;
  for (const LegalForm& legal : isa().forms("pto.vcvt", std::array{Element::F32, Element::E4M3})) {
    if (legal.form.results[0].element != Element::E4M3) continue;
    ++narrowings;
    if (legal.listed) listed.insert(std::get<std::string>(legal.form.attributes[0].value));
  }
  CHECK(narrowings == size_t{4} * 2 * 4);
  CHECK(listed == std::set<std::string>{"R"});
  CHECK(isa().forms("pto.vldsx2", std::array{Element::F32}).size() == size_t{3} * 2);
  CHECK(isa().forms("pto.nothing", std::array{Element::F32}).empty());
}

TEST_CASE("the hash follows the text") {
  CHECK(Isa::builtin().hash() == isa().hash());
  CHECK(Isa::parse({{"a.spec", "let A = 1"}}).hash() != Isa::parse({{"a.spec", "let A = 2"}}).hash());
}

}  // namespace
}  // namespace lanesmith::isa
