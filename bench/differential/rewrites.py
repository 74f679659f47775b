"""What compilers and authors do to loops. No rewrite checks dependences, so some go wrong."""

from dataclasses import replace

from differential.edits import Edit, Editor
from differential.language import (
    LANES,
    Block,
    Expr,
    Statement,
    apply,
    assigned,
    loop,
    op,
    substitute,
    when,
)


def trips(head: Statement) -> Expr:
    lower, upper, step = head.operands
    span = upper - lower + (step - 1)
    return (span if lower == Expr(0) else apply("max", span, 0)) // int(step.head)


def trip(head: Statement, counter: Expr) -> Block:
    return substitute(head.body, {head.results[0]: counter})


def in_groups(head: Statement, factor: int, body: Block) -> Block:
    """`body` for each whole group of `factor` trips, then the trips that are left."""
    lower, upper, step = head.operands
    middle = lower + trips(head) // factor * (step * factor)
    return loop(head.results[0], lower, middle, step * factor, *body), replace(
        head, operands=(middle, upper, step)
    )


def unroll(editor: Editor, head: Statement, rest: Block) -> Block | None:
    if head.name != "for":
        return None
    factor, counter = editor.choices.choice([2, 2, 3, 4]), Expr(head.results[0])
    body = tuple(each for copy in range(factor) for each in trip(head, counter + head.operands[2] * copy))
    return in_groups(head, factor, body) + rest


def unroll_and_jam(editor: Editor, head: Statement, rest: Block) -> Block | None:
    inner = [position for position, each in enumerate(head.body) if each.name == "for"]
    if head.name != "for" or len(inner) != 1:
        return None
    at, first = inner[0], head.body
    names = {name: Expr(editor.fresh(name + "_")) for name in assigned(first) if name != first[at].results[0]}
    second = substitute(trip(head, Expr(head.results[0]) + head.operands[2]), names)
    jammed = replace(first[at], body=first[at].body + second[at].body)
    return in_groups(head, 2, (*first[:at], *second[:at], jammed, *first[at + 1 :], *second[at + 1 :])) + rest


def split_accumulator(editor: Editor, head: Statement, rest: Block) -> Block | None:
    updates = [each for each in head.body if each.name == "binary" and each.results[0].startswith("vtotal")]
    if head.name != "for" or not updates:
        return None
    update, other = editor.choices.choice(updates), editor.fresh("vtotal")
    total = update.results[0]
    second = substitute(trip(head, Expr(head.results[0]) + head.operands[2]), {total: Expr(other)})
    join = op(f"binary {update.words[0]}", total, total, other, "mall")
    return op("splat", other, 0), *in_groups(head, 2, head.body + second), join, *rest


def reverse(_: Editor, head: Statement, rest: Block) -> Block | None:
    if head.name != "for":
        return None
    counter, (lower, _upper, step) = head.results[0], head.operands
    return loop(counter, 0, trips(head), 1, *trip(head, lower + (trips(head) - 1 - counter) * step)), *rest


def peel(_: Editor, head: Statement, rest: Block) -> Block | None:
    if head.name != "for":
        return None
    lower, upper, step = head.operands
    first = when(apply("<", lower, upper), *trip(head, lower))
    return first, replace(head, operands=(lower + step, upper, step)), *rest


def strip_mine(editor: Editor, head: Statement, rest: Block) -> Block | None:
    if head.name != "for":
        return None
    (lower, upper, step), outer = head.operands, editor.fresh("i")
    width = step * editor.choices.choice([2, 4])
    inner = replace(head, operands=(Expr(outer), apply("min", width + outer, upper), step))
    return loop(outer, lower, upper, width, inner), *rest


def interchange(_: Editor, head: Statement, rest: Block) -> Block | None:
    if head.name != "for" or [each.name for each in head.body] != ["for"]:
        return None
    inner = head.body[0]
    return replace(inner, body=(replace(head, body=inner.body),)), *rest


def fuse(_: Editor, head: Statement, rest: Block) -> Block | None:
    """Two loops with as many trips. The barriers between them go into the loop."""
    at = next((position for position, each in enumerate(rest) if each.name != "mem_bar"), None)
    if head.name != "for" or at is None or rest[at].name != "for" or trips(rest[at]) != trips(head):
        return None
    counter, second = Expr(head.results[0]), rest[at]
    first_trip, second_trip = (
        trip(each, each.operands[0] + counter * each.operands[2]) for each in (head, second)
    )
    return loop(head.results[0], 0, trips(head), 1, *first_trip, *rest[:at], *second_trip), *rest[at + 1 :]


def pipeline(editor: Editor, head: Statement, rest: Block) -> Block | None:
    """Each trip loads for the next."""
    at = next((position for position, each in enumerate(head.body) if each.name == "load"), None)
    if head.name != "for" or at is None:
        return None
    counter, (lower, upper, step), load, ahead = (
        head.results[0],
        head.operands,
        head.body[at],
        editor.fresh("v"),
    )
    early = (replace(load, results=(ahead,)),)
    take, others = op("let", load.results[0], ahead), head.body[:at] + head.body[at + 1 :]
    following = substitute(early, {counter: step + counter})
    steady = loop(counter, lower, upper - step, step, take, *following, *others)
    last = substitute(others, {counter: lower + (trips(head) - 1) * step})
    return when(apply("<", lower, upper), *substitute(early, {counter: lower}), steady, take, *last), *rest


def post_update(editor: Editor, head: Statement, rest: Block) -> Block | None:
    """Addresses become pointers that move, and a tail's count a variable that goes down."""
    if head.name != "for":
        return None
    counter, (lower, _, step) = head.results[0], head.operands
    starts, body = [], []
    for each in head.body:
        moves = each.name in ("load", "store") and each.operands[1].variables().isdisjoint(
            assigned(head.body)
        )
        slope = each.operands[1].slope(counter) if moves else None
        falls = each.operands[0].slope(counter) if each.name == "count_down" else None
        if slope is not None:
            pointer = editor.fresh("p")
            starts.append(
                op("let", pointer, each.operands[0] + each.operands[1].substitute({counter: lower}))
            )
            each = op(
                f"{each.name}_next",
                " ".join((*each.results, pointer)),
                pointer,
                slope * step,
                *each.operands[2:],
            )
        elif falls is not None and falls * step == Expr(-LANES):
            left = editor.fresh("left")
            starts.append(op("let", left, each.operands[0].substitute({counter: lower})))
            each = op("count_down", f"{each.results[0]} {left}", left)
        body.append(each)
    return *starts, replace(head, body=tuple(body)), *rest


REWRITES: list[Edit] = [
    unroll,
    *[unroll_and_jam, split_accumulator, interchange, fuse] * 4,  # Few kernels offer a place for these.
    reverse,
    peel,
    strip_mine,
    pipeline,
    post_update,
]
