"""Builds a kernel from stages that pass data through a few shared buffers."""

from dataclasses import dataclass, replace
from itertools import count
from random import Random

from differential.language import LANES, Block, Expr, Operand, Statement, loop, op, scope

BUFFERS = ("pa", "pb", "pc")
FAR = 1 << 32


@dataclass
class Stage:
    pipe: str
    reads: set[str]
    writes: set[str]
    code: Block


def flag(source: str, sink: str, event: Operand = 0) -> Block:
    return op(f"set_flag {source} {sink}", "", event), op(f"wait_flag {source} {sink}", "", event)


class Stages:
    """`shape` decides what the kernel computes, and `style` only how it is written."""

    def __init__(self, shape: Random, style: Random) -> None:
        self.shape, self.style = shape, style
        self.numbers = count()
        self.prologue: list[Statement] = []
        self.scratch: set[str] = set()

    def fresh(self, stem: str) -> str:
        return f"{stem}{next(self.numbers)}"

    def tiling_field(self) -> Expr:
        name = self.fresh("field")
        self.prologue.append(op("read", name, "gtiling", self.shape.randrange(2)))
        return Expr(name)

    def offset(self) -> Expr:
        kind = self.shape.random()
        if kind < 0.08:
            field = self.tiling_field()
            return self.shape.choice([field, field & 3]) * LANES
        if kind < 0.11:
            return (Expr("far") - FAR) * LANES + 8
        return Expr(self.shape.choice([0, 0, 0, 0, 8, 64, 64, 128]))

    def length(self) -> Expr:
        if self.shape.random() < 0.05:
            return self.tiling_field() & 255
        return self.shape.choice([Expr("n")] * 5 + [Expr("n") + 1, Expr("rows") * LANES, Expr(200)])

    def route(self) -> tuple[str, str, Expr, Expr]:
        """A source and a destination, each with an offset. A stage seldom overlaps itself but exactly."""
        source, sink = self.shape.choice(BUFFERS), self.shape.choice(BUFFERS)
        start = self.offset()
        return source, sink, start, start if source == sink and self.shape.random() < 0.9 else self.offset()

    def compute(self, value: str) -> Block:
        operations = [self.shape.choice(["vadd", "vmul", "vmax"]) for _ in range(self.shape.randrange(3))]
        return tuple(
            op(f"with_scalar {name}", value, value, self.shape.randrange(2, 9), "mall") for name in operations
        )

    def over(self, length: Expr) -> tuple[Statement, Expr, str]:
        """A loop over `length` elements that has only made its mask; the elements done; and that mask."""
        counter, mask = self.fresh("i"), self.fresh("m")
        by_elements = self.style.random() < 0.5
        done = Expr(counter) * (1 if by_elements else LANES)
        tail = op("count_down", f"{mask} {self.fresh('rest')}", length - done)
        upper, step = (length, LANES) if by_elements else ((length + (LANES - 1)) // LANES, 1)
        return loop(counter, 0, upper, step, tail), done, mask

    def row(self, source: str, sink: str, start: Expr, to: Expr, length: Expr) -> Block:
        (head, done, mask), value = self.over(length), self.fresh("v")
        body = (op("load", value, source, start + done), *self.compute(value))
        store = op("store", "", sink, to + done, value, mask)
        return (extended(head, *body, store),)

    def reduction(self, source: str, sink: str, start: Expr, to: Expr, length: Expr) -> Block:
        (head, done, mask), value, zero = self.over(length), self.fresh("v"), self.fresh("v")
        kinds = self.shape.sample(["vadd", "vmax", "vxor"], self.shape.randint(1, 3))
        totals = [(kind, self.fresh("vtotal")) for kind in kinds]
        starts = [op("splat", total, 0) for _, total in self.style.sample(totals, len(totals))]
        body = [op("load", value, source, start + done), op("select", value, value, zero, mask)]
        for kind, total in self.style.sample(totals, len(totals)):
            body.append(op(f"binary {kind}", total, *self.style.sample([total, value], 2), "mall"))
        result = totals[0][1]
        ending = [op("binary vsub", result, result, total, "mall") for _, total in totals[1:]]
        ending += [op("sum", result, result, "mall"), op("store_one", "", sink, to, result, "mall")]
        return (op("splat", zero, 0), *starts, extended(head, *body), *ending)

    def elementwise(self) -> Stage:
        source, sink, start, to = self.route()
        return Stage("V", {source}, {sink}, self.row(source, sink, start, to, self.length()))

    def accumulate(self) -> Stage:
        source, sink, start, to = self.route()
        return Stage("V", {source}, {sink}, self.reduction(source, sink, start, to, self.length()))

    def nest(self) -> Stage:
        source, sink = self.shape.sample(BUFFERS, 2)
        extents = self.shape.sample([Expr("rows"), Expr("sheets"), Expr(2)], self.shape.choice([1, 1, 2, 3]))
        columns, pitch = self.shape.choice(
            [(Expr("cols"), Expr("stride") * 8)] * 2
            + [(Expr("cols"), Expr(256)), (Expr(100), Expr("stride") * 8), (Expr("regs") * LANES,) * 2]
        )
        counters, row = [self.fresh("i") for _ in extents], Expr(0)
        for counter, extent in zip(counters, extents, strict=True):
            row = row * extent + counter
        if self.shape.random() < 0.3:
            code = self.reduction(source, sink, row * pitch, row, columns)
        else:
            code = self.row(source, sink, row * pitch, row * self.shape.choice([pitch, Expr(256)]), columns)
        for counter, extent in reversed(list(zip(counters, extents, strict=True))):
            code = (loop(counter, 0, extent, 1, *code),)
        return Stage("V", {source}, {sink}, code)

    def lone_store(self) -> Stage:
        (source, sink, start, to), value = self.route(), self.fresh("v")
        made = self.shape.choice(
            [op("splat", value, self.shape.randrange(9)), op("load", value, source, start)]
        )
        return Stage("V", {source}, {sink}, (made, op("store", "", sink, to, value, "mall")))

    def indices(self) -> tuple[str, Block]:
        """A permutation of one register's worth of elements, which a value in memory decides."""
        index, other = self.fresh("vindex"), self.fresh("v")
        return index, (
            op("load_one", index, "pindex", 0),
            op("splat", other, LANES - 1),
            op("binary vand", index, index, other, "mall"),
            op("iota", other, 0),
            op("binary vxor", index, index, other, "mall"),
            op("with_scalar vadd", index, index, self.shape.choice([0, 64, 64, 128]), "mall"),
        )

    def gather(self) -> Stage:
        (table, sink, _, to), (index, code), value = self.route(), self.indices(), self.fresh("v")
        if self.shape.random() < 0.3:
            code = (op("load", index, "pindex", 0),)
        code += (op("gather", value, table, index, "mall"), op("store", "", sink, to, value, "mall"))
        return Stage("V", {table, "pindex"}, {sink}, code)

    def scatter(self) -> Stage:
        (source, table, start, _), (index, code), value = self.route(), self.indices(), self.fresh("v")
        code += (op("load", value, source, start), op("scatter", "", table, index, value, "mall"))
        return Stage("V", {source, "pindex"}, {table}, code)

    def indexed_twice(self) -> Stage:
        """A scatter, and then a gather or a scatter by the same indices."""
        (index, code), value = self.indices(), self.fresh("v")
        scatter = op("scatter", "", "pa", index, value, "mall")
        code += (op("load", value, "pb", 0), scatter)
        if self.shape.random() < 0.5:
            code += (op("mem_bar VST_VST"), op("splat", value, 2), scatter)
        else:
            code += (op("mem_bar VST_VLD"), op("gather", value, "pa", index, "mall"))
        return Stage(
            "V", {"pa", "pb", "pindex"}, {"pa", "pc"}, (*code, op("store", "", "pc", 0, value, "mall"))
        )

    def sentinel(self) -> Stage:
        """Stores a value that is no index, overwrites it in a loop, and gathers by the result."""
        value, counter = self.fresh("v"), self.fresh("i")
        code: Block = (
            op("splat", value, -1),
            op("store", "", "pindex", 0, value, "mall"),
            op("mem_bar VST_VST"),
        )
        trips = Expr("rows") + self.shape.choice([0, 1, 1])
        fill = loop(counter, 0, trips, 1, op("store", "", "pindex", Expr(counter) * LANES, value, "mall"))
        code += (op("iota", value, 0), fill, op("mem_bar VST_VLD"), op("load", value, "pindex", 0))
        code += (op("gather", value, "pa", value, "mall"), *self.compute(value))
        return Stage(
            "V", {"pa", "pindex"}, {"pb", "pindex"}, (*code, op("store", "", "pb", 0, value, "mall"))
        )

    def overwrite(self) -> Stage:
        """Two stores that overlap for some arguments. The style may exchange them, which is then wrong."""
        sink, value = self.shape.choice(BUFFERS), self.fresh("v")
        moved = self.shape.choice([(Expr("far") - FAR) * LANES + 8, Expr("rows") * 8, self.offset()])
        first, second = (
            (op("splat", value, number), op("store", "", sink, to, value, "mall"))
            for number, to in self.style.sample([(1, Expr(0)), (2, moved)], 2)
        )
        return Stage("V", set(), {sink}, (*first, op("mem_bar VST_VST"), *second))

    def stream(self) -> Stage:
        source, sink = self.shape.sample(BUFFERS, 2)
        start, to = Expr(source) + self.shape.choice([0, 1, 5, 8]), Expr(sink) + self.shape.choice([0, 3, 8])
        kept = self.shape.choice([1, 3, 24, LANES, LANES])
        value, counter, read, write, loads, stores = map(self.fresh, ["v", "i", "p", "p", "u", "u"])
        opening = op("open_load", loads, read)
        prime: Block = (op("let", read, start), opening)
        body: Block = (op("stream_load", f"{value} {loads} {read}", read, LANES, loads), *self.compute(value))
        if self.style.random() < 0.3:
            prime, body = (), (op("let", read, start + Expr(counter) * LANES), opening, *body)
        body += (op("stream_store", f"{stores} {write}", write, kept, value, stores),)
        code = (*prime, op("let", write, to), op("open_store", stores), loop(counter, 0, "rows", 1, *body))
        return Stage("V", {source}, {sink}, (*code, op("close_store", "", write, stores)))

    def scalar(self) -> Stage:
        (source, sink, start, to), name = self.route(), self.fresh("word")
        return Stage(
            "S", {source}, {sink}, (op("read", name, source, start), op("write", "", sink, to + 1, name))
        )

    def transfer_length(self) -> Expr:
        return self.shape.choice([Expr(8), Expr(64), Expr(128), Expr(256), Expr("regs") * LANES])

    def copy_in(self) -> Stage:
        sink, source = self.shape.choice(BUFFERS), Expr("gin") + self.shape.choice([0, 64])
        copy = op("copy_in", "", Expr(sink) + self.offset(), source, self.transfer_length())
        return Stage("MTE2", set(), {sink}, (copy,))

    def copy_out(self) -> Stage:
        source, sink = self.shape.choice(BUFFERS), Expr("gout") + self.shape.choice([0, 0, 1024])
        copy = op("copy_out", "", sink, Expr(source) + self.offset(), self.transfer_length())
        if self.shape.random() < 0.2:  # The same bytes again: a race that does no harm.
            return Stage("MTE3", {source}, {"gout"}, (copy, copy))
        return Stage("MTE3", {source}, {"gout"}, (copy,))

    def tiles(self) -> Stage:
        """A loop of transfers and vector work, on one or two sets of buffers. It leaves nothing running."""
        size, counter, slots = self.shape.choice([64, 128]), self.fresh("i"), self.style.choice([1, 2])
        slot, at = Expr(counter) & (slots - 1) if slots > 1 else Expr(0), Expr(counter) * size
        self.scratch |= {"pin", "pout"}
        work = scope(op("all", "mall"), *self.row("pin", "pout", slot * size, slot * size, Expr(size)))
        fetch = op("copy_in", "", Expr("pin") + slot * size, Expr("gin") + at, size)
        send = op("copy_out", "", Expr("gtiles") + at, Expr("pout") + slot * size, size)
        code: Block
        if slots == 1 and self.style.random() < 0.5:
            body = (*locked("MTE2 4", fetch), *locked("V 4", *locked("V 5", work)), *locked("MTE3 5", send))
            code = (loop(counter, 0, "tiles", 1, *body),)
        else:
            (freed, await_free), (sent, await_sent) = flag("V", "MTE2", slot + 2), flag("MTE3", "V", slot + 2)
            body = (await_free, fetch, *flag("MTE2", "V", slot), await_sent, work, freed)
            ends = [flag(a, b, each + 2) for each in range(slots) for a, b in (("V", "MTE2"), ("MTE3", "V"))]
            main = loop(counter, 0, "tiles", 1, *body, *flag("V", "MTE3", slot), send, sent)
            code = (*(each[0] for each in ends), main, *(each[1] for each in ends))
        return Stage("ALL", set(), set(), (*code, op("barrier ALL")))


def extended(head: Statement, *body: Statement) -> Statement:
    return replace(head, body=head.body + body)


def locked(lock: str, *body: Statement) -> Block:
    """`lock` is a pipe and a number."""
    return op(f"get_buf {lock}"), *body, op(f"rls_buf {lock}")
