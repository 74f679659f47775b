#!/usr/bin/env python3
"""Proves the built-in register API equal to the vendor's, one call at a time.

Each call is compiled twice, once against each header. Its registers and masks start with arbitrary bytes, and
all of them are compared afterwards.
"""

import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from corpus import command_line, in_parallel, lanesmith, publish

HEAD = """#include "kernel_operator.h"
using namespace AscendC;
using namespace AscendC::Reg;
constexpr auto MERGE = MaskMergeMode::MERGING, ZERO = MaskMergeMode::ZEROING;
constexpr auto UPDATE = PostLiteral::POST_MODE_UPDATE;
constexpr auto BLOCKS = DataCopyMode::DATA_BLOCK_COPY;
using Bytes = __ubuf__ uint8_t*;
template <typename R> void fill(Bytes& in, R& r) {
  vlds((vector_u8&)r.reg[0], in, 256, NORM, POST_UPDATE);
  if constexpr (R::REG_NUM == 2) vlds((vector_u8&)r.reg[1], in, 256, NORM, POST_UPDATE);
}
template <typename R> void keep(Bytes& out, R& r) {
  vsts((vector_u8&)r.reg[0], out, 256, NORM_B8, pset_b8(PAT_ALL), POST_UPDATE);
  if constexpr (R::REG_NUM == 2) vsts((vector_u8&)r.reg[1], out, 256, NORM_B8, pset_b8(PAT_ALL), POST_UPDATE);
}
inline void fill(Bytes& in, MaskReg& m) { plds(m, (__ubuf__ uint32_t*&)in, 32, NORM, POST_UPDATE); }
inline void keep(Bytes& out, MaskReg& m) { psts(m, (__ubuf__ uint32_t*&)out, 32, NORM, POST_UPDATE); }
"""
VARIABLES = {"RegTensor<T, traitT>": "abcd", "RegTensor<U, traitU>": "x", "MaskReg": "mjk"}

SIGNED = ["int8_t", "int16_t", "int32_t"]
INTS = [*SIGNED, "uint8_t", "uint16_t", "uint32_t"]
HALVES_AND_WORDS = ["int16_t", "uint16_t", "int32_t", "uint32_t"]
REALS = ["half", "float"]
FLOATS = [*REALS, "bfloat16_t"]
WIDTHS = ["uint8_t", "half", "float"]
# A trailing 2 stands for a pair of registers.
WIDE = ["int64_t", "int64_t2", "uint64_t2"]
ROUNDINGS = ["RINT", "FLOOR", "CEIL", "ROUND", "TRUNC"]

# Each source type, and the types that it converts to.
CASTS = {
    "float": "half bfloat16_t int16_t int32_t int64_t int64_t2 fp8_e4m3fn_t fp8_e5m2_t hifloat8_t",
    "half": "float bfloat16_t int8_t uint8_t int16_t int32_t hifloat8_t int4x2_t",
    "bfloat16_t": "float half int32_t fp4x2_e2m1_t fp4x2_e1m2_t fp8_e8m0_t",
    "int8_t": "half int16_t int32_t",
    "uint8_t": "half uint16_t uint32_t",
    "int16_t": "half float uint8_t int32_t uint32_t int4x2_t",
    "uint16_t": "uint8_t uint32_t",
    "int32_t": "float uint8_t int16_t uint16_t int64_t int64_t2",
    "uint32_t": "uint8_t int16_t uint16_t",
    "int64_t": "float int32_t",
    "int64_t2": "float int32_t",
    "hifloat8_t": "half float",
    "fp8_e4m3fn_t": "float",
    "fp8_e5m2_t": "float",
    "fp8_e8m0_t": "bfloat16_t",
    "fp4x2_e2m1_t": "bfloat16_t",
    "fp4x2_e1m2_t": "bfloat16_t",
    "int4x2_t": "half bfloat16_t int16_t",
}


