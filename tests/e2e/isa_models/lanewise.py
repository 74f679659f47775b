"""Arithmetic, conversions, permutations and reductions."""

import math
import operator

from .bench import lanes, mask_type, model, pack, size, spread, unpack, vreg

COMPARISONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
# The e4m3 encodings of 1 to 8, and the e2m1 magnitudes as bf16.
E4M3 = dict(zip(range(1, 9), [0x38, 0x40, 0x44, 0x48, 0x4A, 0x4C, 0x4E, 0x50], strict=True))
E2M1 = [0x0000, 0x3F00, 0x3F80, 0x3FC0, 0x4000, 0x4040, 0x4080, 0x40C0]


def check_lanewise(b, name, element, operands, function, **attributes):
    mask = b.mask(size(element))
    columns = [x.data if isinstance(x.data, list) else [x.data] * lanes(element) for x in operands]
    wanted = [
        function(*row) if mask.data[size(element) * i] else 0
        for i, row in enumerate(zip(*columns, strict=True))
    ]
    b.expect(b.op(f"pto.{name}", [*operands, mask], vreg(element), **attributes), wanted)


@model
def binary(b):
    for element in ("ui8", "si16", "si32", "f16", "f32"):
        x, y = b.register(element), b.register(element)
        scalar = b.scalar(element, 2.5) if element[0] == "f" else b.scalar(element[1:], 3)
        for name, function in {"add": operator.add, "mul": operator.mul, "min": min, "max": max}.items():
            check_lanewise(b, f"v{name}", element, [x, y], function)
            check_lanewise(b, f"v{name}s", element, [x, scalar], function)
        check_lanewise(b, "vsub", element, [x, y], operator.sub)


@model
def bitwise(b):
    for element in ("ui8", "si16", "ui32"):
        x, y = b.register(element), b.register(element)
        for name, function in {"vand": operator.and_, "vor": operator.or_, "vxor": operator.xor}.items():
            check_lanewise(b, name, element, [x, y], function)
        check_lanewise(b, "vnot", element, [x], operator.invert)
        counts = b.register("s" + element[1:], [i % 40 for i in range(lanes(element))])
        for name, function in {"vshl": operator.lshift, "vshr": operator.rshift}.items():
            check_lanewise(b, name, element, [x, counts], function)
            for count in (3, 256):
                check_lanewise(b, name + "s", element, [x, b.scalar("i16", count)], function)


@model
def unary_and_fused(b):
    for element in ("si32", "f16", "f32"):
        x, y, z = (b.register(element) for _ in range(3))
        check_lanewise(b, "vabs", element, [x], abs)
        check_lanewise(b, "vneg", element, [x], operator.neg)
        check_lanewise(b, "vrelu", element, [x], lambda v: max(v, 0))
        check_lanewise(b, "vmula", element, [x, y, z], lambda acc, p, q: acc + p * q)
        if element[0] == "f":
            slope = b.scalar(element, 0.25)
            check_lanewise(b, "vabsdif", element, [x, y], lambda p, q: abs(p - q))
            check_lanewise(b, "vmadd", element, [x, y, z], lambda acc, p, q: acc * p + q)
            check_lanewise(b, "vaxpy", element, [x, y, slope], lambda p, q, alpha: alpha * p + q)
            check_lanewise(b, "vlrelu", element, [x, slope], lambda v, s: v if v >= 0 else v * s)
            check_lanewise(b, "vprelu", element, [x, y], lambda v, s: v if v >= 0 else v * s)
            check_lanewise(b, "vtrc", element, [x], math.floor, round_mode="F")


