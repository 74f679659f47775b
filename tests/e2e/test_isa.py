"""The specs: what they compute, and how they are shown and replaced."""

import shutil

import pytest
from isa_models import MODELS, Bench

from support import BINARY, ROOT, lanesmith, lanesmith_json

# These only order accesses or name the block, which the hazard and conformance tests cover.
ELSEWHERE = ("flag", "_buf", "barrier", "mem_bar", "dsb", "dcci", "block_", "set_atomic_")
ALIASES = {"pto.load", "pto.store", "pto.ld_dev", "pto.st_dev", "pto.inttoptr", "pto.ptrtoint"}


@pytest.mark.parametrize("fill", MODELS, ids=lambda fill: fill.__name__)
def test_specs_agree_with_the_model(fill, tmp_path):
    bench = Bench(fill)
    assert bench.failure([BINARY, *bench.prepare(tmp_path)], tmp_path) is None


def test_every_vpto_op_has_a_model():
    modelled = set().union(*(Bench(fill).ops for fill in MODELS))
    ops = [op for op in lanesmith_json("explain")["ops"] if op.startswith("pto.") and ".vmi." not in op]
    assert {op for op in ops if op not in modelled and not any(part in op for part in ELSEWHERE)} == ALIASES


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


@pytest.fixture
def edited_specs(tmp_path):
    def edit(name, old, new):
        copy = shutil.copytree(ROOT / "specs", tmp_path / "specs")
        text = (copy / name).read_text()
        assert old in text
        (copy / name).write_text(text.replace(old, new))
        return copy

    return edit


def test_a_new_load_mode_needs_no_rebuild(edited_specs, tmp_path):
    form = '  form dist = "REVERSE"\n    evidence assumed "a test"\n    let m = load(at, 256)\n'
    form += "    y = [m[255 - i] for i in 0..256]\n"
    specs = edited_specs("vpto/loads.spec", '  form dist = "NORM"\n', form + '  form dist = "NORM"\n')

    def reverse(b):
        base = b.pointer("ui8")
        loaded = b.op("pto.vlds", [base, b.scalar("index", 0)], "!pto.vreg<256xui8>", dist="REVERSE")
        b.expect(loaded, b.read(base.data, 256)[::-1])

    bench = Bench(reverse)
    command = [BINARY, *bench.prepare(tmp_path)]
    assert "'dist' must be NORM, BRC_B8" in bench.failure(command, tmp_path)
    assert bench.failure([*command, "--specs", specs], tmp_path) is None


def test_the_search_does_without_a_deleted_form(edited_specs, tmp_path):
    kernel, result = ROOT / "examples" / "cast-f32-fp8.pto", tmp_path / "out.pto"
    lanesmith("optimize", kernel, "-o", result)
    assert "DINTLV_B32" in result.read_text()
    specs = edited_specs("vpto/loads.spec", '  form dist = "DINTLV_B32": let width = 32\n', "")
    assert lanesmith_json("optimize", kernel, "-o", result, "--specs", specs)["changed"]
    assert "DINTLV_B32" not in result.read_text()


def test_the_part_merge_rests_on_the_unwritten_parts(edited_specs):
    pair = [ROOT / "examples" / "timing" / f"cast-f32-f16-{style}-64x128.pto" for style in ("dsl", "cce")]
    lanesmith("verify", *pair)
    specs = edited_specs("vpto/convert.spec", "unwritten_parts = 0", "unwritten_parts = unspecified")
    assert lanesmith_json("verify", *pair, "--specs", specs, expect=1)["verdict"] == "different"


def test_a_bad_spec_is_located(edited_specs):
    specs = edited_specs("vpto/loads.spec", "y = load_aligned(at, 256)", "y = load_alined(at, 256)")
    error = lanesmith("explain", "vadd", "--specs", specs, expect=2).stderr
    assert f"{specs}/vpto/loads.spec:" in error
    assert ":9: error: 'load_alined' is not defined" in error
