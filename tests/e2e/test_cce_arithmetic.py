"""Scalar C++ means the same to lanesmith as to the host's compiler."""

import os
import random
import struct
import subprocess

import pytest
from cpp_programs import Writer

from support import (
    lanesmith,
    lanesmith_json,
    needs,
    run,
)

FUNCTIONS = 60
ROWS = 24
SEEDS = range(int(os.environ.get("LANESMITH_CCE_SEEDS", "1")))
VALUES = [0, 1, 2, 3, 5, 17, 63, 64, 65, 127, 128, 200, 255, 256, 65535, 2**31, 2**32 - 1, 2**63, -1, -7]

# The host gives up on a call that loops for long, and lanesmith then skips that call.
HOST = """
#include <cstdint>
#include <cstdio>
static int fuel;
#define TICK if (--fuel < 0) throw 0
#include "functions.h"
int main() {
  for (uint64_t in[3]; std::fread(in, 8, 3, stdin) == 3;) {
#define CALL(f, n) { uint64_t out[2] = {}; fuel = 400; try { out[0] = f(in[0], in[1], in[2]); out[1] = 1; } \\
                     catch (int) {} std::fwrite(out, 8, 2, stdout); }
    CALLS
  }
}
"""
KERNEL = f"""
#define TICK
#include "functions.h"
void kernel(__gm__ uint64_t* in, __gm__ uint64_t* out) {{
  for (int row = 0; row < {ROWS}; ++row, in += 3, out += 2 * {FUNCTIONS}) {{
#define CALL(f, n) if (out[2 * n + 1]) out[2 * n] = f(in[0], in[1], in[2]);
    CALLS
  }}
}}
"""


@needs("c++")
@pytest.mark.parametrize("seed", SEEDS)
def test_random_functions_agree_with_the_host_compiler(seed, tmp_path):
    functions = [Writer(seed * FUNCTIONS + n).function(f"f{n}") for n in range(FUNCTIONS)]
    calls = " ".join(f"CALL(f{n}, {n})" for n in range(FUNCTIONS))
    (tmp_path / "functions.h").write_text("".join(functions) + f"#define CALLS {calls}\n")
    (tmp_path / "host.cpp").write_text(HOST)
    (tmp_path / "kernel.cpp").write_text(KERNEL)
    inputs = [value % 2**64 for value in random.Random(seed).choices(VALUES, k=3 * ROWS)]
    (tmp_path / "in.bin").write_bytes(struct.pack(f"<{len(inputs)}Q", *inputs))

    run("c++", "-std=c++20", "-w", "-fwrapv", "host.cpp", "-o", "host", cwd=tmp_path)
    with open(tmp_path / "in.bin", "rb") as rows:
        expected = list(struct.iter_unpack("<2Q", subprocess.check_output([tmp_path / "host"], stdin=rows)))
    assert sum(ended for _, ended in expected) > len(expected) / 4
    (tmp_path / "out.bin").write_bytes(b"".join(struct.pack("<2Q", 0, ended) for _, ended in expected))

    lanesmith(
        "run", "kernel.cpp", "--arg=in=@in.bin", "--arg=out=@out.bin", "--save=out=out.bin", cwd=tmp_path
    )
    actual = struct.iter_unpack("<2Q", (tmp_path / "out.bin").read_bytes())
    for at, (got, wanted) in enumerate(zip(actual, expected, strict=True)):
        row, n = divmod(at, FUNCTIONS)
        assert got == wanted, f"{inputs[3 * row : 3 * row + 3]}\n{functions[n]}"


FLOAT_EXPRESSIONS = {
    "(int)a": -2,
    "(int)-a": 2,
    "(int)(-one * 2.5f)": -2,
    "(bool)a": 1,
    "!nan": 0,
    "a < one": 1,
    "a >= nan": 0,
    "a != nan": 1,
    "constant_nan == one": 0,
    "one > 0.5f": 1,
    "*(int*)&a": struct.unpack("<i", struct.pack("<f", -2.75))[0],
}


def test_scalar_floats_convert_and_compare_as_in_cpp():
    body = "".join(f"out[{i}] = {expression};" for i, expression in enumerate(FLOAT_EXPRESSIONS))
    kernel = f"""void k(__ubuf__ int* out, float a, float nan) {{
      float one = 1, constant_nan = __builtin_nanf(""); {body} }}"""
    answer = lanesmith_json("run", "-", "--arg=a=-2.75", "--arg=nan=nan", "--print=out", input=kernel)
    assert (
        dict(zip(FLOAT_EXPRESSIONS, map(int, answer["outputs"][0]["values"]), strict=True))
        == FLOAT_EXPRESSIONS
    )
