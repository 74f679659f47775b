"""`lanesmith cost`: predictions, timing files and measurements."""

import json

import pytest

from support import (
    CAST,
    EXAMPLES,
    ROOT,
    edit,
    lanesmith,
    lanesmith_json,
)

MEASUREMENTS = EXAMPLES / "timing/measurements.json"
TIMING = (ROOT / "specs/timing.json").read_text()
VECTOR = "!pto.vreg<64xf32>"
LOAD = f"%x = pto.vlds %p[%c0] : !pto.ptr<f32, ub> -> {VECTOR}"
STORE = f"pto.vsts %x, %q[%c0], %m : {VECTOR}, !pto.ptr<f32, ub>, !pto.mask<b32>"
COPY = f'%m = pto.pset_b32 "PAT_ALL" : !pto.mask<b32>\n{LOAD}\n{STORE}'


def kernel(body, arguments=""):
    return f"""func.func @k(%p: !pto.ptr<f32, ub>, %q: !pto.ptr<f32, ub>{arguments}) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      {body}
      return
    }}"""


def scope(body):
    return f"pto.vecscope {{\n{body}\n}}\n"


QUEUED_COPY = 50 - 19
REPEATED_COPY = kernel(f"scf.for %i = %c0 to %n step %c1 {{\n{scope(COPY)}}}", ", %n: index")


def cost(text, *options):
    return lanesmith_json("cost", "-", *options, input=text)


def test_the_packing_store_is_the_bottleneck_of_the_cast():
    answer = lanesmith_json("cost", CAST)
    assert answer["bottleneck"] == "store"
    assert answer["instructions"] == 1 + 32 * 12
    assert answer["units"]["store"] == 128 * 5
    assert answer["cycles"] == answer["scenarios"]["default"] > 2 * answer["scenarios"]["pk4-never-slow"]
    assert 128 < answer["lower_bound"] <= min(answer["scenarios"].values())


@pytest.mark.parametrize(
    ("mask", "slow"),
    [
        ('pto.pset_b8 "PAT_ALL" : !pto.mask<b8>', False),
        ("pto.pbitcast %all : !pto.mask<b32> -> !pto.mask<b8>", True),
    ],
)
def test_a_store_is_costed_by_how_its_mask_was_made(mask, slow):
    text = edit(CAST.read_text(), "scf.for", f"%bytes = {mask}\nscf.for")
    text = edit(text, "], %all", "], %bytes", "ub>, !pto.mask<b32>", "ub>, !pto.mask<b8>")
    scenarios = cost(text)["scenarios"]
    assert scenarios["default"] == scenarios["pk4-always-slow" if slow else "pk4-never-slow"]
    assert scenarios["pk4-always-slow"] > scenarios["pk4-never-slow"]


def test_scopes_add_up():
    assert cost(kernel(scope(COPY)))["cycles"] == 50
    assert cost(kernel(scope(COPY) * 3))["cycles"] == 50 + 2 * QUEUED_COPY
    assert cost(kernel((scope(COPY) + "pto.barrier #pto.pipe<PIPE_V>\n") * 3))["cycles"] == 150
    assert cost(kernel(""))["cycles"] == 0
    assert cost(kernel(""))["bottleneck"] == "none"


def test_a_run_time_length_is_given_or_noted():
    text = REPEATED_COPY
    assert (
        cost(text, "--arg", "n=7")["cycles"]
        == cost(text, "--arg", "n=1..7")["cycles"]
        == 50 + 6 * QUEUED_COPY
    )
    assert cost(text, "--arg", "n=7")["notes"] == []
    assert "n = 8000" in cost(text)["notes"][0]
    assert "limit" in lanesmith("cost", "-", "--arg", f"n={2**62}", input=text, expect=2).stderr


def test_a_chain_of_dependent_ops_is_bound_by_latency():
    adds = "".join(
        f"%x{i + 1} = pto.vadd %x{i}, %x{i}, %m : {VECTOR}, {VECTOR}, !pto.mask<b32> -> {VECTOR}\n"
        for i in range(20)
    )
    body = COPY.replace(STORE, adds + STORE.replace("%x", "%x20")).replace("%x =", "%x0 =")
    answer = cost(kernel(scope(body)))
    assert answer["bottleneck"] == "latency"
    assert answer["cycles"] == answer["lower_bound"] == 53 + 19 * 3


