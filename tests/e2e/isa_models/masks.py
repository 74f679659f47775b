"""Making, combining, loading and storing masks."""

from .bench import mask_type, model, pack, pieces, spread


def bits_of(data):
    return [byte >> k & 1 for byte in data for k in range(8)]


def bytes_of(bits):
    return bytes(sum(bit << k for k, bit in enumerate(eight)) for eight in pieces(bits, 8))


@model
def mask_patterns(b):
    for w in (1, 2, 4):
        n, suffix = 256 // w, f"_b{8 * w}"
        patterns = {"ALL": range(n), "ALLF": [], "H": range(n // 2), "Q": range(n // 4)}
        patterns |= {"M3": range(0, n, 3), "M4": range(0, n, 4)}
        patterns |= {f"VL{count}": range(count) for count in (1, 2, 3, 4, 8, 16, 32, 64, 128)}
        for pattern, chosen in patterns.items():
            for name in ("pset", "pge"):
                result = b.op(f"pto.{name}{suffix}", [], mask_type(w), pattern=f"PAT_{pattern}")
                b.expect(result, spread([i in chosen for i in range(n)], w))
        for count in (0, 37, n, n + 1, n + 70, -1):
            mask, rest = b.op(f"pto.plt{suffix}", [b.scalar("i32", count)], mask_type(w), "i32")
            b.expect(mask, spread([i < count % 2**32 for i in range(n)], w))
            b.expect(rest, max(count % 2**32 - n, 0))
        for trip in (2, 3, 4):
            mask = b.op(
                f"pto.pltm{suffix}", [b.scalar("i16", trip), b.scalar("i32", 3 * n + 5)], mask_type(w)
            )
            b.expect(mask, spread([trip * n + i < 3 * n + 5 for i in range(n)], w))


@model
def mask_logic(b):
    for w in (1, 2, 4):
        same = mask_type(w)
        p, q, mask = b.mask(w), b.mask(w), b.mask(w)
        rows = list(zip(p.data, q.data, mask.data, strict=True))
        b.expect(b.op("pto.pand", [p, q, mask], same), [x & y & m for x, y, m in rows])
        b.expect(b.op("pto.por", [p, q, mask], same), [(x | y) & m for x, y, m in rows])
        b.expect(b.op("pto.pxor", [p, q, mask], same), [(x ^ y) & m for x, y, m in rows])
        b.expect(b.op("pto.psel", [p, q, mask], same), [x if m else y for x, y, m in rows])
        b.expect(b.op("pto.pnot", [p, mask], same), [(1 - x) & m for x, _, m in rows])
        b.expect(b.op("pto.pbitcast", [p], mask_type(2)), p.data)
        b.expect(b.op("pto.ppack", [p], same, part="LOWER"), p.data[::2] + [0] * 128)
        b.expect(b.op("pto.ppack", [p], same, part="HIGHER"), [0] * 128 + p.data[::2])
        b.expect(b.op("pto.punpack", [p], same, part="LOWER"), spread(p.data[:128], 2))
        b.expect(b.op("pto.punpack", [p], same, part="HIGHER"), spread(p.data[128:], 2))
        left, right = pieces(p.data, w), pieces(q.data, w)
        woven = [group for pair in zip(left, right, strict=True) for group in pair]
        for name, groups in {"pintlv": woven, "pdintlv": (left + right)[::2] + (left + right)[1::2]}.items():
            low, high = b.op(f"pto.{name}_b{8 * w}", [p, q], same, same)
            bits = [bit for group in groups for bit in group]
            b.expect(low, bits[:256])
            b.expect(high, bits[256:])


@model
def mask_moves(b):
    flags = b.random.randbytes(16)
    low, high = (b.scalar("i64", int.from_bytes(half, "little", signed=True)) for half in pieces(flags, 8))
    b.op("pto.set_vector_mask", [high, low])
    for w in (2, 4):

        def widened(data, w=w):
            return [bit for bit in bits_of(data) for _ in range(w)]

        b.expect(b.op(f"pto.movp_b{8 * w}", [], mask_type(w)), widened(flags[: 32 // w]))
        x = b.register(f"ui{8 * w}")
        for piece in (0, 3, 8 * w - 1):
            wanted = widened(pieces(pack(f"ui{8 * w}", x.data), 32 // w)[piece])
            b.expect(b.op("pto.movvp", [x, b.scalar("i16", piece)], mask_type(w)), wanted)


@model
def mask_memory(b):
    loads = {
        "NORM": (32, lambda at: bits_of(b.read(at, 32))),
        "US": (16, lambda at: [bit for bit in bits_of(b.read(at, 16)) for _ in range(2)]),
        "DS": (32, lambda at: bits_of(b.read(at, 64))[::2]),
    }
    for dist, (unit, load) in loads.items():
        for name, offset in {"plds": 3 * unit, "pldi": 3}.items():
            base = b.pointer("f32")
            operands = [base, b.scalar("index", offset)]
            b.expect(b.op(f"pto.{name}", operands, mask_type(1), dist=dist), load(base.data + 3 * unit))
            mask, moved = b.op(f"pto.{name}", operands, mask_type(1), base.type, dist=dist)
            b.expect(mask, load(base.data))
            b.expect(moved, base.data + 3 * unit)
    mask = b.mask(2)
    for dist, image in {"NORM": bytes_of(mask.data), "PK": bytes_of(mask.data[::2])}.items():
        for name, offset in {"psts": 3 * len(image), "psti": 3}.items():
            base = b.pointer("f32")
            operands = [mask, base, b.scalar("index", offset)]
            b.op(f"pto.{name}", operands, dist=dist)
            b.write(base.data + 3 * len(image), image)
            b.expect(b.op(f"pto.{name}", operands, base.type, dist=dist), base.data + 3 * len(image))
            b.write(base.data, image)
    for w in (2, 4):
        at = b.pointer(f"ui{8 * w}", skew=32 // w)
        start, stream, state = at.data, b"", b.op("pto.init_align", [], "!pto.align")
        for mask in (b.mask(w) for _ in range(5)):
            state, at = b.op("pto.pstu", [state, mask, at], "!pto.align", at.type)
            stream += bytes_of(mask.data[::w])
        b.op("pto.vstas", [state, at, b.scalar("i32", 0)])
        b.write(start, stream)
