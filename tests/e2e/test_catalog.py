"""The committed catalog: it is what discover makes, it holds, and it covers what PTOAS lists."""

import json
import re

import pytest

from support import ROOT, lanesmith, lanesmith_json

CATALOG = ROOT / "rules" / "catalog.json"
LANES = (64, 128, 256, 512)

# The dense rows of PTOAS 0.60's VMILayoutSupport.cpp with elements of up to 32 bits. Each holds both ways.
# Narrow bits, wide bits, narrow layout, wide layout; for any lane count.
PTOAS_CASTS = [
    (16, 16, "c", "c"),
    *[
        (bits, 2 * bits, *pair)
        for bits in (8, 16)
        for pair in [("c", "d(2)"), ("ls(2)", "c"), ("d(2)", "d(4)")]
    ],
    *[(8, 32, *pair) for pair in [("c", "d(4)"), ("ls(2)", "d(2)"), ("ls(4)", "c")]],
]
# Bits, lane counts, two layouts.
PTOAS_LAYOUTS = [
    (16, [256], "c", "d(2)"),
    (32, [128, 256], "c", "d(2)"),
    (32, [256], "c", "d(4)"),
    (32, [256, 512], "d(2)", "d(4)"),
    (8, LANES, "c", "ls(2)"),
    (16, LANES, "c", "ls(2)"),
    (8, LANES, "c", "ls(4)"),
]


def ptoas_keys():
    rows = [("cast", a, b, LANES, x, y) for a, b, x, y in PTOAS_CASTS]
    rows += [("layout", bits, bits, lanes, x, y) for bits, lanes, x, y in PTOAS_LAYOUTS]
    return {
        key
        for operation, a, b, lanes, x, y in rows
        for n in lanes
        for key in [(operation, a, b, n, x, y), (operation, b, a, n, y, x)]
    }


def shape(key):
    """A key as PTOAS's tables have it: by width, not by type."""
    first = key["types"][0]
    pair = (first, first) if isinstance(first, str) else (first["from"], first["to"])
    widths = [int(re.search(r"\d+", name).group()) for name in pair]
    return (key["operation"], *widths, key["lanes"], key["source"], key["result"])


@pytest.fixture(scope="module")
def table():
    return json.loads(CATALOG.read_text())


def test_the_committed_files_are_what_discover_makes(tmp_path):
    lanesmith("discover", "--out", tmp_path, "--no-cache")
    for name in ("rules/catalog.json", "results/catalog-fronts.json"):
        same = (tmp_path / name).read_bytes() == (ROOT / name).read_bytes()
        assert same, f"{name} is stale: run `build/lanesmith discover`"


def test_every_rule_holds():
    answer = lanesmith_json("rules", "check", ROOT / "rules")
    assert answer["verdict"] == "proved"
    assert answer["rules"] >= 500


def test_every_dense_row_of_ptoas_is_covered_for_every_type(table):
    covered = {shape(rule["key"]) for rule in table["rules"] if rule["conditions"].get("gaps_in") != "zero"}
    assert ptoas_keys() <= covered
    assert not ptoas_keys() & {shape(entry["key"]) for entry in table["unsolved"]}


def test_the_docs_state_the_size_of_the_catalog(table, tmp_path):
    census = lanesmith_json("rules", "merge", CATALOG, "-o", tmp_path / "copy.json")
    shapes = {shape(rule["key"]) for rule in table["rules"]}
    in_registers = {key for key in shapes if key[0] in ("cast", "layout") and "memory" not in key}
    figures = {
        "Rules": census["rules"],
        "Instances, each proved": census["instances"],
        "Distinct instruction sequences": census["sequences"],
        "Keys in PTOAS's cast and `ensure_layout` tables, all covered": len(ptoas_keys()),
        "Cast and layout keys that the catalog adds": len(in_registers - ptoas_keys()),
    }
    page = (ROOT / "docs" / "rules.md").read_text()
    rows = [f"| {name} | {count:,} |" for name, count in figures.items()]
    assert all(row in page for row in rows), "docs/rules.md should say:\n" + "\n".join(rows)


@pytest.mark.parametrize(
    ("name", "parts"),
    [("cast.b32-b16.x128.d2-c", ["EVEN", "ODD"]), ("cast.b32-b8.x256.d4-c", ["P0", "P1", "P2", "P3"])],
)
def test_the_search_finds_the_part_merges(table, name, parts):
    (steps,) = [rule["instructions"] for rule in table["rules"] if rule["name"] == name]
    assert sorted(step["part"] for step in steps if step["op"] == "pto.vcvt") == parts
    assert sum(step["op"] == "pto.vor" for step in steps) == len(parts) - 1