@dataclass(frozen=True)
class Call:
    """`a` to `d` hold T, and `x` holds U. `m`, `j` and `k` are masks, `s` is a T, and `p` points at some."""

    text: str
    first: str
    second: str = "uint32_t"

    def __str__(self) -> str:
        return f"{self.text} with T = {self.first}" + (f", U = {self.second}" if self.uses("x") else "")

    def uses(self, name: str) -> bool:
        return re.search(rf"\b{name}\b", self.text) is not None

    def function(self, name: str) -> str:
        types = ""
        for letter, spelled in (("T", self.first), ("U", self.second)):
            pair = spelled.endswith("_t2")
            types += f"using {letter} = {spelled[:-1] if pair else spelled};"
            types += f"constexpr auto& trait{letter} = RegTraitNum{'Two' if pair else 'One'};"
        used = [(kind, each) for kind, names in VARIABLES.items() for each in names if self.uses(each)]
        scalar = f", {self.first.removesuffix('2')} s" if self.uses("s") else ""
        return f"""void {name}(Bytes in, Bytes out, Bytes data{scalar}) {{ {types} __VEC_SCOPE__ {{
          auto* p = (__ubuf__ T*)data; UnalignReg u; uint32_t n = 77;
          {"".join(f"{kind} {each}; fill(in, {each});" for kind, each in used)}
          {self.text};
          {"".join(f"keep(out, {each});" for _, each in used)} }} }}\n"""


def each(names: str, text: str, types: list[str]) -> Iterator[Call]:
    """`text`, with each of `names` for its `$`."""
    for name, element in product(names.split(), types):
        yield Call(text.replace("$", name), element)


def arithmetic() -> Iterator[Call]:
    unary, binary, scalar = "$(a, b, m)", "$(a, b, c, m)", "$(a, b, s, m)"
    yield from each("Abs Neg", unary, [*SIGNED, *REALS, "int64_t", "int64_t2"])
    yield from each("Relu", unary, ["int32_t", *REALS, "int64_t2"])
    yield from each("Exp Sqrt Ln Log", unary, REALS)
    yield from each("Log2 Log10", unary, ["float"])
    yield from each("Not", unary, INTS + REALS + WIDE)
    yield from each("Add Sub Max Min", binary, INTS + FLOATS + WIDE)
    yield from each("Mul MulAddDst Mula", binary, HALVES_AND_WORDS + FLOATS + ["int64_t2"])
    yield from each("Div", binary, HALVES_AND_WORDS + REALS)
    yield from each("And Or Xor", binary, INTS + WIDE)
    yield from each("Prelu AbsSub FusedAbsSub", binary, REALS)
    yield from each("MulDstAdd FusedMulDstAdd", binary, FLOATS)
    yield from each("Adds Maxs Mins", scalar, INTS + FLOATS + WIDE)
    yield from each("Muls", scalar, HALVES_AND_WORDS + REALS + ["int64_t2"])
    yield from each("LeakyRelu Axpy", scalar, REALS)
    # The vendor refuses MERGING on the other arithmetic, and on casts.
    yield from each("Add Max Min", "$<T, MERGE>(a, b, c, m)", REALS)
    yield from each("Ln", "$<T, MERGE>(a, b, m)", ["float"])
    yield from each("ShiftLefts ShiftRights", "$(a, b, int16_t(5), m)", INTS + WIDE)
    yield from each("ShiftLefts ShiftRights", "$(a, b, int16_t(37), m)", WIDE)
    for name, element in product(["ShiftLeft", "ShiftRight"], INTS):
        yield Call(f"{name}(a, b, x, m)", element, element.removeprefix("u"))
    words = ["int32_t", "uint32_t"]
    yield from each("Mull", "$(a, b, c, d, m)", words)
    yield from each("Add Sub AddCarryOut SubCarryOut", "$(j, a, b, c, m)", words)
    yield from each("AddC SubC AddCarryOuts SubCarryOuts", "$(j, a, b, c, k, m)", words)
    tests = "LT GT EQ LE GE NE"
    yield from each(tests, "Compare<T, CMPMODE::$>(j, a, b, m)", ["int8_t", "uint16_t", "float", *WIDE])
    yield from each(tests, "Compares<T, CMPMODE::$>(j, a, s, m)", ["half", "int32_t", "int64_t2"])
    yield from each("CompareScalar", "$(j, a, s, m)", REALS)


