"""The readers drop nothing that has a meaning, and a command claims and changes no more than it should."""

import pytest

from support import CAST, edit, lanesmith, lanesmith_json, shared_cases

NARROW = """void k({parameters}) {{
  __VEC_SCOPE__ {{
    vector_bool all = pset_b32(PAT_ALL);
    for (uint16_t i = 0; i < kRows; ++i) {{
      vector_f32 x; vector_f16 y;
      vlds(x, (__ubuf__ float*)in, step(i), NORM);
      vcvt(y, x, all, ROUND_R, RS_ENABLE, PART_EVEN);
      vsts(y, (__ubuf__ half*)out, step(i), PK_B32, all);
    }}
  }}
}}"""
PLAIN = "__ubuf__ float* in, __ubuf__ half* out"
BEFORE = '// 转换\n#include "rows.h"\nint step(int i) { return i * 64; }\nnamespace ops {\n'
AFTER = "  // trailing\n}\nvoid other(__ubuf__ float* p) { p[0] = 1; }\n"


@pytest.mark.parametrize(
    "kernel",
    [
        "void ref() {}",
        "func.func @ref() { return }",
        "// -----// IR Dump After A\nfunc.func @ref() { return }\n" * 2,
    ],
)
def test_a_target_function_must_be_there(kernel, tmp_path):
    (path := tmp_path / "k").write_text(kernel)
    assert "fast" in lanesmith("verify", path, path, "--target-function", "fast", expect=2).stderr
    lanesmith("verify", path, path, "--function", "any", "--target-function", "ref")


@pytest.mark.parametrize(
    ("body", "outcomes"),
    [
        ("int r = 0; (void)__builtin_expect(n, r = 7); return r + __builtin_expect(n, 1);", ["7", "8"]),
        ("__builtin_assume(n != 1); return n;", ["0", "fault"]),
        ("return (__builtin_assume(n), 5);", ["fault", "5"]),
        ("[[assume(n < 1)]]; return n;", ["0", "fault"]),
        ("__builtin_assume(++n == 9); return n;", ["0", "1"]),
        ("if (n == 0) __builtin_unreachable(); return n;", ["fault", "1"]),
        ("return __builtin_clz(n);", ["fault", "31"]),
        ("return n ? __builtin_ctz(0) : 3;", ["3", "fault"]),
        ("if (n) [[likely]] return twice(n); return 9;", ["9", "2"]),
    ],
)
def test_a_promise_to_the_compiler_is_checked(body, outcomes):
    helper = "__attribute__((const, always_inline)) inline int twice(int n) { return 2 * n; }"
    text = f"#include <cstdint>\n{helper}\nint f(int n) {{ {body} }}"
    for n, outcome in enumerate(outcomes):
        answer = lanesmith_json("run", "-", f"--arg=n={n}", input=text, expect=int(outcome == "fault"))
        assert outcome == "fault" or answer["outputs"][0]["values"] == [outcome]


@pytest.mark.parametrize("parameters", [PLAIN, "__ubuf__ void* const in,\n  __ubuf__ uint8_t* out, int = 0"])
def test_optimizing_in_place_keeps_every_byte_outside_the_body(parameters, tmp_path):
    (tmp_path / "rows.h").write_text("constexpr int kRows = 64;")
    old = (BEFORE + NARROW.format(parameters=parameters) + AFTER).replace("\n", "\r\n").encode("gbk")
    for name in ("old.cpp", "two.cpp"):
        (tmp_path / name).write_bytes(old)
    two = tmp_path / "two.cpp"
    assert lanesmith_json("optimize", two, "--function", "k", "-o", two)["changed"]
    new = two.read_bytes()
    assert new.startswith(old[: old.index(b"__VEC_SCOPE__")].rstrip())
    assert new.endswith(AFTER.replace("\n", "\r\n").encode())
    assert new.count(b"\n") == new.count(b"\r\n")
    lanesmith("verify", tmp_path / "old.cpp", two, "--function", "k")


def test_a_vector_function_gets_no_scope_of_its_own_and_may_lose_its_last_call_of_a_helper(tmp_path):
    old, new = tmp_path / "old.cpp", tmp_path / "new.cpp"
    kernel = edit(NARROW.format(parameters=PLAIN), "__VEC_SCOPE__", "", "kRows", "64")
    old.write_text(f"int step(int i) {{ return i * 64; }}\n__simd_vf__ {kernel}")
    assert lanesmith_json("optimize", old, "-o", new)["changed"]
    assert "__simd_vf__" in new.read_text() and "__VEC_SCOPE__" not in new.read_text()
    lanesmith("verify", old, new)


def test_an_output_in_another_language_does_not_replace_the_input(tmp_path):
    path, text = tmp_path / "k.pto", f"// mine\n{CAST.read_text()}"
    path.write_text(text)
    assert "another file" in lanesmith("optimize", path, "--emit", "cce", "-o", path, expect=2).stderr
    assert path.read_text() == text


def test_one_instance_of_a_template_leaves_the_others_as_they_were(tmp_path):
    old, new = tmp_path / "old.cpp", tmp_path / "new.cpp"
    old.write_text("template <int kRows> " + edit(NARROW.format(parameters=PLAIN), "step(i)", "i * 64"))
    assert lanesmith_json("optimize", old, "--function", "k<64>", "-o", new)["changed"]
    for instance in ("k<64>", "k<3>"):
        lanesmith("verify", old, new, "--function", instance)


def test_a_bound_and_an_optimality_name_their_class(tmp_path):
    answer = lanesmith_json("optimize", CAST, "-o", tmp_path / "out.pto")
    text = lanesmith("optimize", CAST, "-o", tmp_path / "out.pto").stdout
    assert "same" in answer["optimality_class"] and answer["optimality_class"] in text
    assert f"{answer['lower_bound']} cycles, for {answer['lower_bound_class']}" in text


@pytest.mark.parametrize("case", shared_cases("pairs/soundness/npu-sum-without-init"))
def test_a_triton_reduction_ignores_its_accumulator(case, tmp_path):
    source, target = case / "source.mlir", case / "target.mlir"
    lanesmith("verify", source, target)
    lanesmith("optimize", source, "--emit", "ave", "-o", tmp_path / "out.mlir")
    lanesmith("verify", target, tmp_path / "out.mlir")
    (tmp_path / "joined.mlir").write_text(edit(source.read_text(), "{withoutInitMergeOp}", ""))
    lanesmith("verify", tmp_path / "joined.mlir", target, expect=1)


def test_optimize_says_when_one_buffer_can_no_longer_be_passed_twice(tmp_path):
    """The barrier orders nothing unless the two buffers are one."""
    old, new = tmp_path / "old.cpp", tmp_path / "new.cpp"
    old.write_text("""void k(__ubuf__ float* in, __ubuf__ float* out) {
  __VEC_SCOPE__ {
    vector_bool all = pset_b32(PAT_ALL);
    vector_f32 x;
    for (uint16_t i = 0; i < 64; ++i) {
      vlds(x, in, i * 64, NORM); vsts(x, out, i * 64 + 64, NORM_B32, all);
      mem_bar(VST_VLD);
    }
  }
}""")
    assert lanesmith_json("optimize", old, "-o", new)["lost_in_place"] == ["in=out"]
    lanesmith("verify", old, new, "--in-place", "in=out", expect=1)
    assert lanesmith_json("optimize", old, "-o", new, "--in-place", "in=out")["lost_in_place"] == []
