"""`lanesmith verify`: verdicts, witnesses and exported queries."""

import json

import pytest
from snippets import snippets

from support import (
    CAST,
    EXAMPLES,
    VERDICT_EXITS,
    lanesmith,
    lanesmith_json,
    needs,
    run,
    shared_cases,
)


def outputs_of(kernel, options, wanted):
    return lanesmith_json("run", kernel, *options, "--print", wanted)["outputs"][0]["values"]


@pytest.mark.parametrize("case", snippets("verify-*.cases"))
def test_verdict(case, tmp_path):
    source, target = case.write_pair(tmp_path)
    expected = case.get("EXPECT")
    witness = tmp_path / "witness"
    done = lanesmith(
        "verify", source, target, *case.options, "--witness", witness, expect=VERDICT_EXITS[expected]
    )
    assert done.stdout.startswith(expected), done.stdout
    case.check(done.stdout)
    assert witness.exists() == (VERDICT_EXITS[expected] == 1)


@pytest.mark.parametrize("case", snippets("verify-lengths.cases", expecting="different"))
def test_run_replays_the_witness(case, tmp_path):
    pair = case.write_pair(tmp_path)
    found = lanesmith_json("verify", *pair, *case.options, "--witness", tmp_path, expect=1)["counterexample"]
    options = json.loads((tmp_path / "witness.json").read_text())["run"]
    element = slice(found["element"], found["element"] + 1)
    ours, theirs = (outputs_of(kernel, options, found["argument"])[element] for kernel in pair)
    assert ours != theirs


@needs("cvc5")
@pytest.mark.parametrize("case", snippets("verify-values.cases", expecting="equivalent"))
def test_cvc5_confirms_the_queries(case, tmp_path):
    done = lanesmith("verify", *case.write_pair(tmp_path), *case.options, "--emit-smt", tmp_path / "queries")
    queries = sorted(tmp_path.glob("queries/*.smt2"))
    assert bool(queries) != ("nothing to ask" in done.stdout)
    for query in queries:
        assert run("cvc5", query).stdout == "unsat\n"


def test_json_names_the_domain_and_the_assumptions():
    answer = lanesmith_json("verify", EXAMPLES / "scale-cast.vmi.pto", EXAMPLES / "scale-cast.pto")
    assert answer["verdict"] == "equivalent"
    assert "stays within memory" in answer["domain"]
    assert any("do not overlap" in line for line in answer["assumptions"])


def test_signatures_that_do_not_pair_are_an_error():
    done = lanesmith("verify", CAST, EXAMPLES / "scale-cast.pto", expect=2)
    assert "scale-cast.pto:" in done.stderr and "pair" in done.stderr


@pytest.mark.parametrize("folder", shared_cases("reports/*"))
def test_public_reports(folder):
    case = json.loads((folder / "case.json").read_text())
    options = [word for argument in case.get("args", []) for word in ("--arg", argument)]
    answer = lanesmith_json(
        "verify", folder / "source.pto", folder / "target.pto", *options, expect=VERDICT_EXITS[case["expect"]]
    )
    assert answer["verdict"] == case["expect"]


@pytest.mark.parametrize("lowering", shared_cases("chains/*/ptoas*.pto"))
def test_compiler_lowerings_are_proved_and_clean(lowering):
    assert lanesmith_json("verify", lowering.parent / "logical.pto", lowering)["verdict"] == "equivalent"
    assert lanesmith_json("lint", lowering)["errors"] == 0


@pytest.mark.parametrize("casts", shared_cases("casts"))
def test_the_cast_report(casts):
    for name in ("f32-to-fp8", "f32-to-f16"):
        lanesmith("verify", casts / f"{name}.pto", casts / f"{name}-merged.pto")
    answer = lanesmith_json("verify", casts / "f32-to-fp8.pto", casts / "f32-to-fp8-wrong.pto", expect=1)
    found = answer["counterexample"]
    assert (found["argument"], found["element"]) == (0, 2)
    assert "252 of every 256 elements differ" in found["message"]
