"""C++ that takes the place of the author's: `--emit ascendc`, templates, guards and `scan --optimize`."""

import re
import shutil

import pytest
from emitted_code import breaches

from support import EXAMPLES, ROOT, edit, lanesmith, lanesmith_json, needs, run

TEMPLATE = (EXAMPLES / "patch/narrow.cpp").read_text()
HALF_ONLY = edit(TEMPLATE, "template class Narrow<bfloat16_t>;\n", "")
ROWS = """void rows(__ubuf__ float* in, __ubuf__ half* out, uint16_t count, uint16_t stride) {
  __VEC_SCOPE__ {
    vector_bool all = pset_b32(PAT_ALL);
    vector_f32 wide;
    vector_f16 narrow;
    for (uint16_t row = 0; row < count; ++row) {
      vlds(wide, in, row * stride, NORM);
      vcvt(narrow, wide, all, ROUND_R, RS_ENABLE, PART_EVEN);  // to nearest
      vsts(narrow, out, row * stride, PK_B32, all);
    }
  }
}
"""


def optimized(tmp_path, text, *options, expect=0):
    path = tmp_path / "kernel.cpp"
    path.write_text(text)
    answer = lanesmith_json("optimize", path, "-o", path, *options, expect=expect)
    return path.read_text(), answer


@pytest.mark.parametrize("language", ["cce", "ascendc"])
def test_a_tail_is_a_hardware_loop(language, tmp_path):
    out = tmp_path / "out.cpp"
    lanesmith("optimize", EXAMPLES / "cce/narrow.vmi.pto", "--emit", language, "-o", out)
    text = out.read_text()
    assert breaches(text) == []
    assert ("UpdateMask<" in text, "plt_b" in text) == (language == "ascendc", language == "cce")
    assert lanesmith_json("lint", out, "--arg", "count=0..300")["findings"] == []


def test_a_count_that_is_clamped_before_it_is_lowered_runs_down_too(tmp_path):
    out = tmp_path / "out.cpp"
    lanesmith(
        "optimize", ROOT / "bench/cases/chains/intlv-f32-f16-256-tail/logical.pto", "--emit=cce", "-o", out
    )
    assert breaches(out.read_text()) == [] and ">> 31" not in out.read_text()


def test_parts_are_merged_as_integers(tmp_path):
    """The vendor's `Or` refuses floats."""
    out = tmp_path / "out.cpp"
    lanesmith(
        "optimize", ROOT / "bench/cases/chains/cast-f32-f16-256/logical.pto", "--emit=ascendc", "-o", out
    )
    merges = re.findall(r"\bOr\((.*?)\);", out.read_text(), re.DOTALL)
    assert merges and all(each.count("RegTensor<uint16_t>&") >= 2 for each in merges)


def test_the_check_of_scopes_can_fail():
    assert breaches(edit(ROWS, "row * stride, NORM", "row ? (int64_t)stride : 0, NORM")) == [
        "a 64-bit scalar",
        "a ?:",
    ]


def test_a_template_stays_one_and_keeps_its_names_and_its_original(tmp_path):
    text, answer = optimized(tmp_path, TEMPLATE, "--function", "Compute")
    assert answer["changed"] and answer["after"]["cycles"] < answer["before"]["cycles"]
    head, old, tail = re.split(r"(?s)(__VEC_SCOPE__.*?\n        \})", TEMPLATE)
    assert text.startswith(head) and text.endswith(tail)
    new, kept = text[len(head) : -len(tail)].split("} else {")
    assert kept.split() == [*old.split(), "}"]
    assert new.startswith("if constexpr (IsSameType<T, bfloat16_t>::value || IsSameType<T, half>::value) {")
    for words in [
        "Reg::RegTensor<T>",
        "xAddr + i * ",
        " * VL",
        "i++)",
        "factor",
        "Optimized by lanesmith",
        "__VEC_SCOPE__\n",
    ]:
        assert words in new
    assert re.search(r"// Scale before rounding.*\n *Reg::Muls", new)
    assert "GetPhyAddr" not in new and breaches("\n" + new) == []


def test_older_names_and_tabs_are_kept(tmp_path):
    older = edit(
        HALF_ONLY,
        "Reg::",
        "AscendC::MicroAPI::",
        "LoadAlign",
        "DataCopy",
        "StoreAlign",
        "DataCopy",
        "    ",
        "\t",
    )
    text, answer = optimized(tmp_path, older, "--function", "Compute")
    assert answer["changed"]
    assert not re.search(r"LoadAlign|StoreAlign|\bReg::|\n\t* ", text.partition("class Narrow")[2])


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        (["        }\n    }\n", "        }\n        factor_ = count;\n    }\n"], "changes a variable"),
        (
            ["        __VEC_SCOPE__", "        for (int k = 0; k < 2; ++k) __VEC_SCOPE__"],
            "changes a variable",
        ),
        (["Reg::StoreAlign<", "if constexpr (sizeof(T) == 1) Reg::StoreAlign<"], "has no effect"),
        (
            ["            Reg::RegTensor<T> yReg;\n", "#if 1\nReg::RegTensor<T> yReg;\n#endif\n"],
            "preprocessor",
        ),
    ],
)
def test_a_scope_that_a_proof_does_not_cover_stays(changes, reason, tmp_path):
    source = edit(HALF_ONLY, *changes)
    text, answer = optimized(tmp_path, source, "--function", "Compute", expect=3)
    assert text == source and reason in answer["message"]


