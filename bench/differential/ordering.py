"""The judge's own account of what happens before what.

A set of accesses is an integer, with one bit for each access in program order. So is a set of addresses.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

PIPES = ("S", "V", "MTE2", "MTE3")
Event = tuple[str, ...]  # An instruction's name, the pipe that runs it, and which flag or lock it means.


@dataclass
class Access:
    number: int
    pipe: str
    buffer: str
    addresses: Sequence[int]
    is_store: bool
    is_indexed: bool
    before: list[int]  # What the addresses held.
    after: list[int]

    def __post_init__(self) -> None:
        if isinstance(self.addresses, range):
            self.footprint = (1 << len(self.addresses)) - 1 << self.addresses.start
        else:
            self.footprint = sum(1 << address for address in set(self.addresses))


class Ordering:
    """Finds races. Unless it is `transitive`, a mem_bar orders only the kinds that it names."""

    def __init__(self, transitive: bool) -> None:
        self.transitive = transitive
        self.accesses: list[Access] = []
        self.races: list[tuple[Access, Access]] = []
        self.touched: dict[tuple[str, bool], int] = defaultdict(int)
        self.issued = dict.fromkeys((*PIPES, "VLD", "VST"), 0)
        self.awaited = dict.fromkeys((*PIPES, "VLD", "VST"), 0)
        self.flags: dict[Event, deque[int]] = defaultdict(deque)
        self.locks: dict[str, int] = defaultdict(int)
        self.holders: dict[str, str] = {}
        self.events: list[Event] = []
        self.irregular = False  # Flags or locks were not used in turn, so program order is not the real one.

    def record(self, access: Access, dependences: int) -> int:
        """Returns the accesses that precede whatever uses the result of this one."""
        pipe, own = access.pipe, 1 << access.number
        preceding = self.awaited[pipe] | self.awaited["S"] | dependences
        if pipe == "S":
            preceding |= self.issued["S"]
        if pipe == "V":
            group = "VST" if access.is_store else "VLD"
            preceding |= self.awaited[group]
            self.issued[group] |= own | (preceding if self.transitive else 0)
        self.issued[pipe] |= own
        rivals = self.touched[access.buffer, True] | (
            self.touched[access.buffer, False] if access.is_store else 0
        )
        if rivals & access.footprint:
            self.races += [
                (earlier, access)
                for earlier in self.accesses
                if earlier.buffer == access.buffer
                and earlier.footprint & access.footprint
                and (earlier.is_store or access.is_store)
                and not preceding >> earlier.number & 1
            ]
        self.touched[access.buffer, access.is_store] |= access.footprint
        self.accesses.append(access)
        return own | preceding

    def mem_bar(self, kind: str) -> None:
        for earlier in ("VLD", "VST"):
            for later in ("VLD", "VST"):
                if kind in (f"{earlier}_{later}", "VV_ALL"):
                    self.awaited[later] |= self.issued[earlier]

    def finished(self, pipe: str) -> int:
        return self.issued[pipe] | self.awaited[pipe] | self.awaited["S"]

    def barrier(self, pipe: str) -> None:
        pipes = PIPES if pipe == "ALL" else (pipe,)
        done = sum(self.issued[each] for each in pipes)
        for each in pipes:
            self.awaited[each] |= done

    def signal(self, name: str, source: str, sink: str, event: int) -> None:
        pending = self.flags[source, sink, str(event)]
        self.events.append((name, source if name == "set_flag" else sink, source, sink, str(event)))
        self.irregular |= bool(pending) == (name == "set_flag")
        if name == "set_flag":
            pending.append(self.finished(source))
        elif pending:
            self.awaited[sink] |= pending.popleft()

    def lock(self, name: str, pipe: str, lock: str) -> None:
        self.events.append((name, pipe, lock))
        if name == "get_buf":
            self.irregular |= lock in self.holders
            self.holders[lock] = pipe
            self.awaited[pipe] |= self.locks[lock]
        else:
            self.irregular |= self.holders.pop(lock, None) != pipe
            self.locks[lock] = self.finished(pipe)

    def deadlocks(self) -> bool:
        """Lets each pipe run its flags and locks as far as it can. A lock is granted in program order."""
        queues = {pipe: deque(each for each in self.events if each[1] == pipe) for pipe in PIPES}
        tickets = [each for each in self.events if each[0] == "get_buf"]
        raised: dict[Event, int] = defaultdict(int)
        while ready := [
            queue
            for queue in queues.values()
            if queue
            and (queue[0][0] != "wait_flag" or raised[queue[0][2:]] > 0)
            and (
                queue[0][0] != "get_buf"
                or (raised[queue[0][2:]] >= 0 and queue[0] == next(t for t in tickets if t[2] == queue[0][2]))
            )
        ]:
            event = ready[0].popleft()
            raised[event[2:]] += 1 if event[0] in ("set_flag", "rls_buf") else -1
            if event[0] == "get_buf":
                tickets.remove(event)
        return any(queues.values())

    def left_set(self) -> tuple[dict[Event, int], dict[str, str]]:
        return {flag: len(pending) for flag, pending in self.flags.items() if pending}, self.holders

    def in_flight(self, strictly: bool, locks: Iterable[str]) -> dict[tuple[object, str, bool], int]:
        """For each way in which a caller can wait: the addresses that the kernel may still touch after that.

        Unless `strictly`, only a transfer's stores count, and only if no pipe at all has waited for them.
        """
        anywhere = 0
        for pipe in PIPES:
            anywhere |= self.awaited[pipe]
        views: dict[object, int] = {"any pipe": anywhere}
        for flag, pending in self.flags.items():
            if pending:
                views[flag] = pending[0] | (self.awaited[flag[1]] if strictly else anywhere)
        if strictly:
            views |= {pipe: self.awaited[pipe] | self.awaited["S"] for pipe in PIPES}
            views |= {("lock", lock): self.locks[lock] | self.awaited["S"] for lock in locks}
        left: dict[tuple[object, str, bool], int] = defaultdict(int)
        for access in self.accesses:
            if strictly or (access.is_store and access.pipe.startswith("MTE")):
                for view, done in views.items():
                    if not done >> access.number & 1:
                        left[view, access.buffer, access.is_store] |= access.footprint
        return left