@model
def transcendental(b):
    x = b.register("f32", [(i + 1) ** 2 for i in range(64)])
    check_lanewise(b, "vsqrt", "f32", [x], math.sqrt)
    check_lanewise(b, "vln", "f32", [x], math.log)
    check_lanewise(b, "vexp", "f32", [b.register("f32")], math.exp)
    check_lanewise(b, "vdiv", "f32", [x, b.register("f32")], operator.truediv)
    divisors = b.register("si32", [2 * i - 63 for i in range(64)])
    check_lanewise(b, "vdiv", "si32", [b.register("si32"), divisors], lambda p, q: int(p / q))
    check_lanewise(b, "vmod", "si32", [b.register("si32"), divisors], operator.mod)
    check_lanewise(
        b, "vmod", "ui16", [b.register("ui16"), b.register("ui16", range(1, 65536, 512))], operator.mod
    )
    for element, part, first in (("f16", "EVEN", 0), ("f16", "ODD", 1), ("f32", "ODD", 0)):
        x, y, mask = b.register(element), b.register(element), b.mask(size(element))
        sources = range(first, lanes(element), lanes(element) // 64)
        wanted = [math.exp(x.data[j] - y.data[j]) if mask.data[size(element) * j] else 0 for j in sources]
        b.expect(b.op("pto.vexpdif", [x, y, mask], vreg("f32"), part=part), wanted)


@model
def wide_arithmetic(b):
    mask, carry_in = b.mask(4), b.mask(4)
    on = mask.data[::4]
    for element in ("si32", "ui32"):
        x, y = b.register(element), b.register(element)
        products = [p * q * m for p, q, m in zip(x.data, y.data, on, strict=True)]
        low, high = b.op("pto.vmull", [x, y, mask], vreg(element), vreg(element))
        b.expect(low, products)
        b.expect(high, [p >> 32 for p in products])
    rows = list(zip(x.data, y.data, carry_in.data[::4], strict=True))
    for name, totals in {
        "vaddc": [p + q for p, q, _ in rows],
        "vaddcs": [p + q + c for p, q, c in rows],
        "vsubc": [2**32 + p - q for p, q, _ in rows],
        "vsubcs": [2**32 + p - q - (1 - c) for p, q, c in rows],
    }.items():
        operands = [x, y, carry_in, mask] if name.endswith("s") else [x, y, mask]
        result, carry = b.op(f"pto.{name}", operands, vreg("ui32"), mask_type(4))
        b.expect(result, [t * m for t, m in zip(totals, on, strict=True)])
        b.expect(carry, spread([t >> 32 and m for t, m in zip(totals, on, strict=True)], 4))


@model
def compare_and_select(b):
    for element in ("ui8", "si16", "f32"):
        w = size(element)
        x, y = (
            b.register(element, [b.random.randint(-2, 2) for _ in range(lanes(element))]) for _ in range(2)
        )
        mask, scalar = b.mask(w), b.scalar(element, 1.0) if element == "f32" else b.scalar(element[1:], 1)
        rows = list(zip(x.data, y.data, mask.data[::w], strict=True))
        for mode, holds in COMPARISONS.items():
            result = b.op("pto.vcmp", [x, y, mask], mask_type(w), cmp_mode=mode)
            b.expect(result, spread([m and holds(p, q) for p, q, m in rows], w))
            result = b.op("pto.vcmps", [x, scalar, mask], mask_type(w), cmp_mode=mode)
            b.expect(result, spread([m and holds(p, 1) for p, _, m in rows], w))
        b.expect(b.op("pto.vsel", [x, y, mask], vreg(element)), [p if m else q for p, q, m in rows])


def check_conversion(b, source, result, x, convert, **attributes):
    """Every part of one pair of types."""
    ratio = max(size(source), size(result)) // min(size(source), size(result))
    mask = b.mask(size(source))
    converted = [convert(v) if mask.data[size(source) * i] else 0 for i, v in enumerate(x.data)]
    for q, part in enumerate({1: [None], 2: ["EVEN", "ODD"], 4: ["P0", "P1", "P2", "P3"]}[ratio]):
        wanted = converted[q::ratio]
        if size(source) > size(result):
            wanted = [0] * lanes(result)
            wanted[q::ratio] = converted
        named = attributes | ({"part": part} if part else {})
        b.expect(b.op("pto.vcvt", [x, mask], vreg(result), **named), wanted)


@model
def conversions(b):
    small = [b.random.randint(1, 8) for _ in range(256)]
    check_conversion(b, "f32", "f8E4M3FN", b.register("f32", small[:64]), E4M3.get, rnd="R", sat="SAT")
    decoded = {code: value for value, code in E4M3.items()}
    check_conversion(b, "f8E4M3FN", "f32", b.register("f8E4M3FN", [E4M3[v] for v in small]), decoded.get)
    check_conversion(b, "f32", "f16", b.register("f32"), float, rnd="R", sat="NOSAT")
    check_conversion(b, "f16", "f32", b.register("f16"), float)
    check_conversion(b, "f32", "si32", b.register("f32"), math.ceil, rnd="C", sat="SAT")
    check_conversion(b, "si32", "si64", b.register("si32"), int)
    check_conversion(b, "si64", "si32", b.register("si64"), int, sat="NOSAT")
    check_conversion(b, "ui8", "ui32", b.register("ui8"), int)
    check_conversion(b, "si16", "ui8", b.register("si16"), lambda v: min(max(v, 0), 255), sat="SAT")
    x, mask = b.register("f32"), b.mask(4)
    for q, part in enumerate(["EVEN", "ODD"]):
        wanted = [0] * 128
        wanted[q::2] = [2 * v if m else 0 for v, m in zip(x.data, mask.data[::4], strict=True)]
        b.expect(
            b.op("pto.vmulscvt", [x, b.scalar("f32", 2.0), mask], vreg("f16"), rnd="A", part=part), wanted
        )


@model
def four_bit_conversions(b):
    fp4 = "!pto.f4E2M1x2"
    codes = [b.random.randrange(8) for _ in range(128)]
    wide, packed = b.register("bf16", [E2M1[c] for c in codes]), b.register(fp4)
    for q in range(4):
        mask = b.mask(2)
        wanted = [0] * 256
        wanted[q::4] = [(codes[2 * j] + 16 * codes[2 * j + 1]) * mask.data[4 * j] for j in range(64)]
        b.expect(b.op("pto.vcvt", [wide, mask], vreg(fp4), rnd="R", part=f"P{q}"), wanted)
        mask = b.mask(1)
        nibbles = [packed.data[k] * mask.data[k] >> shift & 15 for k in range(q, 256, 4) for shift in (0, 4)]
        wanted = [E2M1[n & 7] | (n & 8) << 12 for n in nibbles]
        b.expect(b.op("pto.vcvt", [packed, mask], vreg("bf16"), part=f"P{q}"), wanted)


@model
def int4_conversions(b):
    packed = b.register("ui8")
    for q in range(4):
        part = f"P{q}"
        for name, element, rounding in (("f162s4", "f16", {"rnd": "F"}), ("s162s4", "si16", {})):
            x, mask = b.register(element), b.mask(2)
            for sat, narrow in {"SAT": lambda v: min(max(v, -8), 7), "NOSAT": int}.items():
                nibbles = [narrow(math.floor(v)) & 15 for v in x.data]
                wanted = [0] * 256
                wanted[q::4] = [
                    (nibbles[2 * j] + 16 * nibbles[2 * j + 1]) * mask.data[4 * j] for j in range(64)
                ]
                b.expect(
                    b.op(f"pto.vcvt_{name}", [x, mask], vreg("ui8"), sat=sat, part=part, **rounding), wanted
                )
        mask = b.mask(1)
        nibbles = [packed.data[k] * mask.data[k] >> shift & 15 for k in range(q, 256, 4) for shift in (0, 4)]
        numbers = [(n ^ 8) - 8 for n in nibbles]
        high_halves = unpack("ui16", pack("f32", numbers))[1::2]
        for name, element, wanted in (
            ("f16", "f16", numbers),
            ("s16", "si16", numbers),
            ("bf16", "bf16", high_halves),
        ):
            b.expect(b.op(f"pto.vcvt_s42{name}", [packed, mask], vreg(element), part=part), wanted)


@model
def control_register(b):
    def set_bits(*bits):
        value = b.scalar("i64", 0)
        for bit in bits:
            value = b.op("pto.sbitset1", [value, b.scalar("i64", bit)], "i64")
        b.op("pto.set_ctrl", [value])
        b.expect(b.op("pto.get_ctrl", [], "i64"), sum(1 << bit for bit in bits))

    def clamp(value):
        return min(max(value, -32768), 32767)

    whole, huge = b.register("si32"), b.register("f32", [1e6] * 64)
    for bits, integer, fp8 in (
        ((60,), clamp, 0x7E),
        ((60, 59), int, 0x7E),
        ((60, 48), clamp, 0x7F),
        ((60, 48, 59), int, 0x7F),
    ):
        set_bits(*bits)
        check_conversion(b, "si32", "si16", whole, integer, sat="NOSAT")
        check_conversion(b, "f32", "f8E4M3FN", huge, lambda _, code=fp8: code, rnd="R", sat="NOSAT")
        big = b.register("f16", [60000] * 128)
        check_lanewise(b, "vadd", "f16", [big, big], lambda *_, top=math.inf if 48 in bits else 65504: top)
        check_conversion(
            b, "f32", "f16", huge, lambda _, top=math.inf if 48 in bits else 65504: top, rnd="R", sat="SAT"
        )
    for bits, code in (((), 0), ((50,), 0x7F)):
        set_bits(*bits)
        check_conversion(
            b, "f32", "f8E4M3FN", b.register("f32", [math.nan] * 64), lambda _, c=code: c, rnd="R", sat="SAT"
        )
    set_bits(53)
    check_lanewise(b, "vadd", "si16", [b.register("si16"), b.register("si16")], lambda p, q: clamp(p + q))
    b.expect(b.op("pto.sbitset0", [b.scalar("i64", 15), b.scalar("i64", 2)], "i64"), 11)


@model
def permutations(b):
    for element in ("ui8", "si16", "si32"):
        n, w, same = lanes(element), size(element), vreg(element)
        x, y, mask = b.register(element), b.register(element), b.mask(w)
        on = mask.data[::w]
        woven = [v for pair in zip(x.data, y.data, strict=True) for v in pair]
        joined = x.data + y.data
        for name, halves in {
            "vintlv": (woven[:n], woven[n:]),
            "vdintlv": (joined[::2], joined[1::2]),
        }.items():
            results = b.op(f"pto.{name}", [x, y], same, same)
            for result, half, part in zip(results, halves, ("LOWER", "HIGHER"), strict=True):
                b.expect(result, half)
                b.expect(b.op(f"pto.{name}v2", [x, y], same, part=part), half)
        for amount in (0, 5, n):
            b.expect(b.op("pto.vslide", [x, y, b.scalar("i16", amount)], same), joined[amount : amount + n])
        b.expect(b.op("pto.vselr", [x, y], same), [x.data[i % n] for i in y.data])
        kept = [v for v, m in zip(x.data, on, strict=True) if m]
        b.expect(b.op("pto.vsqz", [x, mask], same), kept + [0] * (n - len(kept)))
        if element[0] == "s":
            b.expect(b.op("pto.vusqz", [x, mask], same), [sum(on[:i]) for i in range(n)])
        scalar = b.scalar(element[1:], 100)
        b.expect(b.op("pto.vbr", [scalar], same), [100] * n)
        b.expect(b.op("pto.vdup", [scalar, mask], same), [100 * m for m in on])
        for position, lane in (("LOWEST", 0), ("HIGHEST", -1)):
            b.expect(b.op("pto.vdup", [x, mask], same, position=position), [x.data[lane] * m for m in on])
        b.expect(b.op("pto.vci", [scalar], same, order="ASC"), [100 + i for i in range(n)])
        b.expect(b.op("pto.vci", [scalar], same, order="DESC"), [100 + i for i in reversed(range(n))])
        b.expect(b.op("pto.vbitcast", [x], vreg("f32")), pack(element, x.data))
    b.expect(b.op("pto.vci", [b.scalar("f32", 0.5)], vreg("f32")), [0.5 + i for i in range(64)])


@model
def packs(b):
    for wide, narrow in (("si16", "ui8"), ("si32", "ui16")):
        n, x, y = lanes(wide), b.register(wide), b.register(narrow)
        b.expect(b.op("pto.vpack", [x], vreg(narrow), part="LOWER"), x.data + [0] * n)
        b.expect(b.op("pto.vpack", [x], vreg(narrow), part="HIGHER"), [0] * n + x.data)
        signed = unpack("s" + narrow[1:], pack(narrow, y.data))
        for part in (0, 1):
            for name, values in {"vzunpack": y.data, "vsunpack": signed}.items():
                result = b.op(f"pto.{name}", [y, b.scalar("index", part)], vreg(wide))
                b.expect(result, values[part * n : part * n + n])


@model
def reductions(b):
    for element, total in (("si16", "si32"), ("si32", "si32"), ("f32", "f32")):
        n, w = lanes(element), size(element)
        x, mask = b.register(element), b.mask(w)

        def live(start, count, x=x, mask=mask, w=w):
            return [x.data[i] for i in range(start, start + count) if mask.data[w * i]]

        def check(name, front, result=element, x=x, mask=mask):
            b.expect(b.op(f"pto.{name}", [x, mask], vreg(result)), front.ljust(256, b"\0"))

        check("vcadd", pack(total, [sum(live(0, n))]), total)
        for name, fold in {"add": sum, "max": max, "min": min}.items():
            wide = total if name == "add" else element
            check(f"vcg{name}", pack(wide, [fold(live(j, n // 8)) for j in range(0, n, n // 8)]))
        for name, fold in {"max": max, "min": min}.items():
            best = fold(live(0, n))
            hits = [live(i, 1) == [best] for i in range(n)]
            check(f"vc{name}", pack(element, [best]) + hits.index(True).to_bytes(w, "little"))
            value, where = b.op(f"pto.vcb{name}", [x, mask], vreg(element), mask_type(w))
            b.expect(value, [best] + [0] * (n - 1))
            b.expect(where, spread(hits, w))
    check("vcpadd", pack("f32", [sum(live(i, 2)) for i in range(0, 64, 2)]))
    x = b.register("f32", [math.nan if i == 9 else i for i in range(64)])
    found = b.op("pto.vcmax", [x, b.mask(4, [1] * 256)], vreg("f32"))
    past_the_nan = b.mask(4, [0] + [1] * 255)
    b.expect(b.op("pto.vor", [found, found, past_the_nan], vreg("f32")), pack("ui32", [0, 9] + [0] * 62))
    _, where = b.op("pto.vcbmax", [x, b.mask(4, [1] * 256)], vreg("f32"), mask_type(4))
    b.expect(where, spread([i == 9 for i in range(64)], 4))
    nothing = b.mask(4, [0] * 256)
    b.expect(b.op("pto.vcmax", [x, nothing], vreg("f32")), [-math.inf] + [0] * 63)


@model
def histograms(b):
    counts, x, mask = b.register("ui16"), b.register("ui8"), b.mask(1)
    samples = [v for v, m in zip(x.data, mask.data, strict=True) if m]
    for half in (0, 1):
        for name, holds in {"dhistv2": operator.eq, "chistv2": operator.le}.items():
            wanted = [c + sum(holds(v, 128 * half + i) for v in samples) for i, c in enumerate(counts.data)]
            b.expect(b.op(f"pto.{name}", [counts, x, mask, b.scalar("i32", half)], vreg("ui16")), wanted)
