#!/usr/bin/env python3
"""Scans the kernels that changed between two Git revisions, and verifies each against its old version."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCES = ["*.h", "*.hpp", "*.cpp", "*.cc", "*.cce", "*.asc"]
DIFFERENT, BAD_INPUT = 1, 2


def export(revision: str, folder: Path) -> Path:
    """The whole tree, because a kernel includes headers that did not change."""
    folder.mkdir()
    with subprocess.Popen(["git", "archive", revision], stdout=subprocess.PIPE) as archive:
        subprocess.run(["tar", "-x", "-C", folder], stdin=archive.stdout, check=True)
    if archive.returncode != 0:
        sys.exit(BAD_INPUT)
    return folder


def changed_files(base: str, new: str, kinds: str) -> list[str]:
    command = ["git", "diff", "-z", "--name-only", "--no-renames", f"--diff-filter={kinds}", base, new]
    done = subprocess.run([*command, "--", *SOURCES], stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        sys.exit(BAD_INPUT)
    return [f"./{name}" for name in done.stdout.split("\0") if name]


def lanesmith(tree: Path, *arguments: str | Path, capture: bool = False) -> subprocess.CompletedProcess[str]:
    stdout = subprocess.PIPE if capture else None
    return subprocess.run(
        ["lanesmith", *arguments, "-I", "."], cwd=tree, stdout=stdout, text=True, check=False
    )


def functions_of(tree: Path, file: str) -> set[str]:
    answer = json.loads(lanesmith(tree, "scan", file, "--json", capture=True).stdout)
    return {entry["function"] for entry in answer.get("functions", []) if entry["status"] != "unread"}


def count_differences(old: Path, new: Path, file: str, seconds: str) -> int:
    differences = 0
    for function in sorted(functions_of(old, file) & functions_of(new, file)):
        print(f"{file}: {function}: ", end="", flush=True)
        done = lanesmith(
            new, "verify", old / file, file, "--function", function, "--infer", "--timeout", seconds
        )
        differences += done.returncode == DIFFERENT
    return differences


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base", help="the revision to compare with")
    parser.add_argument("new", nargs="?", default="HEAD", help="the revision to check (default: HEAD)")
    parser.add_argument(
        "--allow-changes", action="store_true", help="a changed result is reported, and passes"
    )
    parser.add_argument("--sarif", type=Path, help="also write the findings to this file")
    parser.add_argument("--timeout", default="60", metavar="SECONDS", help="for each comparison")
    options = parser.parse_args()
    files = changed_files(options.base, options.new, "AM")
    if not files:
        return 0
    with tempfile.TemporaryDirectory() as folder:
        old, new = export(options.base, Path(folder, "base")), export(options.new, Path(folder, "new"))
        sarif = ["--sarif", options.sarif.resolve()] if options.sarif else []
        scanned = lanesmith(new, "scan", *files, *sarif).returncode
        modified = changed_files(options.base, options.new, "M")
        differences = sum(count_differences(old, new, file, options.timeout) for file in modified)
    if scanned in (DIFFERENT, BAD_INPUT):
        return scanned
    return DIFFERENT if differences and not options.allow_changes else 0


if __name__ == "__main__":
    sys.exit(main())
