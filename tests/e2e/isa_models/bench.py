"""Builds one kernel out of single instructions on seeded inputs, and notes what each should give."""

import json
import random
import struct
import subprocess
from dataclasses import dataclass

MODELS = []

CODES = {"f16": "e", "f32": "f", "si8": "b", "si16": "h", "si32": "i", "si64": "q", "index": "q", "i1": "B"}
CODES |= {"ui8": "B", "ui16": "H", "ui32": "I", "i8": "b", "i16": "h", "i32": "i", "i64": "q"}
# These are handled as raw bits.
CODES |= {"bf16": "H", "f8E4M3FN": "B", "!pto.f4E2M1x2": "B"}
UB_BYTES = 1 << 16


def model(function):
    """Registers a function that fills a `Bench`."""
    MODELS.append(function)
    return function


def size(element):
    return struct.calcsize(CODES[element])


def lanes(element):
    return 256 // size(element)


def vreg(element):
    return f"!pto.vreg<{lanes(element)}x{element}>"


def mask_type(width):
    return f"!pto.mask<b{8 * min(width, 4)}>"


def pack(element, values):
    """Integers wrap."""
    if element in ("f16", "f32"):
        return struct.pack(f"<{len(values)}{CODES[element]}", *values)
    return b"".join((int(v) % 256 ** size(element)).to_bytes(size(element), "little") for v in values)


def unpack(element, data):
    return list(struct.unpack(f"<{len(data) // size(element)}{CODES[element]}", data))


def pieces(data, width):
    return [data[i : i + width] for i in range(0, len(data), width)]


def spread(flags, width):
    return [int(bool(flags[k // width])) if k % width == 0 else 0 for k in range(256)]


@dataclass
class Value:
    name: str
    type: str
    data: object = None


class Bench:
    def __init__(self, fill):
        self.random = random.Random(fill.__name__)
        self.ops = set()
        self.lines = []
        self.ub = bytearray(self.random.randbytes(UB_BYTES))
        self.gm = bytearray(self.random.randbytes(4096))
        self.global_memory = Value("%gm", "!pto.ptr<ui8, gm>")
        self.ub_before = bytearray(self.ub)
        self.arguments = [(self.global_memory, bytes(self.gm))]
        self.checks = []
        self.free = 0
        fill(self)

    def argument(self, type_, data, raw):
        value = Value(f"%a{len(self.arguments)}", type_, data)
        self.arguments.append((value, raw))
        return value

    def register(self, element, values=None):
        """By default, any integers, or floats whose sums and products are exact and not zero."""
        if values is None and element in ("f16", "f32"):
            values = [self.random.randrange(-19, 20, 2) / 2 for _ in range(lanes(element))]
        raw = self.random.randbytes(256) if values is None else pack(element, values)
        return self.argument(vreg(element), unpack(element, raw), raw)

    def mask(self, width, bits=None):
        """By default every raw bit is random, so reading the wrong one shows."""
        bits = bits or [self.random.getrandbits(1) for _ in range(256)]
        return self.argument(mask_type(width), bits, bytes(bits))

    def scalar(self, element, value):
        text = {0: "false", 1: "true"}[value] if element == "i1" else f"{value} : {element}"
        self.lines.append(f"%c{len(self.lines)} = arith.constant {text}")
        return Value(f"%c{len(self.lines) - 1}", element, value)

    def pointer(self, element, length=1024, skew=0, contents=b""):
        """Into a part of UB that nothing else uses."""
        address = self.free + skew
        self.free += length
        for memory in (self.ub, self.ub_before):
            memory[address : address + len(contents)] = contents
        pointer = self.op("pto.castptr", [self.scalar("i64", address)], f"!pto.ptr<{element}, ub>")
        pointer.data = address
        return pointer

    def op(self, name, operands, *types, **attributes):
        """Appends an op in generic form, and returns its result or the list of them."""
        self.ops.add(name)
        results = [Value(f"%r{len(self.lines)}_{i}", type_) for i, type_ in enumerate(types)]
        written = ", ".join(
            f"{key} = array<i32: {str(value)[1:-1]}>"
            if isinstance(value, list)
            else f"{key} = {json.dumps(value)}"
            for key, value in attributes.items()
        )
        self.lines.append(
            (", ".join(result.name for result in results) + " = " if results else "")
            + f'"{name}"({", ".join(operand.name for operand in operands)}) {{{written}}} : '
            + f"({', '.join(operand.type for operand in operands)}) -> ({', '.join(types)})"
        )
        return results[0] if len(results) == 1 else results

    def expect(self, value, wanted):
        """`wanted` is bytes, the lanes of a register, the bits of a mask, a scalar or an address."""
        line = self.lines[int(value.name[2:].split("_")[0])]
        if value.type.startswith("!pto.ptr"):
            value = self.op("pto.castptr", [value], "i64")
        if value.type.startswith("!pto.vreg") and isinstance(wanted, list):
            wanted = pack(value.type[:-1].split("x", 1)[1], wanted)
        elif value.type in CODES:
            wanted = pack(value.type, [wanted])
        self.checks.append((value, bytes(wanted), line))

    def write(self, address, data):
        self.ub[address : address + len(data)] = data

    def read(self, address, length):
        return bytes(self.ub[address : address + length])

    def prepare(self, folder):
        """Writes the kernel and its inputs, and returns the arguments of the command that runs it."""
        returned = [value for value, _, _ in self.checks]
        types = ", ".join(value.type for value in returned)
        signature = ", ".join(f"{value.name}: {value.type}" for value, _ in self.arguments)
        end = f"return {', '.join(value.name for value in returned)} : {types}" if returned else "return"
        body = "\n".join([f"func.func @model({signature}) -> ({types}) {{", *self.lines, end, "}\n"])
        (folder / "kernel.pto").write_text(body)
        (folder / "ub.in").write_bytes(self.ub_before)
        command = ["run", "kernel.pto", "--ub", "ub.in", "--save", "ub=ub.out", "--save", "0=gm.out"]
        for position, (_, raw) in enumerate(self.arguments):
            (folder / f"{position}.in").write_bytes(raw)
            command += ["--arg", f"{position}=@{position}.in"]
        return command + [word for i in range(len(returned)) for word in ("--save", f"result{i}={i}.out")]

    def failure(self, binary, folder, *options):
        """Runs the kernel in `folder`. Returns how it departs from the model, or None."""
        command = [binary, *self.prepare(folder), *options]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600, check=False)
        if done.returncode != 0:
            return done.stderr or f"exit {done.returncode}"
        outputs = [(f"{i}.out", wanted, line) for i, (_, wanted, line) in enumerate(self.checks)]
        for name, wanted, subject in [*outputs, ("ub.out", self.ub, "UB"), ("gm.out", self.gm, "GM")]:
            actual = (folder / name).read_bytes()
            if actual != wanted:
                same = [a == b for a, b in zip(actual, wanted, strict=False)]
                return f"{subject}: differs at {[*same, False].index(False)}"
        return None
