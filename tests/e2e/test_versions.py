"""Two versions of an Ascend C function: which scopes, instances and variables are compared."""

import re
import shlex

import pytest

from support import edit, lanesmith, lanesmith_json

HEAD = '#include "kernel_operator.h"\nusing namespace AscendC;\nusing namespace AscendC::Reg;\n'

HELPER = (
    HEAD
    + """__aicore__ inline void F(RegTensor<float>& a, RegTensor<float>& b, RegTensor<float>& c, MaskReg& m,
                         uint32_t& first, uint32_t& second) {
  Add(a, c, c, m);
  first = 3;
}
"""
)

TEMPLATE = (
    HEAD
    + """template <typename T, int MODE>
struct Op {
  __aicore__ inline void Compute() {
    __VEC_SCOPE__ {
      RegTensor<T> v;
      MaskReg m = CreateMask<T>();
      LoadAlign(v, from);
      if constexpr (IsSameType<T, int16_t>::value) {
        Adds(v, v, 1, m);
      } else if constexpr (MODE * MODE == 49) {
        Adds(v, v, 2, m);
      }
      StoreAlign(to, v, m);
    }
    __VEC_SCOPE__ {
      RegTensor<T> v;
      Duplicate(v, 5);
      StoreAlign(other, v, CreateMask<T>());
    }
  }
  __ubuf__ T *from, *to, *other;
};
"""
)

TILES = """template <typename Dst, typename Src, unsigned elementsPerRepeat>
__tf__ void TCopy(typename Dst::TileDType dst, typename Src::TileDType src, unsigned rows) {
  __VEC_SCOPE__ {
    vector_f32 v;
    for (uint16_t i = 0; i < (uint16_t)rows; ++i) {
      vlds(v, __cce_get_tile_ptr(src), i * Src::RowStride + elementsPerRepeat, NORM);
      vsts(v, __cce_get_tile_ptr(dst), i * Dst::RowStride, NORM_B32, pset_b32(PAT_ALL));
    }
  }
}
"""


@pytest.mark.parametrize(
    ("old", "new", "expect"),
    [
        ("Add(a,", "Add(b,", 1),
        ("first = 3", "second = 3", 1),
        ("first = 3;", "first = 3;\n  Add(c, c, c, m);", 1),
        ("  first = 3;\n", "", 1),
        ("first = 3;", "first = 3;\n  DeInterleave(b, c, b, c);\n  Interleave(b, c, b, c);", 0),
    ],
)
def test_results_pair_by_the_variable_that_they_are_left_in(verify, old, new, expect):
    changed = edit(HELPER, old, new)
    verify(HELPER, changed, "--function", "F", expect=expect)
    verify(changed, HELPER, "--function", "F", expect=expect)


@pytest.mark.parametrize("options", [[], ["--all"]])
def test_a_change_for_other_template_arguments_is_found(verify, options):
    told = verify(TEMPLATE, edit(TEMPLATE, "v, 1, m", "v, 3, m"), *options, expect=1)
    assert "Op::Compute<int16_t, " in told


def test_a_change_to_which_arguments_take_an_arm_is_found(verify):
    verify(TEMPLATE, edit(TEMPLATE, "int16_t>::value", "int16_t>::value || sizeof(T) == 1"), expect=1)


def test_a_harmless_change_for_other_template_arguments_is_proved(verify):
    told = verify(
        TEMPLATE, edit(TEMPLATE, "Adds(v, v, 1, m)", "Adds(v, v, 3, m); Adds(v, v, -2, m)"), expect=0
    )
    assert "the instance is one of <int16_t, " in told
    assert "have not changed" in told


def test_all_proves_a_harmless_change_for_other_template_arguments(verify):
    changed = edit(TEMPLATE, "Adds(v, v, 1, m)", "Adds(v, v, 3, m); Adds(v, v, -2, m)")
    assert "the instance is one of <int16_t, " in verify(TEMPLATE, changed, "--all", expect=0)


@pytest.mark.parametrize(("value", "expect"), [("5", 0), ("6", 1)])
def test_all_makes_the_instance_that_the_target_does_not_use(verify, value, expect):
    source = TEMPLATE + "template struct Op<half, 1>;\n"
    target = edit(TEMPLATE, "(v, 5)", f"(v, {value})") + "template struct Op<float, 2>;\n"
    told = verify(source, target, "--all", expect=expect)
    assert "Op::Compute<half, 1>#1: equivalent" in told
    assert "only in the target, and not checked: Op::Compute<float, 2>#1" in told


