"""Ascend C: the register API, and vector functions taken out of the code around them."""

import json
import random
import struct

import pytest

from support import VERDICT_EXITS, edit, lanesmith, lanesmith_json, shared_cases

HEAD = '#include "kernel_operator.h"\nusing namespace AscendC;\nusing namespace AscendC::Reg;\n'

METHOD = (
    HEAD
    + """#include "not/there.h"
struct Tiling { uint32_t unused, length; Unknown part; };
template <typename T>
class Op {
 public:
  __aicore__ inline void Compute(const LocalTensor<T>& out) {
    Matmul<T> cube;
    LocalTensor<T> in = queue_.template DeQue<T>();
    auto* from = (__ubuf__ T*)in.GetPhyAddr();
    auto* to = (__ubuf__ T*)out.GetPhyAddr();
    uint32_t left = tiling_->length;
    const uint16_t trips = (left + lanes_ - 1) / lanes_;
    AscendC::Transpose(in, in, 3);
    __VEC_SCOPE__ {
      RegTensor<T> v;
      for (uint16_t i = 0; i < trips; ++i) {
        MaskReg m = UpdateMask<T>(left);
        LoadAlign(v, from + i * lanes_);
        Adds(v, v, bias_, m);
        StoreAlign(to + i * lanes_, v, m);
      }
    }
  }

 private:
  Missing<T> engine_;
  TQue<QuePosition::VECIN, 1> queue_;
  const Tiling* tiling_;
  uint32_t lanes_ = 256 / sizeof(T);
  T bias_, other_;
};
"""
)


@pytest.mark.parametrize("case", shared_cases("pairs/ascendc/*"))
def test_reference_case(case):
    expected = json.loads((case / "case.json").read_text())
    files = sorted(path for path in case.iterdir() if path.name != "case.json")
    command = expected.get("command", "verify")
    lanesmith(command, *files, *expected.get("options", []), expect=VERDICT_EXITS[expected["expect"][0]])


def test_arguments_pair_by_name_in_each_instance(verify):
    reordered = edit(METHOD, "  T bias_, other_;\n", "", " private:\n", " private:\n  T other_, bias_;\n")
    reordered = edit(
        reordered, "LoadAlign(v, from + i * lanes_)", "DataCopy(v, from, CreateAddrReg<T>(i, lanes_))"
    )
    told = verify(METHOD, reordered, "--arg", "length=0..300", expect=0)
    assert "<float>, <half>, <bfloat16_t>" in told
    assert "only the vector functions" in told


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Adds(v, v, bias_, m)", "Adds(v, v, other_, m)"),
        ("Adds(v, v, bias_, m)", "Adds(v, v, sizeof(T) == 2 ? other_ : bias_, m)"),
        ("    __VEC_SCOPE__", "    if (left > 5) left -= 1;\n    __VEC_SCOPE__"),
        ("    __VEC_SCOPE__", "    if (left == 7) return;\n    __VEC_SCOPE__"),
        # What does not compile may still change a variable.
        ("    __VEC_SCOPE__", "    AscendC::Unknown(left, 1);\n    __VEC_SCOPE__"),
        ("    __VEC_SCOPE__", "    left = engine_.Rest();\n    __VEC_SCOPE__"),
        ("    __VEC_SCOPE__", "    for (int row = 0; row < 2; ++row)\n    __VEC_SCOPE__"),
        ("    __VEC_SCOPE__", "    for (int row = 0; row < 2; ++row) --left;\n    __VEC_SCOPE__"),
    ],
)
def test_a_change_before_or_inside_the_scope_is_not_proved(verify, old, new):
    target = edit(METHOD, old, new)
    assert "equivalent" not in verify(METHOD, target, "--arg", "length=0..70", "--timeout", 60, expect=1)


@pytest.mark.parametrize(
    "statement",
    [
        "Frobnicate(v, m);",
        "engine_.Run(v);",
        "if (left) engine_.Run(v);",
        "Adds(v, v, (Odd)1, m);",
        "Half(v);",
    ],
)
def test_a_scope_that_does_not_compile_is_never_read_in_part(verify, statement):
    target = edit(METHOD, "        StoreAlign", f"        {statement}\n        StoreAlign")
    helpers = "typedef Unknown Odd;\ntemplate <typename R> void Half(R& v) { Lost(v); }\nstruct Tiling"
    assert "error:" in verify(METHOD, edit(target, "struct Tiling", helpers), expect=2)


