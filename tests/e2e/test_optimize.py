"""`lanesmith optimize`, from a kernel's text to a proved one."""

import os
import pty
import re
from pathlib import Path

import pytest
from snippets import snippets

from support import (
    CAST,
    EXAMPLES,
    cycles_of,
    lanesmith,
    lanesmith_json,
    shared_cases,
)

CASES = sorted(Path(__file__).with_name("optimize").glob("*.pto"))
EXITS = {"faster": 0, "lowered": 0, "unchanged": 0, "fault": 1, "error": 2}


def directives(text, name):
    return re.findall(rf"^// {name}: (.*)$", text, re.MULTILINE)


def code_of(text):
    return text[text.index("module") :]


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.stem)
def test_case(case, tmp_path):
    """EXPECT gives the outcome, CHECK a piece of the report, and KEEPS or ABSENT a piece of the kernel."""
    source = case.read_text()
    (expected,) = directives(source, "EXPECT")
    out = tmp_path / "out.pto"
    done = lanesmith("optimize", case, "-o", out, expect=EXITS[expected])
    for piece in directives(source, "CHECK"):
        assert piece in done.stdout + done.stderr
    if expected == "error":
        assert re.match(rf"{re.escape(str(case))}:\d+:\d+: error: ", done.stderr)
    if EXITS[expected] != 0:
        assert not out.exists()
        return
    written = out.read_text()
    assert (written == source) == (expected == "unchanged")
    assert "pto.vmi." not in written
    assert "was dropped" not in done.stdout
    assert all(piece in code_of(written) for piece in directives(source, "KEEPS"))
    assert not any(piece in code_of(written) for piece in directives(source, "ABSENT"))
    if expected == "faster":
        assert cycles_of(out) < cycles_of(case)


@pytest.mark.parametrize("snippet", snippets("../optimize/logical.cases"))
def test_logical_case(snippet, tmp_path):
    kernel = snippet.write("source", tmp_path)
    text = re.sub(r"!(\d+xpred)", r"!pto.vmi.mask<\1>", kernel.read_text())
    text = re.sub(r"!(\d+x\w+)", r"!pto.vmi.vreg<\1>", text)
    kernel.write_text(re.sub(r"!\*(\w+)", r"!pto.ptr<\1, ub>", text))
    written = lanesmith("optimize", kernel, *snippet.options).stdout
    assert "pto.vmi." not in written
    snippet.check(written)


@pytest.mark.parametrize(
    "folder", shared_cases("conformance/vmi/*_i16_kernel") + shared_cases("conformance/vmi/vmull*")
)
def test_an_upstream_logical_kernel_is_lowered(folder, tmp_path):
    function = folder.name.partition("--")[2] or "only"
    answer = lanesmith_json(
        "optimize", folder / "kernel.pto", "--function", function, "-o", tmp_path / "out.pto"
    )
    assert answer["changed"]


def test_an_unchanged_kernel_says_whether_it_is_free_of_faults(tmp_path):
    out = tmp_path / "out.pto"
    kernel = Path(__file__).with_name("optimize") / "already-best.pto"
    checked = lanesmith_json("optimize", kernel, "-o", out)
    assert (checked["verdict"], checked["changed"], checked["unchecked"]) == ("equivalent", False, None)
    assert checked["assumptions"] == lanesmith_json("verify", kernel, kernel)["assumptions"]

    late = lanesmith_json("optimize", CAST, "--timeout", 0.001, "-o", out, expect=3)
    assert (late["verdict"], late["changed"]) == ("unknown", False)
    assert "out of time" in late["unchecked"]
    assert out.read_text() == CAST.read_text()


@pytest.mark.parametrize("folder", shared_cases("chains/scale-f32-e4m3-256"))
def test_a_choice_that_leans_on_one_scenario_names_a_steadier_one(folder, tmp_path):
    answer = lanesmith_json("optimize", folder / "logical.pto", "-o", tmp_path / "out.pto")
    steadier = answer["chains"][0]["steadier"]
    assert steadier["chosen_cycles"] == answer["after"]["scenarios"][steadier["scenario"]]
    assert 2 * steadier["cycles"] < steadier["chosen_cycles"]
    assert steadier["default_cycles"] > 1.02 * answer["after"]["cycles"]
    margin = ["--margin", steadier["margin"]]
    wider = lanesmith_json("optimize", folder / "logical.pto", "-o", tmp_path / "out.pto", *margin)
    assert wider["after"]["scenarios"][steadier["scenario"]] <= steadier["cycles"]


