#!/usr/bin/env python3
"""Optimizes every chain kernel, and compares its predicted cycles with the lower bound.

Where the cases have PTOAS's lowerings, it compares with both of its settings too.
"""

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

BASELINES = {"ptoas": "PTOAS", "ptoas_merged": "PTOAS, merged narrowing"}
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
    baselines: dict[str, Cycles]  # Empty if the case has no lowering by PTOAS.

    def ours(self, source: str) -> Cycles:
        scenarios: Cycles = self.runs[source, 1].answer["after"]["scenarios"]
        return scenarios

    @property
    def better(self) -> Cycles:
        """The faster setting, chosen afresh under each scenario."""
        return {name: min(each[name] for each in self.baselines.values()) for name in self.ours("logical")}

    @property
    def bound(self) -> int:
        return int(self.runs["logical", 1].answer["lower_bound"])


def inputs_of(folder: Path) -> list[str]:
    return [name for name in ("logical", "ptoas") if (folder / f"{name}.pto").exists()]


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
    kernels = [folder / f"{source}.pto" for folder in folders for source in inputs_of(folder)]
    with tempfile.TemporaryDirectory() as scratch:
        return round(timed("optimize", *kernels, "--out-dir", scratch, "--jobs", threads).seconds, 2)


def cycles_of(kernel: Path) -> Cycles:
    scenarios: Cycles = json.loads(lanesmith("cost", kernel, "--json").stdout)["scenarios"]
    return scenarios


def baselines_of(folder: Path) -> dict[str, Cycles]:
    default, merged = folder / "ptoas.pto", folder / "ptoas-merged.pto"
    if not default.exists():
        return {}
    return {"ptoas": cycles_of(default), "ptoas_merged": cycles_of(merged if merged.exists() else default)}


def measure(folder: Path, threads: list[int]) -> Chain:
    runs = {(name, n): optimize(folder / f"{name}.pto", n) for name in inputs_of(folder) for n in threads}
    return Chain(folder.name, runs, baselines_of(folder))


def mean(ratios: list[float]) -> float:
    return round(statistics.geometric_mean(ratios), 3)


def speed_ups(chains: list[Chain], source: str) -> dict[str, object]:
    bound = {"cycles_over_lower_bound": mean([c.ours(source)["default"] / c.bound for c in chains])}
    if not all(chain.baselines for chain in chains):
        return {**bound}
    worst = max(chains, key=lambda chain: chain.ours(source)["default"] / chain.better["default"])
    return {
        "over_ptoas": {
            s: mean([c.baselines["ptoas"][s] / c.ours(source)[s] for c in chains]) for s in worst.better
        },
        "over_better_setting": {
            s: mean([c.better[s] / c.ours(source)[s] for c in chains]) for s in worst.better
        },
        "least_over_better_setting": {
            worst.name: round(worst.better["default"] / worst.ours(source)["default"], 3)
        },
        **bound,
    }


def resources(chains: list[Chain], threads: int) -> dict[str, float]:
    runs = [run.process for chain in chains for (_, n), run in chain.runs.items() if n == threads]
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
    columns = {f"from_{source}": chain.ours(source) for source, _ in chain.runs} | chain.baselines
    return {name: " ".join(map(str, cycles.values())) for name, cycles in columns.items()} | {
        "lower_bound": chain.bound
    }


def main() -> None:
    options = command_line(__doc__, "chains.json").parse_args()
    threads = sorted({1, min(options.jobs, 2)})
    folders = select(options, "chains/*")
    chains = [measure(folder, threads) for folder in folders]
    differing = [
        c.name for c in chains if any(c.runs[s, 1].kernel != run.kernel for (s, _), run in c.runs.items())
    ]
    if differing:
        raise SystemExit(f"the output depends on the thread count: {differing}")
    figures: dict[str, object] = {
        "method": "Predicted cycles; run-time lengths are 8000. Means are geometric. Each kernel is "
        "optimized from logical.pto and from ptoas.pto, one process at a time, and times are those of whole "
        "processes.",
        "cores": os.cpu_count(),
        "kernels": len(chains),
        "speed_up": {f"from_{source}": speed_ups(chains, source) for source in inputs_of(folders[0])},
        "resources": {f"{n}_threads": resources(chains, n) for n in threads},
        "suite_in_one_process_seconds": {f"{n}_threads": whole_suite(folders, n) for n in threads},
        "scenarios": list(chains[0].ours("logical")),
        "cycles": {chain.name: row(chain) for chain in chains},
    }
    publish(options, figures)
    if not options.only:
        bars = {
            c.name: [each["default"] / c.bound for each in (c.ours("logical"), *c.baselines.values())]
            for c in chains
        }
        title = "Predicted cycles as a multiple of the lower bound (default scenario; less is better)"
        names = ["lanesmith", *(BASELINES[name] for name in chains[0].baselines)]
        options.out.with_suffix(".svg").write_text(chart(title, names, bars))


if __name__ == "__main__":
    main()
