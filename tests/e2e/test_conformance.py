"""Upstream's test kernels, and `verify` on real and on deliberately broken lowerings."""

import struct

import conformance
import mutants
import pytest

from support import ROOT, shared_cases


@pytest.mark.parametrize("kernel", shared_cases("conformance/*/*/*.pto"))
def test_upstream_kernel(kernel):
    assert conformance.failure(kernel) is None


@pytest.mark.parametrize(
    ("tolerance", "expected", "actual", "passes"),
    [
        ({}, 1.0, 1.001, False),
        ({"rtol": 0.01}, 1.0, 1.001, True),
        ({"rtol": 0.01}, 1.0, float("inf"), False),
        ({}, 0.0, -0.0, False),
        ({"equal_zero_sign": True}, 0.0, -0.0, True),
        ({"atol": 1}, float("nan"), -float("nan"), False),
        ({"equal_nan": True}, float("nan"), -float("nan"), True),
        ({"equal_nan": True}, float("nan"), 1.0, False),
    ],
)
def test_the_runner_applies_tolerances(tolerance, expected, actual, passes):
    check = {"arg": 0, "dtype": "f32", "count": 1, "atol": 0, "rtol": 0, **tolerance}
    why = conformance.mismatch(check, struct.pack("<f", expected), struct.pack("<f", actual))
    assert (why is None) == passes


def assert_mutants_are_refuted(source, target, count):
    wrong = [trial for trial in mutants.campaign(source, target, count, seed=1) if trial.told_apart]
    assert len(wrong) >= count // 2
    assert [trial.description for trial in wrong if trial.verdict not in mutants.REFUTED] == []


def test_mutants_of_the_example_are_refuted():
    assert_mutants_are_refuted(ROOT / "examples/scale-cast.vmi.pto", ROOT / "examples/scale-cast.pto", 20)


@pytest.mark.parametrize("target", shared_cases("chains/cast-f32-e4m3-256*/ptoas-merged.pto"))
def test_mutants_of_a_lowering_are_refuted(target):
    assert_mutants_are_refuted(target.with_name("logical.pto"), target, 8)
