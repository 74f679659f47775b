"""Loads, stores, gathers, unaligned streams and sorts."""

import struct

from .bench import lanes, model, pack, pieces, size, vreg

ALIGN = "!pto.align"


def repeated(data, width, times):
    return b"".join(piece * times for piece in pieces(data, width))


def padded(data, width, to):
    return b"".join(piece.ljust(to, b"\0") for piece in pieces(data, width))


# For each dist, its alignment, and the register that it makes of the 512 bytes at its address.
LOADS = {
    "NORM": (32, lambda m: m[:256]),
    "BRC_B8": (1, lambda m: m[:1] * 256),
    "BRC_B16": (2, lambda m: m[:2] * 128),
    "BRC_B32": (4, lambda m: m[:4] * 64),
    "BRC_BLK": (32, lambda m: m[:32] * 8),
    "US_B8": (32, lambda m: repeated(m[:128], 1, 2)),
    "US_B16": (32, lambda m: repeated(m[:128], 2, 2)),
    "DS_B8": (32, lambda m: m[::2]),
    "DS_B16": (32, lambda m: b"".join(pieces(m, 2)[::2])),
    "UNPK_B8": (32, lambda m: padded(m[:128], 1, 2)),
    "UNPK_B16": (32, lambda m: padded(m[:128], 2, 4)),
    "UNPK_B32": (32, lambda m: padded(m[:128], 4, 8)),
    "UNPK4": (32, lambda m: padded(m[:64], 1, 4)),
    "E2B_B16": (16, lambda m: repeated(m[:16], 2, 16)),
    "E2B_B32": (32, lambda m: repeated(m[:32], 4, 8)),
}
# For each dist, an element type, the bytes of a lane, and how many of those reach memory.
STORES = {
    "NORM_B8": ("ui8", 1, 1),
    "NORM_B16": ("si16", 2, 2),
    "NORM_B32": ("si32", 4, 4),
    "PK_B16": ("si16", 2, 1),
    "PK_B32": ("si32", 4, 2),
    "PK_B64": ("si32", 8, 4),
    "PK4_B32": ("si32", 4, 1),
}


@model
def loads(b):
    for dist, (alignment, arrange) in LOADS.items():
        base = b.pointer("f32", skew=alignment)
        operands = [base, b.scalar("index", 32)]
        b.expect(b.op("pto.vlds", operands, vreg("si16"), dist=dist), arrange(b.read(base.data + 64, 512)))
        value, moved = b.op("pto.vlds", operands, vreg("si16"), base.type, dist=dist)
        b.expect(value, arrange(b.read(base.data, 512)))
        b.expect(moved, base.data + 64)
    for w in (1, 2, 4):
        base = b.pointer("si16")
        for post_update in ([], [base.type]):
            operands = [base, b.scalar("index", 16)]
            results = b.op(
                "pto.vldsx2", operands, vreg("si16"), vreg("si16"), *post_update, dist=f"DINTLV_B{8 * w}"
            )
            elements = pieces(b.read(base.data + (0 if post_update else 32), 512), w)
            wanted = [b"".join(elements[::2]), b"".join(elements[1::2]), base.data + 32]
            for result, value in zip(results, wanted, strict=False):
                b.expect(result, value)


@model
def stores(b):
    for dist, (element, w, kept) in STORES.items():
        for post_update in (False, True):
            x, mask, base = b.register(element), b.mask(w), b.pointer("si16", skew=32)
            operands = [x, base, b.scalar("index", 16), mask]
            moved = b.op("pto.vsts", operands, *[base.type] * post_update, dist=dist)
            if post_update:
                b.expect(moved, base.data + 32)
            for i, lane in enumerate(pieces(pack(element, x.data), w)):
                if mask.data[w * i]:
                    b.write(base.data + (0 if post_update else 32) + kept * i, lane[:kept])
    for element in ("ui8", "si16", "si32"):
        w, x, y = size(element), b.register(element), b.register(element)
        nothing, offset = b.mask(w, [0] * 256), b.scalar("index", 32)
        base = b.pointer(element, skew=w)
        b.op("pto.vsts", [x, base, offset, nothing], dist=f"1PT_B{8 * w}")
        b.write(base.data + 32 * w, pack(element, x.data[:1]))
        base = b.pointer("si16", skew=32)
        b.op("pto.vstsx2", [x, y, base, offset, nothing], dist=f"INTLV_B{8 * w}")
        b.write(
            base.data + 32 * w, pack(element, [v for pair in zip(x.data, y.data, strict=True) for v in pair])
        )


