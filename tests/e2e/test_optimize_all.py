"""`optimize --all`, and its cache."""

import pytest
from chain_kernels import Kernel, narrow

from support import edit, lanesmith, lanesmith_json

UNREADABLE = 'func.func @odd() {\n  "acme.mystery"() : () -> ()   // as it was\n  return\n}\n'
IDLE = "func.func @idle() {\n  return\n}\n"
FIRST, SECOND = narrow(Kernel(64)).text("first"), narrow(Kernel(128, 1024)).text("second")


@pytest.fixture
def optimize(tmp_path):
    def optimized(text, *options, expect=0):
        (tmp_path / "in.pto").write_text(text)
        answer = lanesmith_json(
            "optimize", tmp_path / "in.pto", "--all", "-o", tmp_path / "out.pto", *options, expect=expect
        )
        return {entry["name"]: entry for entry in answer["functions"]}, (tmp_path / "out.pto").read_text()

    return optimized


def statuses(functions):
    return {name: entry["status"] for name, entry in functions.items()}


@pytest.mark.parametrize("form", ["vpto", "generic"])
def test_each_function_is_replaced_in_its_place_or_stays(optimize, tmp_path, form):
    functions, text = optimize(f"// head\n{FIRST}{UNREADABLE}{IDLE}{SECOND}// foot\n", "--emit", form)
    assert statuses(functions) == {
        "first": "optimized",
        "odd": "unread",
        "idle": "unchanged",
        "second": "optimized",
    }
    assert text.startswith("// head\n") and text.endswith("// foot\n") and UNREADABLE + IDLE in text
    assert "pto.vmi." not in text and ('"pto.vsts"' in text) == (form == "generic")
    for name in ("first", "second"):
        lanesmith("verify", tmp_path / "in.pto", tmp_path / "out.pto", "--function", name)


def test_the_cache_serves_only_the_same_function_under_the_same_options(optimize, tmp_path):
    def cached(text, *options):
        functions, output = optimize(text, "--cache", tmp_path / "cache", *options)
        return [name for name, entry in functions.items() if entry["cached"]], output

    names, cold = cached(FIRST + SECOND)
    assert names == []
    assert cached(FIRST + SECOND) == (["first", "second"], cold)
    assert cached("// moved\n" + edit(FIRST, "2048", "4096") + SECOND)[0] == ["second"]
    assert cached(SECOND, "--over-read", 0)[0] == []
    for entry in (tmp_path / "cache").iterdir():
        entry.write_text(edit(entry.read_text(), "vcvt", "vcvx"))
    assert cached(FIRST + SECOND) == ([], cold)


def test_a_callee_stays_if_its_caller_is_not_proved(optimize):
    types = "!pto.ptr<f32, ub>, !pto.ptr<f16, ub>"
    caller = f"""func.func @caller(%a: !pto.ptr<f32, ub>) {{
      %b = "acme.view"(%a) : (!pto.ptr<f32, ub>) -> !pto.ptr<f16, ub>
      func.call @first(%a, %b) : ({types}) -> ()
      return
    }}
    """
    functions, text = optimize(FIRST + caller)
    assert text == FIRST + caller and "caller is not proved" in functions["first"]["reason"]


def test_a_fault_fails_the_run_and_the_rest_is_written(optimize):
    faulty = """func.func @faulty(%in: !pto.ptr<f32, ub>, %out: !pto.ptr<f32, ub>) {
      %c1 = arith.constant 1 : index
      pto.vecscope {
        %all = pto.pset_b32 "PAT_ALL" : !pto.mask<b32>
        %x = pto.vlds %in[%c1] : !pto.ptr<f32, ub> -> !pto.vreg<64xf32>
        pto.vsts %x, %out[%c1], %all : !pto.vreg<64xf32>, !pto.ptr<f32, ub>, !pto.mask<b32>
      }
      return
    }
    """
    functions, text = optimize(faulty + FIRST, expect=1)
    assert statuses(functions) == {"faulty": "fault", "first": "optimized"} and text.startswith(faulty)


def test_a_cache_needs_all(tmp_path):
    assert "--all" in lanesmith("optimize", "-", "--cache", tmp_path, input=FIRST, expect=2).stderr
