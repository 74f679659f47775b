"""The judge's memory, and the inputs that fill it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

UNIFIED_BUFFER = 1 << 16  # In elements, as every address here is.
NOISE = [word - (1 << 31) for word in map(Random(0).getrandbits, [32] * 2 * UNIFIED_BUFFER)]


def wrap(value: int, bits: int = 32) -> int:
    half = 1 << (bits - 1)
    return (value + half & 2 * half - 1) - half


class Fault(Exception):
    """A run ends with a fault of this kind: `misaligned`, `illegal`, `before` its buffer or `past` it."""


class Doubt(Exception):
    """The specs leave open what the run does from here on, or it is too long. It shows nothing."""


@dataclass
class Inputs:
    scalars: dict[str, int]
    # The contents of each buffer begin at a position of a list. Zeros follow.
    contents: dict[str, tuple[list[int], int]]

    @staticmethod
    def random(scalars: dict[str, int], buffers: list[str], choices: Random) -> Inputs:
        contents = {name: (NOISE, choices.randrange(UNIFIED_BUFFER)) for name in buffers}
        contents["gtiling"] = [choices.choice([0, 1, 1, 2, 3, 70]) for _ in range(8)], 0
        contents["pindex"] = choices.choices(range(192), k=256), 0
        return Inputs(scalars, contents)

    def words(self, buffer: str, start: int, end: int) -> list[int]:
        contents, origin = self.contents[buffer]
        known = contents[origin + start : origin + end]
        return known + [0] * (end - start - len(known))


class Memory:
    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        # Each reaches as far as the run has touched it.
        self.buffers: dict[str, list[int]] = {name: [] for name in inputs.contents}

    def reach(self, buffer: str, addresses: Sequence[int]) -> list[int]:
        """The buffer, long enough to hold `addresses`."""
        words, end = self.buffers[buffer], max(addresses) + 1
        if min(addresses) < 0:
            raise Fault("before")
        if end > UNIFIED_BUFFER:
            raise Fault("past") if buffer[0] == "p" else Doubt("a far address in global memory")
        if end > len(words):
            words += self.inputs.words(buffer, len(words), end)
        return words

    def contents(self, buffer: str, length: int) -> list[int]:
        words = self.buffers[buffer]
        return words[:length] + self.inputs.words(buffer, min(len(words), length), length)

    def first_difference(self, other: Memory, buffers: list[str]) -> str | None:
        for name in buffers:
            length = max(len(self.buffers[name]), len(other.buffers[name]))
            ours, theirs = self.contents(name, length), other.contents(name, length)
            if ours != theirs:
                return f"{name}[{next(at for at in range(length) if ours[at] != theirs[at])}]"
        return None