OPAQUE = """#include "kernel_operator.h"
using namespace AscendC;
class K { public:
  __aicore__ void Go(LocalTensor<int32_t> y, uint32_t p) {
    uint32_t other = 0;
    uint32_t v = p, k = p + 1;
    LocalTensor<int32_t> x = first_.DeQue<int32_t>();
    SET
    auto* from = (__ubuf__ int32_t*)x.GetPhyAddr();
    auto* to = (__ubuf__ int32_t*)y.GetPhyAddr();
    __VEC_SCOPE__ {
      Reg::RegTensor<int32_t> r;
      auto m = Reg::CreateMask<int32_t>();
      Reg::LoadAlign(r, from); Reg::Adds(r, r, (int32_t)v, m); Reg::StoreAlign(to, r, m);
    }
  }
  uint32_t table_[4];
  TQue<TPosition::VECIN, 1> first_, second_;
};
"""


@pytest.mark.parametrize(
    ("setting", "old", "new"),
    [
        ("v = y.GetValue(0);", "GetValue(0)", "GetValue(1)"),
        ("v = y.GetValue(k);", "p + 1", "p + 2"),
        ("uint32_t w = y.GetValue(0); v = w;", "y.GetValue", "x.GetValue"),
        ("uint32_t& w = v; w = y.GetValue(0);", "GetValue(0)", "GetValue(1)"),
        ("uint32_t* w = &v; *w = y.GetValue(0);", "GetValue(0)", "GetValue(1)"),
        ("uint32_t w[2] = {}, *at = w; at[1] = y.GetValue(0); v = w[1];", "GetValue(0)", "GetValue(1)"),
        ("uint32_t* w = &v; *w = y.GetValue(2); v = 3; *w = y.GetValue(0);", "GetValue(0)", "GetValue(1)"),
        ("auto f = [&] { v = y.GetValue(0); }; v = 3; f();", "GetValue(0)", "GetValue(1)"),
        ("uint32_t* w = y.GetValue(7) ? &v : &k; v = 3; *w = y.GetValue(0);", "GetValue(0)", "GetValue(1)"),
        ("uint32_t& w = p ? v : k; v = 3; w = y.GetValue(0);", "GetValue(0)", "GetValue(1)"),
        ("uint32_t& w = Missing() ? v : k; v = 3; w = y.GetValue(0);", "GetValue(0)", "GetValue(1)"),
        ("const uint32_t& w = y.GetValue(0) ? v : k; k = 3; v = w;", "k = 3", "k = 4"),
        ("struct { uint32_t& r; } box{v}; v = 3; box.r = y.GetValue(0);", "GetValue(0)", "GetValue(1)"),
        ("Missing box(v); v = 3; box.Set(y.GetValue(0));", "GetValue(0)", "GetValue(1)"),
        ("(p ? v : k) = y.GetValue(0);", "GetValue(0)", "GetValue(1)"),
        ("(Missing() ? v : k) = y.GetValue(0);", "GetValue(0)", "GetValue(1)"),
        ("enum { A, B }; v = y.GetValue(A);", "A, B", "B, A"),
        ("v = table_[p % 4];", "% 4", "% 2"),
        ("while (v > 9) v /= 2;", "/= 2", "/= 3"),
        ("for (uint32_t i = 0; i < p; ++i) v *= 3;", "*= 3", "*= 5"),
        ("", "first_.DeQue", "second_.DeQue"),
    ],
)
def test_a_change_to_code_that_has_no_model_is_not_proved(verify, setting, old, new):
    source = edit(OPAQUE, "SET", setting)
    assert "has no model" in verify(source, edit(source, old, new), expect=3)
    unrelated = edit(source, "other = 0;", "other = 0; other = y.GetValue(7); // A note.")
    assert "equivalent" in verify(source, unrelated, expect=0)


