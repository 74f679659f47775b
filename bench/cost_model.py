#!/usr/bin/env python3
"""Compares predicted with published cycles, cross-validates the fit, and times `cost`."""

import statistics
import tempfile

from corpus import ROOT, lanesmith
from stopwatch import processor, timed

RUNS = 31
REPORT = """# Accuracy and speed of the cost model

Written by `bench/cost_model.py`. [The cost model](../docs/cost-model.md) explains the rows.

## Accuracy

`lanesmith cost --measurements examples/timing/measurements.json --calibrate`

{accuracy}
## Speed

CPU time of the whole process, as the median of {runs} runs on one core of {processor}.

| Command | Milliseconds |
|---|---:|
| `lanesmith cost examples/cast-f32-fp8.pto`, all scenarios | {cost:.1f} |
| `lanesmith cost` on an empty function, which only loads the specs and the timing | {empty:.1f} |
| `lanesmith --version` | {idle:.1f} |
"""


def milliseconds(*args: object) -> float:
    return 1000 * statistics.median(timed(*args, "--jobs", 1).cpu_seconds for _ in range(RUNS))


def main() -> None:
    done = lanesmith("cost", "--measurements", ROOT / "examples/timing/measurements.json", "--calibrate")
    done.check_returncode()
    with tempfile.NamedTemporaryFile("w", suffix=".pto") as kernel:
        print("func.func @empty() { return }", file=kernel, flush=True)
        empty = milliseconds("cost", kernel.name)
    report = REPORT.format(
        accuracy=done.stdout,
        runs=RUNS,
        processor=processor(),
        cost=milliseconds("cost", ROOT / "examples/cast-f32-fp8.pto"),
        empty=empty,
        idle=milliseconds("--version"),
    )
    print(report, end="")
    (ROOT / "results/cost-model.md").write_text(report)


if __name__ == "__main__":
    main()
