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
    shared_cases,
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


ROWS = """func.func @rows(%in: memref<400xf32>, %out: memref<400xf32>) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %c67 = arith.constant 67 : index
  %c268 = arith.constant 268 : index
  %mask = vector.constant_mask [61] : vector<64xi1>
  scf.for %row = %c0 to %c268 step %c67 {
    %x = vector.load %in[%row] : memref<400xf32>, vector<64xf32>
    %y = arith.mulf %x, %x : vector<64xf32>
    vector.maskedstore %out[%row], %mask, %y : memref<400xf32>, vector<64xi1>, vector<64xf32>
  }
  return
}
"""


def test_unaligned_rows_are_written_as_marked_accesses(tmp_path):
    kernel, ave, again = tmp_path / "kernel.mlir", tmp_path / "ave.mlir", tmp_path / "again.mlir"
    kernel.write_text(ROWS)
    lanesmith("optimize", kernel, "--emit", "ave", "-o", ave)
    for access in ("vload", "masked_store"):
        assert re.search(f"ave.hir.{access} .* = #ave.unaligned_ub_access}}", ave.read_text())
    lanesmith("verify", kernel, ave)
    lanesmith("optimize", ave, "--emit", "ave", "-o", again)
    assert cycles_of(again) <= cycles_of(ave)


@pytest.mark.parametrize("case", shared_cases("triton/*-bf16"))
def test_a_triton_kernel_is_written_as_ave_and_is_no_slower_than_its_lowering(case, tmp_path):
    ours = lanesmith_json("optimize", case / "vector.mlir", "--all", "--emit", "ave", "-o", tmp_path / "ours")
    theirs = lanesmith_json("optimize", case / "ave.mlir", "--all", "-o", tmp_path / "theirs", expect=None)
    for written, lowered in zip(ours["functions"], theirs["functions"], strict=True):
        assert written["status"] == "optimized"
        assert lowered["after"] <= lowered["before"]
        # An `ave` dump that still lacks a barrier faults, and does not pay for it.
        assert lowered["status"] == "fault" or written["after"] <= lowered["before"]


def test_a_sum_that_does_not_start_from_zero_differs_on_negative_zeros(tmp_path):
    def summing(first):
        rows = "".join(
            f"""  %c{i} = arith.constant {64 * i} : index
  %x{i} = vector.load %in[%c{i}] : memref<512xf32>, vector<64xf32>
  %s{i + 1} = arith.addf %x{i}, %s{i} : vector<64xf32>
"""
            for i in range(8)
        )
        return f"""func.func @sum(%in: memref<512xf32>, %out: memref<f32>)
    attributes {{hivm.vector_function}} {{
  %s0 = arith.constant dense<{first}> : vector<64xf32>
{rows}  %all = vector.reduction <add>, %s8 : vector<64xf32> into f32
  %new = builtin.unrealized_conversion_cast %all : f32 to vector<f32>
  vector.store %new, %out[] : memref<f32>, vector<f32>
  return
}}
"""

    (tmp_path / "source").write_text(summing("0.0"))
    (tmp_path / "target").write_text(summing("-0.0"))
    answer = lanesmith(
        "verify", tmp_path / "source", tmp_path / "target", "--allow-reorder", "--timeout", "20", expect=1
    )
    assert "(0.0) and the target 0x80000000 (-0.0)" in answer.stdout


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
