"""Each VMI op on a few lanes, from the cases in vmi.cases."""

import re
from pathlib import Path

import pytest

from support import (
    lanesmith,
    lanesmith_json,
)

LINES = Path(__file__).with_name("vmi.cases").read_text().splitlines()
CASES = [line for line in LINES if line and not line.startswith("#")]
VALUE = re.compile(r"([*!.\w]+)(\[.*?\]|\(.*?\))")


def type_of(element, values):
    if values.startswith("("):
        return element
    if element.startswith("*"):
        return f"!pto.ptr<{element[1:]}, ub>"
    return f"!pto.vmi.{'mask' if element == 'pred' else 'vreg'}<{values.count(',') + 1}x{element}>"


def kernel(op, attributes, operands, results):
    names = [f"%a{i}" for i in range(len(operands))]
    types = [type_of(*operand) for operand in operands]
    returned = ", ".join(f"%r{i}" for i in range(len(results)))
    result_types = ", ".join(type_of(*result) for result in results)
    call = f'"pto.vmi.{op}"({", ".join(names)}) {attributes} : ({", ".join(types)}) -> ({result_types})'
    body = f"{returned} = {call}\nreturn {returned} : {result_types}" if results else f"{call}\nreturn"
    return f"func.func @f({', '.join(map('{}: {}'.format, names, types))}) -> ({result_types}) {{\n{body}\n}}"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.split()[0])
def test_op(case):
    ops, attributes, left, right, error = re.fullmatch(
        r"(\S+) (\{.*\})?(.*)->(.*?)(?: error: (.*))?", case
    ).groups()
    operands, outputs = VALUE.findall(left), VALUE.findall(right)
    results = [output for output in outputs if not output[0].startswith("*")]
    options = [f"--arg={i}={values.strip('()')}" for i, (_, values) in enumerate(operands)]
    for op in ops.split("|"):
        text = kernel(op, attributes or "", operands, results)
        if error:
            assert error in lanesmith("run", "-", *options, input=text, expect=2).stderr
            continue
        answer = lanesmith_json("run", "-", *options, input=text)["outputs"]
        if not results:
            answer = lanesmith_json("run", "-", *options, "--print", answer[0]["name"], input=text)["outputs"]
        found = [",".join(value.removesuffix(".0") for value in output["values"]) for output in answer]
        assert found == [values[1:-1] for _, values in outputs], op


SPLIT = "!pto.vmi.vreg<128xf32, #pto.vmi.layout<deinterleaved = 2>>"
REGISTERS = "!pto.vreg<64xf32>, !pto.vreg<64xf32>"
REPACK = f"""func.func @f(%x: {SPLIT}) -> (!pto.vreg<64xf32>, {SPLIT}) {{
  %even, %odd = "pto.vmi.unpack"(%x) : ({SPLIT}) -> ({REGISTERS})
  %y = "pto.vmi.pack"(%odd, %even) : ({REGISTERS}) -> {SPLIT}
  return %odd, %y : !pto.vreg<64xf32>, {SPLIT}
}}"""


def test_pack_and_unpack_follow_the_layout():
    odd, swapped = lanesmith_json("run", "-", "--arg", "x=[1,2,3,4]", input=REPACK)["outputs"]
    assert odd["values"][:3] == ["2.0", "4.0", "0.0"]
    assert swapped["values"][:4] == ["2.0", "1.0", "4.0", "3.0"]
    too_few = REPACK.replace("deinterleaved = 2", "deinterleaved = 4")
    assert "another number of registers" in lanesmith("run", "-", input=too_few, expect=2).stderr
