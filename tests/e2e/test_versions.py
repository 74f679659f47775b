"""Two versions of an Ascend C function: which scopes, instances and variables are compared."""

import pytest

from support import edit, lanesmith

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


def test_a_change_for_other_template_arguments_is_found(verify):
    told = verify(TEMPLATE, edit(TEMPLATE, "v, 1, m", "v, 3, m"), expect=1)
    assert "Op::Compute<int16_t, " in told


def test_a_change_to_which_arguments_take_an_arm_is_found(verify):
    verify(TEMPLATE, edit(TEMPLATE, "int16_t>::value", "int16_t>::value || sizeof(T) == 1"), expect=1)


def test_a_harmless_change_for_other_template_arguments_is_proved(verify):
    told = verify(
        TEMPLATE, edit(TEMPLATE, "Adds(v, v, 1, m)", "Adds(v, v, 3, m); Adds(v, v, -2, m)"), expect=0
    )
    assert "the instance is one of <int16_t, " in told
    assert "have not changed" in told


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
