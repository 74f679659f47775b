#!/usr/bin/env python3
"""Verifies seeded random pairs of kernels, and counts the verdicts that concrete runs show to be false."""

import argparse
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from corpus import BINARY, ROOT, publish
from differential.trial import Examiner, Outcome


def tally(words: Iterable[str]) -> dict[str, int]:
    return dict(Counter(words).most_common())


def kind_of(outcome: Outcome) -> str:
    return f"{outcome.verdict}, but {re.split(r' [(]|, with', outcome.offence)[0]}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", type=int, help="take only these seeds, and write no result")
    parser.add_argument("--pairs", type=int, default=5000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--binary", type=Path, default=BINARY)
    parser.add_argument("--timeout", type=float, default=5, help="seconds for each command")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument(
        "--offenders", type=Path, default=BINARY.parent / "offenders", help="for their case folders"
    )
    parser.add_argument("--out", type=Path, default=ROOT / "results" / "false-verdicts.json")
    options = parser.parse_args()

    seeds = options.only or range(options.first, options.first + options.pairs)
    outcomes = []
    with ProcessPoolExecutor(options.jobs) as pool:
        for outcome in pool.map(Examiner(options.binary, options.timeout, options.offenders), seeds):
            outcomes.append(outcome)
            if outcome.offence:
                print(f"seed {outcome.seed}: {outcome.verdict}, but {outcome.offence}", file=sys.stderr)
    offences = [each for each in outcomes if each.offence]
    figures: dict[str, object] = {
        "pairs": len(outcomes),
        "first_seed": seeds[0],
        "timeout": options.timeout,
        "verdicts": tally(each.verdict for each in outcomes),
        "false_proofs": sum(each.verdict == "equivalent" for each in offences),
        "wrong_answers": tally(map(kind_of, offences)),
        "wrong_seeds": [each.seed for each in offences],
        "witnesses_not_judged": sum(not each.judged for each in outcomes),
        "undecided": tally(each.reason for each in outcomes if each.reason),
    }
    publish(options, figures)
    return 1 if offences else 0


if __name__ == "__main__":
    sys.exit(main())
