#include "emit/mlir.h"
#include "front/read.h"
#include "harness/catch.h"
#include "ir/builder.h"

namespace lanesmith {
namespace {

using testing::hasText;

/// `text`, with each vector scope's ops replaced by one that doubles the function's first argument.
std::string rewritten(const std::string& text) {
  ir::Function function = front::readFunction({"k.pto", text});
  const ir::ValueId argument = function.body.arguments.front();
  ir::walk(function.body, [&](ir::Op& op) {
    if (op.name != "pto.vecscope") return;
    op.regions.front().ops.clear();
    const ir::Type type = function.typeOf(argument);
    const ir::ValueId sum =
        ir::Builder(function, op.regions.front()).value("arith.addi", {argument, argument}, type);
    function.values[sum].name = "sum";
    emit::markRewritten(op);
  });
  return emit::spliceMlir(text, function);
}

TEST_CASE("a splice keeps the other bytes, the indentation and the line ends, and takes no name in use") {
  const std::string before =
      "\xEF\xBB\xBF// größe\r\nfunc.func @f(%n : i32) {\r\n\t%sum = arith.constant   0x1 : i32\r\n\t";
  const std::string after = " // done\r\n\treturn }";
  CHECK(rewritten(before + "pto.vecscope { pto.mem_bar \"VV_ALL\" } loc(unknown)" + after) ==
        before + "pto.vecscope {\r\n\t  %sum_1 = arith.addi %n, %n : i32\r\n\t}" + after);
}

TEST_CASE("with nothing marked, a splice changes nothing") {
  const std::string text = readFile(LANESMITH_SOURCE_DIR "/tests/front/cases/forms.pto") + "// end";
  CHECK(emit::spliceMlir(text, front::readFunction({"k.pto", text})) == text);
}

TEST_CASE("a rewritten op from a callee goes into its caller") {
  const std::string callee = "func.func private @g(%x: i32) { pto.vecscope { } return }\n";
  CHECK(rewritten(callee + "func.func @f(%n: i32) attributes {pto.entry} { call @g(%n) : (i32) -> () }") ==
        callee +
            "func.func @f(%n: i32) attributes {pto.entry} {\n  pto.vecscope {\n    %sum = arith.addi %n, %n "
            ": i32\n  }\n  return\n}");
}

TEST_CASE("a strict scope is rewritten as a plain one") {
  CHECK_THAT(rewritten("func.func @f(%n: i32) { pto.strict_vecscope(%n) { ^bb0(%m: i32): } : (i32) -> () }"),
             hasText("{ pto.vecscope {\n  %sum = arith.addi %n, %n : i32\n} }"));
}

TEST_CASE("a rewritten op keeps the names by which later text knows its results") {
  const std::string text = R"(func.func @f(%p: !pto.ptr<f32, ub>, %i: index) -> !pto.vreg<64xf32> {
  %r:2 = pto.vldsx2 %p[%i], "DINTLV_B32" : !pto.ptr<f32, ub>, index -> !pto.vreg<64xf32>, !pto.vreg<64xf32>
  return %r#1 : !pto.vreg<64xf32>
})";
  ir::Function function = front::readFunction({"k.pto", text});
  emit::markRewritten(function.body.ops.front());
  CHECK(emit::spliceMlir(text, function) == text);
}

}  // namespace
}  // namespace lanesmith
