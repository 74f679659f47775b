#!/usr/bin/env python3
"""Changes one lane index, part or mask bit at a time in a copy of the specs, and sees whether a test fails.

A mutant adds one to a subscript, to the phase of an `every`, or to a part number. It stays in range, by
wrapping, so that the language's own bounds check cannot be what catches it.
"""

import argparse
import json
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from corpus import BINARY, ROOT, in_parallel, is_chosen, lanesmith, publish

SUBSCRIPT = re.compile(r"\b[a-z_]\w*(?:\.b\d+|\((?:[\w, *]*)\))?\[")
CHANGES: list[tuple[re.Pattern[str], Callable[[str], str]]] = [
    (re.compile(r"(?<=every\(2, )[01]"), lambda phase: str(1 - int(phase))),
    (re.compile(r"(?<=active\(mask, [A-Z], )[^()]+(?=\)(?! =))"), lambda lane: f"({lane}) ^ 1"),
    (re.compile(r"position\(parts\(k\), part\)"), lambda part: f"({part} + 1) % k"),
    (re.compile(r'(?<=part == )"\w+"'), lambda _: '""'),
    (re.compile(r"(?<=ctrl\()\d+"), lambda bit: str(int(bit) + 1)),
]


@dataclass(frozen=True)
class Mutant:
    file: Path
    line: int
    text: str


def subscripts(line: str) -> Iterator[tuple[int, int, str]]:
    """The span of each index, and that index moved on by one. A slice is left alone."""
    for found in SUBSCRIPT.finditer(line):
        depth, end = 1, found.end()
        while depth and end < len(line):
            depth += {"[": 1, "]": -1}.get(line[end], 0)
            end += 1
        index, subject = line[found.end() : end - 1], found.group()[:-1]
        if depth == 0 and ".." not in index:
            moved = (
                f"({index}) + 1" if subject in ("config", "special") else f"(({index}) + 1) % len({subject})"
            )
            yield found.end(), end - 1, moved


def mutants_of(file: Path) -> Iterator[Mutant]:
    for number, line in enumerate((ROOT / "specs" / file).read_text().splitlines(), 1):
        if line.lstrip().startswith(("#", "where", "attr", "evidence", "fact", '"')):
            continue
        edits = list(subscripts(line))
        edits += [
            (*m.span(), change(m.group())) for pattern, change in CHANGES for m in pattern.finditer(line)
        ]
        for start, end, replacement in edits:
            yield Mutant(file, number, line[:start] + replacement + line[end:])


def ops_by_line(ops: set[str]) -> dict[tuple[str, int], set[str]]:
    """For each line of the specs, those of `ops` that use it."""
    users: dict[tuple[str, int], set[str]] = {}
    for op in ops:
        answer = json.loads(lanesmith("explain", op, "--json").stdout)
        for excerpt in answer["declarations"] + answer["definitions"]:
            name, first, _ = excerpt["location"].removeprefix("specs/").split(":")
            for number in range(int(first), int(first) + excerpt["spec"].count("\n")):
                users.setdefault((name, number), set()).add(op)
    return users


def fate(mutant: Mutant, benches: list[Any]) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        specs = shutil.copytree(ROOT / "specs", folder / "specs")
        lines = (specs / mutant.file).read_text().splitlines()
        lines[mutant.line - 1] = mutant.text
        (specs / mutant.file).write_text("\n".join(lines) + "\n")
        for bench in benches:
            failure = bench.failure(BINARY, folder, "--specs", specs)
            if failure is not None:
                return "ill-formed" if failure.startswith(str(specs)) else "killed"
    return "survived"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="take only the spec files whose names contain one of these")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--out", type=Path, default=ROOT / "results" / "spec-mutants.json")
    options = parser.parse_args()

    sys.path.append(str(ROOT / "tests" / "e2e"))
    models = import_module("isa_models")
    benches = sorted((models.Bench(fill) for fill in models.MODELS), key=lambda bench: len(bench.lines))
    users = ops_by_line(set().union(*(bench.ops for bench in benches)))
    files = sorted(path.relative_to(ROOT / "specs") for path in (ROOT / "specs").rglob("*.spec"))
    files = [file for file in files if file.parts[0] != "vmi" and is_chosen(options, file)]
    mutants = [mutant for file in files for mutant in mutants_of(file)]

    def judge(mutant: Mutant) -> str:
        ops = users.get((str(mutant.file), mutant.line), set())
        return fate(mutant, [bench for bench in benches if bench.ops & ops])

    fates = in_parallel(judge, mutants, options.jobs)
    listed = {
        kind: [
            f"{m.file}:{m.line}: {m.text.strip()}" for m, f in zip(mutants, fates, strict=True) if f == kind
        ]
        for kind in ("survived", "ill-formed")
    }
    method = (
        "bench/spec_mutants.py; each mutant is run against the models of tests/e2e/isa_models that reach it"
    )
    publish(options, {"method": method, "tried": len(mutants), "killed": Counter(fates)["killed"], **listed})


if __name__ == "__main__":
    main()
