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
    assert cost(kernel(scope(COPY) * 3))["cycles"] == 150
    assert cost(kernel(""))["cycles"] == 0
    assert cost(kernel(""))["bottleneck"] == "none"


def test_a_run_time_length_is_given_or_noted():
    text = REPEATED_COPY
    assert cost(text, "--arg", "n=7")["cycles"] == cost(text, "--arg", "n=1..7")["cycles"] == 350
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
    assert len(errors) == 46
    assert answer["mean_absolute_error"] == pytest.approx(100 * sum(errors) / 46)
    assert answer["mean_absolute_error"] <= 6
    casts = [point for point in answer["points"] if point["group"] == "cast-report"]
    assert [abs(point["error"]) <= 10 for point in casts] == [True] * 4


def test_a_measurement_names_the_closest_scenario():
    answer = lanesmith_json("cost", CAST, "--measured", 240)
    assert answer["closest_scenario"] == "pk4-never-slow"
    assert answer["error_percent"] > 100


def test_measurements_carry_their_own_arguments(tmp_path):
    (tmp_path / "k.pto").write_text(REPEATED_COPY)
    points = [{"kernel": "k.pto", "cycles": 100, "args": [f"n={n}"]} for n in (1, 3)]
    (tmp_path / "m.json").write_text(json.dumps({"version": 1, "measurements": points}))
    answer = lanesmith_json("cost", "--measurements", tmp_path / "m.json")
    assert [point["error"] for point in answer["points"]] == [-50, 50]


def test_a_timing_file_saved_by_an_editor_replaces_the_built_in_one(tmp_path):
    text = TIMING.replace('"exit": {"value": 12', '/* mine */ "exit": {"value": 112 // slower\n')
    (tmp_path / "t.json").write_text("\ufeff" + text.replace("\n", "\r\n"), encoding="utf-8")
    assert cost(kernel(scope(COPY)), "--timing", tmp_path / "t.json")["cycles"] == 150


@pytest.mark.parametrize(
    ("old", "new", "at", "message"),
    [
        ('"version": 1', '"version": 2', "2,", "version 2"),
        ('"latency": 28', '"latency": "28"', '"28"', "must be a number"),
        ('"latency": 28', '"latency": 28, "latency": 3', '"latency": 3', "given twice"),
        ('"interval": 10', '"interval": 0', '0, "grade": "documented", "source": "PTOAS m', "from 1 to 1000"),
        ('"interval": 10', '"intervall": 10', '10, "grade": "doc', "unknown key 'intervall'"),
        ('"unit": "barrier"', '"unit": "fence"', '"fence"', "must be one of"),
        ('"from": ["f32"]', '"from": ["float"]', '["float"]', "no element type"),
        ('"store-pk4.interval": 5', '"pk4.interval": 55', "55", "no parameter 'pk4.interval'"),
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
