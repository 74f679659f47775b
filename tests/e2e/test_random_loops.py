"""Proofs for every length, against a model in Python at the lengths where loops tend to go wrong."""

import os
import random

import pytest
from loop_programs import LeavesMemory, random_copy

from support import lanesmith_json

SEEDS = range(int(os.environ.get("LANESMITH_LOOP_SEEDS", "25")))
LENGTHS = [
    -1,
    0,
    1,
    63,
    64,
    65,
    128,
    129,
    191,
    193,
    257,
    513,
    769,
    1024,
    1100,
    4097,
    8200,
    32768,
    40000,
    65472,
]


def differ(source, target, n):
    try:
        expected = source.moves(n)
    except LeavesMemory:
        return False
    try:
        return target.moves(n) != expected
    except LeavesMemory:
        return True


@pytest.mark.parametrize("seed", SEEDS)
def test_the_verdict_agrees_with_the_model(seed, tmp_path):
    choices = random.Random(seed)
    source, target = random_copy(choices, slip=0), random_copy(choices, slip=0.08)
    pair = source.write("source", tmp_path), target.write("target", tmp_path)
    answer = lanesmith_json("verify", *pair, expect=None)
    if answer["verdict"] == "equivalent":
        assert [n for n in LENGTHS if differ(source, target, n)] == []
    elif answer["verdict"] == "different":
        assert differ(source, target, answer["counterexample"]["args"]["n"])
    else:
        assert answer["verdict"] == "fault", answer
        assert answer["counterexample"]["fault"]["side"] == "target"
