"""Scalar arithmetic and DMA."""

import itertools
import operator

from .bench import model, pack, unpack


def unsigned(function):
    return lambda x, y: function(x % 2**32, y % 2**32)


INTEGER_OPS = {
    "addi": operator.add,
    "subi": operator.sub,
    "muli": operator.mul,
    "andi": operator.and_,
    "ori": operator.or_,
    "xori": operator.xor,
    "minsi": min,
    "maxsi": max,
    "minui": unsigned(min),
    "maxui": unsigned(max),
    "divui": unsigned(operator.floordiv),
    "remui": unsigned(operator.mod),
    "ceildivui": unsigned(lambda x, y: -(-x // y)),
    "divsi": lambda x, y: int(x / y),
    "remsi": lambda x, y: x - int(x / y) * y,
    "floordivsi": operator.floordiv,
    "ceildivsi": lambda x, y: -(-x // y),
}
FLOAT_OPS = {"addf": operator.add, "subf": operator.sub, "mulf": operator.mul, "divf": operator.truediv}
FLOAT_OPS |= {"minimumf": min, "maximumf": max, "minnumf": min, "maxnumf": max}


@model
def scalars(b):
    def custom(text, result):
        value = b.op("arith." + text.split()[0], [], result)
        b.lines[-1] = f"{value.name} = arith.{text}"
        return value

    for p, q in ((17, 5), (-17, 5), (15, -5), (-4, -4)):
        x, y = b.scalar("i32", p), b.scalar("i32", q)
        for name, function in INTEGER_OPS.items():
            b.expect(b.op(f"arith.{name}", [x, y], "i32"), function(p, q))
        for name, function in {"shli": p << 3, "shrsi": p >> 3, "shrui": p % 2**32 >> 3}.items():
            b.expect(b.op(f"arith.{name}", [x, b.scalar("i32", 3)], "i32"), function)
        for name, wanted in {"extsi": p, "extui": p % 2**32}.items():
            b.expect(b.op(f"arith.{name}", [x], "i64"), wanted)
        b.expect(b.op("arith.index_cast", [x], "index"), p)
        b.expect(b.op("arith.index_castui", [x], "index"), p % 2**32)
        b.expect(b.op("arith.trunci", [x], "i8"), p)
        b.expect(b.op("arith.sitofp", [x], "f32"), p)
        u, v = b.scalar("f32", p / 2), b.scalar("f32", q / 2)
        b.expect(b.op("arith.fptosi", [u], "i32"), int(p / 2))
        b.expect(b.op("arith.negf", [u], "f32"), -p / 2)
        for name, function in FLOAT_OPS.items():
            b.expect(b.op(f"arith.{name}", [u, v], "f32"), function(p / 2, q / 2))
        for name in ("eq", "ne", "lt", "le", "gt", "ge"):
            holds = getattr(operator, name)
            variants = (
                {name: holds} if name in ("eq", "ne") else {"s" + name: holds, "u" + name: unsigned(holds)}
            )
            for predicate, function in variants.items():
                b.expect(custom(f"cmpi {predicate}, {x.name}, {y.name} : i32", "i1"), function(p, q))
            for predicate in ("o" + name, "u" + name):
                b.expect(custom(f"cmpf {predicate}, {u.name}, {v.name} : f32", "i1"), holds(p, q))
        b.expect(b.op("arith.select", [b.scalar("i1", int(p > 0)), x, y], "i32"), p if p > 0 else q)
    base = b.pointer("si16")
    b.expect(
        b.op("pto.load_scalar", [base, b.scalar("index", 3)], "si16"),
        unpack("si16", b.read(base.data + 6, 2))[0],
    )


def words(b, *values):
    return [b.scalar("i64", value) for value in values]


def bursts(*loops):
    """The source and destination offsets under `loops`, each a count and two strides."""
    for trips in itertools.product(*(range(count) for count, _, _ in loops)):
        yield tuple(
            sum(trip * loop[side] for trip, loop in zip(trips, loops, strict=True)) for side in (1, 2)
        )


@model
def transfers_in(b):
    gm, loops = b.global_memory, [(3, 50, 64), (2, 300, 256), (2, 1000, 512)]
    columns = words(b, *(loop[k] for k in range(3) for loop in loops[1:]))
    to = b.pointer("si16", 2048)
    operands = [gm, to, *words(b, 0, 20, *loops[0]), *columns, b.scalar("i16", 0x0102), *words(b, 3, 5)]
    b.op("pto.mte_gm_ub", operands, operandSegmentSizes=[1] * 7 + [2, 2, 2, 1, 1, 1])
    for source, target in bursts(*loops):
        b.write(to.data + target, b"\2\1" * 3 + b.gm[source : source + 20] + b"\2\1" * 19)

    b.op("pto.set_loop1_stride_outtoub", words(b, *loops[1][1:]))
    b.op("pto.set_loop2_stride_outtoub", words(b, *loops[2][1:]))
    b.op("pto.set_loop_size_outtoub", words(b, 3, 2))
    b.op("pto.set_mov_pad_val", [b.scalar("i8", 7)])
    for padded in (0, 1):
        to = b.pointer("ui8", 2048)
        b.op(
            "pto.copy_gm_to_ubuf",
            [gm, to, *words(b, 0, 3, 20, 0, 0), b.scalar("i1", padded), *words(b, 0, 50, 64)],
        )
        for source, target in bursts(*loops[:2], (3, *loops[2][1:])):
            b.write(to.data + target, b.gm[source : source + 20] + b"\7" * 12 * padded)

    for name, stream in {"mte_ub_ub": [], "copy_ubuf_to_ubuf": [0]}.items():
        start, to = b.pointer("f32"), b.pointer("f32")
        b.op(f"pto.{name}", [start, to, *words(b, *stream, 3, 2, 1, 4)])
        for source, target in bursts((3, 96, 192)):
            b.write(to.data + target, b.read(start.data + source, 64))


@model
def transfers_out(b):
    def transfer(offset, loops, combine=lambda old, new: new):
        """Notes the effect of a transfer, and returns its two pointers."""
        start = b.pointer("si16")
        for source, target in bursts(*loops):
            place = slice(offset + target, offset + target + 20)
            pairs = zip(
                unpack("si16", b.gm[place]), unpack("si16", b.read(start.data + source, 20)), strict=True
            )
            b.gm[place] = pack("si16", [combine(*pair) for pair in pairs])
        return [start, b.op("pto.addptr", [b.global_memory, b.scalar("index", offset)], b.global_memory.type)]

    loops = [(3, 32, 22), (2, 128, 100), (3, 256, 250)]
    columns = words(b, *(loop[k] for k in range(3) for loop in loops[1:]))
    operands = [*transfer(0, loops), *words(b, 20, *loops[0]), *columns]
    b.op("pto.mte_ub_gm", operands, operandSegmentSizes=[1] * 6 + [0, 2, 2, 2])
    for offset, (name, combine) in enumerate({"add": operator.add, "max": max, "min": min}.items(), 10):
        b.op(f"pto.set_atomic_{name}", [])
        b.op("pto.set_atomic_s16", [])
        b.op(
            "pto.copy_ubuf_to_gm",
            [*transfer(100 * offset, loops[:1], combine), *words(b, 0, 3, 20, 0, 22, 32)],
        )
    b.op("pto.set_atomic_none", [])
    b.op("pto.set_loop1_stride_ubtoout", words(b, *loops[1][1:]))
    b.op("pto.set_loop2_stride_ubtoout", words(b, *loops[2][1:]))
    b.op("pto.set_loop_size_ubtoout", words(b, 3, 2))
    b.op("pto.copy_ubuf_to_gm", [*transfer(2000, loops), *words(b, 0, 3, 20, 0, 22, 32)])
