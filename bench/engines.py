#!/usr/bin/env python3
"""Times the prover and the search beside their plain alternatives, in one run."""

import argparse
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

from corpus import BINARY, CASES, ROOT, lanesmith
from stopwatch import processor, timed

REPEATS = 5


def measure(*args: object, expect: int = 0) -> tuple[float, float]:
    """The median wall seconds and the peak megabytes of a whole process."""
    runs = [timed(*args, expect=(expect,)) for _ in range(REPEATS)]
    return statistics.median(run.seconds for run in runs), max(run.megabytes for run in runs)


def row(name: str, figures: tuple[float, float]) -> str:
    return f"| {name} | {figures[0]:.3f} | {figures[1]:.0f} |"


def reference_rows(cases: Path) -> list[str]:
    casts = cases / "casts"
    pairs = [("f32-to-fp8", "merged", 0), ("f32-to-f16", "merged", 0), ("f32-to-fp8", "wrong", 1)]
    rows = [
        row(
            f"`{name}` against `-{kind}`",
            measure("verify", casts / f"{name}.pto", casts / f"{name}-{kind}.pto", expect=code),
        )
        for name, kind, code in pairs
    ]
    chains = [
        measure("verify", path.with_name("logical.pto"), path)
        for path in sorted(cases.glob("chains/*/ptoas*.pto"))
    ]
    times, sizes = zip(*chains, strict=True)
    medians = statistics.median(times), statistics.median(sizes)
    rows.append(row(f"{len(chains)} PTOAS lowerings against their VMI: median", medians))
    rows.append(row("The same: worst", (max(times), max(sizes))))
    return rows


def scaling_rows() -> list[str]:
    """The example cast against what `optimize` makes of it. 204 rows of input and output fill the buffer."""
    text = (ROOT / "examples" / "cast-f32-fp8.pto").read_text()
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "source.pto"), Path(folder, "target.pto")
        for count in (20, 200, 204):
            source.write_text(text.replace("8192", str(count * 256)))
            lanesmith("optimize", source, "-o", target).check_returncode()
            rows.append(row(f"The fp8 cast, {count} rows of 256", measure("verify", source, target)))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=Path, default=CASES)
    parser.add_argument("--out", type=Path, default=ROOT / "results" / "prover.md")
    options = parser.parse_args()
    tools = BINARY.parent / "bench"
    rows = (reference_rows(options.cases) if options.cases.is_dir() else []) + scaling_rows()
    beside = subprocess.run([tools / "prover_bench"], check=True, capture_output=True, text=True).stdout
    table = "\n".join(rows)
    page = f"""# The prover's speed

Written by `bench/engines.py`, on {os.cpu_count()} cores of {processor()}.
The same run writes [search.md](search.md).

## Whole processes

`lanesmith verify`, the median of {REPEATS} runs. A run-time length is proved for every value.
The peak is an upper bound: it is never below that of the Python process that measures it.

| Pair | Seconds | Peak MB |
|---|---:|---:|
{table}

## Beside a plain query

Elapsed time without start-up, on the f32 to fp8 cast with four packing stores as the source. The plain query
gives Z3 each register as one 2,048-bit vector and memory as an array, with the conversion uninterpreted,
and a time limit.

{beside}"""
    options.out.parent.mkdir(parents=True, exist_ok=True)
    options.out.write_text(page)
    print(page)
    subprocess.run([tools / "search_bench", options.out.with_name("search.md")], check=True)


if __name__ == "__main__":
    main()