def test_a_type_that_the_build_chooses_is_tested_for(tmp_path):
    source = edit(
        HALF_ONLY, "template <typename T>\n", "using T = DTYPE_Y;\n", "template class Narrow<half>;", ""
    )
    text, _ = optimized(tmp_path, source, "--function", "Compute", "-D", "DTYPE_Y=half")
    assert "if constexpr (IsSameType<DTYPE_Y, half>::value) {" in text


@pytest.mark.parametrize(
    ("before", "is_tested"),
    [
        (
            "struct Other { DTYPE_Y* unrelated; void Compute(DTYPE_Y) {} };\nconstexpr uint32_t VL = 64;",
            False,
        ),
        ("#define SAME(x) x\nusing Y = SAME(DTYPE_Y);\nconstexpr uint32_t VL = 128 / sizeof(Y);", True),
    ],
)
def test_such_a_type_is_tested_for_only_where_the_function_depends_on_it(before, is_tested, tmp_path):
    source = edit(HALF_ONLY, "constexpr uint32_t VL = 64;", before)
    text, _ = optimized(tmp_path, source, "--function", "Narrow::Compute", "-D", "DTYPE_Y=half")
    assert ("IsSameType<DTYPE_Y, half>" in text) == is_tested


@pytest.mark.parametrize("option", ["--arg=stride=64", "--assume=stride == 64"])
def test_code_for_some_arguments_keeps_the_original_for_the_others(option, tmp_path):
    text, answer = optimized(tmp_path, ROWS, option, "--arg=count=0..64")
    assert answer["changed"]
    assert text.count("// to nearest") >= 1
    old = tmp_path / "old.cpp"
    old.write_text(ROWS)
    for stride in (64, 128):
        lanesmith("verify", old, tmp_path / "kernel.cpp", f"--arg=stride={stride}", "--arg=count=0..70")


WITH_LANES = edit(
    HALF_ONLY,
    "i * VL",
    "i * lanes_",
    "private:",
    "    __aicore__ inline void Init() { bytes_ = 256; lanes_ = bytes_ / (2 * sizeof(T)); }\n\n"
    "private:\n    uint32_t bytes_ = 0, lanes_ = 0;",
)


def test_a_patch_holds_the_original_once_and_is_one_function(tmp_path):
    text, answer = optimized(tmp_path, WITH_LANES, "--function", "Compute")
    assert answer["changed"]
    assert "if (IsSameType<T, half>::value && this->lanes_ == 64" in text
    assert text.count("Reg::UpdateMask<float>(count)") == 1

    old = tmp_path / "old.cpp"
    old.write_text(WITH_LANES)
    # The gain is that at the sizes of the original, and where the test holds.
    assert answer["after"]["instructions"] > 0.7 * answer["before"]["instructions"]
    for lanes in (64, 128):
        sizes = [f"--arg=lanes_={lanes}", "--arg=count=0..1000"]
        lanesmith("verify", old, tmp_path / "kernel.cpp", "--function=Compute", *sizes)
    assert len(lanesmith_json("scan", tmp_path / "kernel.cpp", "--no-cache")["functions"]) == 1
    again, answer = optimized(tmp_path, text, "--function", "Compute", expect=3)
    assert again == text and "already optimized" in answer["message"]

    # An edit to either branch is seen.
    first, last = text.index("factor_,"), text.rindex("factor_,")
    for at, lanes in ((first, 64), (last, 128)):
        (tmp_path / "kernel.cpp").write_text(text[:at] + "-" + text[at:])
        sizes = [f"--arg=lanes_={lanes}", "--arg=count=0..1000"]
        lanesmith("verify", old, tmp_path / "kernel.cpp", "--function=Compute", *sizes, expect=1)


def test_a_patch_keeps_the_findings_of_its_original_and_its_new_code_is_checked(tmp_path):
    def checks():
        (function,) = lanesmith_json("scan", tmp_path / "kernel.cpp", "--no-cache", expect=None)["functions"]
        return [(each["severity"], each["check"]) for each in function["findings"]]

    text, _ = optimized(tmp_path, WITH_LANES, "--function", "Compute")
    assert "lanes_ == 64" in text and checks() == []
    for at in (text.index("xAddr + "), text.rindex("xAddr + ")):
        (tmp_path / "kernel.cpp").write_text(text[:at] + "1 + " + text[at:])
        assert ("error", "misaligned") in checks()


