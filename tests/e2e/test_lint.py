"""`lanesmith lint`."""

import re

import pytest
from snippets import Snippet, snippets

from support import (
    CAST,
    EXAMPLES,
    lanesmith,
    lanesmith_json,
)


@pytest.mark.parametrize("case", snippets("lint.cases"))
def test_findings(case, tmp_path):
    done = lanesmith("lint", case.write("kernel", tmp_path), *case.options, expect=int(case.get("EXPECT")))
    case.check(done.stderr)
    for line in done.stderr.splitlines():
        assert re.match(r".*kernel\.pto:\d+:\d+: (error|warning|note): ", line)


@pytest.mark.parametrize(("live", "checks"), [(32, []), (33, ["too-many-registers"])])
def test_register_pressure(live, checks, tmp_path):
    loads = [f"%x{i} = pto.vlds %in[%c{64 * i}] : !pf32 -> !f32\n" for i in range(live)]
    stores = [f"pto.vsts %x{i}, %out[%c{64 * i}], %all32 : !f32, !pf32, !b32\n" for i in range(live)]
    kernel = Snippet(bodies={"kernel": loads + stores}).write("kernel", tmp_path)
    findings = lanesmith_json("lint", kernel, expect=len(checks))["findings"]
    assert [finding["check"] for finding in findings] == checks


def test_several_files():
    assert "2 functions" in lanesmith("lint", CAST, EXAMPLES / "scale-cast.pto").stdout


def test_a_file_that_cannot_be_read_does_not_hide_the_others():
    files = ["absent.pto", CAST, "missing.pto"]
    done = lanesmith("lint", *files, expect=2)
    assert [line.split(":")[0] for line in done.stderr.splitlines()] == files[::2]
    assert "1 function" in done.stdout
    assert lanesmith_json("lint", *files, expect=2)["file"] == "absent.pto"


def test_the_summary_admits_what_was_not_checked():
    done = lanesmith("lint", EXAMPLES / "scale-cast.pto", "--timeout", "1e-9", expect=3)
    assert "1 of them not fully checked" in done.stdout
