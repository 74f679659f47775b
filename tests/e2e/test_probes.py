"""The probe kernels: measured on a board, they settle each figure of the timing file that is in doubt."""

import json

from support import EXAMPLES, ROOT, lanesmith, lanesmith_json

FORM = EXAMPLES / "timing/probes/measurements.json"
PROBES = json.loads(FORM.read_text())["measurements"]
TIMING = json.loads((ROOT / "specs/timing.json").read_text())
OWNERS = {"machine": TIMING["machine"], **{entry["name"]: entry for entry in TIMING["instructions"]}}
FIGURES = {
    f"{name}.{key}": figure
    for name, owner in OWNERS.items()
    for key, figure in owner.items()
    if isinstance(figure, dict)
}


def measurements(path, cycles):
    rows = [
        {**probe, "kernel": str(FORM.parent / probe["kernel"]), "cycles": count, "group": "board"}
        for probe, count in zip(PROBES, cycles, strict=True)
    ]
    path.write_text(json.dumps(rows))
    return path


def test_each_doubt_has_a_probe():
    settled = {probe["settles"] for probe in PROBES if "settles" in probe}
    assumed = {name for name, figure in FIGURES.items() if figure["grade"] == "assumed"}
    varied = {name for scenario in TIMING["scenarios"] for name in scenario.get("set", {})}
    # An access of 512 bytes takes every bank, so no kernel can show how many slots it takes as well.
    assert settled == (assumed | varied) - {"load-downsample.slots", "store-pair.slots"}
    entries = {name for name, owner in OWNERS.items() if owner.get("grade") == "assumed"}
    assert entries - {name.partition(".")[0] for name in settled} == {"other"}


def test_the_empty_form_says_what_to_fill_in():
    assert "fill in the 'cycles'" in lanesmith("cost", "--measurements", FORM, expect=2).stderr


def test_calibration_recovers_a_board_that_differs_in_every_doubt(tmp_path):
    board = {}
    for probe in PROBES[1:]:
        figure = FIGURES[probe["settles"]]
        least, most, step = [*figure["range"], 1][:3]
        others = [value for value in range(least, most + 1, step) if value != figure["value"]]
        board[probe["settles"]] = others[len(others) * 2 // 3]
    (tmp_path / "board.json").write_text(
        json.dumps({**TIMING, "scenarios": [{"name": "default", "set": board}]})
    )
    form = measurements(tmp_path / "m.json", [1] * len(PROBES))
    points = lanesmith_json("cost", "--measurements", form, "--timing", tmp_path / "board.json")["points"]
    measurements(form, [point["cycles"] for point in points])
    found = lanesmith_json("cost", "--measurements", form, "--calibrate")["parameters"]
    assert {name: found[name]["after"] for name in board} == board
