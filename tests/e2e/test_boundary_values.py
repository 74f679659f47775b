"""Special values under CTRL, and the script that compares them with the vendor's table."""

import json
import sys

import pytest
from boundary_table import Case
from boundary_values import judge, run

from support import ROOT, lanesmith
from support import run as run_program

H, F = "half", "float"
# An operation, its types, its operands, and its result without and with saturation.
VALUES = [
    *((name, H, H, "inf", "inf", "MAX") for name in ("Abs", "Relu", "Exp", "Ln", "Sqrt", "Arange")),
    *((name, H, H, "nan", "nan", "0") for name in ("Abs", "Neg", "Relu", "Exp", "Reduce max", "Reduce min")),
    *((name, H, H, "nan 1", "nan", "0") for name in ("Max", "Mins", "Div", "Prelu", "LeakyRelu", "AbsSub")),
    *((name, H, H, "inf 2", "inf", "MAX") for name in ("Max", "Maxs", "Div", "Prelu", "LeakyRelu")),
    ("Neg", H, H, "inf", "-inf", "MIN"),
    ("Ln", H, H, "0", "-inf", "MIN"),
    ("Min", H, H, "-inf 1", "-inf", "MIN"),
    ("ReduceDataBlock min", H, H, "-inf", "-inf", "MIN"),
    ("Abs", F, F, "-inf", "inf", "inf"),
    ("Relu", F, F, "nan", "nan", "nan"),
    ("Relu", F, F, "-0", "0", "0"),
    ("LeakyRelu", F, F, "-0 -2", "0", "0"),
    ("LeakyRelu", F, F, "0 -2", "0", "0"),
    ("Prelu", F, F, "-0 inf", "nan", "nan"),
    ("MulsCast", F, H, "MAX 2", "inf", "MAX"),
    ("MulsCast", F, H, "0 inf", "nan", "0"),
    ("Truncate", H, H, "inf", "inf", "inf"),
    ("Cast", H, "bfloat16_t", "inf", "inf", "inf"),
    ("Cast", F, H, "MAX", "inf", "MAX"),
    ("Cast", H, "int32_t", "-inf", "MIN", "MIN"),
    ("Cast", H, "int16_t", "MAX", "MAX", "MAX"),
    ("Cast", H, "int4b_t", "9", "-7", "7"),
    ("Cast", H, "int4b_t", "-inf", "-8", "-8"),
]


@pytest.mark.parametrize("row", VALUES, ids=" ".join)
def test_a_special_value(row):
    name, source, result, operands, *answers = row
    operation, _, variant = name.partition(" ")
    for saturating, answer in enumerate(answers):
        case = Case(operation, variant, source, result, tuple(operands.split()), bool(saturating), answer)
        assert judge(case, run([case])[0]) is None


def test_the_script_fails_on_a_row_that_it_cannot_explain(tmp_path):
    table, out = tmp_path / "table.md", tmp_path / "out.json"
    rows = ["| type | a | b | plain | saturating |", "| --- |", "| half | 3/-0.0 | -1 | -3/0.0 | -3/-0.0 |"]
    table.write_text("\n".join(["**表1** Mul", *rows]))
    run_program(sys.executable, ROOT / "bench/boundary_values.py", table, "--out", out, expect=1)
    figures = json.loads(out.read_text())
    assert (figures["compared"], figures["agree"]) == (4, 3)
    assert figures["unexplained"] == ["Mul half (-0.0, -1) saturating: -0.0 against 0.0"]


@pytest.mark.parametrize(("options", "value"), [([], 0x1001000000000008), (["--ctrl", "0x10"], 16)])
def test_ctrl_on_entry(options, value):
    done = lanesmith("run", "-", *options, input="__aicore__ int64_t f() { return get_ctrl(); }")
    assert str(value) in done.stdout


def test_ctrl_must_be_a_number():
    assert (
        "--ctrl takes a number" in lanesmith("run", "-", "--ctrl=48:1", input="void f() {}", expect=2).stderr
    )


@pytest.mark.parametrize(("address", "code"), [(248 * 1024 - 256, 0), (248 * 1024 - 224, 1)])
def test_the_last_8_kib_of_the_unified_buffer_are_reserved(address, code):
    kernel = f"void f() {{ vector_f32 x; vlds(x, (__ubuf__ float*){address}, 0, NORM); }}"
    lanesmith("run", "-", input=kernel, expect=code)
