#!/usr/bin/env python3
"""Breaks correct lowerings at random, and checks `verify`'s verdict on each against the interpreter."""

import random
import re
import struct
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from pathlib import Path

from corpus import command_line, in_parallel, lanesmith, publish, select, verdict_of
from mutations import Mutant, mutants_of

BUFFER_BYTES = 40 * 1024
LENGTHS = (8003, 449, 512, 1)
TIMEOUT = 60
REFUTED = ("different", "fault")


@dataclass(frozen=True)
class Trial:
    kind: str
    verdict: str
    told_apart: bool  # By the interpreter.
    description: str

    @property
    def unsound(self) -> bool:
        return self.told_apart and self.verdict == "equivalent"


@cache
def contents(element: str, seed: int) -> bytes:
    """Values that mostly survive a narrowing, so that a misplaced one shows."""
    source = random.Random(seed)
    if element in ("f32", "bf16", "f16"):
        values = [source.gauss(0, 1) * 2 ** source.randint(-4, 9) for _ in range(BUFFER_BYTES // 2)]
        items = [struct.pack("<e" if element == "f16" else "<f", value) for value in values]
        return b"".join(item[2:] if element == "bf16" else item for item in items)[:BUFFER_BYTES]
    if element.endswith("i32"):
        return b"".join(struct.pack("<I", source.randrange(300)) for _ in range(BUFFER_BYTES // 4))
    return source.randbytes(BUFFER_BYTES)


class Interpreter:
    """Runs kernels that have the signature of `source`, all on the same inputs."""

    def __init__(self, source: Path, scratch: Path) -> None:
        signature = re.search(r"func\.func @\w+\((.*?)\)", source.read_text(), re.DOTALL)
        assert signature, f"{source} has no function"
        self.saved: list[Path] = []
        fixed: list[str] = []
        lengths: list[int] = []
        for position, (element, scalar) in enumerate(
            re.findall(r": (?:!pto\.ptr<(\S+),|(\w+))", signature[1])
        ):
            if element:
                given = scratch / f"in{position}"
                given.write_bytes(contents(element, position))
                self.saved.append(scratch / f"out{position}")
                fixed += ["--arg", f"{position}=@{given}", "--save", f"{position}={self.saved[-1]}"]
            elif "f" in scalar:
                fixed += ["--arg", f"{position}=0.7"]
            else:
                lengths.append(position)
        self.runs = [
            fixed + [word for position in lengths for word in ("--arg", f"{position}={length}")]
            for length in (LENGTHS if lengths else LENGTHS[:1])
        ]
        self.expected = [self.outcome(source, run) for run in self.runs]
        assert None not in self.expected, f"{source} does not run"

    def outcome(self, kernel: Path, run: list[str]) -> list[bytes] | None:
        """The buffers afterwards, or None after a fault or a hazard."""
        done = lanesmith("run", kernel, *run)
        if done.returncode != 0 or done.stderr:
            return None
        return [path.read_bytes().rstrip(b"\0") for path in self.saved]

    def tells_apart(self, kernel: Path) -> bool:
        return any(
            self.outcome(kernel, run) != want for run, want in zip(self.runs, self.expected, strict=True)
        )


def shuffled_by_kind(mutants: list[Mutant], source: random.Random) -> list[Mutant]:
    """One of each kind in turn, so that the kinds with many mutants do not crowd out the rest."""
    kinds = defaultdict(list)
    for mutant in source.sample(mutants, len(mutants)):
        kinds[mutant.kind].append(mutant)
    return [mutant for row in zip_longest(*kinds.values()) for mutant in row if mutant]


def campaign(source: Path, target: Path, count: int, seed: int, timeout: int = TIMEOUT) -> list[Trial]:
    """Tries `count` well-formed mutants of `target`, a correct lowering of `source`."""
    text = target.read_text()
    name = "/".join(target.parts[-2:])
    trials: list[Trial] = []
    with tempfile.TemporaryDirectory() as scratch:
        interpreter = Interpreter(source, Path(scratch))
        assert not interpreter.tells_apart(target), f"{target} is wrong to begin with"
        mutated = Path(scratch, "mutant.pto")
        for mutant in shuffled_by_kind(mutants_of(text), random.Random(f"{seed} {name}")):
            if len(trials) == count:
                break
            mutated.write_text(mutant.apply(text))
            verdict, reason = verdict_of(source, mutated, "--timeout", str(timeout))
            if verdict != "error":
                edit = " ".join(re.sub(r" : .*", ";", mutant.replacement).split())
                description = f"{name}:{mutant.line + 1}: {edit} {verdict}: {reason}"
                trials.append(Trial(mutant.kind, verdict, interpreter.tells_apart(mutated), description))
    return trials


def tally(trials: list[Trial]) -> dict[str, int]:
    return dict(sorted(Counter(trial.verdict for trial in trials).items()))


def main() -> None:
    parser = command_line(__doc__, "mutants.json")
    parser.add_argument("--each", type=int, default=18, help="mutants of each lowering")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--timeout", type=int, default=TIMEOUT, help="seconds for each verdict")
    options = parser.parse_args()

    def of_one(target: Path) -> list[Trial]:
        return campaign(target.with_name("logical.pto"), target, options.each, options.seed, options.timeout)

    targets = select(options, "chains/*/ptoas*.pto")
    trials = [trial for batch in in_parallel(of_one, targets, options.jobs) for trial in batch]
    wrong = [trial for trial in trials if trial.told_apart]
    figures: dict[str, object] = {
        "seed": options.seed,
        "timeout_seconds": options.timeout,
        "lowerings": len(targets),
        "mutants": len(trials),
        "told_apart": tally(wrong),
        "not_told_apart": tally([trial for trial in trials if not trial.told_apart]),
        "told_apart_by_kind": {
            kind: tally([trial for trial in wrong if trial.kind == kind])
            for kind in sorted({trial.kind for trial in wrong})
        },
        "not_refuted": [trial.description for trial in wrong if trial.verdict not in REFUTED],
        "undecided": [t.description for t in trials if t.verdict == "unknown" and not t.told_apart],
    }
    publish(options, figures)
    if any(trial.unsound for trial in trials):
        raise SystemExit("a wrong program was called equivalent")


if __name__ == "__main__":
    main()
