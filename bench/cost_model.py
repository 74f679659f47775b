#!/usr/bin/env python3
"""Compares predicted with published cycles, cross-validates the fit, and times `cost`."""

import resource
import statistics
import tempfile

from corpus import ROOT, lanesmith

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
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    samples = []
    for _ in range(RUNS):
        before = spent()
        lanesmith(*args).check_returncode()
        samples.append(spent() - before)
    return 1000 * statistics.median(samples)


def processor() -> str:
    with open("/proc/cpuinfo") as lines:
        names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
        return next(names, "an unnamed processor")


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
    (ROOT / "results").mkdir(exist_ok=True)
    (ROOT / "results/cost-model.md").write_text(report)


if __name__ == "__main__":
    main()
