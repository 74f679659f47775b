#!/usr/bin/env python3
"""Regenerates the catalog from a cold cache, checks it, and records its size and both times."""

import json
import os
import platform
import re
from collections.abc import Sequence
from typing import Any

from corpus import ROOT
from stopwatch import Timed, timed

CATALOG = ROOT / "rules" / "catalog.json"
PAGE = ROOT / "docs" / "rules.md"
THREADS = 2
LANES = (64, 128, 256, 512)

# The dense rows of PTOAS 0.60's VMILayoutSupport.cpp with elements of up to 32 bits. Each holds both ways.
# Narrow bits, wide bits, narrow layout, wide layout; for any lane count.
PTOAS_CASTS = [
    (16, 16, "c", "c"),
    *[
        (bits, 2 * bits, *pair)
        for bits in (8, 16)
        for pair in [("c", "d(2)"), ("ls(2)", "c"), ("d(2)", "d(4)")]
    ],
    *[(8, 32, *pair) for pair in [("c", "d(4)"), ("ls(2)", "d(2)"), ("ls(4)", "c")]],
]
# Bits, lane counts, two layouts.
PTOAS_LAYOUTS: list[tuple[int, Sequence[int], str, str]] = [
    (16, [256], "c", "d(2)"),
    (32, [128, 256], "c", "d(2)"),
    (32, [256], "c", "d(4)"),
    (32, [256, 512], "d(2)", "d(4)"),
    (8, LANES, "c", "ls(2)"),
    (16, LANES, "c", "ls(2)"),
    (8, LANES, "c", "ls(4)"),
]


Shape = tuple[object, ...]


def ptoas_keys() -> set[Shape]:
    rows: list[tuple[str, int, int, Sequence[int], str, str]] = [
        ("cast", a, b, LANES, x, y) for a, b, x, y in PTOAS_CASTS
    ]
    rows += [("layout", bits, bits, lanes, x, y) for bits, lanes, x, y in PTOAS_LAYOUTS]
    return {
        key
        for operation, a, b, lanes, x, y in rows
        for n in lanes
        for key in [(operation, a, b, n, x, y), (operation, b, a, n, y, x)]
    }


def width(element: str) -> int:
    """Packed pairs count whole."""
    return int(re.findall(r"\d+", element)[0]) * (2 if element.endswith("x2") else 1)


def shape(key: dict[str, Any]) -> Shape:
    """A key as PTOAS's tables have it: by width, not by type."""
    first = key["types"][0]
    pair = (first, first) if isinstance(first, str) else (first["from"], first["to"])
    widths = [width(name) for name in pair]
    return (key["operation"], *widths, key["lanes"], key["source"], key["result"])


def with_layouts(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A general rule holds in any layout, and its key names none."""
    return [entry for entry in entries if "parameters" not in entry["key"]]


def figures(table: dict[str, Any], census: dict[str, int]) -> dict[str, str]:
    """The rows of the manual's table, by their first cell."""
    shapes = {shape(rule["key"]) for rule in with_layouts(table["rules"])}
    in_registers = {key for key in shapes if "memory" not in key}
    counts = {
        "Rules": census["rules"],
        "Rewrites among them": sum("match_cost" in rule for rule in table["rules"]),
        "Lane-wise rules among them": sum(rule["key"]["operation"] == "lanewise" for rule in table["rules"]),
        "Instances, each proved": census["instances"],
        "Distinct instruction sequences": census["sequences"],
        "Keys of PTOAS's cast and `ensure_layout` tables": len(ptoas_keys()),
        "Of those, covered": len(ptoas_keys() & shapes),
        "Cast and layout keys added": len(in_registers - ptoas_keys()),
        "Entries under `unsolved`": census["unsolved"],
    }
    return {name: f"| {name} | {count:,} |" for name, count in counts.items()}


def seconds(run: Timed) -> dict[str, float]:
    return {"wall": round(run.seconds, 1), "cpu": round(run.cpu_seconds, 1)}


def main() -> None:
    discover = timed("discover", "--out", ROOT, "--no-cache", "--jobs", THREADS)
    check = timed("rules", "check", CATALOG, "--json", "--jobs", THREADS)
    page = PAGE.read_text()
    for name, row in figures(json.loads(CATALOG.read_text()), json.loads(check.output)).items():
        page = re.sub(rf"^\| {re.escape(name)} \|.*", row, page, flags=re.MULTILINE)
        print(row)
    PAGE.write_text(page)
    times = {
        "version": 1,
        "machine": platform.machine(),
        "threads": THREADS,
        "load_average": round(os.getloadavg()[0], 1),
        "discover_seconds": seconds(discover),
        "check_seconds": seconds(check),
    }
    (ROOT / "results" / "catalog-times.json").write_text(json.dumps(times, indent=1) + "\n")
    print(times)


if __name__ == "__main__":
    main()
