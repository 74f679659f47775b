"""The small imperative language that pairs are made in. Every element is a 32-bit integer.

A variable's first letter gives its type: `v` a register, `m` a mask, `u` an align state, `p` a pointer
into the Unified Buffer and `g` one into global memory. Any other variable is a 64-bit integer.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

LANES = 64
BLOCK = 8  # Elements in 32 bytes.


def quotient(a: int, b: int) -> int:
    return a // b if a >= 0 else -(-a // b)


OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": quotient,
    "&": operator.and_,
    "min": min,
    "max": max,
    "<": operator.lt,
    "!=": operator.ne,
}


def type_of(variable: str) -> str:
    return variable[0] if variable[0] in "vmupg" else "x"


@dataclass(frozen=True)
class Expr:
    """A constant or a variable if it has no operands. Otherwise `head` is one of OPERATORS."""

    head: int | str
    operands: tuple[Expr, ...] = ()

    def __add__(self, other: Operand) -> Expr:
        return apply("+", self, other)

    def __sub__(self, other: Operand) -> Expr:
        return apply("-", self, other)

    def __mul__(self, other: Operand) -> Expr:
        return apply("*", self, other)

    def __floordiv__(self, other: int) -> Expr:
        return apply("/", self, other)

    def __and__(self, other: int) -> Expr:
        return apply("&", self, other)

    @property
    def type(self) -> str:
        return self.operands[0].type if self.operands else type_of(str(self.head))

    def variables(self) -> set[str]:
        if self.operands:
            return self.operands[0].variables() | self.operands[1].variables()
        return {self.head} if isinstance(self.head, str) else set()

    def substitute(self, values: Mapping[str, Expr]) -> Expr:
        if self.operands:
            return apply(str(self.head), *(operand.substitute(values) for operand in self.operands))
        return values.get(str(self.head), self)

    def evaluate(self, values: Mapping[str, int]) -> int:
        if isinstance(self.head, int):
            return self.head
        if not self.operands:
            return values[self.head]
        return OPERATORS[self.head](self.operands[0].evaluate(values), self.operands[1].evaluate(values))

    def slope(self, variable: str) -> Expr | None:
        """What it gains when `variable` gains 1, if it is linear in that variable."""
        if variable not in self.variables():
            return Expr(0)
        if not self.operands:
            return Expr(1)
        a, b = self.operands
        left, right = a.slope(variable), b.slope(variable)
        if left is None or right is None:
            return None
        if self.head in ("+", "-"):
            return apply(str(self.head), left, right)
        return left * b + a * right if self.head == "*" and Expr(0) in (left, right) else None


Operand = Expr | int | str


def expr(operand: Operand) -> Expr:
    return operand if isinstance(operand, Expr) else Expr(operand)


def apply(name: str, left: Operand, right: Operand) -> Expr:
    a, b = expr(left), expr(right)
    if isinstance(a.head, int) and isinstance(b.head, int):
        return Expr(int(OPERATORS[name](a.head, b.head)))
    if (name, b.head) in (("+", 0), ("-", 0), ("*", 1), ("/", 1)) or (name, a.head) == ("*", 0):
        return a
    if (name, a.head) in (("+", 0), ("*", 1)) or (name, b.head) == ("*", 0):
        return b
    return Expr(name, (a, b))


@dataclass(frozen=True)
class Statement:
    """An instruction, or a `for`, `if` or `scope` with its body. `words` select an instruction's form."""

    name: str
    results: tuple[str, ...] = ()
    operands: tuple[Expr, ...] = ()
    words: tuple[str, ...] = ()
    body: Block = ()


Block = tuple[Statement, ...]


def op(name: str, results: str = "", *operands: Operand) -> Statement:
    """`name` is followed by its words, and `results` are separated by spaces."""
    name, *words = name.split()
    return Statement(name, tuple(results.split()), tuple(map(expr, operands)), tuple(words))


def loop(counter: str, lower: Operand, upper: Operand, step: Operand, *body: Statement) -> Statement:
    return replace(op("for", counter, lower, upper, step), body=body)


def when(condition: Operand, *body: Statement) -> Statement:
    return replace(op("if", "", condition), body=body)


def scope(*body: Statement) -> Statement:
    return Statement("scope", body=body)


def walk(block: Block) -> Iterator[Statement]:
    for statement in block:
        yield statement
        yield from walk(statement.body)


def assigned(block: Block) -> list[str]:
    return list(dict.fromkeys(name for each in walk(block) for name in each.results))


def used(block: Block) -> set[str]:
    return {name for each in walk(block) for operand in each.operands for name in operand.variables()}


def substitute(block: Block, values: Mapping[str, Expr]) -> Block:
    """Also renames the variables that `block` assigns, if `values` gives them other names."""
    return tuple(
        replace(
            each,
            results=tuple(str(values[name].head) if name in values else name for name in each.results),
            operands=tuple(operand.substitute(values) for operand in each.operands),
            body=substitute(each.body, values),
        )
        for each in block
    )


@dataclass(frozen=True)
class Kernel:
    parameters: tuple[tuple[str, int], ...]  # Each name, with its bits if it is an integer and else 0.
    body: Block


class Malformed(Exception):
    """A kernel uses a variable that has no value there, or says what its language cannot."""
