"""Seeded random scalar C++ functions, which stress integer wrap-around, loop analysis and jumps."""

import random

TYPES = ["int8_t", "uint8_t", "int16_t", "uint16_t", "int32_t", "uint32_t", "int64_t", "uint64_t"]
CONSTANTS = ["0", "1", "2", "3", "7", "64", "127", "255", "256", "65535", "-1", "-128", "0x7fffffff"]
CONSTANTS += ["0xffffffffu", "5u", "3ll", "1ull", "0x8000000000000000ull"]
COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]


class Writer:
    """Writes one function of three arguments. TICK marks each trip of a loop."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.variables = ["a", "b", "c", "d"]
        self.counters = []

    def pick(self, *choices):
        return self.random.choice(choices)

    def expression(self, depth=2):
        if depth == 0 or self.random.random() < 0.2:
            return self.pick(f"({self.pick(*CONSTANTS)})", *self.variables, *self.counters * 2)
        x, y, z = (self.expression(depth - 1) for _ in range(3))
        return self.pick(
            f"({x} {self.pick('+', '-', '*', '&', '|', '^')} {y})",
            f"({x} {self.pick('+', '-', '*')} {self.pick(*CONSTANTS)})",
            f"({x} {self.pick('/', '%')} {self.pick('2', '3', '64', '64u', f'(({y} & 15) + 1)')})",
            f"({x} {self.pick('<<', '>>')} {self.pick('1', '6', '31', f'({y} & 7)')})",
            f"({x} {self.pick(*COMPARISONS, '&&', '||')} {y})",
            f"({self.pick('-', '~', '!')}{x})",
            f"(({self.pick(*TYPES, 'bool')}){x})",
            f"({x} ? {y} : {z})",
        )

    def loop(self, depth):
        kind, i = self.pick(*TYPES), f"i{depth}"
        step = self.pick(1, 1, 3, 64)
        near = self.pick("0", "0", "5", "250", "-3", self.pick(*self.variables))
        far = self.pick("9", "255", *self.variables, f"(uint8_t){self.expression(1)}")
        moving = self.pick(i, i, i, f"{i} + 2", f"{i} * 4")
        head = self.pick(
            f"{i} = {near}; {moving} {self.pick('<', '<', '<=', '!=')} {far}; {i} += {step}",
            f"{i} = {near}; {far} > {moving}; ++{i}",
            f"{i} = {far}; {moving} {self.pick('>', '>=', '!=')} {near}; {i} -= {step}",
        )
        self.counters.append(i)
        body = self.block(depth - 1)
        self.counters.pop()
        return f"for ({kind} {head}) {{ TICK; {body} }}"

    def statement(self, depth):
        target = self.pick(*self.variables)
        kind = self.pick(
            *["assign"] * 3, "step", "hash", "hash", *["loop", "loop", "if", "rare"] * (depth > 0)
        )
        if kind == "assign":
            return f"{target} {self.pick('=', '+=', '-=', '*=', '^=')} {self.expression()};"
        if kind == "step":
            return self.pick(f"{target}++;", f"--{target};", f"{target} += 64;")
        if kind == "hash":
            return f"h = h * 31 + {self.expression()};"
        if kind == "loop":
            return self.loop(depth)
        test, one, other = self.expression(), self.block(depth - 1), self.block(depth - 1)
        if kind == "if":
            return f"if ({test}) {{ {one} }} else {{ {other} }}"
        jump = self.pick("return h + a;", *["break;", "continue;"] * bool(self.counters))
        return self.pick(
            f"if ({test}) {{ {one} {jump} }}",
            f"if ({test}) {{ if ({self.expression(1)}) {jump} {one} }}",
            f"switch ({test} & 3) {{ case 0: {one} case 1: {other} break; default: {jump} case 2: ++h; }}",
            f"{{ int n = {test} & 3; do {{ TICK; {one} }} while (n-- > 0); }}",
        )

    def block(self, depth):
        return " ".join(self.statement(depth) for _ in range(self.random.randint(1, 3)))

    def function(self, name):
        a, b, c, d = (self.pick(*TYPES) for _ in range(4))
        return (
            f"inline uint64_t {name}({a} a, {b} b, {c} c) {{\n"
            f"  {d} d = {self.pick(*CONSTANTS)}; uint64_t h = 0;\n"
            f"  {self.block(2)} {self.loop(2)}\n"
            "  return (((h * 31 + a) * 31 + b) * 31 + c) * 31 + d;\n}\n"
        )