@pytest.mark.parametrize(
    ("declarations", "index", "old", "new"),
    [
        ("constexpr int kA = 0, kB = kA + 1;", "kB", "kA = 0", "kA = 1"),
        ("enum { First, Second };", "First", "First, Second", "Second, First"),
        ("using Narrow = uint8_t;", "(Narrow)p", "= uint8_t", "= uint16_t"),
        ("struct Record { char c[2]; };", "sizeof(Record)", "c[2]", "c[3]"),
        ("__aicore__ int Next(int n) { return n + 2; }", "Next(p)", "n + 2", "n + 3"),
        ("template <int N = 0> struct S { static constexpr int k = N; };", "S<>::k", "N = 0", "N = 1"),
        ("namespace a { int n = 0; } namespace b { int n = 1; } using namespace a;", "n", "e a;", "e b;"),
    ],
)
def test_a_change_to_what_code_with_no_model_uses_is_not_proved(verify, declarations, index, old, new):
    source = edit(edit(OPAQUE, "SET", f"v = y.GetValue({index});"), "class K", declarations + "\nclass K")
    assert "has no model" in verify(source, edit(source, old, new), expect=3)
    verify(source, edit(source, "class K", "constexpr int kUnused = 4;\nclass K"), expect=0)


@pytest.mark.parametrize(
    ("head", "tail", "old", "new"),
    [
        ("", "v += 2;", "v += 2", "v += 3"),
        ("", "v = k; k = y.GetValue(0);", "GetValue(0)", "GetValue(1)"),
        ("", "if (i > 3) continue; v += 2;", "i > 3", "i > 4"),
        ("if (y.GetValue(0)) {", "v += 2; }", "GetValue(0)", "GetValue(1)"),
        ("if ((v = y.GetValue(0)) > 2) {", "}", "GetValue(0)", "GetValue(1)"),
        ("v = 3; *w = y.GetValue(0);", "w = &v;", "GetValue(0)", "GetValue(1)"),
    ],
)
def test_a_change_to_the_loop_around_the_scope_is_not_proved(verify, head, tail, old, new):
    source = edit(OPAQUE, "SET", "uint32_t* w = &k; for (uint32_t i = 0; i < p; ++i) {" + head)
    source = edit(source, "m);\n    }\n", f"m);\n    }}\n    {tail} }}\n")
    assert "has no model" in verify(source, edit(source, old, new), expect=3)


@pytest.mark.parametrize(
    "setting",
    [
        "v = 3; Missing(1, (v));",
        "v = 3; Missing(p ? v : k);",
        "v = 3; Missing(static_cast<uint32_t&>(v));",
        "v = 3; missing >> k >> v;",
        "auto f = [&] { v = Missing(); }; v = 3; f();",
        "uint32_t w[2] = {3, 3}; Missing(w + 1); v = w[1];",
        "uint32_t w[2] = {3, 3}; for (auto& e : w) e = Missing(); v = w[1];",
        "struct { uint32_t a[2]; } q{{3, 3}}; Missing(q.a + 1); v = q.a[1];",
        "struct { uint32_t a; void operator<<(int n) { a = n; } } q{3}; q << Missing(); v = q.a;",
        "struct { mutable uint32_t a; void To(int n) const { a = n; } } q{3}; q.To(y.GetValue(0)); v = q.a;",
        "v = 3; const_cast<uint32_t&>(static_cast<const uint32_t&>(v)) = y.GetValue(0);",
        "table_[0] = 3; Missing(this); v = table_[0];",
        "table_[0] = 3; Tell(); v = table_[0];",
    ],
)
def test_code_that_does_not_compile_leaves_no_stale_value(verify, setting):
    source = edit(OPAQUE, "  uint32_t table_", "  void Tell() { Missing(*this); }\n  uint32_t table_")
    source = edit(source, "SET", setting)
    verify(source, edit(source, "(int32_t)v, m", "3, m"), expect=1)


def test_a_built_in_function_that_does_not_compile_is_never_read_in_part(verify, tmp_path):
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken" / "type_traits").touch()
    target = edit(METHOD, "from + i * lanes_", "from")
    assert "error:" in verify(METHOD, target, "-I", "broken", expect=2)


def test_a_goto_is_refused(verify):
    source = edit(OPAQUE, "SET", "if (p > 5) goto done; v = 1; done:;")
    assert "'goto' is not supported" in verify(source, edit(source, "p > 5", "p > 6"), expect=2)


