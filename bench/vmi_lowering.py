#!/usr/bin/env python3
"""Lowers upstream's and the generated VMI kernels, and compares their predicted cycles with PTOAS's."""

import json
import statistics
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from corpus import command_line, in_parallel, is_chosen, lanesmith, publish

Cycles = dict[str, int]
TIMEOUT = 120


@dataclass
class Kernel:
    name: str
    logical: Path
    ptoas: Path | None  # None where PTOAS has no lowering.
    function: list[str] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)


@dataclass
class Outcome:
    ours: Cycles | None = None
    ptoas: Cycles | None = None
    refusal: str = ""


def generated(cases: Path) -> list[Kernel]:
    return [
        Kernel(logical.parent.name, logical, logical.with_name("ptoas.pto"), assumptions=["--nans-equal"])
        for logical in sorted(cases.glob("generated/*/logical.pto"))
    ]


def upstream(cases: Path) -> list[Kernel]:
    return [
        Kernel(
            case.parent.name,
            case.with_name("kernel.pto"),
            next(case.parent.glob("lowered.pto"), None),
            ["--function", json.loads(case.read_text())["function"]],
        )
        for case in sorted(cases.glob("conformance/vmi/*/case.json"))
    ]


def lower(kernel: Kernel) -> Outcome:
    options = [*kernel.function, *kernel.assumptions, "--json", "--timeout", TIMEOUT]
    with tempfile.TemporaryDirectory() as scratch:
        done = lanesmith("optimize", kernel.logical, "-o", Path(scratch, "out.pto"), *options)
    answer = json.loads(done.stdout)
    if done.returncode != 0:
        why = answer.get("error") or answer.get("message") or answer["verdict"]
        return Outcome(refusal=why.replace(f"{kernel.logical.parent}/", "").partition("\n")[0])
    ours = answer["after"]["scenarios"]
    if kernel.ptoas is None or lanesmith("verify", kernel.logical, kernel.ptoas, *options).returncode == 1:
        return Outcome(ours)
    theirs = json.loads(lanesmith("cost", kernel.ptoas, *kernel.function, "--json").stdout)
    return Outcome(ours, theirs.get("scenarios"))


def summarize(outcomes: dict[str, Outcome]) -> dict[str, object]:
    pairs = {name: (o.ours, o.ptoas) for name, o in outcomes.items() if o.ours and o.ptoas}
    ratios = {name: ours["default"] / theirs["default"] for name, (ours, theirs) in pairs.items()}
    return {
        "kernels": len(outcomes),
        "lowered": sum(outcome.ours is not None for outcome in outcomes.values()),
        "compared": len(pairs),
        "speed_up_over_ptoas": {
            s: round(statistics.geometric_mean(theirs[s] / ours[s] for ours, theirs in pairs.values()), 3)
            for s in next(iter(pairs.values()), ({}, {}))[0]
        },
        "over_4_percent_slower": {name: round(ratio, 2) for name, ratio in ratios.items() if ratio > 1.04},
        "not_lowered": {name: outcome.refusal for name, outcome in outcomes.items() if outcome.refusal},
    }


def main() -> None:
    options = command_line(__doc__, "vmi-lowering.json").parse_args()
    figures: dict[str, object] = {
        "method": "Predicted cycles. Means are geometric. The generated kernels are lowered under "
        "--nans-equal. A kernel counts as lowered if the output is proved. PTOAS lowerings that `verify` "
        "refutes are not compared."
    }
    for group, kernels in {
        "generated": generated(options.cases),
        "upstream": upstream(options.cases),
    }.items():
        chosen = [kernel for kernel in kernels if is_chosen(options, kernel.logical)]
        outcomes = in_parallel(lower, chosen, options.jobs)
        figures[group] = summarize({kernel.name: o for kernel, o in zip(chosen, outcomes, strict=True)})
    publish(options, figures)


if __name__ == "__main__":
    main()
