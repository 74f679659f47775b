"""Files in each released version of a format still open. Those in `released/` are never regenerated."""

from pathlib import Path

from support import CAST, lanesmith, lanesmith_json

RELEASED = Path(__file__).parent / "released"
TABLE = RELEASED / "table-1.json"
TIMING = RELEASED / "timing-1.json"


def test_a_table_is_proved_again_with_the_assumptions_that_it_records():
    assert lanesmith_json("rules", "check", TABLE, "--timing", TIMING)["verdict"] == "proved"


def test_a_table_is_read_whole():
    assert lanesmith("rules", "merge", TABLE, "-o", "-").stdout == TABLE.read_text()


def test_a_timing_file_gives_its_scenarios_and_nearly_the_same_cycles():
    scenarios = lanesmith_json("cost", CAST, "--timing", TIMING)["scenarios"]
    assert abs(scenarios["default"] / 697 - 1) < 0.01
    assert abs(scenarios["oldest-first"] / 692 - 1) < 0.01


def test_a_cost_from_older_timing_is_a_warning():
    done = lanesmith("rules", "check", TABLE)
    assert "warning" in done.stderr and "other timing" in done.stderr