def test_a_method_that_is_called_before_the_scope_may_change_a_member(verify):
    source = edit(
        METHOD, "    AscendC::Transpose", "    const T bias = bias_;\n    Next();\n    AscendC::Transpose"
    )
    source = edit(
        source,
        " private:\n",
        " private:\n  void Next() { Step(); }\n  void Step() { bias_ = Fetch(bias_); }\n",
    )
    target = edit(source, "v, bias_, m", "v, bias, m")
    options = ["--function", "Compute<float>", "--arg", "length=64"]
    verify(source, target, *options, expect=1)
    verify(
        *(edit(text, "{ bias_ =", "{ other_ =", "Fetch(bias_)", "1") for text in (source, target)),
        *options,
        expect=0,
    )


def test_functions_are_compared_under_both_settings_of_saturation(verify):
    source = (
        HEAD
        + """struct Op { void Run(RegTensor<int8_t>& to, RegTensor<half>& from, MaskReg& m) {
      static constexpr CastTrait trait{
          RegLayout::ZERO, SatMode::SAT, MaskMergeMode::ZEROING, RoundMode::CAST_RINT};
      Cast<int8_t, half, trait>(to, from, m);
    } };"""
    )
    target = edit(source, "SatMode::SAT", "SatMode::NO_SAT")
    verify(source, target, "--function", "Op::Run", expect=1)
    verify(source, target, "--function", "Op::Run", "--ctrl", hex(0x1001_0000_0000_0008), expect=0)


def test_a_plain_kernel_is_not_proved_by_its_scope_alone(verify):
    kernel = (
        HEAD
        + """void f(__ubuf__ float* p) {
      __VEC_SCOPE__ {
        RegTensor<float> v; MaskReg m = CreateMask<float>(); Duplicate(v, 1); StoreAlign(p, v, m);
      }
      Unknown(p);
    }"""
    )
    assert "--function 'f#1'" in verify(kernel, kernel, expect=2)
    verify(kernel, kernel, "--function", "f#1", expect=0)


def test_a_precise_mode_is_linted_but_not_proved(verify, tmp_path):
    kernel = (
        HEAD
        + """constexpr DivSpecificMode precise{MaskMergeMode::ZEROING, true};
    __simd_vf__ void f(__ubuf__ float* p) {
      RegTensor<float> v; MaskReg m = CreateMask<float>();
      LoadAlign(v, p); Div<float, &precise>(v, v, v, m); StoreAlign(p, v, m);
    }"""
    )
    assert "a.h:7:" in verify(kernel, kernel, expect=2)
    assert lanesmith_json("lint", tmp_path / "a.h")["findings"] == []


def test_lint_accepts_a_new_stream_in_a_flushed_register(verify, tmp_path):
    rows = (
        HEAD
        + """__simd_vf__ void Rows(__ubuf__ float* to) {
  RegTensor<float> v;
  UnalignReg stream;
  Duplicate(v, 1.0f);
  for (uint16_t i = 0; i < 2; ++i) {
    __ubuf__ float* at = to + i * 16;
    StoreUnAlign(at, v, stream, 3);
    StoreUnAlignPost(at, stream, 0);
  }
}
"""
    )
    assert "must go on where it ended" in verify(rows, rows, expect=1)
    lanesmith("lint", tmp_path / "a.h")
    (tmp_path / "a.h").write_text(edit(rows, "    StoreUnAlignPost(at, stream, 0);\n", ""))
    assert "must go on where it ended" in lanesmith("lint", tmp_path / "a.h", expect=1).stderr


def test_the_c_api_means_what_the_register_api_does(verify):
    body = """__simd_vf__ void f(__ubuf__ float* in, __ubuf__ half* out, uint32_t n) {{
      for (uint16_t i = 0; i < 2; ++i) {{ {} }} }}"""
    source = (
        HEAD
        + "constexpr CastTrait t{RegLayout::ZERO, SatMode::SAT, MaskMergeMode::ZEROING,"
        + " RoundMode::CAST_CEIL};"
    )
    source += body.format(
        "RegTensor<float> v; RegTensor<half> h; MaskReg m = UpdateMask<float>(n); LoadAlign(v, in + i * 64);"
        "Muls(v, v, 3, m); Cast<half, float, t>(h, v, m);"
        "StoreAlign<half, StoreDist::DIST_PACK_B32>(out + i * 64, h, m);"
    )
    target = '#include "c_api/asc_simd.h"\n' + body.format(
        "vector_float v; vector_half h; vector_bool m = asc_update_mask_b32(n);"
        "asc_loadalign_postupdate(v, in, 64); asc_mul_scalar(v, v, 3.0f, m); asc_float2half_ru_sat(h, v, m);"
        "asc_storealign_pack((__ubuf__ uint32_t*)out, (vector_uint32_t&)h, i * 32, m);"
    )
    verify(source, target, expect=0)


