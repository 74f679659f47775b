"""AscendNPU IR, as a logical source and as instructions."""

import re
import struct

import pytest

from support import (
    EXAMPLES,
    ROOT,
    cycles_of,
    edit,
    lanesmith,
    lanesmith_json,
    needs,
    run,
)

TWINS = EXAMPLES / "ascendnpu"
CASES = ROOT / "tests" / "front" / "cases" / "ascendnpu"
KERNELS = ["f32-to-f16", "f32-to-fp8", "fp8-to-f32", "quantise"]


def upstream(text):
    """The text less the one thing in it that MLIR's verifier cannot pass over."""
    return text.replace(", #hivm.address_space<ub>", "")


@pytest.mark.parametrize("name", KERNELS)
def test_a_kernel_and_its_twin_are_equal_and_optimize_alike(name, tmp_path):
    kernel, twin = TWINS / f"{name}.mlir", TWINS / f"{name}.pto"
    lanesmith("verify", kernel, twin)
    cycles = [
        lanesmith_json("optimize", path, "-o", tmp_path / "out.pto")["after"]["cycles"]
        for path in (kernel, twin)
    ]
    assert cycles[0] == cycles[1]


@pytest.mark.parametrize("name", KERNELS)
def test_a_kernel_goes_to_ave_and_back(name, tmp_path):
    ave, back = tmp_path / "ave.mlir", tmp_path / "back.pto"
    report = lanesmith_json("optimize", TWINS / f"{name}.mlir", "--emit", "ave", "-o", ave)
    assert "ave.hir.masked_store" in ave.read_text()
    assert cycles_of(ave) == report["after"]["cycles"]
    lanesmith("lint", ave)
    lanesmith("optimize", ave, "-o", back)
    lanesmith("verify", TWINS / f"{name}.pto", back)


@pytest.mark.parametrize("path", sorted(CASES.glob("*.mlir")), ids=lambda path: path.stem)
def test_a_case_has_its_verdict(path, tmp_path):
    """A case is a source and a target, split by `// -----`. It expects a verdict, or `error TEXT`."""
    source, target = path.read_text().split("// -----\n")
    (tmp_path / "source").write_text(source)
    (tmp_path / "target").write_text(target)
    verdict, text = re.match(r"// EXPECT: (\w+) ?(.*)", source).groups()
    command = ["verify", tmp_path / "source", tmp_path / "target"]
    if verdict == "error":
        assert text in lanesmith(*command, expect=2).stderr
    else:
        assert lanesmith_json(*command, expect=None)["verdict"] == verdict


@pytest.mark.parametrize("case", ["sum", "high-product", "offset-carried"])
def test_a_case_can_be_written_as_ave(case, tmp_path):
    kernel, ave = tmp_path / "kernel.mlir", tmp_path / "ave.mlir"
    kernel.write_text((CASES / f"{case}.mlir").read_text().split("// -----\n")[0])
    lanesmith("optimize", kernel, "--emit", "ave", "-o", ave)
    assert "ave.hir.masked_store" in ave.read_text()
    lanesmith("verify", kernel, ave)


def test_a_log_gives_its_last_dump_or_the_one_asked_for(tmp_path):
    right = (CASES / "merged.mlir").read_text().split("// -----\n")[1]
    wrong = edit(right, "part_odd", "part_even")
    log = tmp_path / "log.txt"
    log.write_text(
        "".join(f"// -----// IR Dump After Pass (pass) //----- //\n{dump}" for dump in (right, wrong))
    )
    (tmp_path / "right").write_text(right)
    lanesmith("verify", tmp_path / "right", log, expect=1)
    lanesmith("verify", tmp_path / "right", log, "--function", "target#1")


@needs("mlir-opt-19")
@pytest.mark.parametrize("name", KERNELS)
def test_mlir_accepts_the_examples(name):
    text = upstream((TWINS / f"{name}.mlir").read_text())
    run("mlir-opt-19", "--allow-unregistered-dialect", input=text)


HARNESS = """
memref.global @in : !in = dense<[{values}]>
func.func private @printI64(i64)
func.func private @printNewline()
func.func @main() {{
  %in = memref.get_global @in : !in
  %out = memref.alloc() : !out
  call @f32_to_f16(%in, %out) : (!in, !out) -> ()
  affine.for %i = 0 to 8192 {{
    %half = memref.load %out[%i] : !out
    %bits = arith.bitcast %half : f16 to i16
    %wide = arith.extui %bits : i16 to i64
    func.call @printI64(%wide) : (i64) -> ()
    func.call @printNewline() : () -> ()
  }}
  return
}}
"""
TO_LLVM = """
    --allow-unregistered-dialect --convert-vector-to-scf --lower-affine --convert-scf-to-cf
    --convert-vector-to-llvm --finalize-memref-to-llvm --convert-func-to-llvm --convert-arith-to-llvm
    --convert-cf-to-llvm --reconcile-unrealized-casts
"""


@needs("mlir-cpu-runner-19")
def test_the_cpu_runner_agrees_with_run(tmp_path):
    # Both signs, from f16's subnormals to past its largest value, and every fourth one a tie.
    words = [(i % 2 << 31) | (0x33000000 + i * 0xA800 & ~0x7FF) for i in range(8192)]
    kernel = TWINS / "f32-to-f16.mlir"
    (tmp_path / "in").write_bytes(struct.pack("<8192I", *words))
    lanesmith("run", kernel, "--arg", f"in=@{tmp_path / 'in'}", "--save", f"out={tmp_path / 'out'}")

    program = upstream(kernel.read_text()) + HARNESS.format(
        values=", ".join(f"0x{word:08X}" for word in words)
    )
    lowered = run("mlir-opt-19", *TO_LLVM.split(), input=program).stdout
    lowered = re.sub(r"round_mode = #hfusion\S*>", "", lowered)
    library = "-shared-libs=/usr/lib/llvm-19/lib/libmlir_c_runner_utils.so.19.1"
    printed = run("mlir-cpu-runner-19", "-entry-point-result=void", library, input=lowered).stdout
    assert tuple(map(int, printed.split())) == struct.unpack_from("<8192H", (tmp_path / "out").read_bytes())


def test_a_dynamic_size_is_an_argument_until_it_is_written_back(tmp_path):
    kernel, ave = tmp_path / "kernel.mlir", tmp_path / "ave.mlir"
    kernel.write_text((CASES / "dynamic-size.mlir").read_text().split("// -----\n")[0])
    lanesmith("optimize", kernel, "--emit", "ave", "-o", ave)
    assert "memref.dim %out" in ave.read_text()
    lanesmith("verify", kernel, ave, "--arg", "out.size0=0..1000")
