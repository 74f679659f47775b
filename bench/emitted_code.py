#!/usr/bin/env python3
"""Writes the chains and the workloads as CCE and as Ascend C, and checks the code by the vendor's rules."""

import json
import random
import re
import tempfile
from collections import Counter
from pathlib import Path

from corpus import command_line, in_parallel, is_chosen, lanesmith, publish, verdict_of

FORBIDDEN = {"a 64-bit scalar": r"\bu?int64_t\b(?![>*])", "a ?:": r"\?", "an if": r"\bif \("}


def new_scopes(text: str) -> list[str]:
    """The vector scopes, without comments, and without the author's code behind a failed test."""
    text = re.sub(r"//.*", "", text)
    text = re.sub(r"\n( *)\} else \{\n.*?\n\1\}", "", text, flags=re.DOTALL)
    return [found[2] for found in re.finditer(r"\n( *)__VEC_SCOPE__\s*\{(.*?)\n\1\}", text, re.DOTALL)]


def breaches(text: str) -> list[str]:
    scopes = new_scopes(text)
    found = [
        name for name, pattern in FORBIDDEN.items() if any(re.search(pattern, scope) for scope in scopes)
    ]
    return found if scopes else ["no vector scope"]


def problems(kernel: Path, language: str, vendor: Path | None) -> list[str]:
    case = kernel.with_name("case.json")
    given = json.loads(case.read_text()) if case.exists() else {}
    ranges = [f"--arg={each}" for each in given.get("args", [])]
    options = [*given.get("options", []), *ranges]
    with tempfile.TemporaryDirectory() as folder:
        emitted = Path(folder) / "kernel.cpp"
        done = lanesmith("optimize", kernel, "--emit", language, "-o", emitted, *options)
        if done.returncode != 0:
            return ["not written: " + (done.stdout or done.stderr).partition("\n")[0]]
        found = breaches(emitted.read_text())
        findings = json.loads(lanesmith("lint", emitted, "--json", *ranges).stdout)["findings"]
        found += sorted({f"lint: {finding['check']}" for finding in findings})
        if vendor and language == "ascendc":
            verdict, reason = verdict_of(kernel, emitted, "-I", str(vendor), *options)
            reason = reason.replace(f"{vendor.resolve().parent}/", "")
            found += [f"with the vendor's headers, {verdict}: {reason}"] * (verdict != "equivalent")
    return found


def main() -> None:
    parser = command_line(__doc__, "emitted-code.json")
    parser.add_argument("--vendor-headers", type=Path, help="asc-devkit's include/, to prove against as well")
    parser.add_argument("--sample", type=int, help="take this many chains, and a quarter as many workloads")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    kernels = []
    for pattern, share in (("chains/*/logical.pto", 1), ("workloads/*/plain.cpp", 4)):
        own = [path for path in sorted(options.cases.glob(pattern)) if is_chosen(options, path)]
        count = min(len(own), options.sample // share) if options.sample else len(own)
        kernels += sorted(random.Random(options.seed).sample(own, count))
    if not kernels:
        raise SystemExit(f"no case matches in {options.cases}")
    jobs = [(kernel, language) for kernel in kernels for language in ("cce", "ascendc")]
    outcomes = in_parallel(lambda job: problems(*job, options.vendor_headers), jobs, options.jobs)
    publish(
        options,
        {
            "kernels": Counter(kernel.parents[1].name for kernel in kernels),
            "seed": options.seed if options.sample else None,
            "vendor_headers": options.vendor_headers is not None,
            "outputs": len(jobs),
            "clean": sum(not found for found in outcomes),
            "problems": {
                f"{kernel.parent.name} as {language}": found
                for (kernel, language), found in zip(jobs, outcomes, strict=True)
                if found
            },
        },
    )


if __name__ == "__main__":
    main()
