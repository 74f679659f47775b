#!/usr/bin/env python3
"""Patches a copy of an operator library with `scan --optimize`, and scans the patched copy again."""

import argparse
import json
import math
import random
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from corpus import BINARY, ROOT, publish

STEPS = (1.02, 1.1, 1.25, 1.5, 2, 3)
Entry = dict[str, Any]


def git(folder: Path, *args: str) -> str:
    done = subprocess.run(["git", "-C", str(folder), *args], capture_output=True, text=True, check=True)
    return done.stdout.strip()


def scan(folder: Path, files: list[str], *options: str) -> list[Entry]:
    done = subprocess.run(
        [BINARY, "scan", *files, "--json", *options], cwd=folder, stdout=subprocess.PIPE, check=False
    )
    if done.returncode not in (0, 1, 3):
        raise SystemExit(f"scan ended with {done.returncode}")
    functions: list[Entry] = json.loads(done.stdout)["functions"]
    return functions


def findings_of(functions: list[Entry]) -> set[tuple[str, str, str]]:
    return {
        (each["file"], each["name"], finding["check"]) for each in functions for finding in each["findings"]
    }


def new_findings(before: list[Entry], after: list[Entry]) -> dict[str, object]:
    """A check that ran out of time may get further in the second scan, whatever the patch did."""
    cut_short = {(each["file"], each["name"]) for each in before if each["status"] == "unknown"}
    new = sorted(findings_of(after) - findings_of(before))
    return {
        "new_findings": [each for each in new if each[:2] not in cut_short],
        "findings_where_the_first_scan_was_undecided": [each for each in new if each[:2] in cut_short],
    }


def count_read(functions: list[Entry]) -> int:
    return sum(each["status"] != "unread" for each in functions)


def cause(reason: str) -> str:
    return re.sub(r"(not proved: \w+|cannot be read).*", r"\1", reason, flags=re.DOTALL)


def figures_of(before: list[Entry], after: list[Entry]) -> dict[str, object]:
    faster = sorted((each for each in before if each["diff"]), key=lambda each: -each["speedup"])
    gains = [each["speedup"] for each in faster]
    instances = [one for each in faster for one in each["optimized"] if "speedup" in one]
    return {
        "functions": len(before),
        "patched": len(faster),
        "at_least": {f"{step}x": sum(gain >= step for gain in gains) for step in STEPS},
        "at_least_1.1x_for_guessed_types": sum(each["guessed"] and each["speedup"] >= 1.1 for each in faster),
        "geometric_mean_of_patched": round(math.prod(gains) ** (1 / len(gains)), 2) if gains else None,
        "slower_under_some_scenario": sum(one["least_speedup"] < 1 for one in instances),
        "unchanged": dict(
            Counter(cause(each["unchanged"]) for each in before if not each["diff"]).most_common()
        ),
        "read": {"before": count_read(before), "after": count_read(after)},
        **new_findings(before, after),
        "gains": {f"{each['file']}:{each['line']}": each["speedup"] for each in faster},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="a Git repository, which is not changed")
    parser.add_argument("--sample", type=int, help="take this many of the files that have vector functions")
    parser.add_argument("--budget", type=float, default=60, help="seconds to speed up one function")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--keep", type=Path, help="a folder for the copy, the patch and the cache, to resume from"
    )
    parser.add_argument("--scan-option", action="append", default=[], help="such as --scan-option=--jobs=2")
    parser.add_argument("--out", type=Path, default=ROOT / "results" / "library-patch.json")
    options = parser.parse_args()
    options.only = []

    files = git(
        options.library, "grep", "-lE", "__VEC_SCOPE__|__simd_vf__", "--", "*.h", "*.cpp"
    ).splitlines()
    chosen = random.Random(options.seed).sample(files, len(files))[: options.sample]
    work = (options.keep or Path(tempfile.mkdtemp())).resolve()
    copy, patch = work / "library", work / "faster.diff"
    if not copy.exists():
        git(options.library, "clone", "--quiet", "--shared", ".", str(copy))
    git(copy, "checkout", "--quiet", ".")
    shared = [f"--cache={work / 'cache'}", *options.scan_option]
    patching = ["--optimize", f"--optimize-budget={options.budget}", f"--patch={patch}"]
    before = scan(copy, chosen, *patching, f"--report={work / 'scan.html'}", *shared)
    (work / "scan.json").write_text(json.dumps(before))
    git(copy, "apply", "--allow-empty", str(patch))
    after = scan(copy, chosen, *shared)
    sample = {
        "commit": git(copy, "rev-parse", "--short=9", "HEAD"),
        "files": len(chosen),
        "of_files": len(files),
        "optimize_budget": options.budget,
    }
    publish(
        options, {**sample, "seed": options.seed, "options": options.scan_option, **figures_of(before, after)}
    )
    if not options.keep:
        shutil.rmtree(work)


if __name__ == "__main__":
    main()
