"""Random pairs, with each verdict judged by concrete runs. bench/false_verdicts.py takes thousands."""

import json
import re
from dataclasses import replace

import pytest
from differential.judge import counterexample, flaw_of_witness
from differential.pairs import make_pair
from differential.trial import Examiner

from support import BINARY, edit, lanesmith_json


@pytest.mark.parametrize("seed", [*range(16, 56), 806, 1243, 4259, 100267, 101782, 101993])
def test_no_verdict_is_false(seed, tmp_path):
    outcome = Examiner(BINARY, 2, tmp_path)(seed)
    assert not outcome.offence, f"{outcome}; the pair is in {tmp_path}"


def test_the_pairs_go_wrong_in_every_way_and_many_do_not():
    found = [counterexample(make_pair(seed)) for seed in range(250)]
    assert {re.split(r" \(|, with", each)[0] for each in found if each} >= {
        "the outputs differ",
        "the target faults",
        "the target has a race",
        "the target deadlocks",
        "the source faults",
        "the source has a race",
        "a transfer is left in flight",
        "other flags or locks are left",
    }
    assert found.count(None) > 80


def test_a_false_proof_is_caught_and_saved_as_a_case(tmp_path):
    agreeable = tmp_path / "lanesmith"
    agreeable.write_text("""#!/bin/sh\necho '{"verdict": "equivalent"}'\n""")
    agreeable.chmod(0o755)
    seed = next(seed for seed in range(50) if "race" in (counterexample(make_pair(seed)) or ""))
    assert "race" in Examiner(agreeable, 2, tmp_path)(seed).offence
    case = tmp_path / f"seed-{seed}"
    assert "equivalent" not in json.loads((case / "case.json").read_text())["expect"]
    assert sorted(path.stem for path in case.iterdir()) == ["case", "source", "target"]


@pytest.mark.parametrize("faulty_side", [None, "source", "target"])
def test_a_witness_that_shows_nothing_is_caught(faulty_side):
    pair = next(pair for pair in map(make_pair, range(250)) if pair.history == ["unroll"])
    assert flaw_of_witness(replace(pair, target=pair.source), next(pair.trials()), faulty_side)


def test_a_proof_says_that_the_caller_waits_for_a_whole_buffer(tmp_path):
    source = """void kernel(__gm__ float* out, __ubuf__ float* in) {
      copy_ubuf_to_gm_align_v2(out, in, 0, 1, 256, 0, 256, 256);
      pipe_barrier(PIPE_MTE3);
      copy_ubuf_to_gm_align_v2(out + 1024, in, 0, 1, 256, 0, 256, 256);
    }"""
    (tmp_path / "source.cpp").write_text(source)
    (tmp_path / "target.cpp").write_text(edit(source, "pipe_barrier(PIPE_MTE3);", ""))
    answer = lanesmith_json("verify", tmp_path / "source.cpp", tmp_path / "target.cpp")
    assert any("leaves a transfer on out in flight" in each for each in answer["assumptions"])
