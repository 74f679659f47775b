"""Absurd input ends in a verdict or a clear refusal, within 2 GB."""

import pytest
from snippets import Snippet

from support import lanesmith_within

COMMANDS = ["verify", "lint", "run", "cost", "explain", "optimize"]
LOAD = "%x = pto.vlds %in[%c0] : !pf32 -> !f32\n"


def loop(name, trips, body):
    return f"scf.for %{name} = %c0 to %c{trips} step %c1 {{\n{body}}}\n"


def refusal(command, kernel):
    operands = [kernel] * (2 if command == "verify" else 1)
    return lanesmith_within(2**31, command, *operands, "--jobs", "2", expect=2).stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_a_gigabyte(command, tmp_path):
    with open(tmp_path / "kernel.pto", "wb") as file:
        file.truncate(2**30)
    assert "larger than the limit" in refusal(command, tmp_path / "kernel.pto")


def written(body, folder):
    return Snippet(bodies={"kernel": [body]}).write("kernel", folder)


@pytest.mark.parametrize("command", COMMANDS)
def test_regions_past_the_limit(command, tmp_path):
    body = "scf.if %c1_i1 {\n" * 100_000 + "}\n" * 100_000
    assert "nested deeper" in refusal(command, written(body, tmp_path))


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    "body",
    [
        pytest.param(loop("i", 2**62, LOAD), id="trips"),
        pytest.param(loop("i", 2**62, loop("j", 2**22, LOAD)), id="nested-trips"),
        pytest.param(loop("i", 2**22, loop("j", 1000, LOAD)), id="product"),
    ],
)
def test_trips_past_the_limit(command, body, tmp_path):
    kernel = written(body, tmp_path)
    if command == "lint":  # It checks one iteration for all.
        assert "nothing found" in lanesmith_within(2**31, command, kernel, "--jobs", "2").stdout
    else:
        assert "more than the limit of" in refusal(command, kernel)