def test_spills_are_noted():
    loads = "\n".join(LOAD.replace("%x", f"%x{i}") for i in range(40))
    stores = "\n".join(STORE.replace("%x", f"%x{i}") for i in range(40))
    notes = cost(kernel(scope(COPY.replace(LOAD, loads).replace(STORE, stores))))["notes"]
    assert any("40 vectors are live" in note for note in notes)


def test_the_published_points_are_met():
    answer = lanesmith_json("cost", "--measurements", MEASUREMENTS)
    errors = [abs(point["cycles"] / point["measured"] - 1) for point in answer["points"]]
    assert len(errors) == 62
    assert answer["mean_absolute_error"] == pytest.approx(100 * sum(errors) / 62)
    assert answer["mean_absolute_error"] <= 5
    assert max(answer["errors"]["default"]["groups"].values()) <= 8
    assert {"silicon", "simulator"} <= set(answer["errors"]["default"]["platforms"])
    assert len(answer["pairs"]) == 13
    for pair in answer["pairs"]:
        gain = pair["predicted"]["default"]
        assert (gain > 1) == (pair["measured"] > 1), pair
        assert gain == pytest.approx(pair["measured"], rel=0.12), pair


def test_the_lower_bound_counts_what_can_be_in_flight():
    answer = lanesmith_json("cost", EXAMPLES / "timing/gelu-gauss-8192-split.pto")
    assert 1.1 * max(answer["units"].values()) < answer["lower_bound"] <= answer["cycles"]


def test_a_loop_names_its_recurrence_and_shows_an_iteration():
    path = EXAMPLES / "timing/further/colsum-78x250-u1.pto"
    answer = lanesmith_json("cost", path)
    outer, inner = answer["loops"]
    assert (outer["depth"], inner["depth"], outer["iterations"]) == (0, 1, 4)
    assert inner["cycles"] <= outer["cycles"] < answer["cycles"]
    assert (inner["limit"], inner["recurrence"], inner["recurrence_cycles"]) == ("recurrence", ["vadd"], 3)
    load, add = inner["timeline"]
    assert (load["instruction"], add["instruction"]) == ("vlds", "vadd")
    assert load["dispatch"] < load["start"] < add["start"] == add["completion"] - 7
    assert "a recurrence of 3 cycles: vadd" in lanesmith("cost", path).stdout


ROWS = """void k(__ubuf__ float* in, __ubuf__ float* out, uint16_t rows) {
  __VEC_SCOPE__ {
    vector_bool all = pset_b32(PAT_ALL);
    for (uint16_t i = 0; i < rows; ++i) {
      vector_f32 x;
      vlds(x, in, i * 64, NORM);
      vsts(x, out, i * 64, NORM_B32, all);
    }
  }
}"""


def test_an_open_size_is_lowered_until_the_buffers_fit():
    answer = cost(ROWS)
    assert answer["loops"][0]["iterations"] == 256
    assert "rows = 256, to fit the Unified Buffer" in answer["notes"][0]
    assert cost(ROWS, "--arg", "rows=0..60000")["cycles"] == answer["cycles"]
    assert cost(ROWS, "--arg", "rows=0..100")["loops"][0]["iterations"] == 100


@pytest.mark.parametrize(
    ("head", "bound", "note"),
    [
        ("if (mode == 1) __VEC_SCOPE__", "rows", "mode = 1"),
        ("__VEC_SCOPE__", "(rows + mode) / 512", "rows = 4096"),
    ],
)
def test_open_sizes_are_ones_at_which_the_code_runs(head, bound, note):
    text = edit(
        ROWS, "__VEC_SCOPE__", head, "< rows", f"< {bound}", "uint16_t rows", "uint16_t rows, int mode"
    )
    answer = cost(text)
    assert answer["loops"][0]["iterations"] > 1
    assert f"{note}, so that more of the code runs" in "\n".join(answer["notes"])


def test_an_integer_that_is_only_data_is_no_second_size():
    text = edit(
        ROWS,
        "uint16_t rows",
        "uint16_t rows, int bias",
        "vsts(x",
        "vadds((vector_s32&)x, (vector_s32&)x, bias, all); vsts(x",
    )
    assert cost(text)["loops"][0]["iterations"] == 256


