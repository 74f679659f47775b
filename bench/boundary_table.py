"""Reads the vendor's table of boundary values, a Markdown page in Chinese, into one case for each value."""

import itertools
import math
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

ANY_VALUE = "任意值"
SPECIALS = ["0", "-0", "MAX", "MIN", "inf", "-inf", "nan"]


@dataclass(frozen=True)
class Format:
    """A type of lane, with its names in CCE. An integer has no exponent."""

    scalar: str
    vector: str
    bits: int
    exponent: int = 0
    largest: float = 0
    bias: int = 0

    @property
    def size(self) -> int:
        return max(self.bits // 8, 1)

    @property
    def signed(self) -> bool:
        return not self.vector.startswith("u")

    def decode(self, code: int) -> float:
        code %= 1 << self.bits
        negative = code >> self.bits - 1
        if not self.exponent:
            return code - (negative << self.bits if self.signed else 0)
        digits = self.bits - 1 - self.exponent
        power, fraction = divmod(code % (1 << self.bits - 1), 1 << digits)
        value = math.ldexp(fraction + (1 << digits if power else 0), max(power, 1) - self.bias - digits)
        if value > self.largest:
            value = math.nan if fraction else math.inf
        return -value if negative else value

    def encode(self, value: float) -> int | None:
        """Nothing, if the type has no such value."""
        if not self.exponent:
            return int(value) % (1 << self.bits) if math.isfinite(value) else None
        if self.bits == 32:
            return int.from_bytes(struct.pack("<f", value), "little")
        return codes_of(self).get(repr(float(value)))

    def value(self, word: str) -> float:
        """Of a word of the table, such as `-0`, `MAX` or `65504.0(MAX)`."""
        if "max" in word.lower():
            return self.largest if self.exponent else (1 << self.bits - self.signed) - 1
        if "min" in word.lower():
            return -self.largest if self.exponent else -(self.signed << self.bits - 1)
        return int(word) if not self.exponent and re.fullmatch(r"[-+]?\d+", word) else float(word)


@cache
def codes_of(lanes: Format) -> dict[str, int]:
    return {repr(lanes.decode(code)): code for code in reversed(range(1 << lanes.bits))}


BF16 = Format("bfloat16_t", "bf16", 16, 8, (2 - 2**-7) * 2.0**127, 127)
FORMATS = {
    "half": Format("half", "f16", 16, 5, 65504, 15),
    "float": Format("float", "f32", 32, 8, (2 - 2**-23) * 2.0**127, 127),
    "bfloat16": BF16,
    "bfloat16_t": BF16,
    "fp8_e4m3_t": Format("float8_e4m3_t", "f8e4m3", 8, 4, 448, 7),
    "fp8_e5m2_t": Format("float8_e5m2_t", "f8e5m2", 8, 5, 57344, 15),
    "fp4x2_e2m1_t": Format("float4_e2m1x2_t", "f4e2m1x2", 4, 2, 6, 1),
    "fp4x2_e1m2_t": Format("float4_e1m2x2_t", "f4e1m2x2", 4, 1, 1.75, 1),
    "int4b_t": Format("uint8_t", "s4x2", 4),
}
for width, sign in itertools.product((8, 16, 32, 64), "su"):
    scalar = f"{'u' * (sign == 'u')}int{width}_t"
    FORMATS[scalar] = Format(scalar, f"{sign}{width}", width)


@dataclass(frozen=True)
class Case:
    """What the table says that one operation gives in one mode."""

    operation: str
    variant: str
    source: str
    result: str
    operands: tuple[str, ...]
    saturating: bool
    expected: str

    @property
    def subject(self) -> str:
        types = self.source if self.source == self.result else f"{self.source} to {self.result}"
        operands = ", ".join(re.sub(r".*\((\w+)\)", r"\1", word) for word in self.operands)
        return f"{self.operation} {self.variant}".strip() + f" {types} ({operands})"


def operand_lists(cells: list[str]) -> list[tuple[str, ...]]:
    """A cell lists values. That of a fused operation lists pairs, one on each line."""
    lists: list[list[tuple[str, ...]]] = [[(word,) for word in cell.split("/")] for cell in cells]
    return [sum(parts, ()) for parts in itertools.product(*lists)]


def fused_operand_lists(pairs: str, third: str) -> list[tuple[str, ...]]:
    def words(text: str) -> list[str]:
        return SPECIALS if text == ANY_VALUE else text.split("/")

    split = [pair.partition("/") for pair in pairs.split("<br>")]
    return [row for a, _, b in split for row in itertools.product(words(a), words(b), words(third))]


def cases_of(operation: str, cells: list[str]) -> Iterator[Case]:
    variant = ""
    if "Reduce" in operation:
        variant = cells.pop(0).lower()
    elif "Compare" in operation:
        variant = cells.pop(1).removeprefix("CMPMODE::").lower()
    types, *inputs, plain, saturated = cells
    fused = operation in ("Axpy", "MulDstAdd", "MulAddDst")
    rows = fused_operand_lists(*inputs) if fused else operand_lists(inputs)
    columns = [(variant, False, plain), (variant, True, saturated)]
    if operation == "Mull":
        columns = [("low", False, plain), ("high", False, saturated)]
    for pair, (variant, saturating, cell) in itertools.product(re.split(r"(?:,|<br>)+", types), columns):
        source, _, result = pair.partition("/")
        answers = cell.split("/") if cell.count("/") == len(rows) - 1 else [cell] * len(rows)
        for operands, answer in zip(rows, answers, strict=True):
            if answer:
                yield Case(operation, variant, source, result or source, operands, saturating, answer)


def read_cases(page: str) -> list[Case]:
    page = re.sub(r"(?<=inf|nan) +(?=[-+]0)", "<br>", page)  # Some pairs share a line.
    page = page.replace("&nbsp;", "").replace(" ", "").translate({0xFF08: "(", 0xFF09: ")", 0xFF0C: ","})
    cases: list[Case] = []
    for operation, table in re.findall(r"\*\*表\d+\*\*([A-Za-z0-9]+)(.*?)(?=\*\*表|\Z)", page, re.S):
        for row in re.findall(r"^\|(.*)\|\s*$", table, re.M)[2:]:
            cases += cases_of(operation, row.split("|"))
    return list(dict.fromkeys(cases))
