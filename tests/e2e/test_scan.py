"""`lanesmith scan`."""

import json
import os
import shutil

import pytest
from test_slurm import SBATCH

from support import BINARY, EXAMPLES, ROOT, edit, lanesmith, lanesmith_json, run

HEADER = "scale/op_kernel/arch35/scale.h"
FAULTY = "        Reg::LoadAlign(v, at + i * kLanes + 1);\n"
PLAIN = """__simd_vf__ inline void fill(__ubuf__ float* p) {
  vector_f32 x;
  vbr(x, VALUE);
  vsts(x, p, 0, NORM_B32, pset_b32(PAT_ALL));
}
"""


@pytest.fixture
def library(tmp_path):
    return shutil.copytree(EXAMPLES / "ascendc", tmp_path / "library" / "scale").parent


def scan(library, *options, expect=1):
    options = ["--budget", 60, "--cache", library.parent / "cache", *options]
    return lanesmith_json("scan", ".", *options, cwd=library, expect=expect)


def by_name(result):
    return {function["name"]: function for function in result["functions"]}


def change(path, *changes):
    path.write_text(edit(path.read_text(), *changes))


def test_each_function_gets_an_entry_and_the_reports_agree(library):
    result = scan(library, "-D", "DTYPE_X=half", "--sarif", "../out.sarif", "--report", "../out.html")
    multiply, square = result["functions"]
    assert (multiply["file"], multiply["line"], multiply["name"]) == (HEADER, 39, "Scale::Multiply")
    assert (multiply["status"], multiply["instances"], multiply["guessed"]) == ("clean", ["half"], False)
    assert multiply["before"] > 0
    assert square["status"] == "findings"
    assert ("misaligned", 59) in [(finding["check"], finding["line"]) for finding in square["findings"]]

    results = json.loads((library.parent / "out.sarif").read_text())["runs"][0]["results"]
    places = [result["locations"][0]["physicalLocation"] for result in results]
    assert [(place["artifactLocation"]["uri"], place["region"]["startLine"]) for place in places] == [
        (HEADER, finding["line"]) for finding in square["findings"]
    ]
    assert "Scale::Square" in (library.parent / "out.html").read_text()


def test_the_types_come_from_the_operators_builds_or_are_guessed(library):
    config = library / "scale/op_host/config/ascend950"
    config.mkdir(parents=True)
    builds = {"op_list": [{"inputs": [{"name": "x", "dtype": "float16"}]}]}
    (config / "scale_binary.json").write_text(json.dumps(builds))
    assert by_name(scan(library))["Scale::Square"]["instances"] == ["half"]
    (library / "scale/op_kernel/scale.cpp").unlink()
    square = by_name(scan(library))["Scale::Square"]
    assert square["guessed"]
    assert square["instances"][:2] == ["float", "half"]


def test_a_comment_with_a_reason_silences_a_finding(library):
    change(library / HEADER, FAULTY, "        // lanesmith: ignore misaligned, hazard\n" + FAULTY)
    assert "must give a reason" in by_name(scan(library))["Scale::Square"]["findings"][0]["message"]
    change(library / HEADER, "misaligned, hazard", "misaligned, hazard: it is a test")
    square = by_name(scan(library, expect=None))["Scale::Square"]
    assert square["silenced"][0]["reason"] == "it is a test"
    assert 60 not in [finding["line"] for finding in square["findings"]]
    assert lanesmith_json("lint", HEADER, "-I", ".", cwd=library, expect=None)["silenced"][0]["line"] == 60


def test_a_finding_in_a_helper_is_shown_at_the_call(library):
    helper = "template <class R, class P> void Fetch(R& v, P p) {\n  AscendC::Reg::LoadAlign(v, p + 1);\n}\n"
    (library / "common/inc").mkdir(parents=True)
    (library / "common/inc/fetch.h").write_text(helper)
    change(
        library / HEADER,
        FAULTY,
        "Fetch(v, at);\n",
        "\nusing namespace",
        '#include "../inc/fetch.h"\nusing namespace',
    )
    finding = by_name(scan(library))["Scale::Square"]["findings"][0]
    assert (finding["file"], finding["line"]) == (HEADER, 59)
    assert "common/inc/fetch.h:2:" in finding["inside"]


def test_only_what_changed_is_done_again(library):
    (library / "fill.h").write_text(PLAIN.replace("VALUE", "1"))
    first = scan(library)
    again = scan(library)
    assert (first["cached"], again["cached"], again["functions"]) == (0, 2, first["functions"])
    change(library / "scale/op_host/scale_tiling.h", "factor", "renamed")
    changed = scan(library)
    assert changed["cached"] == 1
    assert "factor" in by_name(changed)["Scale::Multiply"]["reason"]
    for file in (library.parent / "cache").iterdir():
        file.write_text(file.read_text()[:40])
    assert scan(library)["functions"] == changed["functions"]


