"""Validating a compiler: every function, every pass, and what its dumps leave open."""

import json
import textwrap

import pytest

from support import EXAMPLES, edit, lanesmith, lanesmith_json, shared_cases

BUGS = EXAMPLES / "compiler-bugs"
WIDEN = """func.func @f(%x: !pto.vmi.vreg<128xf16>) -> !pto.vmi.vreg<128xf32> {
  %y = pto.vmi.extf %x : !pto.vmi.vreg<128xf16> -> !pto.vmi.vreg<128xf32>
  return %y : !pto.vmi.vreg<128xf32>
}"""
IN_PARTS = """func.func @f(%x: !pto.vreg<128xf16>) -> (!pto.vreg<64xf32>, !pto.vreg<64xf32>) {
  %all = pto.pset_b16 "PAT_ALL" : !pto.mask<b16>
  %a = pto.vcvt %x, %all {part = "EVEN"} : !pto.vreg<128xf16>, !pto.mask<b16> -> !pto.vreg<64xf32>
  %b = pto.vcvt %x, %all {part = "ODD"} : !pto.vreg<128xf16>, !pto.mask<b16> -> !pto.vreg<64xf32>
  return %a, %b : !pto.vreg<64xf32>, !pto.vreg<64xf32>
}"""
RELOAD = """void k(__ubuf__ float* a, __ubuf__ float* b, __gm__ float* out) {
  __VEC_SCOPE__ {
    vector_f32 x; vector_bool all = pset_b32(PAT_ALL);
    vbr(x, 1.0f); vsts(x, a, 0, NORM_B32, all);
    mem_bar(VST_VLD);
    vlds(x, a, 0, NORM); vsts(x, b, 0, NORM_B32, all);
  }
  pipe_barrier(PIPE_ALL);
  copy_ubuf_to_gm_align_v2(out, b, 0, 1, 256, 0, 256, 256);
}"""


def adds(name, constant=1, op="arith.addi", callee=None):
    step = f"func.call @{callee}(%n) : (i32) -> i32" if callee else f"{op} %n, %k : i32"
    body = f"%k = arith.constant {constant} : i32\n%r = {step}\nreturn %r : i32"
    return f"func.func @{name}(%n: i32) -> i32 {{\n{body}\n}}\n"


def dump(name, text, when="After"):
    return f"// -----// IR Dump {when} {name} ({name.lower()}) ('func.func' operation: @f) //----- //\n{text}"


def verify(folder, source, target, *options, **how):
    (folder / "source").write_text(source)
    (folder / "target").write_text(target)
    return lanesmith_json("verify", folder / "source", folder / "target", *options, **how)


def verdicts(answer):
    return {each["name"]: each["verdict"] for each in answer["functions"]}


def test_every_function_gets_its_verdict_and_the_worst_counts(tmp_path):
    source = adds("same") + adds("odd") + adds("lost") + adds("helper") + adds("caller", callee="helper")
    target = adds("caller") + adds("new") + adds("odd", op="arith.what") + adds("same", -1, "arith.subi")
    answer = verify(tmp_path, source, target, "--all", expect=2)
    assert verdicts(answer) == {"same": "equivalent", "odd": "error", "lost": "error", "caller": "equivalent"}
    assert answer["only_in_target"] == ["new"]
    answer = verify(
        tmp_path, source, target + adds("lost", 2), "--all", "--arg", "n=0..9", "--arg", "m=1", expect=1
    )
    assert (answer["verdict"], answer["counts"]["different"]) == ("different", 1)
    assert verdicts(verify(tmp_path, source, target, "--all", "--function", "same")) == {"same": "equivalent"}


