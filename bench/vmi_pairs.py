#!/usr/bin/env python3
"""Verifies each of upstream's VMI test kernels against what its compiler makes of it."""

import json
from collections import Counter
from pathlib import Path

from corpus import command_line, in_parallel, publish, select, verdict_of

TIMEOUT = 60


def judge(lowered: Path) -> tuple[str, str]:
    """The verdict and its reason, with no assumption if that proves the pair, or else with reordering."""
    case = json.loads(lowered.with_name("case.json").read_text())
    arguments = (lowered.with_name("kernel.pto"), lowered)
    options = ["--function", case["function"], "--timeout", str(TIMEOUT)]
    verdict, reason = verdict_of(*arguments, *options)
    if verdict != "equivalent":
        verdict, reason = verdict_of(*arguments, *options, "--allow-reorder")
        verdict = "equivalent with reordering" if verdict == "equivalent" else verdict
    return verdict, reason.replace(f"{lowered.parent}/", "")


def main() -> None:
    options = command_line(__doc__, "vmi-pairs.json").parse_args()
    pairs = select(options, "conformance/vmi/*/lowered.pto")
    outcomes = dict(zip(pairs, in_parallel(judge, pairs, options.jobs), strict=True))
    figures: dict[str, object] = {
        "pairs": len(pairs),
        "verdicts": dict(Counter(verdict for verdict, _ in outcomes.values()).most_common()),
        "unproved": {
            pair.parent.name: f"{verdict}: {reason}"
            for pair, (verdict, reason) in outcomes.items()
            if not verdict.startswith("equivalent")
        },
    }
    publish(options, figures)


if __name__ == "__main__":
    main()