@pytest.mark.parametrize("is_source", [True, False])
def test_all_names_the_header_that_one_version_lacks(verify, is_source):
    broken = '#include "../common/fill.h"\n' + edit(TEMPLATE, "Duplicate(v, 5)", "Common::Fill(v)")
    told = verify(*([broken, TEMPLATE] if is_source else [TEMPLATE, broken]), "--all", expect=2)
    assert "the header '../common/fill.h' was not found" in told
    assert "has no function called" not in told


def test_all_passes_over_host_code_and_says_so(tmp_path):
    for side in ("old", "new"):
        (tmp_path / side).mkdir()
        (tmp_path / side / "op.h").write_text(TEMPLATE)
        (tmp_path / side / "tiling.cpp").write_text("#include <cstdint>\nint rows() { return OP_LOG; }\n")
    answer = lanesmith_json("verify", "old", "new", "--all", cwd=tmp_path)
    assert answer["skipped"] == ["old/tiling.cpp", "new/tiling.cpp"]
    (tmp_path / "new/tiling.cpp").write_text("#include <cstdint>\nint rows() { return 1; }\n")
    assert "OP_LOG" in lanesmith("verify", "old", "new", "--all", cwd=tmp_path, expect=2).stdout
    (tmp_path / "new/tiling.cpp").unlink()
    (tmp_path / "old/kernel.cpp").write_text('#include "mine.h"\n__aicore__ void f() { g(); }\n')
    assert lanesmith_json("verify", "old", "new", "--all", cwd=tmp_path, expect=2)["counts"]["error"] == 1


def test_the_printed_command_replays_a_witness(verify, tmp_path):
    changed = edit(TEMPLATE, "(v, 5)", "(v, 6)")
    told = verify(TEMPLATE, changed, "--witness", "found", expect=1)
    options = shlex.split(told.split("lanesmith run KERNEL")[1].splitlines()[0])
    ours, theirs = (lanesmith("run", file, *options, cwd=tmp_path).stdout for file in ("a.h", "b.h"))
    assert ours != theirs


def test_an_element_that_is_not_written_is_traced_to_its_mask(verify):
    changed = edit(TEMPLATE, "m = CreateMask<T>()", "m = CreateMask<T, MaskPattern::VL1>()")
    assert re.search(r"b.h:9:\d+: pto.pset_b32 makes the mask", verify(TEMPLATE, changed, expect=1))


@pytest.mark.parametrize("options", [[], ["--all"]])
def test_a_change_that_no_instance_compiles_is_not_proved(verify, options):
    changed = edit(TEMPLATE, "v, 2, m", "v, 4, m")
    assert "no instance that was compared compiles it" in verify(TEMPLATE, changed, *options, expect=3)


def test_the_arguments_that_compile_a_change_can_be_given(verify):
    verify(TEMPLATE, edit(TEMPLATE, "v, 2, m", "v, 4, m"), "--function", "Compute<float, 7>", expect=1)


def test_every_scope_of_a_function_is_compared(verify):
    changed = edit(TEMPLATE, "Duplicate(v, 5)", "Duplicate(v, 6)")
    assert "#2 in b.h" in verify(TEMPLATE, changed, "--function", "Compute", expect=1)
    verify(TEMPLATE, changed, "--function", "Compute#1", expect=0)


def test_a_new_scope_is_not_passed_over(verify):
    more = edit(
        TEMPLATE,
        "  }\n  __ubuf__",
        "    __VEC_SCOPE__ { LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>(); }\n  }\n  __ubuf__",
    )
    for pair in [(TEMPLATE, more), (more, TEMPLATE)]:
        assert "number of vector scopes" in verify(*pair, expect=2)


def test_a_template_on_tiles_is_tried_on_a_stand_in(verify):
    verify(TILES, edit(TILES, "i * Dst::RowStride", "Dst::Cols * i"), "--function", "TCopy", expect=0)
    verify(TILES, edit(TILES, " + elementsPerRepeat", ""), "--function", "TCopy", expect=1)


def test_a_header_is_read_inside_the_one_that_includes_it(tmp_path):
    (tmp_path / "npu").mkdir()
    (tmp_path / "all.hpp").write_text('constexpr int kSkew = 1;\n#include "npu/copy.hpp"\n')
    (tmp_path / "npu" / "copy.hpp").write_text(edit(TILES, "elementsPerRepeat, NORM", "kSkew, NORM"))
    assert "misaligned" in lanesmith("lint", tmp_path / "npu" / "copy.hpp", expect=1).stderr
