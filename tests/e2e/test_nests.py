"""What `lanesmith optimize` does to whole loop nests."""

import json

import pytest
from snippets import snippets

from support import cycles_of, lanesmith, lanesmith_json, shared_cases

CASES = snippets("../optimize/nests.cases")


def write(snippet, folder):
    path = folder / "kernel.cpp"
    path.write_text(
        "void kernel(__ubuf__ float* x, __ubuf__ float* y, __ubuf__ float* tmp, uint32_t count) {\n"
        "__VEC_SCOPE__ {\nvector_bool all = pset_b32(PAT_ALL);\nvector_f32 a, b, c;\n"
        + "".join(snippet.bodies["source"])
        + "}\n}\n"
    )
    return path


def capabilities_in(answer):
    return {step["capability"] for step in answer["transformations"]}


@pytest.mark.parametrize("snippet", CASES)
def test_case(snippet, tmp_path):
    out = tmp_path / "out.cpp"
    answer = lanesmith_json("optimize", write(snippet, tmp_path), "-o", out, *snippet.options)
    assert answer["rejected"] == []
    assert set(snippet.keys.get("USES", [])) <= capabilities_in(answer)
    assert snippet.get("AVOIDS") not in capabilities_in(answer)
    assert snippet.get("REPORT") in json.dumps(answer["opportunities"])
    snippet.check(out.read_text())
    before, after = answer["before"], answer["after"]
    assert before["cycles"] >= float(snippet.get("SPEEDUP", "1")) * after["cycles"]
    assert all(after["scenarios"][name] <= 1.02 * cycles for name, cycles in before["scenarios"].items())
    if answer["transformations"]:
        assert answer["transformations"][-1]["after"] == after["cycles"]
        assert "?" not in out.read_text().partition("__VEC_SCOPE__")[2]


def test_a_capability_can_be_switched_off(tmp_path):
    snippet = next(case.values[0] for case in CASES if case.values[0].get("USES") == "banks")
    answer = lanesmith_json(
        "optimize", write(snippet, tmp_path), "-o", tmp_path / "out.cpp", "--without", "banks"
    )
    assert "banks" not in capabilities_in(answer)


def test_threads_change_nothing(tmp_path):
    snippet = CASES[1].values[0]
    kernel = write(snippet, tmp_path)
    one, two = (lanesmith("optimize", kernel, *snippet.options, "--jobs", jobs) for jobs in (1, 2))
    assert (one.stdout, one.stderr) == (two.stdout, two.stderr)


@pytest.mark.parametrize("folder", shared_cases("pairs/lowering/*"))
def test_a_reported_lowering_is_matched(folder, tmp_path):
    case = json.loads((folder / "case.json").read_text())
    (source,) = [*folder.glob("source.*"), *folder.glob("kernel.*")]
    answer = lanesmith_json("optimize", source, "-o", tmp_path / source.name, *case.get("options", []))
    assert answer["verdict"] in case["expect"]
    if "speedup" in case:
        assert answer["before"]["cycles"] >= case["speedup"] * answer["after"]["cycles"]
    if case.get("match_target"):
        assert answer["after"]["cycles"] <= 1.03 * cycles_of(next(folder.glob("target.*")))
