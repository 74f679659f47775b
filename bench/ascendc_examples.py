#!/usr/bin/env python3
"""Runs the vendor's examples of the register API, unedited, on the data of their own reference scripts."""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from corpus import command_line, in_parallel, is_chosen, lanesmith, publish

# The order in which a kernel takes its inputs.
INPUTS = ["input_cond", "input", "input_x", "input_y", "input_mask"]
# What the host code computes, and so cannot be read from its text.
BLOCKS = {("ld_st_reg_unalign", 2): 4}
SCENARIOS = {"ld_st_reg_align": 6}
# The examples whose float results are compared within a tolerance, as their own checks do.
TOLERANCE = 1e-4


@dataclass(frozen=True)
class Example:
    source: Path
    scenario: int | None

    def __str__(self) -> str:
        return self.source.stem + (
            "" if self.scenario is None or "scenario" in self.source.stem else f" {self.scenario}"
        )


def scenarios_of(source: Path) -> list[int | None]:
    if own := re.search(r"scenario_(\d)", source.stem):
        return [int(own[1])]
    if "SCENARIO_NUM" not in source.read_text():
        return [None]
    return list(range(1, SCENARIOS.get(source.stem, 2) + 1))


def chosen(matches: list[str], example: Example) -> str:
    """A file with one match for each scenario has them in order."""
    return matches[min(example.scenario or 1, len(matches)) - 1]


def outcome(example: Example) -> tuple[str, str]:
    text = example.source.read_text()
    script = example.source.parent / "scripts/gen_data.py"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        flags = [f"-scenarioNum={example.scenario}"] if "-scenarioNum" in script.read_text() else []
        subprocess.run([sys.executable, script, *flags], cwd=folder, check=True, capture_output=True)
        inputs = [path for each in INPUTS if (path := folder / f"input/{each}.bin").exists()]
        goldens = sorted(folder.glob("output/golden*.bin"))
        passed = chosen(re.findall(r"stream>>>\(([^)]*)\)", text), example).split(",")
        positions = [i for i, argument in enumerate(passed) if "nullptr" not in argument]
        options = [f"--arg={i}=@{path}" for i, path in zip(positions, inputs, strict=False)]
        for i, golden in zip(positions[-len(goldens) :], goldens, strict=True):
            options += ["--save", f"{i}={golden}.out"]
        blocks = BLOCKS.get((example.source.stem, example.scenario or 0))
        blocks = blocks or int([*re.findall(r"numBlocks = (\d+);", text), 1][0])
        done = lanesmith(
            "run", example.source, f"-DSCENARIO_NUM={example.scenario}", "--blocks", blocks, *options
        )
        if done.returncode != 0:
            return "not run", done.stderr.partition("\n")[0].replace(f"{example.source.parent}/", "")
        expected = b"".join(golden.read_bytes() for golden in goldens)
        actual = b"".join(Path(f"{golden}.out").read_bytes()[: golden.stat().st_size] for golden in goldens)
    if actual == expected:
        return "same bytes", ""
    if len(actual) == len(expected) and "float" in text:
        floats = [np.frombuffer(data, np.float32) for data in (actual, expected)]
        if np.allclose(floats[0], floats[1], rtol=TOLERANCE, atol=0):
            return "within 1e-4", ""
    wrong = sum(a != b for a, b in zip(actual, expected, strict=False)) + abs(len(actual) - len(expected))
    return "different", f"{wrong} of {len(expected)} bytes"


def main() -> None:
    parser = command_line(__doc__, "ascendc-examples.json")
    parser.add_argument("--devkit", type=Path, required=True, help="a checkout of asc-devkit")
    options = parser.parse_args()
    root = options.devkit.resolve() / "examples/01_simd_cpp_api"
    sources = sorted({*root.glob("0[03]_*/*reg_*/*/*.asc"), *root.glob("03_*/*/reg_*/*.asc")})
    examples = [
        Example(path, each) for path in sources if is_chosen(options, path) for each in scenarios_of(path)
    ]
    outcomes = dict(zip(map(str, examples), in_parallel(outcome, examples, options.jobs), strict=True))
    counts = Counter(verdict for verdict, _ in outcomes.values())
    rest = {
        name: f"{verdict}: {why}".removesuffix(": ")
        for name, (verdict, why) in outcomes.items()
        if verdict != "same bytes"
    }
    publish(options, {"files": len(sources), "runs": len(examples), "outcomes": counts, "others": rest})


if __name__ == "__main__":
    main()