def reductions() -> Iterator[Call]:
    kinds, types = "SUM MAX MIN", ["int32_t", "uint32_t", *REALS]
    yield from each(kinds, "Reduce<ReduceType::$>(a, b, m)", types + WIDE)
    yield from each(kinds, "ReduceDataBlock<ReduceType::$>(a, b, m)", types)
    yield Call("Reduce<ReduceType::SUM>(x, a, m)", "int16_t", "int32_t")
    yield from each("Sum Max Min", "Reduce$(a, b, m)", REALS)
    yield from each("Sum Max Min", "Reduce$WithDataBlock(a, b, m)", REALS)
    yield from each("PairReduceElem PairReduceSum", "$(a, b, m)", REALS)
    for half, kind in product(["BIN0", "BIN1"], ["FREQUENCY", "ACCUMULATE"]):
        text = f"Histograms<T, U, HistogramsBinType::{half}, HistogramsType::{kind}>(x, a, m)"
        yield Call(text, "uint8_t", "uint16_t")


def conversions() -> Iterator[Call]:
    def cast(to: str, source: str, part: str, sat: str, mode: str, rounding: str) -> Call:
        trait = f"{{RegLayout::{part}, SatMode::{sat}, {mode}, RoundMode::CAST_{rounding}}}"
        return Call(f"static constexpr CastTrait t{trait}; Cast<T, U, t>(a, x, m)", to, source)

    for source, targets in CASTS.items():
        for to in targets.split():
            rounding = "ROUND" if to == "hifloat8_t" else "RINT"
            yield cast(to, source, "ZERO", "NO_SAT", "ZERO", rounding)
            yield cast(to, source, "ONE", "SAT", "ZERO", rounding)
    for rounding in [*ROUNDINGS, "NONE", "ODD"]:
        yield cast("half", "float", "ZERO", "SAT", "ZERO", rounding)
    for part in ["TWO", "THREE"]:
        yield cast("fp8_e5m2_t", "float", part, "SAT", "ZERO", "RINT")
        yield cast("int32_t", "int8_t", part, "SAT", "ZERO", "RINT")
    yield from each(" ".join([*ROUNDINGS, "NONE"]), "Truncate<T, RoundMode::CAST_$>(a, b, m)", FLOATS)
    for prefix, part in product(["", "Fused"], ["ZERO", "ONE"]):
        yield Call(f"{prefix}MulsCast<U, T, T, RegLayout::{part}>(x, a, s, m)", "float", "half")
        yield Call(f"{prefix}ExpSub<U, T, RegLayout::{part}>(x, a, b, m)", "half", "float")
    yield from each("ExpSub", "$(a, b, c, m)", ["float"])


def arrangements() -> Iterator[Call]:
    types = WIDTHS + WIDE
    yield from each("Duplicate", "$(a, s)", types)
    yield from each("ZERO MERGE", "Duplicate<T, $>(a, s, m)", types)
    yield from each("LOWEST HIGHEST", "Duplicate<T, HighLowPart::$>(a, b, m)", types)
    yield from each("INCREASE DECREASE", "Arange<T, IndexOrder::$_ORDER>(a, s)", SIGNED + REALS)
    yield from each("Arange", "$(a, s)", ["int64_t", "int64_t2"])
    yield from each("Select", "$(a, b, c, m)", types)
    yield from each("Move Copy", "$(a, b, m)", types)
    yield from each("Move Copy", "$(a, b)", types)
    yield from each("Interleave DeInterleave", "$(a, b, c, d)", types)
    yield from each("Squeeze GatherMask", "$(a, b, m)", WIDTHS)
    yield from each("Unsqueeze PrefixSum", "$(a, m)", ["int16_t", "uint32_t"])
    for bits in (8, 16, 32):
        yield Call("Gather(a, b, x)", f"int{bits}_t", f"uint{bits}_t")
        for part, sign in product(["LOWEST", "HIGHEST"], ["", "u"]):
            wider = f"{sign}int{2 * bits}_t"
            yield Call(f"Pack<T, U, HighLowPart::{part}>(a, x)", f"uint{bits}_t", wider)
            yield Call(f"UnPack<U, T, HighLowPart::{part}>(x, a)", f"{sign}int{bits}_t", wider)