@model
def strided_blocks(b):
    strides = [b.scalar("i16", 3), b.scalar("i16", 2)]
    for post_update in (False, True):
        # Block j has one active element, or only bits that no element obeys.
        mask = b.mask(
            2, [int(k % 32 == (4 * (k // 32) + (k // 32 % 3 == 1) + 2 * post_update)) for k in range(256)]
        )
        base = b.pointer("si16")
        first = base.data + (0 if post_update else 64)
        results = b.op("pto.vsldb", [base, *strides, mask], vreg("si16"), *[base.type] * post_update)
        blocks = [bytes(32) if j % 3 == 1 else b.read(first + 96 * j, 32) for j in range(8)]
        b.expect(results[0] if post_update else results, b"".join(blocks))
        if post_update:
            b.expect(results[1], base.data + 64)
        x, mask, base = b.register("si16"), mask if post_update else b.mask(2), b.pointer("si16")
        moved = b.op("pto.vsstb", [x, base, *strides, mask], *[base.type] * post_update)
        if post_update:
            b.expect(moved, base.data + 64)
        for i in (i for i in range(128) if mask.data[2 * i]):
            b.write(
                base.data + (0 if post_update else 64) + 96 * (i // 16) + 2 * (i % 16),
                pack("si16", [x.data[i]]),
            )


@model
def overlapping_stores(b):
    """The winner is an open fact. `run` takes the last."""
    x, everything, zero = b.register("ui32"), b.mask(4, [1] * 256), b.scalar("i16", 0)
    base = b.pointer("ui32")
    b.op("pto.vsstb", [x, base, zero, zero, everything])
    b.write(base.data, pack("ui32", x.data[56:]))
    base = b.pointer("ui32")
    b.op("pto.vscatter", [x, base, b.register("ui32", [i // 2 for i in range(64)]), everything])
    b.write(base.data, pack("ui32", x.data[1::2]))


@model
def gathers_and_scatters(b):
    for stored, element in (("ui8", "ui16"), ("ui16", "ui16"), ("ui32", "ui32")):
        w, step = size(element), size(stored)
        base, mask = b.pointer(stored), b.mask(w)
        indices = b.register(element, b.random.sample(range(200), lanes(element)))
        rows = [(base.data + step * index, mask.data[w * i]) for i, index in enumerate(indices.data)]
        wanted = b"".join((b.read(at, step) if on else b"").ljust(w, b"\0") for at, on in rows)
        for name in ["vgather2"] + ["vgather2_bc"] * (w == 4):
            b.expect(b.op(f"pto.{name}", [base, indices, mask], vreg(element)), wanted)
        x = b.register(stored)
        b.op("pto.vscatter", [x, base, indices, mask])
        for (at, on), value in zip(rows, x.data[:: w // step], strict=True):
            b.write(at, pack(stored, [value] * on))
    base, mask = b.pointer("ui16"), b.mask(4)
    indices = b.register("ui32", b.random.sample(range(200), 64))
    halves = [
        b.read(base.data + 2 * index, 2 * on) for index, on in zip(indices.data, mask.data[::4], strict=True)
    ]
    b.expect(
        b.op("pto.vgather2_bc", [base, indices, mask], vreg("ui16")),
        b"".join(half.ljust(4, b"\0") for half in halves),
    )
    base, offsets = b.pointer("f32"), b.register("ui32", [32 * (7 * i % 31) for i in range(64)])
    for mask in (b.mask(4), b.mask(4, [int(k % 4 == 0) for k in range(256)])):
        blocks = [
            b.read(base.data + offsets.data[j], 32) if mask.data[4 * j] else bytes(32) for j in range(8)
        ]
        b.expect(b.op("pto.vgatherb", [base, offsets, mask], vreg("f32")), b"".join(blocks))


@model
def unaligned_loads(b):
    for skew in (0, 1, 7, 31):
        at = b.pointer("ui8", skew=skew)
        start, state = at.data, b.op("pto.vldas", [at], ALIGN)
        b.expect(b.op("pto.uvld", [at, b.scalar("index", 3)], vreg("ui8")), b.read(start + 3, 256))
        for trip in range(2):
            value, state, at = b.op(
                "pto.vldus", [at, state, b.scalar("index", 256)], vreg("ui8"), ALIGN, at.type
            )
            b.expect(value, b.read(start + 256 * trip, 256))
    at = b.pointer("ui8", skew=4)
    state = b.op("pto.vldas", [b.pointer("ui8")], ALIGN)
    value, _, moved = b.op("pto.vldus", [at, state, b.scalar("index", 3)], vreg("f32"), ALIGN, at.type)
    b.expect(value, b.read(at.data, 256))
    b.expect(moved, at.data + 12)
    # The bytes before the first boundary are those that `vldas` saw.
    at = b.pointer("ui8", skew=5)
    state, seen = b.op("pto.vldas", [at], ALIGN), b.read(at.data, 27)
    for offset in (0, 26, 27):
        b.op("pto.store_scalar", [at, b.scalar("index", offset), b.scalar("i8", 9)])
        b.write(at.data + offset, b"\x09")
    b.expect(b.op("pto.vldus", [at, state], vreg("ui8"), ALIGN)[0], seen + b.read(at.data + 27, 229))


@model
def unaligned_stores(b):
    for element, counts, flushed in (("ui8", (3, 9, 30, 256, 0, 14, 1), True), ("si16", (5, 128, 16), False)):
        at = b.pointer("ui8", skew=6)
        start, stream, state = at.data, b"", b.op("pto.init_align", [], ALIGN)
        for count in counts:
            x = b.register(element)
            state, at = b.op("pto.vstus", [state, b.scalar("i32", count), x, at], ALIGN, at.type)
            stream += pack(element, x.data[:count])
        if flushed:
            before = b.op("pto.addptr", [at, b.scalar("index", -3)], at.type)
            b.op("pto.vstas", [state, before, b.scalar("i32", 3)])
        b.write(start, stream if flushed else stream[: (start + len(stream)) // 32 * 32 - start])
    base, stream, state = b.pointer("si32", skew=8), b"", b.op("pto.init_align", [], ALIGN)
    b.op("pto.sprclr", [], spr="AR")
    for x, mask in ((b.register("si32"), b.mask(4)) for _ in range(3)):
        state = b.op(
            "pto.vstur", [state, b.op("pto.vsqz", [x, mask], x.type), base], ALIGN, mode="POST_UPDATE"
        )
        stream += pack("si32", [v for v, m in zip(x.data, mask.data[::4], strict=True) if m])
    b.op("pto.vstar", [state, base])
    b.write(base.data, stream)
    b.expect(b.op("pto.get_ar", [], "i64"), len(stream))
    for name, offset in {"sprsti": 3, "sprsts": 12}.items():
        base = b.pointer("ui32")
        b.op(f"pto.{name}", [base, b.scalar("i32", offset)], spr="AR")
        b.write(base.data + 12, pack("ui32", [len(stream)]))


def records(pairs):
    return b"".join(struct.pack("<fI", *pair) for pair in pairs)


def descending(pairs):
    return sorted(pairs, key=lambda pair: -pair[0])


@model
def sorts(b):
    pairs = [(b.random.randint(-9, 9), b.random.getrandbits(32)) for _ in range(64)]
    scores = b.pointer("f32", contents=pack("f32", [score for score, _ in pairs]))
    indices = b.pointer("ui32", contents=pack("ui32", [index for _, index in pairs]))
    to = b.pointer("f32")
    b.op("pto.vbitsort", [to, scores, indices, b.scalar("index", 2)])
    b.write(to.data, records(descending(pairs[:32]) + descending(pairs[32:])))

    lists = [descending(pairs[16 * k : 16 * k + 8 + k]) for k in range(4)]
    sources = [b.pointer("f32", contents=records(one)) for one in lists]
    lengths = b.scalar("i64", sum(len(one) << 16 * k for k, one in enumerate(lists)))
    for enabled, stops in ((4, 0), (3, 0), (1, 1), (2, 1), (3, 1), (4, 1)):
        merged = descending([pair for one in lists[:enabled] for pair in one])
        if stops:
            merged = merged[: 1 + min(merged.index(one[-1]) for one in lists[:enabled])]
        to, config = b.pointer("f32"), b.scalar("i64", 1 | (2**enabled - 1) << 8 | stops << 12)
        b.op("pto.vmrgsort4", [to, *sources, lengths, config])
        b.write(to.data, records(merged))
    for count, one in zip(b.op("pto.get_vms4_sr", [], *["i16"] * 4), lists, strict=True):
        b.expect(count, sum(pair in merged for pair in one))
