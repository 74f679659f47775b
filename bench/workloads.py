#!/usr/bin/env python3
"""Optimizes whole real kernels, and compares their predicted cycles with those of the model-tuned forms."""

import json
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chart import chart
from corpus import command_line, in_parallel, lanesmith, publish, select
from stopwatch import Timed, processor, timed

Cycles = dict[str, int]


@dataclass
class Run:
    answer: dict[str, Any]
    kernel: bytes
    process: Timed

    @property
    def cycles(self) -> int:
        return int(self.answer["after"]["cycles"])

    @property
    def capabilities(self) -> list[str]:
        return sorted({step["capability"] for step in self.answer["transformations"]})


@dataclass
class Workload:
    name: str
    plain: Cycles
    expert: Cycles
    ours: Cycles
    runs: dict[int, Run]  # By thread count.
    without: dict[str, int]  # The cycles without each capability that it uses.


def as_arguments(values: list[str]) -> list[str]:
    return [word for value in values for word in ("--arg", value)]


def optimize(folder: Path, out: Path, *extra: object) -> Run:
    """Exit code 0 means that the output is proved, over the ranges of the case."""
    case = json.loads((folder / "case.json").read_text())
    options = [*case["options"], *as_arguments(case["args"]), *extra]
    process = timed("optimize", folder / "plain.cpp", "-o", out, "--json", *options)
    return Run(json.loads(process.output), out.read_bytes(), process)


def measure(folder: Path, threads: list[int], ablate: bool) -> Workload:
    sizes = as_arguments(json.loads((folder / "case.json").read_text())["cost_args"])

    def cycles_of(kernel: Path) -> Cycles:
        scenarios: Cycles = json.loads(lanesmith("cost", kernel, "--json", *sizes).stdout)["scenarios"]
        return scenarios

    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "out.cpp")
        runs = {n: optimize(folder, out, "--jobs", n) for n in threads}
        ours = cycles_of(out)
        used = runs[1].capabilities if ablate else []
        ablated = in_parallel(
            lambda name: optimize(folder, out.with_stem(name), "--without", name, "--jobs", 1),
            used,
            max(threads),
        )
        without = {name: run.cycles for name, run in zip(used, ablated, strict=True)}
    if len({run.kernel for run in runs.values()}) > 1:
        raise SystemExit(f"{folder.name}: the output depends on the thread count")
    plain, expert = (cycles_of(folder / name) for name in ("plain.cpp", "expert.cpp"))
    return Workload(folder.name, plain, expert, ours, runs, without)


def mean(ratios: list[float]) -> float:
    return round(statistics.geometric_mean(ratios), 3)


def resources(runs: list[Timed]) -> dict[str, float]:
    return {
        "median_cpu_seconds": round(statistics.median(run.cpu_seconds for run in runs), 2),
        "most_cpu_seconds": round(max(run.cpu_seconds for run in runs), 2),
        "median_seconds": round(statistics.median(run.seconds for run in runs), 2),
        "total_seconds": round(sum(run.seconds for run in runs), 1),
        "most_megabytes": round(max(run.megabytes for run in runs)),
    }


def row(workload: Workload) -> dict[str, object]:
    """Cycles are listed in the order of `scenarios`, on one line."""
    columns = {"plain": workload.plain, "expert": workload.expert, "lanesmith": workload.ours}
    return {name: " ".join(map(str, cycles.values())) for name, cycles in columns.items()} | {
        "capabilities": " ".join(workload.runs[1].capabilities),
        "dropped_candidates": len(workload.runs[1].answer["rejected"]),
        "cpu_seconds": round(workload.runs[1].process.cpu_seconds, 1),
    }


def main() -> None:
    parser = command_line(__doc__, "workloads.json")
    parser.add_argument(
        "--no-ablation", action="store_true", help="do not switch off each capability in turn"
    )
    options = parser.parse_args()
    threads = sorted({1, min(options.jobs, 2)})
    kernels = [measure(folder, threads, not options.no_ablation) for folder in select(options, "workloads/*")]
    scenarios = list(kernels[0].plain)
    behind = {k.name: round(k.ours["default"] / k.expert["default"], 3) for k in kernels}
    figures: dict[str, object] = {
        "method": "Predicted cycles at each case's cost_args. Means are geometric. The expert kernels are "
        "model-tuned. A capability is switched off only for the kernels whose output uses it. Times are "
        "those of whole processes, proof included.",
        "processor": processor(),
        "kernels": len(kernels),
        "speed_up": {s: mean([k.plain[s] / k.ours[s] for k in kernels]) for s in scenarios},
        "expert_speed_up": {s: mean([k.plain[s] / k.expert[s] for k in kernels]) for s in scenarios},
        "cycles_over_expert": dict(sorted(behind.items(), key=lambda item: -item[1])),
        "speed_up_without": {
            name: mean([k.plain["default"] / k.without.get(name, k.ours["default"]) for k in kernels])
            for name in sorted({name for k in kernels for name in k.without})
        },
        "resources": {f"{n}_threads": resources([k.runs[n].process for k in kernels]) for n in threads},
        "scenarios": scenarios,
        "cycles": {k.name: row(k) for k in kernels},
    }
    publish(options, figures)
    if not options.only:
        gains = {
            k.name: [max(k.plain["default"] / c["default"], 1) for c in (k.ours, k.expert)] for k in kernels
        }
        title = "Predicted speed-up over the plain kernel (default scenario; more is better)"
        options.out.with_suffix(".svg").write_text(chart(title, ["lanesmith", "model-tuned expert"], gains))


if __name__ == "__main__":
    main()
