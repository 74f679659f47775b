#!/usr/bin/env python3
"""Scans operator libraries as they are, and counts what is read and decided, with the causes of the rest."""

import argparse
import json
import re
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

from corpus import ROOT, publish
from stopwatch import processor, timed

COMMONEST = 15
Entry = dict[str, Any]


def cause(reason: str) -> str:
    """The reason without its place, its names and its numbers."""
    text = re.sub(r"^\S+:\d+(:\d+)?: ", "", reason.partition("\n")[0])
    return re.sub(r"\d+", "N", re.sub(r"'[^']*'|`[^`]*`", "X", text))[:70]


def causes(functions: list[Entry], status: str) -> dict[str, int]:
    counts = Counter(cause(each["reason"]) for each in functions if each["status"] == status)
    commonest = dict(counts.most_common(COMMONEST))
    return commonest | {"others": counts.total() - sum(commonest.values())}


def name_of(library: Path) -> str:
    """With the name of its checkout, if it is a folder in one."""
    top = subprocess.check_output(["git", "-C", library, "rev-parse", "--show-toplevel"], text=True)
    return str(library.relative_to(Path(top.strip()).parent))


def measure(library: Path, shard: str, keep: Path | None) -> dict[str, object]:
    process = timed("scan", library, "--json", "--no-cache", "--shard", shard, expect=(0, 1, 3))
    if keep:
        (keep / f"{library.name}.json").write_bytes(process.output)
    answer = json.loads(process.output)
    functions, counts = answer["functions"], answer["counts"]
    commit = subprocess.check_output(["git", "-C", library, "rev-parse", "--short=9", "HEAD"], text=True)
    found = Counter(f"{one['severity']} {one['check']}" for each in functions for one in each["findings"])
    return {
        "commit": commit.strip(),
        "shard": shard,
        "functions": len(functions),
        "read_percent": round(100 * (1 - counts["unread"] / len(functions)), 1),
        "decided_percent": round(100 * (counts["clean"] + counts["findings"]) / len(functions), 1),
        "statuses": counts,
        "seconds": round(process.seconds),
        "megabytes_of_largest_process": round(process.megabytes),
        "findings": dict(found.most_common()),
        "unread": causes(functions, "unread"),
        "unknown": causes(functions, "unknown"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("libraries", nargs="+", type=Path, help="Git checkouts, or folders in them")
    parser.add_argument("--shard", default="1/1", help="scan only this share of each library")
    parser.add_argument("--keep", type=Path, help="a folder for the whole answer of each scan")
    parser.add_argument("--out", type=Path, default=ROOT / "results" / "scan.json")
    options = parser.parse_args()
    options.only = []
    libraries = {
        name_of(each): measure(each, options.shard, options.keep)
        for each in map(Path.resolve, options.libraries)
    }
    method = "`lanesmith scan` with no cache, on all cores, with the default budget for each function."
    publish(options, {"method": method, "processor": processor(), "libraries": libraries})


if __name__ == "__main__":
    main()
