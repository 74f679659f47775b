"""The reference cases that have a known verdict: small pairs, and the workloads against their tuned twins."""

import json

import pytest

from support import lanesmith, lanesmith_json, shared_cases

GROUPS = ("soundness", "vendor", "miscompiles", "nests")
EXITS = {"equivalent": 0, "clean": 0, "different": 1, "fault": 1, "error": 2, "unknown": 3}


@pytest.mark.parametrize("folder", [case for group in GROUPS for case in shared_cases(f"pairs/{group}/*")])
def test_a_pair_gets_its_verdict(folder, tmp_path):
    case = json.loads((folder / "case.json").read_text())
    command = case.get("command", "verify")
    files = [*folder.glob("kernel.*")] or [*folder.glob("source.*"), *folder.glob("target.*")]
    output = ["-o", tmp_path / "out"] if command == "optimize" else []
    done = lanesmith(command, *files, *case.get("options", []), *output, "--json", expect=None)
    assert done.returncode in [EXITS[verdict] for verdict in case["expect"]], done.stdout + done.stderr
    if command != "lint" and done.returncode != EXITS["error"]:
        verdict = json.loads(done.stdout)["verdict"]
        assert verdict in case["expect"]
        assert verdict != "different" or case.get("mentions", "") in done.stdout


@pytest.mark.parametrize("folder", shared_cases("workloads/*"))
def test_a_tuned_workload_is_proved(folder):
    case = json.loads((folder / "case.json").read_text())
    ranges = [word for argument in case["args"] for word in ("--arg", argument)]
    command = ["verify", folder / "plain.cpp", folder / "expert.cpp", *case["options"], *ranges]
    if folder.name == "mx-quant-fp8":
        # One form widens a NaN by a conversion and the other by a shift. The bits of a NaN result are open.
        assert "equivalent under --nans-equal" in lanesmith_json(*command, expect=3)["reason"]
        command.append("--nans-equal")
    assert lanesmith_json(*command)["verdict"] == "equivalent"
