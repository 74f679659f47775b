#!/usr/bin/env python3
"""Compares `lanesmith run` with the vendor's table of boundary values, in both of its modes."""

import argparse
import json
import math
import os
import re
import tempfile
from collections import Counter, defaultdict
from decimal import Decimal
from pathlib import Path

from boundary_table import FORMATS, Case, Format, read_cases
from corpus import ROOT, in_parallel, lanesmith, publish

# Bit 60 lets CTRL decide. Bits 48 and 59 turn saturation off, and bit 53 turns it on for integer arithmetic.
CTRL = {False: 1 << 60 | 1 << 59 | 1 << 48, True: 1 << 60 | 1 << 53}
ERRATA = Path(__file__).with_name("boundary_errata.json")

# The registers a, b and c hold the operands in every lane, and s and t point at the first two.
CALLS = {
    **{name: f"v{name.lower()}(y, a, all)" for name in ("Exp", "Ln", "Neg", "Abs", "Sqrt", "Relu")},
    **{
        name: f"v{name.lower()}(y, a, b, all)" for name in ("Prelu", "Add", "Sub", "Mul", "Div", "Max", "Min")
    },
    **{name: f"v{name.lower()}(y, a, *t, all)" for name in ("Adds", "Muls", "Maxs", "Mins")},
    "Log": "vln(y, a, all)",
    "LeakyRelu": "vlrelu(y, a, *t, all)",
    "AddC": "vaddcs(p, y, a, b, pset_b8(PAT_ALLF), all)",
    "SubC": "vsubcs(p, y, a, b, all, all)",
    "Mull low": "vmull(y, c, a, b, all)",
    "Mull high": "vmull(c, y, a, b, all)",
    "Axpy": "y = c; vaxpy(y, a, *t, all)",
    "MulDstAdd": "y = c; vmadd(y, a, b, all)",
    "MulAddDst": "y = c; vmula(y, a, b, all)",
    "AbsSub": "vabsdif(y, a, b, all)",
    "ExpSub": "vexpdif(y, a, b, all, PART_EVEN)",
    "MulsCast": "vmulscvt(y, a, *t, all, PART_EVEN)",
    "Truncate": "vtrc(y, a, ROUND_R, all)",
    "Arange": "vci(y, *s, INC_ORDER)",
    "PairReduceElem sum": "vcpadd(y, a, all)",
}
for kind, stem in {"max": "max", "min": "min", "sum": "add"}.items():
    CALLS |= {f"Reduce {kind}": f"vc{stem}(y, a, all)", f"ReduceDataBlock {kind}": f"vcg{stem}(y, a, all)"}
for test in ("eq", "ne", "lt", "le", "gt", "ge"):
    CALLS[f"Compare {test}"] = f"vcmp_{test}(p, a, b, all); vdup(y, 1, p)"
    CALLS[f"Compares {test}"] = f"vcmps_{test}(p, a, *t, all); vdup(y, 1, p)"
WITHIN_ONE_ULP = ("Exp", "Ln", "Log", "Sqrt", "Div", "ExpSub")

KERNEL = """void kernel(__ubuf__ uint8_t* in, __ubuf__ uint8_t* out, uint16_t n) {{
  __VEC_SCOPE__ {{
    vector_bool all = pset_b8(PAT_ALL), p;
    vector_{source.vector} a, b, c;
    vector_{result.vector} y;
    for (uint16_t i = 0; i < n; ++i, in += 768, out += 256) {{
      vlds(a, in, 0, NORM), vlds(b, in, 256, NORM), vlds(c, in, 512, NORM);
      auto *s = (__ubuf__ {source.scalar}*)in, *t = (__ubuf__ {source.scalar}*)(in + 256);
      {call};
      vsts((vector_u8&)y, out, 0, NORM_B8, all);
    }}
  }}
}}"""
CASES_PER_RUN = 256


def conversion(source: Format, result: Format) -> str:
    narrows = result.bits < source.bits
    rounds = (narrows or result.bits == source.bits or not result.exponent) if source.exponent else False
    rounds |= not source.exponent and result.exponent > 0 and result.bits <= source.bits
    pair = f"{source.vector}2{result.vector}".replace("s4x2", "s4")
    saturates = (narrows or rounds) and (source.exponent or not result.exponent)
    saturates = saturates and pair not in ("f162s32", "f162bf16") and not result.vector.startswith("f4")
    ratio = max(source.bits, result.bits) // min(source.bits, result.bits)
    options = ["ROUND_R"] * rounds + ["RS_DISABLE"] * bool(saturates)
    options += {1: [], 2: ["PART_EVEN"], 4: ["PART_P0"]}[ratio]
    name = f"vcvt_{pair}" if "s4x2" in (source.vector, result.vector) else "vcvt"
    return f"{name}({', '.join(['y, a, all', *options])})"


def call_of(case: Case) -> str | None:
    """Nothing for what the vendor's library computes with several instructions."""
    if case.source not in FORMATS or case.result not in FORMATS:
        return None
    if case.operation == "Cast":
        return conversion(FORMATS[case.source], FORMATS[case.result])
    return None if case.source == "int64_t" else CALLS.get(f"{case.operation} {case.variant}".strip())


