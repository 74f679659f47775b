#!/usr/bin/env python3
"""Runs upstream's test kernels with `lanesmith run`, and compares what they write with the expected bytes."""

import json
import math
import struct
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from corpus import command_line, in_parallel, lanesmith, publish, select

CODES = {
    "f16": "e",
    "f32": "f",
    "i8": "b",
    "u8": "B",
    "i16": "h",
    "u16": "H",
    "i32": "i",
    "u32": "I",
    "i64": "q",
}


def agrees(check: dict[str, Any], expected: bytes, actual: bytes) -> bool:
    """Whether two elements with different bits count as equal."""
    (want,), (got,) = (struct.unpack("<" + CODES[check["dtype"]], data) for data in (expected, actual))
    if math.isnan(want) or math.isnan(got):
        return bool(check.get("equal_nan")) and math.isnan(want) and math.isnan(got)
    if check["atol"] == 0 and check["rtol"] == 0:
        return bool(check.get("equal_zero_sign")) and want == got
    return math.isfinite(got) and bool(abs(want - got) <= check["atol"] + check["rtol"] * abs(got))


def mismatch(check: dict[str, Any], expected: bytes, actual: bytes) -> str | None:
    size = struct.calcsize(CODES[check["dtype"]])
    indices = [
        i for start, count in check.get("select", [[0, check["count"]]]) for i in range(start, start + count)
    ]
    if len(actual) < (max(indices) + 1) * size:
        return f"argument {check['arg']} holds only {len(actual)} bytes"
    pairs = ((i, expected[i * size : (i + 1) * size], actual[i * size : (i + 1) * size]) for i in indices)
    wrong = [(i, want, got) for i, want, got in pairs if want != got and not agrees(check, want, got)]
    if not wrong:
        return None
    i, want, got = wrong[0]
    return (
        f"{len(wrong)} of {len(indices)} elements of argument {check['arg']} differ: "
        f"element {i} is 0x{got[::-1].hex()}, not 0x{want[::-1].hex()}"
    )


def failure(kernel: Path) -> str | None:
    """Why `kernel` fails the checks in the case.json beside it, or None if it passes them."""
    folder = kernel.parent
    case = json.loads((folder / "case.json").read_text())
    options = ["--function", case["function"], "--blocks", case["blocks"], "--lenient"]
    for position, given in enumerate(case["args"]):
        value = f"@{folder / given['file']}" if "file" in given else given["value"]
        options += ["--arg", f"{position}={value}"]
    with tempfile.TemporaryDirectory() as scratch:
        saved = {check["arg"]: Path(scratch, str(check["arg"])) for check in case["checks"]}
        for position, path in saved.items():
            options += ["--save", f"{position}={path}"]
        done = lanesmith("run", kernel, *options)
        if done.returncode != 0:
            errors = [line for line in done.stderr.splitlines() if "error" in line] or [done.stderr]
            return errors[0].replace(f"{folder}/", "")
        for check in case["checks"]:
            expected = (folder / check["expected"]).read_bytes()
            if why := mismatch(check, expected, saved[check["arg"]].read_bytes()):
                return why
    return None


def main() -> None:
    options = command_line(__doc__, "conformance.json").parse_args()
    kernels = select(options, "conformance/*/*/*.pto")
    failures = dict(zip(kernels, in_parallel(failure, kernels, options.jobs), strict=True))

    def group(kernel: Path) -> str:
        return "vmi, lowered" if kernel.stem == "lowered" else kernel.parts[-3]

    passed = Counter(group(kernel) for kernel, why in failures.items() if why is None)
    totals = Counter(map(group, kernels))
    figures: dict[str, object] = {
        "folders": {name: f"{passed[name]} of {total}" for name, total in sorted(totals.items())},
        "failures": {"/".join(kernel.parts[-3:]): why for kernel, why in failures.items() if why},
    }
    publish(options, figures)


if __name__ == "__main__":
    main()
