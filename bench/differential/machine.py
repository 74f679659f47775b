"""Runs a kernel on concrete inputs. It shares nothing with lanesmith's interpreter."""

import operator
from collections.abc import Callable, Sequence
from typing import NamedTuple

from differential.language import BLOCK, LANES, Block, Kernel, Statement, type_of
from differential.memory import Doubt, Fault, Inputs, Memory, wrap
from differential.ordering import Access, Ordering

LANEWISE: dict[str, Callable[[int, int], int]] = {
    "vadd": operator.add,
    "vsub": operator.sub,
    "vmul": operator.mul,
    "vand": operator.and_,
    "vxor": operator.xor,
    "vmax": max,
    "vmin": min,
}
MOST_STEPS = 40000
SPACING = 1 << 80  # A pointer is an integer: this times the number of its buffer, plus an offset.


class Value(NamedTuple):
    """A register or an align state. Any other value is `number` alone: for a mask, its active lanes."""

    number: int = 0
    lanes: Sequence[int] = ()
    dependences: int = 0


class Machine:
    """`overrides` gives, for the number of an access, the values that it sees or leaves at some addresses."""

    def __init__(
        self, inputs: Inputs, transitive: bool = True, overrides: dict[int, dict[int, int]] | None = None
    ) -> None:
        self.memory, self.ordering, self.overrides = Memory(inputs), Ordering(transitive), overrides or {}
        self.buffers = list(inputs.contents)
        self.numbers = {name: position * SPACING for position, name in enumerate(self.buffers)}
        self.values: dict[str, Value] = {}
        self.atomics: dict[str, str] = {}
        self.fault: str | None = None
        self.steps = self.scopes = 0

    def run(self, kernel: Kernel) -> "Machine":
        """Raises Doubt."""
        self.numbers |= {
            name: wrap(self.memory.inputs.scalars[name], bits) for name, bits in kernel.parameters if bits
        }
        try:
            self.block(kernel.body)
        except Fault as fault:
            self.fault = str(fault)
        return self

    def block(self, block: Block) -> None:
        for statement in block:
            self.steps += 1
            if self.steps > MOST_STEPS:
                raise Doubt("a long run")
            operands = [
                self.values[str(each.head)] if each.type in "vu" else Value(each.evaluate(self.numbers))
                for each in statement.operands
            ]
            if statement.name in ("for", "if", "scope"):
                self.control(statement, [each.number for each in operands])
                continue
            for name, value in zip(statement.results, self.instruction(statement, operands), strict=True):
                if type_of(name) in "vu":
                    self.values[name] = value
                else:
                    self.numbers[name] = value.number

    def control(self, statement: Statement, numbers: list[int]) -> None:
        if statement.name == "for":
            for self.numbers[statement.results[0]] in range(*numbers)[:MOST_STEPS]:
                self.block(statement.body)
        elif statement.name == "if":
            self.block(statement.body if numbers[0] else ())
        else:
            self.end_scope()
            self.scopes += 1
            self.block(statement.body)
            self.scopes -= 1
            self.end_scope()

    def end_scope(self) -> None:
        if self.scopes == 0:
            self.ordering.mem_bar("VV_ALL")

    def access(
        self,
        pipe: str,
        pointer: int,
        offsets: Sequence[int],
        stored: Sequence[int] | None = None,
        dependences: int = 0,
    ) -> Value:
        """A load, or a store of `stored`. Offsets that are no range come from data."""
        position, base = divmod(pointer + SPACING // 2, SPACING)
        base -= SPACING // 2
        if not offsets:
            if not 0 <= base < 1 << 15:
                raise Doubt("an empty access far from its buffer")
            return Value()
        is_indexed = not isinstance(offsets, range)
        addresses = [base + each for each in offsets] if is_indexed else range(base, base + len(offsets))
        buffer, number = self.buffers[position], len(self.ordering.accesses)
        words = self.memory.reach(buffer, addresses)
        before = [words[at] for at in addresses]
        after = before if stored is None else list(stored[: len(addresses)])
        if override := self.overrides.get(number):
            after = [override.get(at, value) for at, value in zip(addresses, after, strict=True)]
        if stored is not None:
            for at, value in zip(addresses, after, strict=True):
                words[at] = value
        access = Access(number, pipe, buffer, addresses, stored is not None, is_indexed, before, after)
        return Value(0, after, self.ordering.record(access, dependences))

    @staticmethod
    def aligned(pointer: int, length: int = LANES) -> int:
        if pointer % BLOCK or length < 0:
            raise Fault("misaligned") if length > 0 else Doubt("an empty or negative length")
        return pointer

    def instruction(self, statement: Statement, operands: list[Value]) -> list[Value]:
        name, words, numbers = statement.name, statement.words, [each.number for each in operands]
        dependences = 0
        for each in operands:
            dependences |= each.dependences
        if name == "let":
            return operands
        if name == "all":
            return [Value(LANES)]
        if name == "count_down":
            count = numbers[0] % (1 << 32)
            return [Value(min(count, LANES)), Value(wrap(max(count - LANES, 0)))]
        if name in ("splat", "iota", "binary", "with_scalar", "select", "sum"):
            lanes = lanes_of(statement, operands)
            return [Value(0, [(lane + 0x80000000 & 0xFFFFFFFF) - 0x80000000 for lane in lanes], dependences)]
        if name.startswith(("load", "store", "gather", "scatter")):
            return self.vector_access(name, operands, dependences)
        if name.startswith(("open_", "stream_", "close_")):
            return self.stream(name, operands, dependences)
        if name == "read":
            return [Value(self.access("S", numbers[0] + numbers[1], range(1)).lanes[0])]
        if name == "write":
            self.access("S", numbers[0] + numbers[1], range(1), [wrap(numbers[2])])
        elif name == "mem_bar":
            self.ordering.mem_bar(words[0])
        elif name == "atomic":
            self.atomics["type" if words[0] == "s32" else "op"] = words[0]
        else:
            self.pipe_work(name, words, numbers)
        return []

    def vector_access(self, name: str, operands: list[Value], dependences: int) -> list[Value]:
        pointer, step, active = operands[0].number, operands[1].number, operands[-1].number
        moves = name.endswith("_next")
        at, moved = (pointer, [Value(pointer + step)]) if moves else (pointer + step, [])
        offsets: Sequence[int] = range(1 if name.endswith("_one") else LANES if "load" in name else active)
        if name in ("gather", "scatter"):
            offsets = [index % (1 << 32) for index in operands[1].lanes]
            if name == "scatter" and len(set(offsets)) < LANES:
                raise Doubt("a scatter with equal indices")
        elif not name.endswith("_one"):
            self.aligned(at, len(offsets))
        if name.startswith(("store", "scatter")):
            self.access("V", at, offsets, operands[2].lanes, dependences)
            return moved
        loaded = self.access("V", at, offsets, None, dependences)
        return [loaded._replace(lanes=list(loaded.lanes) * (LANES // len(offsets))), *moved]

    def stream(self, name: str, operands: list[Value], dependences: int) -> list[Value]:
        """A load's state is one block and its address. A store's is what it holds, and where that ends."""
        if name == "open_store":
            return [Value()]
        pointer, state = operands[0].number, operands[-1]
        skew = pointer % BLOCK
        if name == "open_load":
            return [self.access("V", pointer - skew, range(BLOCK))._replace(number=pointer - skew)]
        if name == "stream_load":
            fresh, moved = (
                self.access("V", pointer, range(LANES), None, dependences),
                Value(pointer + operands[1].number),
            )
            if skew == 0:
                return [fresh, Value(pointer + 1, (), fresh.dependences), moved]
            if state.number != pointer - skew:
                raise Doubt("a stream that was primed elsewhere")
            last = pointer - skew + LANES
            lanes = [*state.lanes[skew:], *fresh.lanes[BLOCK - skew :]]
            kept = self.access("V", last, range(BLOCK), None, dependences)
            both = fresh.dependences | kept.dependences
            return [Value(0, lanes, both), Value(last, kept.lanes, both), moved]
        count = operands[1].number if name == "stream_store" else 0
        if not 0 <= count <= LANES or (state.lanes and state.number != pointer):
            raise Fault("illegal")
        held, end = [*state.lanes, *operands[-2].lanes[:count]], pointer + count
        written = len(held) if name == "close_store" else max(len(held) - end % BLOCK, 0)
        if written:
            self.access("V", end - len(held), range(written), held, dependences)
        return [] if name == "close_store" else [Value(end, held[written:], dependences), Value(end)]

    def pipe_work(self, name: str, words: tuple[str, ...], numbers: list[int]) -> None:
        self.end_scope()
        if name == "barrier":
            self.ordering.barrier(words[0])
        elif name.endswith("_flag"):
            self.ordering.signal(name, words[0], words[1], numbers[0])
        elif name.endswith("_buf"):
            self.ordering.lock(name, words[0], words[1])
        else:
            sink, source, length = numbers
            if "type" in self.atomics or length > 1 << 16:
                raise Doubt("an atomic or a long transfer")
            pipe = "MTE2" if name == "copy_in" else "MTE3"
            self.aligned(sink if name == "copy_in" else source, length)
            self.access(pipe, sink, range(length), self.access(pipe, source, range(length)).lanes)


def lanes_of(statement: Statement, operands: list[Value]) -> Sequence[int]:
    first = operands[0]
    if statement.name == "splat":
        return [first.number] * LANES
    if statement.name == "iota":
        return range(first.number, first.number + LANES)
    if statement.name == "sum":
        return [sum(first.lanes)] + [0] * (LANES - 1)
    if statement.name == "select":
        return [*first.lanes[: operands[2].number], *operands[1].lanes[operands[2].number :]]
    second = operands[1].lanes or [wrap(operands[1].number)] * LANES
    return list(map(LANEWISE[statement.words[0]], first.lanes, second))
