"""Applies an edit at a random place of a kernel."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from random import Random

from differential.language import Block, Statement


@dataclass
class Editor:
    choices: Random
    variables: set[str]  # Those that the source uses.
    history: list[str] = field(default_factory=list)
    # Arguments at which an edit shows that few others would show.
    hints: list[dict[str, int]] = field(default_factory=list)
    names: int = 100

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def edit(self, block: Block, edits: "list[Edit]") -> Block:
        """Makes one of `edits`, if any applies."""
        for edit in self.choices.sample(edits, len(edits)):
            sites = list(suffixes(block))
            for rest, rebuild in self.choices.sample(sites, len(sites)):
                changed = edit(self, rest[0], rest[1:])
                if changed is not None and changed != rest:
                    self.history.append(edit.__name__)
                    return rebuild(changed)
        return block


# Takes a statement and those after it in its block. Gives what replaces them all, or None.
Edit = Callable[[Editor, Statement, Block], Block | None]


def suffixes(block: Block) -> Iterator[tuple[Block, Callable[[Block], Block]]]:
    """Each statement with those after it, and how to make `block` with others in their place."""
    for position, statement in enumerate(block):
        before, after = block[:position], block[position + 1 :]
        yield block[position:], before.__add__
        for rest, rebuild in suffixes(statement.body):
            yield rest, nested(before, statement, after, rebuild)


def nested(
    before: Block, outer: Statement, after: Block, rebuild: Callable[[Block], Block]
) -> Callable[[Block], Block]:
    return lambda changed: (*before, replace(outer, body=rebuild(changed)), *after)
