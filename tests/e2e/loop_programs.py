"""Random copy loops of a run-time length, each written twice: as VPTO, and as Python that does the same."""

import itertools
import re
from contextlib import contextmanager

from snippets import Snippet

LANES = 64
CAPACITY = 65536
OPERATORS = {
    "addi": "{} + {}",
    "subi": "{} - {}",
    "muli": "{} * {}",
    "divsi": "int({} / {})",
    "minsi": "min({}, {})",
    "maxsi": "max({}, {})",
    "andi": "{} & {}",
}


class LeavesMemory(Exception):
    pass


def wrap(value, bits):
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


class Program:
    """Its values are index constants, given as integers, and the names that its methods return."""

    def __init__(self):
        self.mlir, self.python, self.depth = [], [], 0
        self.names = (f"v{number}" for number in itertools.count())

    def add(self, mlir, python, *operands):
        name = next(self.names)
        spelled = [f"%c{value}" if isinstance(value, int) else f"%{value}" for value in operands]
        self.mlir.append(
            re.sub(r"\$(\d)", lambda m: spelled[int(m[1])], mlir).replace("@", f"%{name}") + "\n"
        )
        self.python.append("  " * self.depth + python.format(*operands).replace("@", name))
        return name

    def op(self, name, a, b):
        return self.add(f"@ = arith.{name} $0, $1 : index", "@ = " + OPERATORS[name], a, b)

    def through(self, value, bits):
        casts = f"@t = arith.index_cast $0 : index to i{bits}\n@ = arith.index_cast @t : i{bits} to index"
        return self.add(casts, f"@ = wrap({{}}, {bits})", value)

    def choose(self, a, b, if_equal, otherwise):
        select = "@c = arith.cmpi eq, $0, $1 : index\n@ = arith.select @c, $2, $3 : index"
        return self.add(select, "@ = {2} if {0} == {1} else {3}", a, b, if_equal, otherwise)

    def copy(self, source, target, count):
        """Copies `count` lanes, at most a register's."""
        mlir = """@n = arith.index_cast $2 : index to i32
            @m, @r = pto.plt_b32 @n : i32 -> !b32, i32
            @ = pto.vlds %in[$0] : !pf32 -> !f32
            pto.vsts @, %out[$1], @m : !f32, !pf32, !b32"""
        self.add(mlir, "copy({}, {}, {})", source, target, count)

    @contextmanager
    def loop(self, lower, upper, step, start):
        """Gives the induction variable, a carried value, and a list that takes the value to carry on."""
        head = "@r = scf.for @ = $0 to $1 step $2 iter_args(@c = $3) -> (index) {"
        python = "@c = {3}\n" + "  " * self.depth + "for @ in range({0}, {1}, {2}):"
        at = self.add(head, python, lower, upper, step, start)
        self.depth += 1
        carry = []
        yield at, f"{at}c", carry
        self.add("scf.yield $0 : index\n}", f"{at}c = {{}}", carry[0])
        self.depth -= 1

    def write(self, side, folder):
        keys = {"SIGNATURE": ["%in: !pf32, %out: !pf32, %n: index"]}
        return Snippet(keys, {side: self.mlir}).write(side, folder)

    def moves(self, n):
        """For each element of `out` that is written, the element of `in` that it gets."""
        written = {}

        def copy(source, target, count):
            count = min(count % 2**32, LANES)
            if not 0 <= source <= CAPACITY - LANES or (count and not 0 <= target <= CAPACITY - count):
                raise LeavesMemory
            written.update(zip(range(target, target + count), itertools.count(source)))

        exec("\n".join(self.python), {"n": n, "wrap": wrap, "copy": copy})
        return written


def random_copy(random, slip):
    """Copies `n` elements in one of many styles. Each detail goes wrong with probability `slip`."""
    p = Program()

    def usually(right, *wrong):
        return random.choice(wrong) if random.random() < slip else right

    def register(at, left):
        left = p.op("maxsi", p.op("minsi", left, usually(LANES, LANES - 1)), 0)
        if usually(False, True):
            left = p.choose(at, LANES * random.choice([1, 7, 16, 17, 500, 1023]), LANES - 1, left)
        p.copy(usually(at, p.op("andi", at, 2**15 - 1), p.op("andi", at, 2**12 - 1)), at, left)

    n = p.through("n", usually(64, 16, 8)) if random.random() < 0.3 else "n"
    if usually(False, True):
        n = p.choose(n, random.choice([1, 64, 129, 1024, 4097, 40000]), 0, n)
    unroll = random.choice([1, 1, 2, 3, 4])
    step = LANES * unroll
    has_tail = random.random() < 0.4
    end = p.op("muli", p.op("divsi", p.op("maxsi", n, 0), step), step) if has_tail else n
    by_trips, carries_offset = random.random() < 0.5, random.random() < 0.5
    upper = end
    if by_trips:
        rounded = p.op("addi", p.op("minsi", end, 2**40), usually(step - 1, step - 2, 0))
        upper = p.op("divsi", rounded, step)
        upper = p.through(upper, usually(64, 8, 16))
    with p.loop(0, upper, 1 if by_trips else step, 0 if carries_offset else n) as (i, carried, carry):
        first = carried if carries_offset else p.op("muli", i, step) if by_trips else i
        left = p.op("subi", n, first) if carries_offset else carried
        for k in random.sample(range(unroll), unroll):
            register(p.op("addi", first, k * LANES), p.op("subi", left, k * LANES))
        carry.append(p.op("addi" if carries_offset else "subi", carried, usually(step, step + 8, step - 8)))
    if has_tail:
        with p.loop(usually(end, p.op("addi", end, LANES)), n, LANES, 0) as (at, carried, carry):
            register(at, p.op("subi", n, at))
            carry.append(carried)
    return p