def truncated_quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


WIDE = {
    "Add(z, x, y, m)": lambda a, b: a + b,
    "Sub(z, x, y, m)": lambda a, b: a - b,
    "Mul(z, x, y, m)": lambda a, b: a * b,
    "Div(z, x, y, m)": truncated_quotient,
    "Max(z, x, y, m)": max,
    "Mins(z, x, 5, m)": lambda a, _: min(a, 5),
    "Xor(z, x, y, m)": lambda a, b: a ^ b,
    "Neg(z, x, m)": lambda a, _: -a,
    "ShiftLefts(z, x, 0, m)": lambda a, _: a,
    "ShiftLefts(z, x, 35, m)": lambda a, _: a << 35,
    "ShiftRights(z, x, 7, m)": lambda a, _: a >> 7,
    "ShiftRights(z, x, 40, m)": lambda a, _: a >> 40,
    "Duplicate(z, -3, m)": lambda *_: -3,
    "Compare<T, CMPMODE::LE>(c, x, y, m); Select(z, y, x, c)": max,
    "Interleave(z, w, x, y); DeInterleave(w, z, z, w)": lambda _, b: b,
}
WIDE_SUMS = {"SUM": sum, "MAX": max, "MIN": min}


@pytest.mark.parametrize(("element", "trait"), [("int64_t", "One"), ("uint64_t", "Two"), ("int64_t", "Two")])
def test_wide_elements_compute_as_python_does(element, trait, tmp_path):
    count, generator = 29, random.Random(7)
    code = "q" if element == "int64_t" else "Q"

    def wrapped(value):
        return struct.unpack(code, struct.pack("Q", value % 2**64))[0]

    def draw():
        return wrapped(
            generator.choice([1, -1]) * (generator.getrandbits(generator.choice([3, 32, 33, 63])) + 1)
        )

    a, b = ([draw() for _ in range(count)] for _ in range(2))
    steps = [*WIDE, *(f"Reduce<ReduceType::{kind}>(z, x, m)" for kind in WIDE_SUMS), "Arange(z, 4294967290)"]
    (tmp_path / "k.cpp").write_text(
        f"""{HEAD} using T = {element};
        __simd_vf__ void f(__ubuf__ T* a, __ubuf__ T* b, __ubuf__ T* out) {{
          RegTensor<T, RegTraitNum{trait}> x, y, z, w;
          uint32_t n = {count};
          MaskReg c, m = UpdateMask<T, RegTraitNum{trait}>(n);
          LoadAlign(x, a); LoadAlign(y, b);
          {"".join(f"{step}; StoreAlign(out + {64 * i}, z, m);" for i, step in enumerate(steps))}
        }}"""
    )
    arguments = [f"--arg={name}={values}" for name, values in (("a", a), ("b", b))]
    lanesmith("run", "k.cpp", *arguments, "--save", "out=out.bin", cwd=tmp_path)
    data = (tmp_path / "out.bin").read_bytes()
    rows = [list(struct.unpack_from(f"{count}{code}", data, 512 * i)) for i in range(len(steps))]
    expected = [[wrapped(model(x, y)) for x, y in zip(a, b, strict=True)] for model in WIDE.values()]
    for model in WIDE_SUMS.values():
        # As with narrower elements, the index of a maximum or a minimum follows it.
        index = 0 if model is sum else a.index(model(a))
        expected.append([wrapped(model(a)), index] + [0] * (count - 2))
    expected.append([4294967290 + i for i in range(count)])
    assert dict(zip(steps, rows, strict=True)) == dict(zip(steps, expected, strict=True))


def test_an_assumption_may_name_the_end_of_a_path(verify):
    target = edit(METHOD, "tiling_->length;", "tiling_->length / 2 * 2;")
    options = ["--function", "Compute<float>", "--arg", "length=0..200"]
    verify(METHOD, target, *options, expect=1)
    verify(METHOD, target, *options, "--assume", "length % 2 == 0", expect=0)
