#include "emit/cce.h"

#include <map>

#include <fmt/format.h>

#include "exec/run.h"
#include "front/cce/intrinsics.h"
#include "front/read.h"
#include "harness/catch.h"

namespace lanesmith {
namespace {

ir::Function read(const std::string& text) { return front::readFunction({"kernel", text}); }

std::string print(const ir::Function& function, emit::Dialect dialect = emit::Dialect::Cce) {
  static const isa::Isa kIsa = isa::Isa::builtin();
  return emit::printCce(kIsa, function, dialect);
}

std::string everyIntrinsic() { return readFile(LANESMITH_SOURCE_DIR "/tests/cce/every_intrinsic.cce"); }

std::vector<const ir::Op*> opsNamed(const ir::Function& function, std::string_view prefix) {
  std::vector<const ir::Op*> found;
  ir::walk(function.body, [&](const ir::Op& op) {
    if (op.name.starts_with(prefix)) found.push_back(&op);
  });
  return found;
}

/// Each instruction with its attributes and types, and for an operand, which instruction made it.
std::vector<std::string> instructions(const ir::Function& function) {
  std::vector<std::string> listing;
  std::map<ir::ValueId, std::string> origins;
  ir::walk(function.body, [&](const ir::Op& op) {
    if (op.name.ends_with("bitcast")) origins[op.results[0]] = origins[op.operands[0]];
    if (op.name == "arith.constant") origins[op.results[0]] = std::to_string(op.integer("value"));
    if (!op.name.starts_with("pto.") || op.name.ends_with("cast") || op.name.ends_with("ptr")) return;
    std::string line = op.name;
    for (const ir::Attribute& attribute : op.attributes) line += " " + std::get<std::string>(attribute.value);
    for (const ir::ValueId value : op.operands)
      line += " " + origins[value] + ":" + spelling(function.typeOf(value));
    for (size_t i = 0; i < op.results.size(); ++i)
      origins[op.results[i]] = fmt::format("#{}.{}", listing.size(), i);
    listing.push_back(line);
  });
  return listing;
}

TEST_CASE("every intrinsic lowers to an op that has a spec") {
  const std::string text = everyIntrinsic();
  for (const front::cce::Intrinsic& form : front::cce::intrinsics()) {
    INFO(form.name);
    CHECK(text.find(form.name + "(") != std::string::npos);
  }
  const isa::Isa isa = isa::Isa::builtin();
  const ir::Function function = read(text);
  for (const ir::Op* op : opsNamed(function, "")) {
    if (op->regions.empty() && op->name != "scf.yield") CHECK_NOTHROW(isa.bind(function, *op));
  }
}

TEST_CASE("every intrinsic is printed as it was read") {
  const ir::Function function = read(everyIntrinsic());
  const std::vector<std::string> before = instructions(function);
  const std::vector<std::string> after = instructions(read(print(function)));
  REQUIRE(before.size() == after.size());
  for (size_t i = 0; i < before.size(); ++i) CHECK(before[i] == after[i]);
}

TEST_CASE("a counted loop stays a loop and carries no scalar") {
  const std::string head = GENERATE(
      "for (uint16_t i = 0; i < (uint16_t)((n + 63) / 64); ++i)", "for (uint32_t i = 0; i < n; i += 64)",
      "for (int64_t i = n; i > 0; i -= 64)", "for (size_t i = 0; i * 64 < n; i++)",
      "for (auto* end = in + n; in < end;)", "for (int i = 0; i != 8; ++i)", "while (left > 0)");
  INFO(head);
  const ir::Function function = read(fmt::format(R"(
      void f(__ubuf__ float* in, __ubuf__ float* out, uint32_t n) {{
        uint32_t left = n;
        __VEC_SCOPE__ {} {{
          vector_f32 x;
          vlds(x, in, 64, NORM, POST_UPDATE);
          vsts(x, out, 64, NORM_B32, plt_b32(left, POST_UPDATE), POST_UPDATE);
        }}
      }})",
                                                 head));
  const std::vector<const ir::Op*> loops = opsNamed(function, "scf.");
  REQUIRE(loops.size() == 1);
  CHECK(loops[0]->name == "scf.for");
  CHECK(loops[0]->results.empty());
}

TEST_CASE("only the loop that indexes an array of registers is unrolled") {
  const ir::Function function = read(R"(
      void f(__ubuf__ float* in, uint16_t rows) {
        for (uint16_t row = 0; row < rows; ++row) {
          vector_f32 x[4];
          for (int k = 0; k < 4; ++k) vlds(x[k], in, row * 256 + k * 64, NORM);
        }
      })");
  CHECK(opsNamed(function, "scf.for").size() == 1);
  CHECK(opsNamed(function, "pto.vlds").size() == 4);
}

TEST_CASE("an op is located through the calls that inlined it") {
  const ir::Function function = read(
      "vector_bool inner(uint32_t& n) { return CreatePredicate<half>(n); }\n"
      "void outer(uint32_t n) {\n"
      "  __VEC_SCOPE__ { inner(n); }\n"
      "}\n");
  const Location& where = opsNamed(function, "pto.plt_b16").at(0)->location;
  CHECK(where.str() == "kernel:1:41");
  REQUIRE(where.calledFrom);
  CHECK(where.calledFrom->str() == "kernel:3:19");
  CHECK(!where.calledFrom->calledFrom);
}

TEST_CASE("printed scalar code computes what the program does") {
  const std::string type = GENERATE("i8", "i16", "i32", "i64");
  std::string body;
  int count = 0;
  const auto keep = [&](const std::string& op) {
    body += fmt::format(
        "%v{0} = {1} : {2}\n%at{0} = arith.constant {0} : index\n"
        "\"pto.store\"(%out, %at{0}, %v{0}) : (!pto.ptr<{2}, gm>, index, {2}) -> ()\n",
        count++, op, type);
  };
  for (const char* op : {"addi", "subi", "muli", "divsi", "divui", "remsi", "remui", "andi", "ori", "xori",
                         "minsi", "minui", "maxsi", "maxui", "ceildivsi", "ceildivui", "floordivsi"}) {
    for (const char* operands : {"%a, %b", "%v0, %k", "%k, %b", "%k, %three"})
      keep(fmt::format("arith.{} {}", op, operands));
  }
  for (const char* op : {"shli", "shrsi", "shrui"}) keep(fmt::format("arith.{} %a, %three", op));
  for (const char* test : {"eq", "ne", "slt", "ule", "sge", "ugt"}) {
    body += fmt::format("%{0} = arith.cmpi {0}, %a, %k : {1}\n", test, type);
    keep(fmt::format("arith.select %{}, %k, %b", test));
  }
  const ir::Function function =
      read(fmt::format("func.func @f(%out: !pto.ptr<{0}, gm>, %a: {0}, %b: {0}) {{\n"
                       "%k = arith.constant -100 : {0}\n%three = arith.constant 3 : {0}\n{1}return\n}}",
                       type, body));
  const isa::Isa isa = isa::Isa::builtin();
  const exec::Program original(isa, function);
  const exec::Program printed(isa, read(print(function)));
  const uint64_t mask = ~uint64_t{0} >> (64 - std::stoi(type.substr(1)));
  for (const int64_t a : {0, 7, -100, 127}) {
    for (const int64_t b : {1, -3, 120}) {
      const std::vector<exec::Datum> arguments{{}, {a & mask}, {b & mask}};
      const exec::RunResult expected = exec::run(original, arguments);
      REQUIRE(!expected.fault);
      CHECK(exec::run(printed, arguments).arguments[0].bytes == expected.arguments[0].bytes);
    }
  }
}

TEST_CASE("printed code sets CTRL only where it matters, and restores it") {
  const std::string narrowing = print(read(readFile(LANESMITH_SOURCE_DIR "/examples/cast-f32-fp8.pto")));
  CHECK(narrowing.find("set_ctrl(sbitset0(ctrl, 60));") < narrowing.find("__VEC_SCOPE__"));
  CHECK(narrowing.ends_with("  set_ctrl(ctrl);\n}\n"));
  CHECK(print(read("func.func @f() {\nreturn\n}")).find("set_ctrl") == std::string::npos);
}

TEST_CASE("a printed access has one element type for its register and its pointer") {
  const std::string printed = print(read(R"(
      func.func @f(%p: !pto.ptr<si8, ub>, %i: index, %m: !pto.mask<b8>) {
        %x = pto.vlds %p[%i] : !pto.ptr<si8, ub> -> !pto.vreg<256xui8>
        pto.vsts %x, %p[%i], %m : !pto.vreg<256xui8>, !pto.ptr<si8, ub>, !pto.mask<b8>
      })"));
  CHECK_THAT(printed, testing::hasText("vlds(x, (__ubuf__ uint8_t*)p, "));
  CHECK_THAT(printed, testing::hasText("vsts((vector_s8&)x, p, "));
}

TEST_CASE("a logical op has no CCE form") {
  const ir::Function function = read(readFile(LANESMITH_SOURCE_DIR "/examples/scale-cast.vmi.pto"));
  CHECK_THROWS_AS(print(function), Error);
}

}  // namespace
}  // namespace lanesmith
