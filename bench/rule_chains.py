#!/usr/bin/env python3
"""What the tables alone save on the chain kernels, as a share of what `optimize` saves."""

import json
import re
import tempfile
from pathlib import Path
from typing import Any

from chain_kernels import Kernel, twenty_ops
from corpus import command_line, in_parallel, lanesmith, publish, select
from stopwatch import processor

REPEATS = 5


def answer_of(*args: object) -> dict[str, Any]:
    """For a command that writes a kernel, which must be proved."""
    with tempfile.TemporaryDirectory() as scratch:
        done = lanesmith(*args, "-o", Path(scratch, "out.pto"), "--json")
    if done.returncode != 0:
        raise SystemExit(f"{args} was not proved: {done.stdout}{done.stderr}")
    answer: dict[str, Any] = json.loads(done.stdout)
    return answer


def cycles_after(*args: object) -> int:
    return int(answer_of(*args)["after"]["cycles"])


def measure(folder: Path) -> dict[str, int]:
    rewritten = answer_of("rules", "apply", folder / "ptoas.pto")
    return {
        "ptoas": rewritten["before"]["cycles"],
        "optimize": cycles_after("optimize", folder / "logical.pto"),
        "selected": cycles_after("rules", "apply", folder / "logical.pto"),
        "rewritten": rewritten["after"]["cycles"],
    }


def types_of(folder: Path) -> tuple[str, ...]:
    return tuple(sorted(set(re.findall(r"vreg<\d+x(\w+)>", (folder / "logical.pto").read_text()))))


def halves(folders: list[Path]) -> list[list[Path]]:
    """Kernels with the same set of element types go together, each set to the half that is smaller."""
    both: list[list[Path]] = [[], []]
    for types in sorted(set(map(types_of, folders))):
        min(both, key=len).extend(folder for folder in folders if types_of(folder) == types)
    return both


def learn(examples: list[Path], others: list[Path], jobs: int) -> list[int]:
    """The cycles of `others` under the rules that `examples` teach."""
    with tempfile.TemporaryDirectory() as out:
        lanesmith(
            "discover", "--from", *(folder / "ptoas.pto" for folder in examples), "--out", out
        ).check_returncode()
        table = ("--table", Path(out, "rules"))
        return in_parallel(
            lambda folder: cycles_after("rules", "apply", folder / "ptoas.pto", *table), others, jobs
        )


def share(rows: list[dict[str, int]], column: str) -> float:
    saved = sum(row["ptoas"] - row[column] for row in rows)
    return round(saved / sum(row["ptoas"] - row["optimize"] for row in rows), 3)


def milliseconds(kernel: Kernel) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "kernel.pto")
        source.write_text(kernel.text())
        seconds = min(answer_of("rules", "apply", source)["selection_seconds"] for _ in range(REPEATS))
    return round(1000 * float(seconds), 3)


def main() -> None:
    options = command_line(__doc__, "rule-chains.json").parse_args()
    folders = select(options, "chains/*")
    rows = dict(zip(folders, in_parallel(measure, folders, options.jobs), strict=True))
    first, second = halves(folders)
    for examples, others in [(first, second), (second, first)]:
        for folder, cycles in zip(others, learn(examples, others, options.jobs), strict=True):
            rows[folder]["learnt"] = cycles
    columns = list(rows[folders[0]])
    publish(
        options,
        {
            "method": "Predicted cycles; run-time lengths are 8000. Every output is proved. A share is of "
            "the cycles that optimize saves over ptoas.pto, summed over the kernels. selected is rules "
            "apply on logical.pto, and rewritten is rules apply on ptoas.pto. learnt is the same with only "
            "the rules that discover --from learns from the other half. A time is that of finding, "
            f"selecting and building a chain, at every tile width, and is the least of {REPEATS} runs.",
            "processor": processor(),
            "kernels": len(rows),
            "share": {column: share(list(rows.values()), column) for column in columns[2:]},
            "learnt_share_by_half": [share([rows[f] for f in half], "learnt") for half in (first, second)],
            "kernels_by_half": [len(first), len(second)],
            "milliseconds_for_20_ops": {
                "constant_length": milliseconds(twenty_ops(Kernel(256))),
                "run_time_length": milliseconds(twenty_ops(Kernel(256, None))),
            },
            "columns": columns,
            "cycles": {folder.name: " ".join(map(str, row.values())) for folder, row in rows.items()},
        },
    )


if __name__ == "__main__":
    main()
