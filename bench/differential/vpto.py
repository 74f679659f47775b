"""Prints a kernel as VPTO."""

from differential.language import Block, Expr, Kernel, Malformed, Statement, assigned, type_of

ALIASES = """\
!v = !pto.vreg<64xi32>
!m = !pto.mask<b32>
!u = !pto.align
!p = !pto.ptr<i32, ub>
!g = !pto.ptr<i32, gm>
!x = index
"""
ARITH = {"+": "addi", "-": "subi", "*": "muli", "/": "divsi", "&": "andi", "min": "minsi", "max": "maxsi"}
COMPARISONS = {"<": "slt", "!=": "ne"}

# The positions of the operands that are i32, and the text. `p` is the type of the first operand.
FORMS: dict[str, tuple[tuple[int, ...], str]] = {
    "all": ((), 'pto.pset_b32 "PAT_ALL" : !m'),
    "count_down": ((0,), "pto.plt_b32 {0} : i32 -> !m, i32"),
    "splat": ((0,), "pto.vbr {0} : i32 -> !v"),
    "iota": ((0,), "pto.vci {0} : i32 -> !v"),
    "binary": ((), "pto.{w[0]} {0}, {1}, {2} : !v, !v, !m -> !v"),
    "with_scalar": ((1,), "pto.{w[0]}s {0}, {1}, {2} : !v, i32, !m -> !v"),
    "select": ((), "pto.vsel {0}, {1}, {2} : !v, !v, !m -> !v"),
    "sum": ((), "pto.vcadd {0}, {1} : !v, !m -> !v"),
    "load": ((), "pto.vlds {0}[{1}] : !p -> !v"),
    "load_one": ((), 'pto.vlds {0}[{1}] {{dist = "BRC_B32"}} : !p -> !v'),
    "load_next": ((), "pto.vlds {0}[{1}] : !p -> !v, !p"),
    "store": ((), "pto.vsts {2}, {0}[{1}], {3} : !v, !p, !m"),
    "store_one": ((), 'pto.vsts {2}, {0}[{1}], {3} {{dist = "1PT_B32"}} : !v, !p, !m'),
    "store_next": ((), "pto.vsts {2}, {0}[{1}], {3} : !v, !p, !m -> !p"),
    "gather": ((), "pto.vgather2 {0}, {1}, {2} : !p, !v, !m -> !v"),
    "scatter": ((), "pto.vscatter {2}, {0}, {1}, {3} : !v, !p, !v, !m"),
    "open_load": ((), "pto.vldas {0} : !p -> !u"),
    "stream_load": ((), "pto.vldus {0}, {2}, {1} : !p, !u, index -> !v, !u, !p"),
    "open_store": ((), "pto.init_align : !u"),
    "stream_store": ((1,), "pto.vstus {3}, {1}, {2}, {0} : !u, i32, !v, !p -> !u, !p"),
    "close_store": ((), "pto.vstas {1}, {0}, %zero32 : !u, !p, i32"),
    "read": ((), "pto.load_scalar {0}[{1}] : {p} -> i32"),
    "write": ((2,), "pto.store_scalar {2}, {0}[{1}] : {p}, i32"),
    "copy_in": ((), "pto.mte_gm_ub {1}, {0}, %zero, {2} nburst(%one, %zero, %zero) : !g, !p" + ", i64" * 5),
    "copy_out": ((), "pto.mte_ub_gm {1}, {0}, {2} nburst(%one, %zero, %zero) : !p, !g" + ", i64" * 4),
    "mem_bar": ((), 'pto.mem_bar "{w[0]}"'),
    "barrier": ((), "pto.barrier <PIPE_{w[0]}>"),
    "set_flag": ((), "pto.set_flag_dyn[<PIPE_{w[0]}>, <PIPE_{w[1]}>, {0}]"),
    "wait_flag": ((), "pto.wait_flag_dyn[<PIPE_{w[0]}>, <PIPE_{w[1]}>, {0}]"),
    "get_buf": ((), 'pto.get_buf "PIPE_{w[0]}", {w[1]}, 0'),
    "rls_buf": ((), 'pto.rls_buf "PIPE_{w[0]}", {w[1]}, 0'),
    "atomic": ((), "pto.set_atomic_{w[0]}"),
}


