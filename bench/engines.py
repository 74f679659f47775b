#!/usr/bin/env python3
"""Times the prover and the search beside their plain alternatives, in one run."""

import os
import platform
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from corpus import BINARY, ROOT, command_line

REPEATS = 5


def measure(*args: object, expect: int = 0) -> tuple[float, float]:
    """The median wall seconds and the peak megabytes of a whole process."""
    seconds = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        process = subprocess.Popen([str(BINARY), *map(str, args)], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds.append(time.perf_counter() - start)
        if os.waitstatus_to_exitcode(status) != expect:
            raise SystemExit(f"unexpected outcome of lanesmith {' '.join(map(str, args))}")
    return statistics.median(seconds), usage.ru_maxrss / 1024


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
    rows.append(
        row(
            f"{len(chains)} PTOAS lowerings against their VMI: median",
            (statistics.median(times), statistics.median(sizes)),
        )
    )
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
            subprocess.run([BINARY, "optimize", source, "-o", target], check=True, capture_output=True)
            rows.append(row(f"The fp8 cast, {count} rows of 256", measure("verify", source, target)))
    return rows


def processor() -> str:
    names = [line for line in Path("/proc/cpuinfo").read_text().splitlines() if line.startswith("model name")]
    return f"{len(names)} cores of {names[0].partition(': ')[2]}" if names else platform.machine()


def main() -> None:
    options = command_line(__doc__, "prover.md").parse_args()
    tools = BINARY.parent / "bench"
    rows = (reference_rows(options.cases) if options.cases.is_dir() else []) + scaling_rows()
    beside = subprocess.run([tools / "prover_bench"], check=True, capture_output=True, text=True).stdout
    table = "\n".join(rows)
    page = f"""# The prover's speed

Written by `bench/engines.py`, on {processor()}. The same run writes [search.md](search.md).

## Whole processes

`lanesmith verify`, the median of {REPEATS} runs. A run-time length is proved for every value.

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
    subprocess.run([tools / "search_bench", options.out.with_name("search.md"), "5"], check=True)


if __name__ == "__main__":
    main()
