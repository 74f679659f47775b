"""Upstream's test kernels, against the bytes that upstream expects."""

import struct

import conformance
import pytest

from support import (
    shared_cases,
)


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