def test_code_in_another_branch_does_not_read_what_a_scope_changes(tmp_path):
    source = edit(
        HALF_ONLY,
        "        __VEC_SCOPE__",
        "        if (loops > 1) {\n        __VEC_SCOPE__",
        "        }\n    }\n",
        "        }\n        } else {\n            factor_ = count;\n        }\n    }\n",
    )
    assert optimized(tmp_path, source, "--function", "Compute")[1]["changed"]
    later = edit(source, "count;\n        }\n", "count;\n        }\n        factor_ = count;\n")
    assert "changes a variable" in optimized(tmp_path, later, "--function", "Compute", expect=3)[1]["message"]


def test_a_guessed_instance_with_default_arguments_is_patched(tmp_path):
    source = edit(
        HALF_ONLY, "<typename T>", "<typename T, uint8_t Mode = 1>", "template class Narrow<half>;", ""
    )
    text, _ = optimized(tmp_path, source, "--function", "Compute")
    assert "Mode == 1" in text


def test_scan_names_the_types_that_gain_and_says_why_a_function_does_not(tmp_path):
    (tmp_path / "used.cpp").write_text(HALF_ONLY)
    (tmp_path / "guessed.cpp").write_text(edit(HALF_ONLY, "template class Narrow<half>;", ""))
    (tmp_path / "idle.cpp").write_text("void idle() { __VEC_SCOPE__ { mem_bar(VV_ALL); } }\n")
    told = lanesmith("scan", tmp_path, "--optimize", "--no-cache").stdout
    assert re.search(r"used.cpp:\d+: faster: .*\n  [\d.]+x for T = half\n", told)
    assert re.search(r"x for T = half \(guessed\)\n", told)
    assert "idle.cpp:1: unchanged: idle: " in told


def test_types_under_which_a_value_is_never_set_are_not_patched(tmp_path):
    (tmp_path / "kernel.cpp").write_text(
        edit(
            HALF_ONLY,
            "template class Narrow<half>;",
            "",
            "Reg::Cast<",
            "if constexpr (sizeof(T) == 1) Reg::Cast<",
        )
    )
    (function,) = lanesmith_json("scan", tmp_path, "--optimize", "--no-cache", expect=None)["functions"]
    assert function["diff"] is None and "uninitialised" in function["unchanged"]


@needs("git")
def test_a_patch_applies_and_a_second_scan_resumes(tmp_path):
    library = tmp_path / "my library"
    (library / "a b").mkdir(parents=True)
    shutil.copytree(EXAMPLES / "ascendc", library / "scale")
    source = library / "a b/narrow.cpp"
    before = edit(HALF_ONLY, "Scale before rounding", "先缩放").rstrip().replace("\n", "\r\n").encode("gbk")
    source.write_bytes(before)
    run("git", "init", "-q", library)
    paths = [library / "a b", library / "scale", "-DDTYPE_X=float"]
    options = ["--cache", tmp_path / "cache", "--budget=60", "--optimize-budget=300"]
    command = [
        "scan",
        *paths,
        "--optimize",
        "--patch",
        tmp_path / "p.diff",
        "--report",
        tmp_path / "p.html",
        *options,
    ]
    narrow, _, square = lanesmith_json(*command, expect=1)["functions"]
    assert narrow["after"] < narrow["before"] and narrow["least_speedup"] >= 1
    assert square["unchanged"] == "it has an error" and square["diff"] is None
    assert "<ins>+" in (tmp_path / "p.html").read_text()

    patch = (tmp_path / "p.diff").read_bytes()
    stored = {path: path.stat().st_mtime_ns for path in (tmp_path / "cache").iterdir()}
    assert "made faster; run `git apply" in lanesmith(*command, expect=1).stdout
    assert (tmp_path / "p.diff").read_bytes() == patch
    assert stored == {path: path.stat().st_mtime_ns for path in (tmp_path / "cache").iterdir()}

    run("git", "apply", tmp_path / "p.diff", cwd=library)
    after = source.read_bytes()
    assert after.startswith(before[: before.index(b"__VEC_SCOPE__")]) and after.endswith(b"Narrow<half>;")
    assert after.count(b"\n") == after.count(b"\r\n") and "先缩放".encode("gbk") in after
    statuses = [each["status"] for each in lanesmith_json("scan", source, *options[:3])["functions"]]
    assert set(statuses) == {"clean"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--patch", "p.diff"], "needs --optimize"),
        (["--optimize", "--patch", "narrow.cpp"], "not of a source"),
    ],
)
def test_a_patch_needs_its_option_and_is_no_source(options, message, tmp_path):
    assert message in lanesmith("scan", EXAMPLES / "patch", *options, cwd=tmp_path, expect=2).stderr
