"""The committed catalog: it is what discover makes, it holds, and it covers what PTOAS lists."""

import json

import pytest
from catalog import CATALOG, PAGE, figures, ptoas_keys, shape, with_layouts

from support import (
    ROOT,
    lanesmith,
    lanesmith_json,
)


@pytest.fixture(scope="module")
def table():
    return json.loads(CATALOG.read_text())


def test_the_committed_files_are_what_discover_makes(tmp_path):
    lanesmith("discover", "--out", tmp_path, "--no-cache")
    for name in ("rules/catalog.json", "results/catalog-fronts.json"):
        same = (tmp_path / name).read_bytes() == (ROOT / name).read_bytes()
        assert same, f"{name} is stale: run bench/catalog.py"


def test_every_rule_holds():
    answer = lanesmith_json("rules", "check", ROOT / "rules")
    assert answer["verdict"] == "proved"
    assert answer["rules"] >= 500


def test_every_dense_row_of_ptoas_is_covered_for_every_type(table):
    rules = with_layouts(table["rules"])
    covered = {shape(rule["key"]) for rule in rules if rule["conditions"].get("gaps_in") != "zero"}
    assert ptoas_keys() <= covered
    holes = [
        entry["key"]["types"]
        for entry in with_layouts(table["unsolved"])
        if shape(entry["key"]) in ptoas_keys()
    ]
    assert holes == [[{"from": "si16", "to": "ui32"}]], "only there do VMI and the instruction disagree"


def test_the_docs_state_the_size_of_the_catalog(table, tmp_path):
    census = lanesmith_json("rules", "merge", CATALOG, "-o", tmp_path / "copy.json")
    page = PAGE.read_text()
    assert [row for row in figures(table, census).values() if row not in page] == [], "run bench/catalog.py"


@pytest.mark.parametrize(
    ("name", "parts"),
    [("cast.b32-b16.x128.d2-c", ["EVEN", "ODD"]), ("cast.b32-b8.x256.d4-c", ["P0", "P1", "P2", "P3"])],
)
def test_the_search_finds_the_part_merges(table, name, parts):
    (steps,) = [rule["instructions"] for rule in table["rules"] if rule["name"] == name]
    assert sorted(step["part"] for step in steps if step["op"] == "pto.vcvt") == parts
    assert sum(step["op"] == "pto.vor" for step in steps) == len(parts) - 1