class Printer:
    """Turns variables into SSA values: a loop or a branch carries each older variable that it assigns."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.constants: set[int] = set()
        self.values: dict[str, str] = {}
        self.depth = 1
        self.count = 0

    def line(self, text: str) -> None:
        self.lines.append("  " * self.depth + text)

    def fresh(self, stem: str) -> str:
        self.count += 1
        return f"%{stem}_{self.count}"

    def define(self, text: str) -> str:
        name = self.fresh("t")
        self.line(f"{name} = {text}")
        return name

    def cast(self, value: str, old: str, new: str) -> str:
        return self.define(f"arith.index_cast {value} : {old} to {new}")

    def value(self, given: Expr) -> str:
        if isinstance(given.head, int):
            self.constants.add(given.head)
            return f"%c{given.head}"
        if not given.operands:
            if given.head not in self.values:
                raise Malformed(given.head)
            return self.values[given.head]
        a, b = map(self.value, given.operands)
        if given.type != "x":
            return self.define(f"pto.addptr {a}, {b} : !{given.type} -> !{given.type}")
        if given.head in COMPARISONS:
            return self.define(f"arith.cmpi {COMPARISONS[given.head]}, {a}, {b} : index")
        return self.define(f"arith.{ARITH[given.head]} {a}, {b} : index")

    def instruction(self, statement: Statement) -> None:
        narrow, form = FORMS[statement.name]
        given = statement.operands
        if statement.name.endswith("_flag") and isinstance(given[0].head, int):
            form = form.replace("_dyn", "").replace("{0}", f"<EVENT_ID{given[0].head}>")
        operands = [self.value(each) for each in given]
        for position in narrow:
            operands[position] = self.cast(operands[position], "index", "i32")
        if statement.name.startswith("copy_"):
            operands[2] = self.cast(self.value(given[2] * 4), "index", "i64")
        text = form.format(*operands, w=statement.words, p=f"!{given[0].type}" if given else "")
        results = [self.fresh(name) for name in statement.results]
        self.line(f"{', '.join(results)} = {text}" if results else text)
        for name, result in zip(statement.results, results, strict=True):
            self.values[name] = self.cast(result, "i32", "index") if type_of(name) == "x" else result

    def region(self, body: Block, arguments: dict[str, str], carried: list[str], types: str) -> None:
        outer = self.values
        self.values = {**outer, **arguments}
        self.depth += 1
        self.block(body)
        if carried:
            self.line(f"scf.yield {', '.join(self.value(Expr(name)) for name in carried)} : {types}")
        self.depth -= 1
        self.values = outer

    def control(self, statement: Statement) -> None:
        carried = [name for name in assigned(statement.body) if name in self.values]
        if statement.name == "scope":
            self.line("pto.vecscope {")
            self.region(statement.body, {}, [], "")
            self.line("}")
            self.values = {name: value for name, value in self.values.items() if name not in carried}
            return
        operands = [self.value(each) for each in statement.operands]
        initial = [self.values[name] for name in carried]
        results = {name: self.fresh(name) for name in carried}
        types = ", ".join(f"!{type_of(name)}" for name in carried)
        head = f"{', '.join(results.values())} = " if carried else ""
        arrow = f" -> ({types})" if carried else ""
        if statement.name == "for":
            counter = statement.results[0]
            if counter in self.values or counter in assigned(statement.body):
                raise Malformed(counter)
            arguments = {name: self.fresh(name) for name in (counter, *carried)}
            pairs = ", ".join(f"{arguments[name]} = {self.values[name]}" for name in carried)
            bounds = "{} = {} to {} step {}".format(arguments[counter], *operands)
            self.line(f"{head}scf.for {bounds}{f' iter_args({pairs})' if carried else ''}{arrow} {{")
            self.region(statement.body, arguments, carried, types)
        else:
            condition = statement.operands[0].head
            test = f"%is{condition}" if isinstance(condition, int) else operands[0]
            self.line(f"{head}scf.if {test}{arrow} {{")
            self.region(statement.body, {}, carried, types)
            if carried:
                self.line(f"}} else {{ scf.yield {', '.join(initial)} : {types}")
        self.line("}")
        self.values.update(results)

    def block(self, block: Block) -> None:
        for statement in block:
            if statement.name == "let":
                self.values[statement.results[0]] = self.value(statement.operands[0])
            elif statement.name in FORMS:
                self.instruction(statement)
            else:
                self.control(statement)


def print_vpto(kernel: Kernel) -> str:
    """Raises Malformed. A kernel that passes means the same with mutable variables, as in C."""
    printer = Printer()
    for name, bits in kernel.parameters:
        printer.values[name] = printer.cast(f"%{name}", f"i{bits}", "index") if bits else f"%{name}"
    printer.block(kernel.body)
    body = "\n".join(printer.lines)
    constants = {f"%c{value}": f"{value} : index" for value in sorted(printer.constants)}
    constants |= {
        "%zero32": "0 : i32",
        "%zero": "0 : i64",
        "%one": "1 : i64",
        "%is0": "false",
        "%is1": "true",
    }
    head = "".join(
        f"  {name} = arith.constant {value}\n" for name, value in constants.items() if name in body
    )
    parameters = (f"%{name}: {f'i{bits}' if bits else '!' + name[0]}" for name, bits in kernel.parameters)
    return f"{ALIASES}func.func @kernel({', '.join(parameters)}) {{\n{head}{body}\n  return\n}}\n"
