"""`--specs`: the commands follow an edited copy of the specs, with no rebuild."""

import pytest
from isa_models import Bench

from support import (
    BINARY,
    CAST,
    EXAMPLES,
    lanesmith,
    lanesmith_json,
)


def test_a_new_load_mode_needs_no_rebuild(edited_specs, tmp_path):
    form = '  form dist = "REVERSE"\n    evidence assumed "a test"\n    let m = load(at, 256)\n'
    form += "    y = [m[255 - i] for i in 0..256]\n"
    specs = edited_specs("vpto/loads.spec", '  form dist = "NORM"\n', form + '  form dist = "NORM"\n')

    def reverse(b):
        base = b.pointer("ui8")
        loaded = b.op("pto.vlds", [base, b.scalar("index", 0)], "!pto.vreg<256xui8>", dist="REVERSE")
        b.expect(loaded, b.read(base.data, 256)[::-1])

    bench = Bench(reverse)
    assert "'dist' must be NORM, BRC_B8" in bench.failure(BINARY, tmp_path)
    assert bench.failure(BINARY, tmp_path, "--specs", specs) is None


@pytest.mark.parametrize(
    "change",
    [
        ("vpto/loads.spec", '  form dist = "DINTLV_B32": let width = 32\n', ""),
        ("**/*.spec", "DINTLV_B32", "WITHDRAWN"),
    ],
    ids=["deleted", "renamed"],
)
def test_the_search_does_without_a_form_that_the_specs_lack(change, edited_specs, tmp_path):
    assert "DINTLV_B32" in lanesmith("optimize", CAST).stdout
    result = tmp_path / "out.pto"
    answer = lanesmith_json("optimize", CAST, "-o", result, "--specs", edited_specs(*change))
    assert answer["changed"]
    assert answer["after"]["cycles"] < answer["before"]["cycles"]
    assert "DINTLV_B32" not in result.read_text()


def test_the_part_merge_rests_on_the_unwritten_parts(edited_specs):
    pair = [EXAMPLES / "timing" / f"cast-f32-f16-{style}-64x128.pto" for style in ("dsl", "cce")]
    lanesmith("verify", *pair)
    specs = edited_specs("vpto/convert.spec", "unwritten_parts = 0", "unwritten_parts = unspecified")
    assert lanesmith_json("verify", *pair, "--specs", specs, expect=1)["verdict"] == "different"


def test_a_bad_spec_is_located(edited_specs):
    specs = edited_specs("vpto/loads.spec", "y = load_aligned(at, 256)", "y = load_alined(at, 256)")
    error = lanesmith("explain", "vadd", "--specs", specs, expect=2).stderr
    assert f"{specs}/vpto/loads.spec:" in error
    assert ":9: error: 'load_alined' is not defined" in error


def test_specs_as_an_editor_saves_them(edited_specs):
    specs = edited_specs("**/*.spec", " = ", "\t=\t")
    for file in specs.glob("**/*.spec"):
        file.write_text(file.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert lanesmith_json("verify", CAST, CAST, "--specs", specs) == lanesmith_json("verify", CAST, CAST)
