"""Whether a verdict is false, by concrete runs.

A verdict gets the benefit of every doubt. A proof is false only if a run shows harm: a race counts if the
other order changes the output. A refutation is false only if its witness shows nothing, not even a race
that does no harm.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from differential.language import LANES, Kernel, walk
from differential.machine import Machine
from differential.memory import Doubt, Inputs, wrap
from differential.ordering import Access
from differential.pairs import Pair

OVER_READ = 2 * LANES


def other_order(races: list[tuple[Access, Access]]) -> dict[int, dict[int, int]]:
    """What each racing access would load or leave if the later one came first."""
    overrides: dict[int, dict[int, int]] = defaultdict(dict)
    for earlier, later in races:
        if not earlier.is_store:
            overrides[earlier.number].update(zip(later.addresses, later.after, strict=True))
        else:
            values = earlier.after if later.is_store else earlier.before
            overrides[later.number].update(zip(earlier.addresses, values, strict=True))
    return overrides


def race_shows(pair: Pair, kernel: Kernel, run: Machine, races: list[tuple[Access, Access]]) -> bool:
    if not races:
        return False
    other = Machine(run.memory.inputs, overrides=other_order(races)).run(kernel)
    return other.fault is not None or other.memory.first_difference(run.memory, pair.compared) is not None


def leaves_more_running(source: Machine, target: Machine, strictly: bool) -> bool:
    """If the source leaves part of a GM buffer in flight, a proof assumes that its caller waits for all."""
    locks = source.ordering.locks.keys() | target.ordering.locks.keys()
    allowed, left = (run.ordering.in_flight(strictly, locks) for run in (source, target))
    return any(
        addresses & ~allowed[key] and (strictly or not (key[1] == "gout" and allowed[key]))
        for key, addresses in left.items()
    )


def reads_further(source: Machine, target: Machine, buffers: list[str], slack: int) -> bool:
    return any(
        len(target.memory.buffers[name]) > len(source.memory.buffers[name]) + slack for name in buffers
    )


def source_harm(pair: Pair, source: Machine) -> str | None:
    """What makes the source itself faulty. Raises Doubt if the input may lie outside a proof's domain."""
    reads_addresses = any(each.name == "read" for each in walk(pair.source.body))
    if source.fault == "past" or (source.fault == "before" and reads_addresses):
        raise Doubt("the source leaves memory")
    if source.fault:
        return f"the source faults ({source.fault})"
    if source.ordering.irregular:
        raise Doubt("the source counts on its caller's flags")
    # A proof may assume that these accesses of the source stay apart.
    certain = [
        (a, b)
        for a, b in source.ordering.races
        if not (reads_addresses or a.is_indexed or b.is_indexed or a.pipe == b.pipe != "V")
    ]
    if race_shows(pair, pair.source, source, certain):
        return "the source has a race"
    if race_shows(pair, pair.source, source, source.ordering.races):
        raise Doubt("the source has a race that a proof may assume away")
    return None


def harm(pair: Pair, inputs: Inputs) -> str | None:
    """Why the target may not replace the source on these inputs. Raises Doubt."""
    source = Machine(inputs).run(pair.source)
    if found := source_harm(pair, source):
        return found
    target = Machine(inputs).run(pair.target)
    if target.fault:
        return f"the target faults ({target.fault})"
    if target.ordering.deadlocks():
        return "the target deadlocks"
    if target.ordering.irregular:
        raise Doubt("the target uses flags or locks out of turn")
    if place := source.memory.first_difference(target.memory, pair.compared):
        return f"the outputs differ ({place})"
    if race_shows(pair, pair.target, target, target.ordering.races):
        return "the target has a race"
    if reads_further(source, target, pair.compared, OVER_READ):
        return "the target reads past the source's buffer"
    if source.ordering.left_set() != target.ordering.left_set():
        return "other flags or locks are left"
    modes = [("type" in run.atomics and run.atomics.get("op", "add")) for run in (source, target)]
    if modes[0] != modes[1]:
        return "another atomic mode is left"
    return "a transfer is left in flight" if leaves_more_running(source, target, False) else None


def counterexample(pair: Pair) -> str | None:
    for inputs in pair.trials():
        with suppress(Doubt):
            if found := harm(pair, inputs):
                return f"{found}, with {inputs.scalars}"
    return None


def may_fault(run: Machine) -> bool:
    return bool(run.fault or run.ordering.races or run.ordering.irregular)


def source_runs(pair: Pair) -> Iterator[Machine]:
    for inputs in pair.trials():
        with suppress(Doubt):
            yield Machine(inputs).run(pair.source)


def stores_within_memory(pair: Pair) -> bool:
    return any(
        not run.fault and any(access.is_store for access in run.ordering.accesses)
        for run in source_runs(pair)
    )


def goes_before_memory(pair: Pair) -> bool:
    return any(run.fault == "before" for run in source_runs(pair))


def is_too_narrow(pair: Pair) -> bool:
    """Whether an argument of the target cannot hold an end of its range."""
    return any(
        wrap(end, bits) != end
        for name, bits in pair.target.parameters
        if bits and bits < dict(pair.source.parameters)[name]
        for end in pair.ranges[name]
    )


def flaw_of_empty_domain(pair: Pair) -> str | None:
    """A refutation with no inputs blames a narrow argument, an access before a buffer or an empty domain."""
    if is_too_narrow(pair):
        return None
    if stores_within_memory(pair) and not goes_before_memory(pair) and counterexample(pair) is None:
        return "it has no witness, and the domain is not empty"
    return None


def flaw_of_witness(pair: Pair, inputs: Inputs, faulty_side: str | None) -> str | None:
    """Why these inputs do not show a difference, or a fault of that side. Raises Doubt."""
    source = Machine(inputs, transitive=False).run(pair.source)
    if source.fault == "past" and (faulty_side != "source" or stores_within_memory(pair)):
        return "the witness is outside the domain, which is not empty"
    if faulty_side == "source":
        return None if may_fault(source) else "the source does not fault on the witness"
    target = Machine(inputs, transitive=False).run(pair.target)
    shows = (
        may_fault(target)
        or source.fault
        or reads_further(source, target, pair.buffers, 0)
        or source.ordering.left_set() != target.ordering.left_set()
        or source.atomics != target.atomics
        or leaves_more_running(source, target, True)
        or (faulty_side is None and source.memory.first_difference(target.memory, pair.compared))
        or any(target.numbers[name] != value for name, value in inputs.scalars.items())
    )
    return None if shows else "the witness shows no " + ("fault" if faulty_side else "difference")
