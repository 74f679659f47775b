"""Prints a kernel as CCE."""

from collections.abc import Iterator

from differential.language import Block, Expr, Kernel, Malformed, Statement, assigned, type_of, walk

TYPES = {
    "v": "vector_s32",
    "m": "vector_bool",
    "u": "vector_align",
    "p": "__ubuf__ int32_t*",
    "g": "__gm__ int32_t*",
    "x": "int64_t",
}
# `r` are the results. One that is also an operand, such as a pointer that moves, has that operand's name.
FORMS = {
    "let": "{r[0]} = {0};",
    "all": "{r[0]} = pset_b32(PAT_ALL);",
    "count_down": "{{ uint32_t todo = {0}; {r[0]} = plt_b32(todo, POST_UPDATE); {r[1]} = (int32_t)todo; }}",
    "splat": "vbr({r[0]}, (int32_t){0});",
    "iota": "vci({r[0]}, (int32_t){0});",
    "binary": "{w[0]}({r[0]}, {0}, {1}, {2});",
    "with_scalar": "{w[0]}s({r[0]}, {0}, (int32_t){1}, {2});",
    "select": "vsel({r[0]}, {0}, {1}, {2});",
    "sum": "vcadd({r[0]}, {0}, {1});",
    "load": "vlds({r[0]}, {0} + {1}, 0, NORM);",
    "load_one": "vlds({r[0]}, {0} + {1}, 0, BRC_B32);",
    "load_next": "vlds({r[0]}, {0}, {1}, NORM, POST_UPDATE);",
    "store": "vsts({2}, {0} + {1}, 0, NORM_B32, {3});",
    "store_one": "vsts({2}, {0} + {1}, 0, ONEPT_B32, {3});",
    "store_next": "vsts({2}, {0}, {1}, NORM_B32, {3}, POST_UPDATE);",
    "gather": "vgather2({r[0]}, {0}, (vector_u32&){1}, {2});",
    "scatter": "vscatter({2}, {0}, (vector_u32&){1}, {3});",
    "open_load": "vldas({r[0]}, {0});",
    "stream_load": "vldus({r[0]}, {2}, {0}, {1}, POST_UPDATE);",
    "open_store": "{{ vector_align empty; {r[0]} = empty; }}",
    "stream_store": "vstus({3}, {1}, {2}, {0}, POST_UPDATE);",
    "close_store": "vstas({1}, {0}, 0);",
    "read": "{r[0]} = {0}[{1}];",
    "write": "{0}[{1}] = {2};",
    "copy_in": "copy_gm_to_ubuf_align_v2({0}, {1}, 0, 1, 4 * {2}, 0, 0, false, 0, 0, 0);",
    "copy_out": "copy_ubuf_to_gm_align_v2({0}, {1}, 0, 1, 4 * {2}, 0, 0, 0);",
    "mem_bar": "mem_bar({w[0]});",
    "barrier": "pipe_barrier(PIPE_{w[0]});",
    "set_flag": "set_flag(PIPE_{w[0]}, PIPE_{w[1]}, (event_t){0});",
    "wait_flag": "wait_flag(PIPE_{w[0]}, PIPE_{w[1]}, (event_t){0});",
    "get_buf": "get_buf(PIPE_{w[0]}, {w[1]}, 0);",
    "rls_buf": "rls_buf(PIPE_{w[0]}, {w[1]}, 0);",
    "atomic": "set_atomic_{w[0]}();",
    "for": "for (int64_t {r[0]} = {0}, end_{r[0]} = {1}; {r[0]} < end_{r[0]}; {r[0]} += {2}) {{",
    "if": "if ({0}) {{",
    "scope": "__VEC_SCOPE__ {{",
}


def spell(given: Expr) -> str:
    if not given.operands:
        return f"({given.head})" if str(given.head).startswith("-") else str(given.head)
    a, b = map(spell, given.operands)
    return f"{given.head}_of({a}, {b})" if given.head in ("min", "max") else f"({a} {given.head} {b})"


def declarations(block: Block, types: str) -> Iterator[str]:
    counters = {each.results[0] for each in walk(block) if each.name == "for"}
    for name in assigned(block):
        if type_of(name) in types and name not in counters:
            yield f"{TYPES[type_of(name)]} {name}{' = 0' if type_of(name) == 'x' else ''};"


def lines_of(statement: Statement, in_scope: bool) -> Iterator[str]:
    is_vector = any(type_of(name) in "vmu" for name in statement.results) or statement.name == "mem_bar"
    has_run_time_event = statement.name.endswith("_flag") and not isinstance(statement.operands[0].head, int)
    if (is_vector and not in_scope) or has_run_time_event:
        raise Malformed(statement.name)
    yield FORMS[statement.name].format(
        *map(spell, statement.operands), r=statement.results, w=statement.words
    )
    if statement.name not in ("for", "if", "scope"):
        return
    if statement.name == "scope":
        yield from (f"  {line}" for line in declarations(statement.body, "vmu"))
    for inner in statement.body:
        yield from (f"  {line}" for line in lines_of(inner, in_scope or statement.name == "scope"))
    yield "}"


def print_cce(kernel: Kernel) -> str:
    """Raises Malformed for a kernel that only VPTO can say."""
    parameters = (
        f"int{bits}_t {name}_given" if bits else f"{TYPES[name[0]]} {name}"
        for name, bits in kernel.parameters
    )
    lines = [f"const int64_t {name} = {name}_given;" for name, bits in kernel.parameters if bits]
    lines += declarations(kernel.body, "pgx")
    lines += (line for statement in kernel.body for line in lines_of(statement, False))
    return (
        "inline int64_t min_of(int64_t a, int64_t b) { return a < b ? a : b; }\n"
        "inline int64_t max_of(int64_t a, int64_t b) { return a < b ? b : a; }\n"
        f"void kernel({', '.join(parameters)}) {{\n" + "".join(f"  {line}\n" for line in lines) + "}\n"
    )
