"""The pair of kernels that a seed stands for, and inputs to try it on."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random

from differential.assembly import assemble
from differential.cce import print_cce
from differential.edits import Editor
from differential.language import Block, Kernel, Malformed, assigned, op, type_of, used, walk
from differential.memory import Inputs
from differential.mutations import MUTATIONS
from differential.rewrites import REWRITES
from differential.stages import FAR
from differential.vpto import print_vpto

# For each integer argument: the ranges that `--arg` may give it, and the values that it is tried at.
ARGUMENTS = {
    "n": (
        [(0, 200), (0, 1024), (0, 4096), (1, 40000)],
        [0, 1, 63, 64, 65, 128, 129, 192, 200, 257, 321, 513],
    ),
    "rows": ([(0, 6), (0, 40), (1, 100)], [0, 1, 2, 3, 4, 5, 6, 9]),
    "sheets": ([(0, 3), (1, 8)], [0, 1, 2, 3]),
    "regs": ([(0, 4), (1, 4)], [0, 1, 2, 3, 4]),
    "cols": ([(0, 256), (1, 256)], [0, 1, 63, 64, 65, 128, 130, 200, 256]),
    "stride": ([(32, 40), (32, 100), (32, 100), (0, 100)], [0, 8, 32, 33, 40]),
    "tiles": ([(0, 5), (0, 1000)], [0, 1, 2, 3, 4, 5]),
    "far": ([(FAR, FAR + 4)], [FAR, FAR + 1, FAR + 2]),
}
TRIALS = 10
CCE_SHARE = 0.08
MOST_STATEMENTS = 150


@dataclass
class Pair:
    seed: int
    source: Kernel
    target: Kernel
    texts: dict[str, str]  # By file name, the source's first.
    ranges: dict[str, tuple[int, int]]
    compared: list[str]  # The buffers whose final contents count.
    history: list[str]
    hints: list[dict[str, int]]

    @property
    def buffers(self) -> list[str]:
        return [name for name, bits in self.source.parameters if not bits]

    @property
    def options(self) -> list[str]:
        position = {name: at for at, (name, _) in enumerate(self.source.parameters)}
        options = [f"--arg={position[name]}={low}..{high}" for name, (low, high) in self.ranges.items()]
        return options + [f"--compare={name}" for name in self.compared if self.compared != self.buffers]

    def write(self, folder: Path) -> list[Path]:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in self.texts.items():
            (folder / name).write_text(text)
        return [folder / name for name in self.texts]

    def save(self, folder: Path, expect: list[str], why: str) -> None:
        self.write(folder)
        case = {"options": self.options, "expect": expect, "why": why, "edits": self.history}
        (folder / "case.json").write_text(json.dumps(case, indent=1) + "\n")

    def trials(self) -> Iterator[Inputs]:
        choices = Random(f"inputs {self.seed}")
        plain: list[dict[str, int]] = [{}] * TRIALS
        for hint in plain + self.hints * 2:
            scalars = {}
            for name, (low, high) in self.ranges.items():
                scalars[name] = min(max(hint.get(name, choices.choice(ARGUMENTS[name][1])), low), high)
            yield Inputs.random(scalars, self.buffers, choices)


def with_choice(body: Block) -> Block:
    return (op("read", "choice", "gtiling", 2), *body) if "choice" in used(body) else body


def text_of(kernel: Kernel, side: str, choices: Random) -> tuple[str, str]:
    vpto = print_vpto(kernel)
    if choices.random() < CCE_SHARE:
        with suppress(Malformed):
            return f"{side}.cpp", print_cce(kernel)
    return f"{side}.pto", vpto


def attempt(seed: int, choices: Random) -> Pair:
    shape, style = choices.random(), choices.random()
    source, scratch = assemble(Random(shape), Random(style))
    target, _ = assemble(Random(shape), Random(choices.choice([style, choices.random()])))
    editor = Editor(choices, used(source))
    if choices.random() < 0.06:  # A slip that both sides have.
        source = target = editor.edit(source, MUTATIONS)
    for _ in range(choices.choice([0, 0, 1, 1, 1, 2])):
        target = editor.edit(target, REWRITES)
    for _ in range(choices.choice([0, 0, 1, 1, 1, 1, 2])):
        target = editor.edit(target, MUTATIONS)
    if choices.random() < 0.12:
        source, target = target, source
        editor.history.append("exchange_sides")
    source, target = with_choice(source), with_choice(target)
    if len(list(walk(source + target))) > MOST_STATEMENTS:
        raise Malformed("too long")

    free = sorted((used(source) | used(target)) - {*assigned(source), *assigned(target)})
    buffers = [name for name in free if type_of(name) in "pg" and name.isalpha()]
    ranges = {name: choices.choice(ARGUMENTS[name][0]) for name in free if name in ARGUMENTS}
    widths = dict.fromkeys(buffers, 0) | {name: 64 if name == "far" else 32 for name in ranges}
    kernels = [Kernel(tuple(widths.items()), source)]
    if ranges.get("n", (0, 0))[1] > 1 << 15 and choices.random() < 0.05:
        widths["n"] = 16
        editor.history.append("narrow_argument")
        editor.hints.append({"n": 33000})
    kernels.append(Kernel(tuple(widths.items()), target))
    texts = dict([text_of(kernels[0], "source", choices), text_of(kernels[1], "target", choices)])
    compared = [name for name in buffers if name not in scratch]
    return Pair(seed, kernels[0], kernels[1], texts, ranges, compared, editor.history, editor.hints)


def make_pair(seed: int) -> Pair:
    choices = Random(seed)
    while True:
        with suppress(Malformed):
            return attempt(seed, choices)