def test_folders_pair_by_place_and_then_by_name(tmp_path):
    files = {
        "old/a/k.pto": adds("k", 1),
        "old/b/k.pto": adds("k", 2),
        "old/moved.pto": adds("g"),
        "old/empty.pto": "",
        "new/a/k.mlir": adds("k", 1),
        "new/b/k.cpp": "#include <cstdint>\nint k(int n) { return n + 2; }",
        "new/elsewhere.pto": adds("g"),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    counts = lanesmith_json("verify", "old", "new", "--all", cwd=tmp_path, expect=2)["counts"]
    assert (counts["equivalent"], counts["error"]) == (3, 1)


def test_each_compiler_bug_is_refuted_and_on_its_page():
    answer = lanesmith_json("verify", BUGS / "input", BUGS / "output", "--all", expect=1)
    names = [path.stem for path in (BUGS / "input").iterdir()]
    assert answer["counts"]["different"] + answer["counts"]["fault"] == len(names) > 0
    page = (EXAMPLES.parent / "docs" / "compiler-bugs.md").read_text()
    assert [name for name in names if f"| `{name}` |" not in page] == []


@pytest.mark.parametrize(
    ("log", "culprit", "unread"),
    [
        (
            dump("A", adds("f"))
            + dump("B", adds("f", -1, "arith.subi"))
            + dump("C", adds("f", 2))
            + dump("D", adds("f", 3)),
            "C (c)",
            [],
        ),
        (adds("f") + adds("g") + dump("A", adds("g")) + "a warning\n" + dump("B", adds("f", 2)), "B (b)", []),
        (dump("A", adds("f"), "Before") + dump("B", adds("f", 2), "Before"), "A (a)", []),
        (dump("A", adds("f")) + dump("B", adds("f", op="x.y")) + dump("C", adds("f", 2)), "C (c)", ["B (b)"]),
    ],
    ids=["the first of two", "an input and dumps of single functions", "dumps before", "an unread dump"],
)
def test_the_first_wrong_pass_is_named(log, culprit, unread):
    answer = lanesmith_json("verify", "--passes", "-", input=log, expect=1)
    assert (answer["verdict"], answer["function"], answer["pass"]) == ("different", "f", culprit)
    assert answer["changes"][-1]["unread_before"] == unread


def test_what_a_diagnostic_quotes_is_no_dump():
    warning = "k.mlir:1:1: warning: odd\nmodule {\n^\nk.mlir:1:1: note: see current operation: \n"
    warning += "module {\n" + textwrap.indent(adds("f", 7), "  ") + "}\n"
    log = warning + dump("A", adds("f")) + warning + dump("B", adds("f", -1, "arith.subi"))
    assert len(lanesmith_json("verify", "--passes", "-", input=log)["changes"]) == 1


def test_a_right_log_says_where_the_check_ends():
    log = dump("A", adds("f")) + dump("B", adds("f", -1, "arith.subi")) + dump("C", adds("f", op="llvm.add"))
    text = lanesmith("verify", "--passes", "-", input=log).stdout
    assert text.startswith("equivalent") and "f is not checked from C (c) on" in text
    log += dump("A", adds("g")) + dump("B", adds("g", op="llvm.add"))
    assert lanesmith("verify", "--passes", "-", input=log, expect=3).stdout.startswith(
        "unknown: no change to g"
    )


@pytest.mark.parametrize(
    ("log", "message"),
    [
        (adds("f"), "--mlir-print-ir-after-all"),
        (dump("A", adds("f")), "only once"),
        (dump("A", adds("f")) + dump("B", adds("f", op="llvm.add")), "llvm.add"),
    ],
    ids=["no log", "one dump", "one dump that can be read"],
)
def test_a_log_with_nothing_to_compare_is_no_proof(log, message):
    assert message in lanesmith("verify", "--passes", "-", input=log, expect=2).stderr


def test_a_missing_layout_is_named_as_the_cause(tmp_path):
    for pair in ((WIDEN, IN_PARTS), (IN_PARTS, WIDEN)):
        reason = verify(tmp_path, *pair, expect=3)["reason"]
        assert (
            "no layout" in reason
            and "result 0 is !pto.vmi.vreg<128xf32, #pto.vmi.layout<deinterleaved = 2>>" in reason
        )
    laid_out = edit(WIDEN, "128xf32", "128xf32, #pto.vmi.layout<contiguous>")
    assert verify(tmp_path, laid_out, IN_PARTS, expect=1)["verdict"] == "different"


def test_a_lowering_that_no_layout_excuses_is_different(tmp_path):
    answer = verify(tmp_path, WIDEN, edit(IN_PARTS, "ODD", "EVEN"), "--report", tmp_path / "r.html", expect=1)
    assert "refuted too" in answer["assumptions"][-1]


def test_assumed_barriers_are_listed_and_order_no_pipes(tmp_path):
    target = edit(RELOAD, "mem_bar(VST_VLD);", "")
    assert verify(tmp_path, RELOAD, target, expect=1)["verdict"] == "fault"
    assumed = [
        each
        for each in verify(tmp_path, RELOAD, target, "--assume-barriers")["assumptions"]
        if "later pass" in each
    ]
    assert len(assumed) == 1 and "target:6:" in assumed[0] and "target:4:" in assumed[0]
    target = edit(target, "pipe_barrier(PIPE_ALL);", "")
    assert verify(tmp_path, RELOAD, target, "--assume-barriers", expect=1)["verdict"] == "fault"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("import triton\n\n@triton.jit\ndef add(x):  # void of __gm__\n    pass\n", "TRITON_DEBUG"),
        ("import tilelang.language as T\r\n", "TILELANG_DUMP_IR"),
        ("from ptodsl import pto\n", "mlir_text()"),
        ("def kernel(x):\n    return x\n", "mlir_text()"),
    ],
)
def test_python_gets_told_how_to_dump_its_ir(text, advice):
    error = lanesmith("cost", "-", input=text, expect=2).stderr
    assert "Python" in error and advice in error


@pytest.mark.parametrize("case", shared_cases("pairs/compiler/*"))
def test_what_the_compilers_print_now_is_read(case):
    answer = lanesmith_json("verify", *case.glob("source.*"), *case.glob("target.*"))
    assert answer["verdict"] in json.loads((case / "case.json").read_text())["expect"]


@pytest.mark.parametrize("case", shared_cases("triton/*-bf16"))
def test_a_triton_kernel_is_proved_against_its_lowering(case):
    options = ["--all", "--assume-barriers", "--allow-reorder", "--nans-equal"]
    answer = lanesmith_json("verify", case / "vector.mlir", case / "ave.mlir", *options)
    assert answer["counts"]["equivalent"] == (case / "vector.mlir").read_text().count(
        ", hivm.vector_function, no_inline} {"
    )
