"""Slips that make a kernel wrong, most of them only in its ordering, its leftovers or a few sizes."""

from dataclasses import replace
from random import Random

from differential.edits import Edit, Editor
from differential.language import LANES, Block, Expr, Statement, apply, op, scope, when
from differential.stages import BUFFERS, flag

SYNCHRONISATION = ("mem_bar", "barrier", "set_flag", "wait_flag", "get_buf", "rls_buf")
ALTERNATIVES = (
    ("VST_VLD", "VLD_VST", "VST_VST"),
    ("vadd", "vmax", "vmin"),
    ("V", "MTE2", "MTE3"),
    ("add", "max", "min"),
)
STORES = ("store", "store_one", "store_next", "scatter", "stream_store")


def drop(_: Editor, __: Statement, rest: Block) -> Block | None:
    return rest


def drop_ordering(_: Editor, first: Statement, rest: Block) -> Block | None:
    if first.name == "set_flag" and rest[:1] == (replace(first, name="wait_flag"),):
        return rest[1:]
    return rest if first.name in ("mem_bar", "barrier") else None


def drop_lock(_: Editor, first: Statement, rest: Block) -> Block | None:
    release = replace(first, name="rls_buf")
    if first.name != "get_buf" or release not in rest:
        return None
    return rest[: rest.index(release)] + rest[rest.index(release) + 1 :]


def swap(_: Editor, first: Statement, rest: Block) -> Block | None:
    return (rest[0], first, *rest[1:]) if rest else None


def synchronise_early(editor: Editor, first: Statement, rest: Block) -> Block | None:
    return swap(editor, first, rest) if rest and rest[0].name in SYNCHRONISATION else None


def swap_stages(_: Editor, first: Statement, rest: Block) -> Block | None:
    """Exchanges a store with all that lies between the next barrier and the next store."""
    end = next((position for position, each in enumerate(rest) if each.name in STORES), None)
    if first.name not in STORES or end is None or rest[0].name != "mem_bar":
        return None
    return *rest[1 : end + 1], rest[0], first, *rest[end + 1 :]


def other_word(editor: Editor, first: Statement, rest: Block) -> Block | None:
    for words in ALTERNATIVES:
        if first.words[:1] and first.words[0] in words:
            return replace(first, words=(editor.choices.choice(words), *first.words[1:])), *rest
    return None


def nudged(given: Expr, choices: Random) -> Expr:
    if given.operands and choices.random() < 0.6:
        a, b = given.operands
        if given.head != "/" and choices.random() < 0.5:
            return apply(str(given.head), a, nudged(b, choices))
        return apply(str(given.head), nudged(a, choices), b)
    return given + choices.choice([1, -1, 8, -8, LANES, -LANES])


def other_number(editor: Editor, first: Statement, rest: Block) -> Block | None:
    operands = list(first.operands)
    fixed = first.name.endswith("_flag") or first.name == "if"
    positions = [
        at for at, each in enumerate(operands) if each.type == "x" and (first.name, at) != ("for", 2)
    ]
    if fixed or not positions:
        return None
    at = editor.choices.choice(positions)
    operands[at] = nudged(operands[at], editor.choices)
    return replace(first, operands=tuple(operands)), *rest


def other_event(_: Editor, first: Statement, rest: Block) -> Block | None:
    return (replace(first, operands=(Expr(2),)), *rest) if first.name.endswith("_flag") else None


def other_buffer(editor: Editor, first: Statement, rest: Block) -> Block | None:
    other = dict.fromkeys(BUFFERS, Expr(editor.choices.choice(BUFFERS)))
    return replace(first, operands=tuple(each.substitute(other) for each in first.operands)), *rest


def backwards(_: Editor, first: Statement, rest: Block) -> Block | None:
    if first.name != "load":
        return None
    return replace(first, operands=(first.operands[0], first.operands[1] * -1)), *rest


def no_tail(_: Editor, first: Statement, rest: Block) -> Block | None:
    return (first, op("all", first.results[0]), *rest) if first.name == "count_down" else None


def rare_condition(editor: Editor) -> Expr:
    """True for all but one value of an argument, or for all below some value."""
    sizes = [("n", 1), ("n", 130), ("n", 777), ("rows", 1), ("rows", 5), ("cols", 193), ("tiles", 3)]
    name, value = editor.choices.choice([each for each in sizes if each[0] in editor.variables] or sizes)
    editor.hints.append({name: value})
    return apply(editor.choices.choice(["!=", "<"]), name, value)


def skip_rarely(editor: Editor, first: Statement, rest: Block) -> Block | None:
    if first.name not in (*STORES, "with_scalar", "mem_bar", "barrier", "copy_out"):
        return None
    return when(rare_condition(editor), first), *rest


def few_trips(editor: Editor, first: Statement, rest: Block) -> Block | None:
    """A trip count that is capped, or held in too few bits."""
    if first.name != "for":
        return None
    lower, upper, step = first.operands
    most = int(step.head) * editor.choices.choice([4, 16])
    editor.hints.append(dict.fromkeys(["rows", "tiles"], 18) | {"n": 18 * LANES})
    upper = editor.choices.choice([apply("min", upper, most), upper & (most - 1)])
    return replace(first, operands=(lower, upper, step)), *rest


def order_by_data(editor: Editor, first: Statement, rest: Block) -> Block | None:
    """A barrier, or the edge of a scope, that is there only for some contents of memory."""
    if first.name != "mem_bar":
        return None
    return when(apply("<", 1, "choice"), editor.choices.choice([first, scope()])), *rest


def leave_state(editor: Editor, first: Statement, rest: Block) -> Block | None:
    if not first.name.startswith("copy_"):
        return None
    take, give = ((op(f"{name} V 9"), op(f"{name} MTE2 9")) for name in ("get_buf", "rls_buf"))
    deadlock = (*take, *flag("MTE2", "V", 6), *give)
    left = editor.choices.choice([deadlock, take[:1], flag("MTE3", "S", 6)[:1]])
    return first, *left, *rest


MUTATIONS: list[Edit] = [
    *[drop_ordering] * 6,
    *[other_number] * 2,
    *[skip_rarely] * 3,
    *[synchronise_early] * 2,
    drop,
    drop_lock,
    swap,
    swap_stages,
    other_word,
    other_event,
    other_buffer,
    backwards,
    no_tail,
    few_trips,
    order_by_data,
    leave_state,
]
