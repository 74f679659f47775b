"""Small VMI kernels, written a line for each op."""

TYPES = {"e4m3": "f8E4M3FN"}


class Kernel:
    """One loop. Each method adds an op to its body, or in front of it if `hoisted`, and names the value."""

    def __init__(self, lanes: int = 64, total: int | None = 2048, step: int | None = None) -> None:
        """A `total` of None is a run-time length."""
        self.lanes, self.total, self.step = lanes, total, step or lanes
        self.mask, self.predicate = "%mask", f"!pto.vmi.mask<{lanes}xpred>"
        self.types = {self.mask: self.predicate}
        self.arguments: dict[str, str] = {}
        self.before: list[str] = []
        self.body: list[str] = []

    def vector(self, element: str) -> str:
        return f"!pto.vmi.vreg<{self.lanes}x{TYPES.get(element, element)}>"

    def argument(self, name: str, type_: str) -> str:
        self.arguments[f"%{name}"] = self.types[f"%{name}"] = type_
        return f"%{name}"

    def buffer(self, name: str, element: str) -> str:
        return self.argument(name, f"!pto.ptr<{TYPES.get(element, element)}, ub>")

    def add(self, text: str, *results: str, hoisted: bool = False) -> list[str]:
        names = [f"%v{len(self.types) + i}" for i in range(len(results))]
        self.types.update(zip(names, results, strict=True))
        (self.before if hoisted else self.body).append(f"{', '.join(names)} = {text} -> {', '.join(results)}")
        return names

    def call(self, name: str, *operands: str, attributes: str = "") -> str:
        types = ", ".join(self.types[operand] for operand in operands)
        return f"pto.vmi.{name} {', '.join(operands)} {attributes} : {types}"

    def op(self, name: str, *operands: str, to: str = "", attributes: str = "", hoisted: bool = False) -> str:
        result = to or self.types[operands[-1]]
        return self.add(self.call(name, *operands, attributes=attributes), result, hoisted=hoisted)[0]

    def load(
        self, name: str, element: str, at: str = "%at", attributes: str = "", hoisted: bool = False
    ) -> str:
        pointer = self.buffer(name, element)
        text = f"pto.vmi.vload {pointer}[{at}] {attributes} : {self.types[pointer]}"
        return self.add(text, self.vector(element), hoisted=hoisted)[0]

    def cast(self, value: str, element: str, saturate: bool = False) -> str:
        return self.op("vcvt", value, to=self.vector(element), attributes='{saturate = "SAT"}' * saturate)

    def splat(self, name: str, element: str) -> str:
        return self.op("vbrc", self.argument(name, element), to=self.vector(element), hoisted=True)

    def store(self, value: str, name: str) -> "Kernel":
        pointer = self.buffer(name, self.types[value].partition("x")[2].removesuffix(">"))
        types = ", ".join(self.types[operand] for operand in (value, pointer, self.mask))
        self.body.append(f"pto.vmi.vstore {value}, {pointer}[%at], {self.mask} : {types}")
        return self

    def text(self, name: str = "kernel") -> str:
        known = self.total is not None
        arguments = self.arguments | ({} if known else {"%total": "index"})
        exact = self.total is not None and self.total % self.step == 0
        lines = [
            f"func.func @{name}({', '.join(f'{a}: {t}' for a, t in arguments.items())}) {{",
            "%c0 = arith.constant 0 : index",
            f"%lanes = arith.constant {self.lanes} : index",
            f"%step = arith.constant {self.step} : index",
            *[f"%total = arith.constant {self.total} : index"] * known,
            "pto.vecscope {",
            *self.before,
            "scf.for %at = %c0 to %total step %step {",
            "%left = arith.subi %total, %at : index",
            f"%mask = pto.vmi.create_mask {'%lanes' if exact else '%left'} : index -> {self.predicate}",
            *self.body,
            "}\n}\nreturn\n}\n",
        ]
        return "\n".join(lines)


def quantise(k: Kernel) -> Kernel:
    scaled = k.op("vmul", k.cast(k.load("in", "bf16"), "f32"), k.splat("scale", "f32"))
    return k.store(k.cast(scaled, "e4m3", saturate=True), "out")


def narrow(k: Kernel) -> Kernel:
    return k.store(k.cast(k.load("in", "f32"), "f16", saturate=True), "out")


def twenty_ops(k: Kernel) -> Kernel:
    """Three loads, five casts, ten lane-wise ops and two stores."""
    inputs = [
        k.cast(k.load(name, element), "f32") for name, element in [("a", "f16"), ("b", "bf16"), ("c", "e4m3")]
    ]
    x = inputs[2]
    for i, name in enumerate(["vmul", "vadd", "vmax", "vsub", "vmin"] * 2):
        x = k.op(name, x, inputs[i % 3])
    k.store(k.cast(x, "bf16", saturate=True), "wide")
    return k.store(k.cast(x, "e4m3", saturate=True), "narrow")