def register(lanes: Format, word: str) -> bytes | None:
    code = lanes.encode(lanes.value(word))
    if code is None:
        return None
    return (code * 17 if lanes.bits == 4 else code).to_bytes(lanes.size, "little") * (256 // lanes.size)


def run(cases: list[Case]) -> list[list[int]]:
    """The lanes that each case gives. All have one call, one pair of types and one mode."""
    source, result = FORMATS[cases[0].source], FORMATS[cases[0].result]
    with tempfile.TemporaryDirectory() as name:
        kernel, given, saved = (Path(name) / file for file in ("kernel.cpp", "in", "out"))
        kernel.write_text(KERNEL.format(source=source, result=result, call=call_of(cases[0])))
        rows = [b"".join(register(source, word) or b"" for word in case.operands) for case in cases]
        given.write_bytes(b"".join(row.ljust(768, b"\0") for row in rows))
        options = [f"--arg=in=@{given}", f"--arg=n={len(cases)}", f"--save=out={saved}"]
        done = lanesmith("run", kernel, *options, f"--ctrl={CTRL[cases[0].saturating]}")
        if done.returncode != 0:
            raise SystemExit(f"{cases[0].subject}: {done.stderr}")
        data = saved.read_bytes()
    codes = [int.from_bytes(data[i : i + result.size], "little") for i in range(0, len(data), result.size)]
    return [
        codes[i : i + 256 // result.size]
        for i in range(0, 256 * len(cases) // result.size, 256 // result.size)
    ]


def agrees(case: Case, word: str, code: int) -> bool:
    lanes = FORMATS[case.result]
    wanted, given = lanes.value(word), lanes.decode(code)
    if not lanes.exponent:
        return wanted == given
    if not (math.isfinite(wanted) and math.isfinite(given) and wanted and given):
        return repr(wanted) == repr(given) or wanted == given != 0
    # A number in the table is rounded to its last digit, or to the type.
    digit = 0 if re.search("M", word, re.I) else 10.0 ** int(Decimal(word).as_tuple().exponent)
    ulp = abs(given - lanes.decode(code - 1))
    return abs(wanted - given) <= max(
        digit / 2 if digit != 1 else 0, ulp * (1 if case.operation in WITHIN_ONE_ULP else 0.5)
    )


def lane_words(case: Case, count: int) -> list[str]:
    """Only the rows of Arange speak of more than the first lane: `0~127`, or `16 of 65504, the rest inf`."""
    if case.operation != "Arange":
        return [case.expected]
    words: list[str] = []
    for part in case.expected.split(","):
        if "~" in part:
            first, last = (int(end.partition("(")[0]) for end in part.split("~"))
            words += map(str, range(first, last + 1))
        else:
            times, _, word = part.removeprefix("其余为").rpartition("个")
            words += [word] * int(times or 1)
    return words + words[-1:] * (count - len(words))


def judge(case: Case, codes: list[int]) -> str | None:
    """What `run` gives, if that is not what the table says."""
    pairs = zip(lane_words(case, len(codes)), codes, strict=False)
    return next(
        (repr(FORMATS[case.result].decode(code)) for word, code in pairs if not agrees(case, word, code)),
        None,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="the page of boundary values, from cannmirror/asc-devkit")
    parser.add_argument("only", nargs="*", help="take only these operations")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--out", type=Path, default=ROOT / "results" / "boundary-values.json")
    options = parser.parse_args()

    cases = [
        case
        for case in read_cases(options.table.read_text())
        if case.operation in (options.only or [case.operation])
    ]
    groups = defaultdict(list)
    skipped: Counter[str] = Counter()
    for case in cases:
        if call_of(case) is None:
            skipped["a library routine, and no instruction"] += 1
        elif any(register(FORMATS[case.source], word) is None for word in case.operands):
            skipped["an operand that its type cannot hold"] += 1
        else:
            groups[call_of(case), case.source, case.result, case.saturating].append(case)
    batches = [
        group[i : i + CASES_PER_RUN] for group in groups.values() for i in range(0, len(group), CASES_PER_RUN)
    ]

    errata = json.loads(ERRATA.read_text())["errata"]
    listed: dict[str, list[str]] = {erratum["why"]: [] for erratum in errata}
    unexplained: list[str] = []
    for batch, outputs in zip(batches, in_parallel(run, batches, options.jobs), strict=True):
        for case, codes in zip(batch, outputs, strict=True):
            if (given := judge(case, codes)) is None:
                continue
            line = f"{case.subject}{' saturating' * case.saturating}: {case.expected} against {given}"
            why = next((each["why"] for each in errata if re.fullmatch(each["rows"], line)), None)
            (listed[why] if why else unexplained).append(line)
    compared = sum(map(len, batches))
    publish(
        options,
        {
            "compared": compared,
            "agree": compared - len(unexplained) - sum(map(len, listed.values())),
            "not_compared": skipped,
            "unexplained": unexplained,
            "typing_errors": listed,
        },
    )
    raise SystemExit(1 if unexplained or not compared else 0)


if __name__ == "__main__":
    main()