def test_the_answer_describes_the_kernel_that_was_written(tmp_path):
    out = tmp_path / "out.pto"
    answer = lanesmith_json("optimize", CAST, "-o", out)
    assert (answer["verdict"], answer["changed"]) == ("equivalent", True)
    assert answer["before"] == lanesmith_json("cost", CAST)
    assert answer["after"] == lanesmith_json("cost", out)
    assert 0 < answer["lower_bound"] <= answer["after"]["cycles"] <= 230
    (chosen,) = (point for point in answer["front"] if point["chosen"])
    steps = answer["transformations"]
    assert chosen["cycles"] == (steps[0]["before"] if steps else answer["after"]["cycles"])
    assert max(answer["after"]["scenarios"].values()) <= 230
    assert chosen["instructions"] * 256 <= 10 * chosen["elements"]
    assert any(point["stores"] == 1 and point["elements"] == 256 for point in answer["front"])
    lanesmith("verify", CAST, out)
    lanesmith("lint", out)


def test_only_the_scope_changes_and_threads_change_nothing():
    one, two = (lanesmith("optimize", CAST, "--jobs", jobs) for jobs in (1, 2))
    assert (one.stdout, one.stderr) == (two.stdout, two.stderr)
    source = CAST.read_text()
    assert one.stdout.startswith(source[: source.index("pto.vecscope")])
    assert one.stdout.endswith(source[source.index("      return") :])


def test_its_own_output_is_left_alone():
    once = lanesmith("optimize", CAST).stdout
    assert lanesmith("optimize", "-", input=once).stdout == once


def test_a_logical_kernel_has_no_cost_before(tmp_path):
    answer = lanesmith_json("optimize", EXAMPLES / "quantize-tail.pto", "-o", tmp_path / "out.pto")
    assert answer["before"] is None
    assert answer["changed"]


def test_generic_form_reads_back(tmp_path):
    out = tmp_path / "out.mlir"
    lanesmith("optimize", CAST, "--emit", "generic", "-o", out)
    assert '"pto.vcvt"(' in out.read_text()
    lanesmith("verify", CAST, out)


def test_a_batch_goes_on_past_a_bad_kernel(tmp_path):
    broken = EXAMPLES / "missing.pto"
    answer = lanesmith_json("optimize", broken, CAST, "--out-dir", tmp_path, expect=2)["kernels"]
    assert "error" in answer[str(broken)]
    assert [path.name for path in tmp_path.iterdir()] == [CAST.name]
    assert (tmp_path / CAST.name).read_text() == lanesmith("optimize", CAST).stdout


def test_json_needs_an_output_file():
    assert "-o" in lanesmith("optimize", CAST, "--json", expect=2).stderr


def test_a_constraint_is_named(tmp_path):
    kernel = EXAMPLES / "quantize-tail.pto"
    done = lanesmith("optimize", kernel, "--arg", "total=0..512", "-o", tmp_path / "out.pto")
    assert "proved only for --arg total=0..512" in done.stderr


def test_out_of_time_gives_the_input_back(tmp_path):
    out = tmp_path / "out.pto"
    answer = lanesmith_json("optimize", CAST, "--timeout", 0.001, "-o", out, expect=3)
    assert (answer["stopped"], answer["optimality"], answer["changed"]) == ("deadline", "best-found", False)
    assert out.read_text() == CAST.read_text()


def test_progress_shows_only_on_a_terminal(tmp_path):
    command = ["optimize", CAST, "-o", tmp_path / "out.pto"]
    assert lanesmith(*command).stderr == ""
    ours, theirs = pty.openpty()
    lanesmith(*command, stderr=theirs)
    assert b"searching chain 1 of 1" in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)


PURE_CHAINS = [
    "bf16-block-scale-to-fp8",
    "f32-to-f16-merge",
    "f32-to-fp8-merge",
    "fp8-roundtrip-no-merge",
    "nz-pack-f16",
    "packed-store-mask-spelling",
]


@pytest.mark.parametrize("folder", [case for name in PURE_CHAINS for case in shared_cases(f"reports/{name}")])
def test_it_does_as_well_as_the_reported_rewrite(folder, tmp_path):
    answer = lanesmith_json("optimize", folder / "source.pto", "-o", tmp_path / "out.pto")
    assert answer["after"]["cycles"] <= cycles_of(folder / "target.pto")


@pytest.mark.parametrize("folder", shared_cases("chains/*-f16-*256-tail"))
def test_it_keeps_up_with_the_compiler(folder, tmp_path):
    better = min(map(cycles_of, folder.glob("ptoas*.pto")))
    answer = lanesmith_json("optimize", folder / "ptoas.pto", "-o", tmp_path / "out.pto")
    assert answer["after"]["cycles"] <= 1.02 * better
