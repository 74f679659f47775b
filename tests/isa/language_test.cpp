#include <fmt/format.h>

#include "harness/catch.h"
#include "isa/test_machine.h"

namespace lanesmith::isa {
namespace {

using term::Term;
using testing::hasText;

const ir::Type kWord = ir::Type::scalar(ir::Element::I32);

/// The op `t.f(a, b) -> y` on 32-bit scalars. `body` starts at line 4.
Isa withBody(std::string_view body, std::string_view rest = "") {
  return Isa::parse(
      {{"t.spec", fmt::format("dialect t\nop f(a: i32, b: i32) -> y: i32\n  evidence tested \"x\"\n{}\n{}",
                              body, rest)}});
}

struct Outcome {
  Term result;
  std::set<std::string> facts;
};

Outcome call(const Isa& isa, term::Pool& pool, Term a, Term b) {
  TestMachine machine(
      pool, [&](int width, term::Symbol symbol) { return pool.variable(width, symbol); }, &Term::value);
  return {machine.run(isa.bind({"t.f", {kWord, kWord}, {kWord}}), {{{a}}, {{b}}}, 1)[0].terms[0],
          machine.facts};
}

uint64_t valueOf(std::string_view body, uint64_t a, uint64_t b, std::string_view rest = "") {
  term::Pool pool;
  return call(withBody(body, rest), pool, term::constant(32, a), term::constant(32, b)).result.value();
}

TEST_CASE("operators bind as documented") {
  CHECK(valueOf("  y = a + b * 2 << 1", 1, 3) == 14);
  CHECK(valueOf("  y = zext(a & 1 == 0, 32)", 2, 0) == 1);
  CHECK(valueOf("  y = a > b ? a\n    : b", 0xffffffff, 3) == 0xffffffff);
  CHECK(valueOf("  y = slt(a, b) ? b : a", 0xffffffff, 3) == 3);
  CHECK(valueOf("  y = join([a[8..16], a[0..8], b[0..16]])", 0x1234, 0xabcd) == 0xabcd3412);
}

TEST_CASE("loops, lists and functions are unrolled") {
  CHECK(valueOf("  y = a\n  for i in 1..4: y = y * i + b", 1, 1) == 16);
  CHECK(valueOf("  y = power(a, 5)", 3, 0, "def power(x, n) = n == 1 ? x : x * power(x, n - 1)") == 243);
  CHECK(valueOf("  y = Last", 0, 0, "let Last = Squares[3]\nlet Squares = [i * i for i in 0..4]") == 9);
}

TEST_CASE("conditions, indices and counts may depend on run time") {
  const std::string_view branch = "  y = a\n  if b == 0\n    y = a + 1\n  else if b == 1\n    y = a + 2";
  CHECK(valueOf(branch, 10, 0) == 11);
  CHECK(valueOf(branch, 10, 1) == 12);
  CHECK(valueOf(branch, 10, 2) == 10);
  CHECK(valueOf("  y = [a, a + 1, a + 2][b]", 10, 2) == 12);
  CHECK(valueOf("  y = [a, a + 1, a + 2][b]", 10, 3) == 0);
  CHECK(valueOf("  let sum = a\n  repeat i in b with sum: sum = sum + i\n  y = sum", 100, 5) == 110);
}

TEST_CASE("a fact is relied on only where it is reached") {
  const Isa isa = withBody("  y = b == 0 ? given(rare, a) : a", "fact rare assumed \"s\" \"x\"");
  term::Pool pool;
  const Term one = term::constant(32, 1);
  CHECK_FALSE(call(isa, pool, one, one).facts.contains("rare"));
  CHECK(call(isa, pool, one, term::constant(32, 0)).facts.contains("rare"));
  CHECK(call(isa, pool, one, pool.variable(32, {})).facts.contains("rare"));
}

TEST_CASE("an open fact takes its first alternative in a run, and none in a proof") {
  for (const char* body : {"  y = choose(unsettled, a, b)", "  y = unknown(unsettled, a, b)"}) {
    const Isa isa = withBody(body, "fact unsettled open \"s\" \"x\"");
    term::Pool running;
    term::Pool proving(term::Pool::Mode::Prove);
    CHECK(call(isa, running, term::constant(32, 1), term::constant(32, 2)).result.is(1));
    CHECK_FALSE(call(isa, proving, term::constant(32, 1), term::constant(32, 2)).result.isConstant());
  }
}

TEST_CASE("unspecified bits are new each time") {
  term::Pool pool;
  const Term zero = term::constant(32, 0);
  const Isa isa = withBody("  y = const(unspecified, 32) ^ const(unspecified, 32)");
  CHECK_FALSE(call(isa, pool, zero, zero).result.isConstant());
  CHECK(isa.bind({"t.f", {kWord, kWord}, {kWord}}).traits().arbitrary);
}

TEST_CASE("a bad spec gets a located error") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"  y = a +* b", "t.spec:4:10: error: expected an expression, found '*'"},
      {"  y = (a", "t.spec:4:7: error: this bracket is never closed"},
      {"  y = \"a", "t.spec:4:7: error: this string does not end"},
      {"\ty = a", "t.spec:4:1: error: indent with spaces"},
      {" y = a", "t.spec:4:2: error: this indentation matches no"},
      {"  y = c", "t.spec:4:7: error: 'c' is not defined"},
      {"  y = 99999999999999999999", "t.spec:4:7: error: expected an integer of 64 bits"},
      {"  y = [a, b][2]", "t.spec:4:7: error: index 2 is outside 0..2"},
      {"  y = a + a[0..8]", "t.spec:4:9: error: expected 32 bits, found 8 bits"},
      {"  y = a + (1 << 40)", "does not fit in 32 bits"},
      {"  y = 1 / 0", "t.spec:4:9: error: cannot divide by 0"},
      {"  y = zext(a)", "'zext' takes 2 arguments, not 1"},
      {"  let x = a",
       "t.spec:2:1: error: in the result 'y': expected 32 bits, found a result that is not set"},
      {"  y = a\n  repeat i in b: y = a", "t.spec:5:18: error: a 'repeat' may assign to one name"},
      {"  y = g(1)\ndef g(n) = g(n + 1)", "calls nest too deeply"},
      {"  y = [0 for i in 0..1 << 40][0]", "this is longer than"},
      {"  y = A\nlet A = B\nlet B = A", "t.spec:6:9: error: 'A' is not defined"},
      {"  y = a\nlet load = 1", "t.spec:5:1: error: 'load' is already defined"},
      {"  y = a\nop g()\n  barrier(\"PIPE_V\")", "t.spec:5:1: error: this needs an 'evidence' line"},
      {"  y = choose(known, a, b)\nfact known tested \"s\" \"x\"", "the fact 'known' is not open"},
      {"  y = " + std::string(5000, '-') + "a", "nested more than"},
  };
  for (const auto& entry : cases) CHECK_THROWS_WITH(valueOf(entry.first, 0, 0), hasText(entry.second));
}

TEST_CASE("no truncated spec does worse than throw an error") {
  std::vector<NamedText> files = embedded::specs();
  std::erase_if(files, [](const NamedText& file) {
    return !file.name.starts_with("common/") && file.name != "vpto/loads.spec";
  });
  const std::string whole = files.back().text;
  int refused = 0;
  for (size_t length = 0; length < whole.size(); length += 23) {
    files.back().text = whole.substr(0, length);
    try {
      static_cast<void>(Isa::parse(files));
    } catch (const Error& error) {
      REQUIRE(error.where().line > 0);
      ++refused;
    }
  }
  CHECK(refused > 50);
}

}  // namespace
}  // namespace lanesmith::isa