def masks() -> Iterator[Call]:
    types = WIDTHS + WIDE[:2]
    yield from each("ALL VL1 VL3 VL16 M3 M4 H Q ALLF", "m = CreateMask<T, MaskPattern::$, traitT>()", types)
    yield from each("UpdateMask", "m = $<T, traitT>(n); j = $<T, traitT>(n); k = $<T, traitT>(n)", types)
    yield from each("And Or Xor Select MaskAnd MaskOr MaskXor MaskSel", "$(j, j, k, m)", ["float"])
    yield from each("Not MaskNot Move MaskMov", "$(j, k, m)", ["float"])
    yield from each("Move MaskMov", "$(j, k)", ["float"])
    yield from each("Interleave DeInterleave MaskInterleave MaskDeInterleave", "$<T>(j, k, m, j)", WIDTHS)
    for part in ["LOWEST", "HIGHEST"]:
        yield from each("Pack UnPack MaskPack MaskUnPack", f"$<HighLowPart::{part}>(j, m)", ["float"])
    yield from each("MaskGenWithRegTensor", "$<T, 3>(m, a)", ["uint16_t", "uint32_t"])
    yield from each("MoveMask", "m = $<T>()", REALS)


def memory() -> Iterator[Call]:
    types = WIDTHS + WIDE[:2]
    loop = "for (uint16_t i = 0; i < 2; ++i) { AddrReg r = CreateAddrReg<T>(i, 256 / sizeof(T)); %s; }"
    dists = {
        "uint8_t": (
            "BRC_B8 US_B8 DS_B8 UNPACK_B8 UNPACK4_B8 BLK",
            "NORM_B8 FIRST_ELEMENT_B8 PACK_B16 PACK4_B32",
        ),
        "half": ("BRC_B16 US_B16 DS_B16 UNPACK_B16 E2B_B16", "NORM_B16 FIRST_ELEMENT_B16 PACK_B32"),
        "uint32_t": ("BRC_B32 UNPACK_B32 E2B_B32", "NORM_B32 FIRST_ELEMENT_B32 PACK_B64"),
    }
    for bits, (element, (loads, stores)) in zip((8, 16, 32), dists.items(), strict=True):
        yield from each(loads, "LoadAlign<T, LoadDist::DIST_$>(a, p)", [element])
        yield from each(stores, "StoreAlign<T, StoreDist::DIST_$>(p, a, m)", [element])
        yield Call(
            f"LoadAlign<T, UPDATE, LoadDist::DIST_DINTLV_B{bits}>(a, b, p, 64); LoadAlign(c, p)", element
        )
        yield Call(f"StoreAlign<T, StoreDist::DIST_INTLV_B{bits}>(p, a, b, m)", element)
    loads, stores = "LoadAlign DataCopy", "StoreAlign DataCopy"
    yield from each(loads, "$<T, UPDATE>(a, p, 96); $(b, p)", types)
    yield from each(stores, "$<T, UPDATE>(p, a, 256, m); $(p, b, j)", types)
    yield from each(loads, loop % "$(a, p, r)", types)
    yield from each(stores, loop % "$(p, a, r, m)", WIDTHS)
    yield from each(loads, "$<T, BLOCKS, UPDATE>(a, p, 2, 3, m); $<T, BLOCKS>(b, p, 3, m)", WIDTHS)
    yield from each(stores, "$<T, BLOCKS, UPDATE>(p, a, 2, 17, m); $<T, BLOCKS>(p, b, 3, m)", WIDTHS)
    yield from each(
        "NORM US DS", "LoadAlign<T, UPDATE, MaskDist::DIST_$>(m, p, 64); LoadAlign(j, p)", ["uint32_t"]
    )
    yield from each(
        "NORM PACK", "StoreAlign<T, UPDATE, MaskDist::DIST_$>(p, m, 64); StoreAlign(p, j)", ["uint32_t"]
    )
    stream = "p += 3; $Pre(u, p); $(a, u, p, 21); $(b, u, p, 5)"
    yield from each("LoadUnAlign DataCopyUnAlign", stream, types)
    yield from each(
        "StoreUnAlign DataCopyUnAlign", "p += 3; $(p, a, u, 21); $(p, b, u, 5); $Post(p, u, 0)", types
    )
    yield from each("StoreUnAlign", "$(p, m, u); $(p, j, u); $Post(p, u, 0)", ["uint16_t", "uint32_t"])
    yield from each("Load", "$(a, p + 3)", types)
    yield from each("Store", "$(p + 3, a, 21)", types)
    yield from each("Store", "$(p + 3, a)", types)
    indices = {"half": "uint16_t", "float": "uint32_t", "int64_t": "uint32_t", "int64_t2": "uint32_t"}
    for element, index in indices.items():
        count = f"vci((RegTensor<{index[1:]}>&)x, 2)"
        for name in ["Gather(a, p, x, m)", "DataCopyGather(a, p, x, m)", "Scatter(p, a, x, m)"]:
            yield Call(f"{count}; {name}", element, index)
    offsets = "vci((vector_s32&)x.reg[0], 0); vshls(x, x, 6, pset_b32(PAT_ALL))"
    yield from each("GatherB DataCopyGatherB", offsets + "; $(a, p, x, m)", REALS)


