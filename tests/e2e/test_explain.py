"""`lanesmith explain`: an op's semantics, and a kernel's lanes."""

import re

import pytest

from support import (
    CAST,
    ROOT,
    edit,
    lanesmith,
    lanesmith_json,
)


def test_the_reference_is_current():
    wanted = lanesmith("explain", "--reference").stdout
    current = (ROOT / "docs" / "instructions.md").read_text() == wanted
    assert current, "run: build/lanesmith explain --reference > docs/instructions.md"


def test_explain_gives_the_spec_and_its_evidence():
    answer = lanesmith_json("explain", "vcvt")
    assert answer["op"] == "pto.vcvt"
    assert "y[k*i + q]" in answer["declarations"][0]["spec"]
    assert any("let Conversions" in definition["spec"] for definition in answer["definitions"])
    grades = {fact["name"]: fact["evidence"] for fact in answer["facts"]}
    assert grades["vcvt"] == "tested"
    assert grades["inactive lanes"] == "documented"
    assert grades["wide source mask"] == "open"
    assert "PK4_B32" in lanesmith("explain", "pto.vsts").stdout


@pytest.mark.parametrize(
    ("name", "message"),
    [("vfoo", "unknown op 'pto.vfoo'"), ("mad", "cube unit"), ("missing.pto", "missing.pto")],
)
def test_explain_refuses(name, message):
    assert message in lanesmith("explain", name, expect=2).stderr


def rows_of(text):
    return {row["result"]: row["lanes"] for row in lanesmith_json("explain", "-", input=text)["rows"]}


def test_explain_follows_each_element():
    rows = rows_of(CAST.read_text())
    assert rows["%x1"] == [f"in[{i}]" for i in range(64, 128)]
    assert rows["%y1"] == [lane for i in range(64, 128) for lane in (f"in[{i}]", ".", ".", ".")]
    assert rows["out[64..127]"] == rows["%x1"]


def test_explain_shows_what_a_mask_leaves_out():
    rows = rows_of(edit(CAST.read_text(), "PAT_ALL", "PAT_VL2"))
    assert rows["out[0..63]"] == ["in[0]", "in[1]", *["-"] * 62]


def test_explain_fits_a_terminal_or_draws_all_lanes():
    short = lanesmith("explain", CAST).stdout
    assert re.search(r"vcvt P0 +%y1 .* in +64 +\. +\. +\. +65 .* \.\.\. ", short)
    assert max(map(len, short.splitlines())) <= 110
    assert "\x1b" not in short
    assert " 100 " not in short
    assert " 100 " in lanesmith("explain", CAST, "--all-lanes").stdout
