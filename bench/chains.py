#!/usr/bin/env python3
"""Optimizes every chain kernel, and compares its predicted cycles with those of both PTOAS settings."""

import json
import os
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chart import chart
from corpus import command_line, lanesmith, publish, select
from stopwatch import Timed, timed

INPUTS = ("logical", "ptoas")
Cycles = dict[str, int]


@dataclass
class Run:
    answer: dict[str, Any]
    kernel: bytes
    process: Timed


@dataclass
class Chain:
    name: str
    runs: dict[tuple[str, int], Run]  # By input and thread count.
    ptoas: Cycles
    merged: Cycles

    def ours(self, source: str) -> Cycles:
        scenarios: Cycles = self.runs[source, 1].answer["after"]["scenarios"]
        return scenarios

    @property
    def better(self) -> Cycles:
        """The faster setting, chosen afresh under each scenario."""
        return {name: min(cycles, self.merged[name]) for name, cycles in self.ptoas.items()}

    @property
    def bound(self) -> int:
        return int(self.runs["logical", 1].answer["lower_bound"])


def optimize(kernel: Path, threads: int) -> Run:
    """One whole process, alone on the machine. The output must be proved and pass `lint`."""
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "out.pto")
        process = timed("optimize", kernel, "-o", out, "--json", "--jobs", threads)
        if threads == 1 and lanesmith("lint", out).returncode != 0:
            raise SystemExit(f"{kernel} did not optimize to a clean kernel")
        return Run(json.loads(process.output), out.read_bytes(), process)


def whole_suite(folders: list[Path], threads: int) -> float:
    """The seconds that one process takes for all the kernels."""
    kernels = [folder / f"{source}.pto" for folder in folders for source in INPUTS]
    with tempfile.TemporaryDirectory() as scratch:
        return round(timed("optimize", *kernels, "--out-dir", scratch, "--jobs", threads).seconds, 2)


def cycles_of(kernel: Path) -> Cycles:
    scenarios: Cycles = json.loads(lanesmith("cost", kernel, "--json").stdout)["scenarios"]
    return scenarios


def measure(folder: Path, threads: list[int]) -> Chain:
    runs = {(source, n): optimize(folder / f"{source}.pto", n) for source in INPUTS for n in threads}
    ptoas = cycles_of(folder / "ptoas.pto")
    merged = folder / "ptoas-merged.pto"
    return Chain(folder.name, runs, ptoas, cycles_of(merged) if merged.exists() else ptoas)


def mean(ratios: list[float]) -> float:
    return round(statistics.geometric_mean(ratios), 3)


def speed_ups(chains: list[Chain], source: str) -> dict[str, object]:
    worst = max(chains, key=lambda chain: chain.ours(source)["default"] / chain.better["default"])
    return {
        "over_ptoas": {
            name: mean([c.ptoas[name] / c.ours(source)[name] for c in chains]) for name in worst.ptoas
        },
        "over_better_setting": {
            name: mean([c.better[name] / c.ours(source)[name] for c in chains]) for name in worst.ptoas
        },
        "least_over_better_setting": {
            worst.name: round(worst.better["default"] / worst.ours(source)["default"], 3)
        },
        "cycles_over_lower_bound": mean([c.ours(source)["default"] / c.bound for c in chains]),
    }


def resources(chains: list[Chain], threads: int) -> dict[str, float]:
    runs = [chain.runs[source, threads].process for chain in chains for source in INPUTS]
    return {
        "median_seconds": round(statistics.median(run.seconds for run in runs), 3),
        "most_seconds": round(max(run.seconds for run in runs), 3),
        "total_seconds": round(sum(run.seconds for run in runs), 1),
        "median_cpu_seconds": round(statistics.median(run.cpu_seconds for run in runs), 3),
        "most_cpu_seconds": round(max(run.cpu_seconds for run in runs), 3),
        "most_megabytes": round(max(run.megabytes for run in runs)),
    }


def row(chain: Chain) -> dict[str, object]:
    """Cycles are listed in the order of `scenarios`, on one line."""
    columns = {f"from_{source}": chain.ours(source) for source in INPUTS} | {
        "ptoas": chain.ptoas,
        "ptoas_merged": chain.merged,
    }
    return {name: " ".join(map(str, cycles.values())) for name, cycles in columns.items()} | {
        "lower_bound": chain.bound
    }


def main() -> None:
    options = command_line(__doc__, "chains.json").parse_args()
    threads = sorted({1, min(options.jobs, 2)})
    folders = select(options, "chains/*")
    chains = [measure(folder, threads) for folder in folders]
    differing = [
        c.name for c in chains if any(c.runs[s, 1].kernel != c.runs[s, threads[-1]].kernel for s in INPUTS)
    ]
    if differing:
        raise SystemExit(f"the output depends on the thread count: {differing}")
    figures: dict[str, object] = {
        "method": "Predicted cycles; run-time lengths are 8000. Means are geometric. Each kernel is "
        "optimized from logical.pto and from ptoas.pto, one process at a time, and times are those of whole "
        "processes.",
        "cores": os.cpu_count(),
        "kernels": len(chains),
        "speed_up": {f"from_{source}": speed_ups(chains, source) for source in INPUTS},
        "resources": {f"{n}_threads": resources(chains, n) for n in threads},
        "suite_in_one_process_seconds": {f"{n}_threads": whole_suite(folders, n) for n in threads},
        "scenarios": list(chains[0].ptoas),
        "cycles": {chain.name: row(chain) for chain in chains},
    }
    publish(options, figures)
    if not options.only:
        bars = {
            c.name: [
                c.ours("logical")["default"] / c.bound,
                c.ptoas["default"] / c.bound,
                c.merged["default"] / c.bound,
            ]
            for c in chains
        }
        title = "Predicted cycles as a multiple of the lower bound (default scenario; less is better)"
        names = ["lanesmith", "PTOAS", "PTOAS, merged narrowing"]
        options.out.with_suffix(".svg").write_text(chart(title, names, bars))


if __name__ == "__main__":
    main()
