"""Small edits to the text of a VPTO kernel that has one op on each line, like the slips of a compiler."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

VALUE = r"%[\w#]+"
LOOP = re.compile(rf"scf\.for ({VALUE}) = ({VALUE}) to ({VALUE}) step ({VALUE}) \{{")
STORE = re.compile(rf"\s*pto\.vsts {VALUE}, {VALUE}\[({VALUE})\]")
# Far enough into a run-time length that trying a few short lengths would miss it.
LATE_ITERATION = 20

FAMILIES = {
    "part": [["EVEN", "ODD"], ["P0", "P1", "P2", "P3"], ["LOWER", "HIGHER"]],
    "dist": [
        ["UNPK_B8", "UNPK_B16", "UNPK_B32", "UNPK4", "US_B16", "NORM"],
        ["DINTLV_B8", "DINTLV_B16", "DINTLV_B32"],
        ["PK_B16", "PK_B32", "PK_B64", "PK4_B32", "NORM_B32"],
    ],
    "mask pattern": [["PAT_ALL", "PAT_H", "PAT_M3", "PAT_VL32", "PAT_VL64"]],
    "rounding": [["R", "A", "Z"], ["SAT", "NOSAT"]],
}


@dataclass(frozen=True)
class Mutant:
    kind: str
    line: int  # From 0.
    replacement: str

    def apply(self, text: str) -> str:
        lines = text.split("\n")
        return "\n".join([*lines[: self.line], self.replacement, *lines[self.line + 1 :]])


# Gives the kinds and the new texts of a line, from that line and those before it.
Operator = Callable[[str, list[str]], Iterator[tuple[str, str]]]


def replace_span(line: str, span: tuple[int, int], text: str) -> str:
    return line[: span[0]] + text + line[span[1] :]


def attributes(line: str, _: list[str]) -> Iterator[tuple[str, str]]:
    for match in re.finditer(r'"(\w+)"', line):
        for kind, families in FAMILIES.items():
            for family in (family for family in families if match[1] in family):
                for other in (other for other in family if other != match[1]):
                    yield kind, replace_span(line, match.span(1), other)


def mask_operands(line: str, before: list[str]) -> Iterator[tuple[str, str]]:
    """Another mask of the same granularity, or an all-true one."""
    use = re.search(rf", ({VALUE})(?: \{{.*\}})? : .*!pto\.mask<(b\d+)>(?: ->.*)?$", line)
    if not use:
        return
    fresh = f'%every = pto.pset_{use[2]} "PAT_ALL" : !pto.mask<{use[2]}>\n'
    yield "mask operand", fresh + replace_span(line, use.span(1), "%every")
    for earlier in before:
        made = re.match(rf"\s*({VALUE})(?:, {VALUE})? = pto\.(?:plt|pset|pintlv)_{use[2]} ", earlier)
        if made and made[1] != use[1]:
            yield "mask operand", replace_span(line, use.span(1), made[1])


def shifted(value: str, by: int) -> str:
    return f"%by = arith.constant {by} : index\n%moved = arith.addi {value}, %by : index\n"


def offsets(line: str, _: list[str]) -> Iterator[tuple[str, str]]:
    if access := re.search(rf"\[({VALUE})\]", line):
        for by in (1, 32, 64):
            yield "offset", shifted(access[1], by) + replace_span(line, access.span(1), "%moved")


def constants(line: str, _: list[str]) -> Iterator[tuple[str, str]]:
    if number := re.search(r"arith\.constant (\d+) : i", line):
        value = int(number[1])
        for other in sorted({value + 1, abs(value - 1), value * 2, value // 2} - {value}):
            yield "constant", replace_span(line, number.span(1), str(other))


def operand_order(line: str, _: list[str]) -> Iterator[tuple[str, str]]:
    for pattern in (rf"= (?:pto|arith)\.\w+ ({VALUE}), ({VALUE})", rf"^\s*({VALUE}), ({VALUE}) ="):
        if (pair := re.search(pattern, line)) and pair[1] != pair[2]:
            yield "operand order", replace_span(line, (pair.start(1), pair.end(2)), f"{pair[2]}, {pair[1]}")


def loop_bounds(line: str, _: list[str]) -> Iterator[tuple[str, str]]:
    if not (loop := LOOP.search(line)):
        return
    step = loop[4]
    for bound, op in ((2, "addi"), (3, "addi"), (3, "subi"), (4, "addi")):
        moved = f"%moved = arith.{op} {loop[bound]}, {step} : index\n"
        yield "loop bound", moved + replace_span(line, loop.span(bound), "%moved")
    for by in (-1, 1):
        yield "loop bound", shifted(loop[3], by) + replace_span(line, loop.span(3), "%moved")


def one_iteration(line: str, before: list[str]) -> Iterator[tuple[str, str]]:
    """A store that is dropped or moved in the last iteration only, or in one late iteration only."""
    loops = [loop for loop in map(LOOP.search, before) if loop]
    if not (store := STORE.match(line)) or not loops:
        return
    index, _, end, step = loops[-1].groups()
    tests = {
        "last iteration": f"%edge = arith.addi {index}, {step} : index\n"
        f"%usual = arith.cmpi slt, %edge, {end} : index\n",
        "late iteration": f"%late = arith.constant {LATE_ITERATION} : index\n"
        f"%edge = arith.muli %late, {step} : index\n%usual = arith.cmpi ne, {index}, %edge : index\n",
    }
    for kind, test in tests.items():
        yield kind, f"{test}scf.if %usual {{\n{line}\n}}"
        choice = f"%chosen = arith.select %usual, {store[1]}, %moved : index\n"
        yield kind, test + shifted(store[1], 256) + choice + replace_span(line, store.span(1), "%chosen")


OPERATORS: list[Operator] = [
    attributes,
    mask_operands,
    offsets,
    constants,
    operand_order,
    loop_bounds,
    one_iteration,
]


def mutants_of(text: str) -> list[Mutant]:
    """Every mutant, some of which are ill-typed and some of which change nothing."""
    lines = text.split("\n")
    return [
        Mutant(kind, number, replacement)
        for number, line in enumerate(lines)
        if not line.lstrip().startswith("//")
        for operator in OPERATORS
        for kind, replacement in operator(line, lines[:number])
    ]
