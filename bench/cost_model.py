#!/usr/bin/env python3
"""Compares predicted with published cycles, cross-validates the fit, and times the model."""

import subprocess
import tempfile
from pathlib import Path

from corpus import BINARY, ROOT, lanesmith
from stopwatch import processor

POINTS = ROOT / "examples/timing"
# A kernel, the trips of its outermost loop, and the trips at which it executes about 10,000 instructions.
LENGTHENED = [
    ("axpy-19500-u1.pto", 305, 1667),
    ("cast-f32-f8-cce-32x256.pto", 32, 834),
    ("rowsum-78x250-u1.pto", 78, 527),
    ("gelu-gauss-8192-fused.pto", 128, 625),
    ("softmax-128x128-masked-u2.pto", 64, 160),
]
REPORT = """# Accuracy and speed of the cost model

Written by `bench/cost_model.py`. [The cost model](../docs/cost-model.md#accuracy) explains the rows.

## The fitted points

`lanesmith cost --measurements examples/timing/measurements.json --calibrate`

{fitted}
## Further points

`lanesmith cost --measurements examples/timing/further/measurements.json`

{further}
## Speed

To rank one candidate, the optimizer binds its ops, traces it, and schedules it under the default scenario.
This is the CPU time of that, as the median of 101 runs on one core of {processor}.
Each kernel has its outermost loop lengthened.

| Kernel | Instructions executed | Milliseconds |
|---|---:|---:|
{speed}
"""


def accuracy(folder: Path, *options: str) -> str:
    done = lanesmith("cost", "--measurements", folder / "measurements.json", *options)
    done.check_returncode()
    return done.stdout


def speed_row(name: str, trips: int, more: int) -> str:
    with tempfile.NamedTemporaryFile("w", suffix=".pto") as kernel:
        text = (POINTS / name).read_text().replace(f"constant {trips} : i16", f"constant {more} : i16")
        print(text, file=kernel, flush=True)
        answer = subprocess.check_output([BINARY.parent / "bench/cost_bench", kernel.name], text=True)
    instructions, milliseconds = answer.split()
    return f"| {name} | {int(instructions):,} | {milliseconds} |"


def main() -> None:
    report = REPORT.format(
        fitted=accuracy(POINTS, "--calibrate"),
        further=accuracy(POINTS / "further"),
        processor=processor(),
        speed="\n".join(speed_row(*kernel) for kernel in LENGTHENED),
    )
    print(report, end="")
    (ROOT / "results/cost-model.md").write_text(report)


if __name__ == "__main__":
    main()
