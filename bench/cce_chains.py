#!/usr/bin/env python3
"""Optimizes each chain kernel to CCE, and proves the file that was written against the logical kernel."""

import tempfile
from collections import Counter
from pathlib import Path

from corpus import command_line, in_parallel, lanesmith, publish, select, verdict_of


def outcome(kernel: Path) -> tuple[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        emitted = Path(folder) / "kernel.cpp"
        done = lanesmith("optimize", kernel, "--emit", "cce", "-o", emitted)
        if done.returncode != 0:
            return "not optimized", done.stderr.partition("\n")[0]
        return verdict_of(kernel, emitted)


def main() -> None:
    options = command_line(__doc__, "cce-chains.json").parse_args()
    kernels = select(options, "chains/*/logical.pto")
    outcomes = in_parallel(outcome, kernels, options.jobs)
    unproved = {
        kernel.parent.name: f"{verdict}: {reason}"
        for kernel, (verdict, reason) in zip(kernels, outcomes, strict=True)
        if verdict != "equivalent"
    }
    verdicts = Counter(verdict for verdict, _ in outcomes)
    publish(options, {"kernels": len(kernels), "verdicts": verdicts, "unproved": unproved})


if __name__ == "__main__":
    main()
