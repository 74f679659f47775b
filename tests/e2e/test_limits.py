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


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    ("body", "message"),
    [
        pytest.param("scf.if %c1_i1 {\n" * 100_000 + "}\n" * 100_000, "nested deeper", id="regions"),
        pytest.param(loop("i", 2**62, LOAD), "more than the limit of", id="trips"),
        pytest.param(loop("i", 2**62, loop("j", 2**22, LOAD)), "more than the limit of", id="nested-trips"),
        pytest.param(loop("i", 2**22, loop("j", 1000, LOAD)), "more than the limit of", id="product"),
    ],
)
def test_a_kernel_past_a_limit(command, body, message, tmp_path):
    assert message in refusal(command, Snippet(bodies={"kernel": [body]}).write("kernel", tmp_path))