def test_a_condition_loses_the_hardware_loop():
    plain = cost(ROWS, "--arg", "rows=100")
    branching = cost(edit(ROWS, "vsts", "if (i != 3) vsts"), "--arg", "rows=100")
    assert plain["loops"][0]["hardware_loop"] and not branching["loops"][0]["hardware_loop"]
    assert branching["cycles"] > 10 * plain["cycles"] > 5 * branching["scenarios"]["cheap-branches"]
    assert "no hardware loop" in branching["notes"][0]


def test_a_measurement_names_the_closest_scenario():
    answer = lanesmith_json("cost", CAST, "--measured", 240)
    assert answer["closest_scenario"] == "pk4-never-slow"
    assert answer["error_percent"] > 100


def test_measurements_carry_their_own_arguments(tmp_path):
    (tmp_path / "k.pto").write_text(REPEATED_COPY)
    points = [{"kernel": "k.pto", "cycles": 100, "args": [f"n={n}"]} for n in (1, 3)]
    (tmp_path / "m.json").write_text(json.dumps({"version": 1, "measurements": points}))
    answer = lanesmith_json("cost", "--measurements", tmp_path / "m.json")
    assert [point["error"] for point in answer["points"]] == [-50, 2 * QUEUED_COPY - 50]


def test_a_timing_file_saved_by_an_editor_replaces_the_built_in_one(tmp_path):
    text = TIMING.replace('"exit": {"value": 12', '/* mine */ "exit": {"value": 112 // slower\n')
    (tmp_path / "t.json").write_text("\ufeff" + text.replace("\n", "\r\n"), encoding="utf-8")
    assert cost(kernel(scope(COPY)), "--timing", tmp_path / "t.json")["cycles"] == 150


@pytest.mark.parametrize(
    ("old", "new", "at", "message"),
    [
        ('"version": 1', '"version": 2', "2,", "version 2"),
        ('"latency": 13', '"latency": "13"', '"13"', "must be a number"),
        ('"latency": 13', '"latency": 13, "latency": 3', '"latency": 3', "given twice"),
        ('"interval": 5,', '"interval": 7777,', "7777", "from 1 to 1000"),
        ('"interval": 5,', '"intervall": 777,', "777", "unknown key 'intervall'"),
        ('"unit": "barrier"', '"unit": "fence"', '"fence"', "must be one of"),
        ('"from": ["f32"]', '"from": ["float"]', '["float"]', "no element type"),
        ('"store-pk4.interval": 5', '"pk4.interval": 555', "555", "no parameter 'pk4.interval'"),
        ('"name": "default"', '"name": "best"', '[\n    {"name": "best"', "must be called 'default'"),
        ('["mem_bar"]', '["mem_bar",]/**/', "]/**/", "a comma follows the last item"),
    ],
)
def test_a_mistake_in_a_timing_file_is_located(tmp_path, old, new, at, message):
    text = TIMING.replace(old, new, 1)
    (tmp_path / "t.json").write_text(text)
    before = text[: text.index(at)].split("\n")
    done = lanesmith("cost", CAST, "--timing", "t.json", cwd=tmp_path, expect=2)
    assert done.stderr.startswith(f"t.json:{len(before)}:{len(before[-1]) + 1}: error: ")
    assert message in done.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "invalid JSON"),
        ("[]", "no measurements"),
        ("[" * 100_000, "nested deeper"),
        ('[{"kernel": "k"}]', "lacks 'cycles'"),
    ],
    ids=["empty", "none", "deep", "incomplete"],
)
def test_bad_measurements_are_refused(text, message):
    assert message in lanesmith("cost", "--measurements", "-", input=text, expect=2).stderr


def test_the_running_count_of_a_tail_mask_is_no_scalar_work(tmp_path):
    (tmp_path / "k.cpp").write_text("""void k(__ubuf__ float* x, uint32_t n) { __VEC_SCOPE__ {
      vector_f32 v;
      const uint16_t trips = (n + 63) / 64;
      for (uint16_t i = 0; i < trips; ++i) {
        vlds(v, x, i * 64, NORM);
        vsts(v, x, i * 64, NORM_B32, plt_b32(n, POST_UPDATE));
      }
    } }""")
    (loop,) = lanesmith_json("cost", tmp_path / "k.cpp", "--arg", "n=8000")["loops"]
    assert loop["hardware_loop"] and loop["limit_cycles"] == pytest.approx(1, abs=0.1)
    assert loop["cycles"] < 1.2 * loop["iterations"]
