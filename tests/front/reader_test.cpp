#include <fmt/format.h>

#include "emit/mlir.h"
#include "front/read.h"
#include "harness/catch.h"

namespace lanesmith {
namespace {

using testing::hasText;

std::string caseFile(const std::string& name) {
  return readFile(LANESMITH_SOURCE_DIR "/tests/front/cases/" + name);
}
ir::Function read(const std::string& text, const std::string& function = {}) {
  return front::readFunction({"k.pto", text}, {function});
}
std::string reprinted(const std::string& text) { return emit::printMlir(read(text)); }

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  REQUIRE(text.find(from) != std::string::npos);
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

const ir::Op& opNamed(const ir::Function& function, std::string_view name) {
  const ir::Op* found = nullptr;
  ir::walk(function.body,
           [&](const ir::Op& op) { found = found == nullptr && op.name == name ? &op : found; });
  REQUIRE(found != nullptr);
  return *found;
}

std::string operandNames(const ir::Function& function, std::string_view op) {
  std::string names;
  for (const ir::ValueId operand : opNamed(function, op).operands)
    names += function.values[operand].name + ' ';
  return names;
}

TEST_CASE("every kind of form prints as it was read, also by way of the generic form") {
  const std::string text = caseFile("forms.pto");
  CHECK(reprinted(text) == text);
  CHECK(reprinted(emit::printMlir(read(text), emit::Form::Generic)) == text);
}

TEST_CASE("operands come in the order of the generic form") {
  const ir::Function function = read(caseFile("forms.pto"));
  CHECK(operandNames(function, "pto.store_scalar") == "ub c1 tenth ");
  CHECK(operandNames(function, "pto.mte_ub_ub") == "ub ub two one one block ");
  CHECK(operandNames(function, "pto.mte_gm_ub") ==
        "gm ub one two one two block one two one block two one tenth one two ");
  CHECK(*opNamed(function, "pto.mte_gm_ub").find("operandSegmentSizes") ==
        ir::AttributeValue(std::vector<int64_t>{1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 1, 1}));
}

TEST_CASE("a constant holds the bits of its type") {
  const auto bitsOf = [](std::string_view constant) {
    return read(fmt::format("func.func @f() {{ %c = arith.constant {} }}", constant))
        .body.ops.front()
        .integer("value");
  };
  CHECK(bitsOf("255 : i8") == -1);
  CHECK(bitsOf("-9223372036854775808 : i64") == INT64_MIN);
  CHECK(bitsOf("0x10 : index") == 16);
  CHECK(bitsOf("-0.0 : f32") == 0x80000000);
  CHECK(bitsOf("1.00048828125 : f16") == 0x3C00);
  CHECK(bitsOf("4.480000e+02 : f8E4M3FN") == 0x7E);
  CHECK(bitsOf("0xFF800000 : f32") == 0xFF800000);
}

TEST_CASE("bad input gets its line, its column and its cause") {
  constexpr std::string_view kSplit = "// -----\n";
  const std::string all = caseFile("errors.pto") + std::string(kSplit);
  for (size_t at = 0, end = 0; (end = all.find(kSplit, at)) != std::string::npos; at = end + kSplit.size()) {
    const std::string text = all.substr(at, end - at);
    const std::string wanted = text.substr(0, text.find('\n')).substr(std::string_view("// ERROR ").size());
    const size_t space = wanted.find(' ');
    CHECK_THROWS_WITH(read(text), hasText("k.pto:" + wanted.substr(0, space) + ": error:") &&
                                      hasText(wanted.substr(space + 1)));
  }
}

TEST_CASE("a file reads the same however it was saved") {
  const std::string clean = caseFile("forms.pto");
  const std::string banner = "// -----// IR Dump After Canonicalizer (canonicalize) //----- //\n";
  const std::vector<std::string> saved{
      replaced(clean, "\n", "\r\n"),
      replaced(clean, "\n", "\r"),
      "\xEF\xBB\xBF" + clean,
      replaced(clean, "  ", "\t"),
      replaced(clean, " = ", "\xC2\xA0= "),
      replaced(clean, "\n", " // größe { \" @forms\n"),
      replaced(clean, "i64\n", "i64 loc(\"a.py\":1:2)\n") + "#loc = loc(unknown)\n",
      "!reg = !pto.vreg<64x!real>\n!real = f32\n#dist = \"NORM_B32\"\n" +
          replaced(replaced(clean, "!pto.vreg<64xf32>", "!reg"), "\"NORM_B32\"", "#dist"),
      replaced(replaced(clean, "<PIPE_MTE2>", "\"PIPE_MTE2\""), "<PIPE_ALL>", "#pto.pipe<PIPE_ALL>"),
      replaced(clean, "\"R\"", "\"ROUND_R\""),
      "// -----\n" + clean + "// -----\n",
      "Compiling forms.pto\n" + banner + replaced(clean, "0.1", "0.2") + "warning: slow\n  %x = here\n" +
          banner + clean,
      "It is slow:\n```sh\nptoas k.pto\n```\n```mlir\n" + clean + "```\nWhy?",
      replaced(clean, "module", "\x1B[1mmodule\x1B[0m"),
  };
  for (const std::string& text : saved) CHECK(reprinted(text) == clean);
  CHECK(read(replaced(clean, "%gm", "%größe")).values.front().name == "größe");
  CHECK_THROWS_WITH(read(std::string("\xFF\xFEm\0o\0", 6)), hasText("UTF-16"));
  CHECK_THROWS_WITH(read("// nothing\n"), hasText("holds no function"));
}

TEST_CASE("no prefix of a file is taken for the whole") {
  const std::string text = caseFile("forms.pto");
  for (size_t length = 0; length + 2 < text.size(); length += 7)
    CHECK_THROWS_AS(read(text.substr(0, length)), Error);
}

TEST_CASE("the function is the one named, or the one that stands out") {
  const std::string helper = "func.func @helper() { return }\n";
  const std::string caller = "func.func @caller() { call @helper() : () -> () }\n";
  const std::string entry = "func.func @entry() attributes {pto.entry} { return }\n";
  const std::string cube =
      "module attributes {pto.kernel_kind = #pto.kernel_kind<cube>} { func.func @mm() { pto.mad } }\n";
  CHECK(read(helper, "other").name == "helper");
  CHECK(read(helper + caller).name == "caller");
  CHECK(read(helper + caller, "helper").name == "helper");
  CHECK(read(helper + entry).name == "entry");
  CHECK(read(cube + helper).name == "helper");
  CHECK(read(helper + "// -----\n" + helper, "helper#2").location.line == 3);
  CHECK(front::readFunctions({"k.pto", helper + caller + entry}).size() == 2);
  CHECK_THROWS_WITH(read(helper + entry, "other"), hasText("the file has helper, entry"));
  CHECK_THROWS_WITH(read(helper + "// -----\n" + helper, "helper"), hasText("helper#1, helper#2"));
}

TEST_CASE("a log that goes on too far names the dump to ask for") {
  const std::string banner = "// -----// IR Dump After Pass (pass) //----- //\n";
  const std::string log =
      banner + "func.func @f() { return }\n" + banner + "func.func @f() { llvm.return }\n" + banner +
      "module {\n  llvm.func @f() attributes {a} {\n    llvm.return\n  }\n  llvm.func @g()\n}\n";
  CHECK_THROWS_WITH(read(log), hasText("k.pto:4:") && hasText("--function 'f#1'"));
  CHECK(read(log, "f#1").location.line == 2);
}

TEST_CASE("an inlined op knows the call that it came through") {
  const ir::Function function = read(R"(func.func private @twice(%x: i32) -> i32 {
      %y = arith.addi %x, %x : i32
      return %y : i32
    }
    func.func @f(%n: i32) -> i32 {
      %r = call @twice(%n) : (i32) -> i32
      return %r : i32
    })");
  CHECK(operandNames(function, "arith.addi") == "n n ");
  CHECK(operandNames(function, "func.return") == "r ");
  CHECK(opNamed(function, "arith.addi").location.line == 2);
  CHECK(opNamed(function, "arith.addi").location.calledFrom->line == 6);
}

TEST_CASE("input past a limit is refused") {
  CHECK_THROWS_WITH(read("func.func @f() {" + repeated("pto.vecscope {", 100'000) + repeated("}", 100'001)),
                    hasText("nested deeper"));
  CHECK_THROWS_WITH(read(repeated("module {", 100'000)), hasText("nested deeper"));
  std::string doubling = "func.func @f0() { return }\n";
  for (int i = 1; i < 60; ++i)
    doubling +=
        fmt::format("func.func @f{0}() {{ call @f{1}() : () -> () call @f{1}() : () -> () }}\n", i, i - 1);
  CHECK_THROWS_WITH(read(doubling), hasText("with its calls inlined"));
}

}  // namespace
}  // namespace lanesmith