def test_bad_files_stop_nothing_and_fail_nothing(library):
    shutil.rmtree(library / "scale")
    good = PLAIN.replace("VALUE", "1")
    (library / "gbk.h").write_bytes(
        b"\xef\xbb\xbf// \xd6\xd0\xce\xc4\r\n" + good.replace("\n", "\r\n").encode()
    )
    (library / "junk.h").write_bytes(bytes(range(256)) + b"\n__VEC_SCOPE__ {{{ (")
    (library / "other-chip.h").write_text(f"#if __NPU_ARCH__ == 2201\n{good}#endif\n")
    (library / "crash.h").write_text(f"#pragma clang __debug crash\n{good}")
    statuses = {function["file"]: function["status"] for function in scan(library, expect=0)["functions"]}
    assert statuses == {"crash.h": "unread", "gbk.h": "clean", "junk.h": "unread", "other-chip.h": "unread"}


def test_macros_come_from_compile_commands(library):
    (library / "fill.h").write_text(PLAIN)
    assert "VALUE" in by_name(scan(library))["fill"]["reason"]
    commands = [{"directory": str(library), "file": "fill.cpp", "command": "ccec -DVALUE=2 -c fill.cpp"}]
    (library / "compile_commands.json").write_text(json.dumps(commands))
    assert by_name(scan(library))["fill"]["status"] == "clean"


def test_a_function_past_its_budget_is_unknown(library):
    change(library / HEADER, "kLanes + 1)", "kLanes)")
    result = lanesmith_json("scan", library, "--no-cache", "--budget", "1e-9", expect=3)
    assert {function["status"] for function in result["functions"]} == {"unknown"}


def test_shards_share_out_the_functions_and_slurm_joins_them(library, tmp_path):
    (library / "fill.h").write_text(PLAIN.replace("VALUE", "1"))
    shares = [set(by_name(scan(library, "--shard", f"{i}/2", expect=None))) for i in (1, 2)]
    assert shares == [{"fill"}, {"Scale::Multiply", "Scale::Square"}]
    (tmp_path / "sbatch").write_text(SBATCH)
    (tmp_path / "sbatch").chmod(0o755)
    environment = {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}", "LANESMITH": str(BINARY)}
    run(ROOT / "scripts/scan-slurm.sh", 2, tmp_path / "out", ".", cwd=library, env=environment)
    joined = json.loads((tmp_path / "out/scan.json").read_text())
    assert (joined["cached"], len(joined["functions"])) == (2, 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["nowhere"], "no such file"),
        ([".", "--budget", "0"], "--budget takes"),
        (["--sarif", HEADER, "."], "not of a source"),
    ],
)
def test_bad_usage_is_refused(library, options, message):
    assert message in lanesmith("scan", *options, cwd=library, expect=2).stderr


def scan_one(tmp_path, parameters, body, expect=0):
    (tmp_path / "k.h").write_text(
        f"""struct Op {{ void Run(__ubuf__ float* x, __ubuf__ float* y, {parameters}) {{
  __VEC_SCOPE__ {{
    vector_bool all = pset_b32(PAT_ALL);
    vector_f32 v;
    {body}
  }}
}} }};"""
    )
    return scan(tmp_path, expect=expect)["functions"][0]


ROWS = """for (uint16_t r = 0; r < (uint16_t)rows; ++r)
      for (uint16_t c = 0; c < (uint16_t)((cols + 63) / 64); ++c) {
        vlds(v, x, r * from + c * 64, NORM);
        vsts(v, y, r * to + c * 64, NORM_B32, all);
      }"""
SIZES = "int64_t rows, int64_t cols, int64_t from, int64_t to"


def test_many_wide_sizes_are_bounded_and_the_bounds_are_told(tmp_path):
    entry = scan_one(tmp_path, SIZES, ROWS)
    assert entry["status"] == "clean"
    assert {"rows >= 0", "rows <= 65535", "from % 8 == 0"} <= set(entry["requires"])


def test_bounds_do_not_hide_a_fault_at_every_size(tmp_path):
    entry = scan_one(tmp_path, SIZES, edit(ROWS, "r * to + c * 64", "r * to + c * 64 + 1"), expect=1)
    assert ("error", "misaligned") in [(each["severity"], each["check"]) for each in entry["findings"]]


def test_a_long_constant_loop_is_checked_to_its_end(tmp_path):
    loop = "vbr(v, 1.0f); for (uint16_t i = 0; i < 30000; ++i) vsts(v, y, PLACE, ONEPT_B32, all);"
    assert scan_one(tmp_path, "int n", edit(loop, "PLACE", "i"))["status"] == "clean"
    wrapped = scan_one(tmp_path, "int n", edit(loop, "PLACE", "i % 16384"), expect=1)
    assert [each["check"] for each in wrapped["findings"] if each["severity"] == "error"] == ["hazard"]


def test_an_uninitialised_register_is_found_with_open_sizes(tmp_path):
    entry = scan_one(
        tmp_path,
        SIZES,
        edit(ROWS, "vlds(v,", "vector_f32 w; vlds(w,", "vsts(v,", "vadd(w, w, v, all); vsts(w,"),
    )
    assert "uninitialised" in [each["check"] for each in entry["findings"]]