def explained(answer: dict[str, Any]) -> tuple[str, str]:
    why = answer.get("counterexample", {}).get("message") or answer.get("error") or answer.get("reason", "")
    return answer.get("verdict", "error"), why


def compare(calls: list[Call], api: Path, seconds: int) -> list[tuple[str, str]]:
    """A verdict and its reason for each call."""
    text = HEAD + "".join(call.function(f"call{i}") for i, call in enumerate(calls))
    with tempfile.TemporaryDirectory() as folder:
        theirs, ours = Path(folder) / "vendor.cpp", Path(folder) / "own.cpp"
        theirs.write_text(f'#define __LANESMITH_REG_API "{api}"\n{text}')
        ours.write_text(text)
        # Under this CTRL the SatMode of a cast counts.
        options = ["--ctrl", "0x8", "--timeout", seconds]
        answer = json.loads(lanesmith("verify", theirs, ours, "--all", "--json", *options).stdout)
    found = {each["name"]: each for each in answer.get("functions", [])}
    # One call that does not compile changes how the rest of its file is read.
    if len(found) == len(calls) and (len(calls) == 1 or not answer["counts"].get("error")):
        return [explained(found[f"call{i}"]) for i in range(len(calls))]
    if len(calls) == 1:
        return [explained(answer)]
    middle = len(calls) // 2
    return compare(calls[:middle], api, seconds) + compare(calls[middle:], api, seconds)


def main() -> None:
    parser = command_line(__doc__, "ascendc-header.json")
    parser.add_argument("--devkit", type=Path, required=True, help="a checkout of asc-devkit")
    parser.add_argument("--seconds", type=int, default=60, help="for each 25 calls")
    options = parser.parse_args()
    api = options.devkit.resolve() / "include/basic_api/reg_compute/kernel_reg_compute_intf.h"
    groups = (arithmetic, reductions, conversions, arrangements, masks, memory)
    calls = [call for group in groups for call in group()]
    calls = [call for call in calls if not options.only or any(word in str(call) for word in options.only)]
    batches = [calls[start : start + 25] for start in range(0, len(calls), 25)]
    outcomes = in_parallel(lambda batch: compare(batch, api, options.seconds), batches, options.jobs)
    verdicts = dict(zip(calls, (outcome for batch in outcomes for outcome in batch), strict=True))
    unproved = {
        str(call): f"{verdict}: {reason.partition(chr(10))[0]}"
        for call, (verdict, reason) in verdicts.items()
        if verdict != "equivalent"
    }
    counts = Counter(verdict for verdict, _ in verdicts.values())
    publish(options, {"calls": len(verdicts), "verdicts": counts, "unproved": unproved})


if __name__ == "__main__":
    main()
