"""examples/compiler-build against an installed lanesmith and real MLIR: what it prints is proved."""

from pathlib import Path

import pytest
from corpus import BINARY

from support import BUILD, EXAMPLES, cycles_of, edit, lanesmith, lanesmith_json, run

EXAMPLE = EXAMPLES / "compiler-build"
FP8 = (EXAMPLE / "cast-f32-fp8.mlir").read_text()
F16 = (EXAMPLE / "cast-f32-f16.mlir").read_text()
CHAIN = (EXAMPLE / "quantise-tail.mlir").read_text()
TRUSTING = "aligned-arguments distinct-arguments"

pytestmark = pytest.mark.skipif(
    not Path("/usr/lib/llvm-19/lib/cmake/mlir").is_dir(), reason="libmlir-19-dev is not installed"
)


@pytest.fixture(scope="module")
def example_opt():
    """Built below the build folder, so that a second run of the tests compiles nothing.

    A unity build would hide a file of the glue that does not compile by itself.
    """
    prefix, build = BUILD / "compiler-build" / "prefix", BUILD / "compiler-build" / "build"
    for command in (
        ["--install", BUILD, "--prefix", prefix],
        ["-S", EXAMPLE, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_UNITY_BUILD=OFF"],
        ["--build", build, "--parallel", "2"],
    ):
        run("cmake", *command)

    def transform(kernel, flag):
        return run(build / "example-opt", "--allow-unregistered-dialect", flag, input=kernel).stdout

    return transform


def before(kernel, marker, *lines):
    return edit(kernel, marker, "\n".join([*lines, marker]))


IN, OUT, X, Y, MASK = (
    "!pto.ptr<f32, ub>",
    "!pto.ptr<f16, ub>",
    "!pto.vreg<64xf32>",
    "!pto.vreg<128xf16>",
    "!pto.mask<b32>",
)
SCOPE, LAST_STORE, LOOP_END = '"pto.vecscope"', '"pto.vsts"(%y1', "    }\n"


def at_addresses(source, result):
    return before(
        edit(F16, f"%in: {IN}, %out: {OUT}", ""),
        SCOPE,
        f"%a = arith.constant {source} : i64",
        f"%b = arith.constant {result} : i64",
        f'%in = "pto.castptr"(%a) : (i64) -> {IN}',
        f'%out = "pto.castptr"(%b) : (i64) -> {OUT}',
    )


def with_tail(bound):
    masked = edit(F16, "%at0, %all)", "%at0, %m0)", "%at1, %all)", "%at1, %m1)")
    return before(
        edit(masked, f"%out: {OUT}", f"%out: {OUT}, %n: i32"),
        "%x0 = ",
        f"%most = arith.constant {bound} : i32",
        "%count = arith.minui %n, %most : i32",
        f'%m0, %r0 = "pto.plt_b32"(%count) : (i32) -> ({MASK}, i32)',
        f'%m1, %r1 = "pto.plt_b32"(%r0) : (i32) -> ({MASK}, i32)',
    )


def with_store_between(pointer):
    """Stores zeros through an f32 pointer, between the two matched stores."""
    return before(
        edit(F16, f"%out: {OUT}", f"%out: {OUT}, %other: {IN}"),
        LAST_STORE,
        "%zero = arith.constant 0.0 : f32",
        f'%zeros = "pto.vbr"(%zero) : (f32) -> {X}',
        f'"pto.vsts"(%zeros, {pointer}, %at0, %all) : ({X}, {IN}, index, {MASK}) -> ()',
    )


REWRITTEN = {
    "fp8": (FP8, TRUSTING),
    "f16": (F16, TRUSTING),
    "another type and mode": (edit(F16, "f16", "bf16", '"R"', '"Z"', '"SAT"', '"NOSAT"'), TRUSTING),
    "pge and plain attributes": (edit(F16, "pset", "pge", "<{", "{", "}>", "}"), TRUSTING),
    "known addresses": (at_addresses(0, 32768), ""),
    "a bounded tail": (with_tail(128), TRUSTING),
    "an unrelated store in between": (with_store_between("%other"), TRUSTING),
}

LEFT_ALONE = {
    "another offset": (edit(F16, "constant 64", "constant 96"), TRUSTING),
    "swapped stores": (
        edit(F16, "%y0, %out, %at0", "%y0, %out, %at1", "%y1, %out, %at1", "%y1, %out, %at0"),
        TRUSTING,
    ),
    "another mode in one half": (F16.replace('"R"', '"Z"', 1), TRUSTING),
    "an unknown attribute": (edit(F16, '"PK_B32"}>', '"PK_B32"}> {volatile}'), TRUSTING),
    "an extra use": (before(F16, LOOP_END, f'"test.use"(%y0) : ({Y}) -> ()'), TRUSTING),
    "a store in between": (with_store_between("%in"), TRUSTING),
    "a barrier in between": (
        before(F16, LAST_STORE, '"pto.mem_bar"() {kind = #pto.membar<VV_ALL>} : () -> ()'),
        TRUSTING,
    ),
    "a partial mask": (edit(F16, "PAT_ALL", "PAT_VL32"), TRUSTING),
    "an unbounded tail": (with_tail(129), TRUSTING),
    "pointers that may alias": (F16, "aligned-arguments"),
    "pointers that do alias": (at_addresses(0, 256), TRUSTING),
    "pointers that meet in a later row": (at_addresses(0, 8192), TRUSTING),
    "unknown alignment": (F16, "distinct-arguments"),
    "a misaligned address": (at_addresses(0, 32770), TRUSTING),
    "a step that misaligns": (edit(F16, "constant 128", "constant 136"), TRUSTING),
    "a changed CTRL": (
        before(F16, SCOPE, "%ctrl = arith.constant 0 : i64", '"pto.set_ctrl"(%ctrl) : (i64) -> ()'),
        TRUSTING,
    ),
}


@pytest.mark.parametrize("case", REWRITTEN)
def test_a_match_is_rewritten_proved_and_faster(example_opt, tmp_path, case):
    kernel, options = REWRITTEN[case]
    source, target = tmp_path / "source.mlir", tmp_path / "target.mlir"
    source.write_text(kernel)
    target.write_text(example_opt(kernel, f"--lanesmith-rewrite={options}"))
    assert '"pto.vor"' in target.read_text()
    lanesmith("verify", source, target)
    assert cycles_of(target) < cycles_of(source)


@pytest.mark.parametrize("case", LEFT_ALONE)
def test_a_near_miss_is_left_alone(example_opt, case):
    kernel, options = LEFT_ALONE[case]
    rewritten = example_opt(kernel, f"--lanesmith-rewrite={options}")
    assert rewritten.count("PK_B32") == 2 and rewritten.count('"pto.') == kernel.count('"pto.')


def test_the_emitter_builds_the_rules_that_a_lookup_finds(example_opt, tmp_path):
    source, target = tmp_path / "source.pto", tmp_path / "target.mlir"
    source.write_text(f"""
        func.func @logical(%in: {IN}, %out: {OUT}, %count: index) {{
          %c0 = arith.constant 0 : index
          %live = pto.vmi.create_mask %count : index -> !pto.vmi.mask<128xpred>
          %x = pto.vmi.vload %in[%c0] : {IN} -> !pto.vmi.vreg<128xf32>
          %y = pto.vmi.vcvt %x {{saturate = "SAT"}} : !pto.vmi.vreg<128xf32> -> !pto.vmi.vreg<128xf16>
          pto.vmi.vstore %y, %out[%c0], %live : !pto.vmi.vreg<128xf16>, {OUT}, !pto.vmi.mask<128xpred>
          return
        }}""")
    target.write_text(example_opt((EXAMPLE / "lookup.mlir").read_text(), "--lanesmith-lower"))
    lanesmith("verify", source, target, "--arg", "count=0..128")


def with_rows(kernel):
    return edit(
        kernel,
        "%total step %lanes",
        "%total step %step",
        "  %c0 =",
        "  %step = arith.constant 256 : index\n  %c0 =",
    )


CHAINS = {
    "a tail": CHAIN,
    "a constant length": edit(CHAIN, ", %total: index) {", ") {\n  %total = arith.constant 1000 : index"),
    "rows with gaps": with_rows(CHAIN),
}


@pytest.mark.parametrize("case", CHAINS)
def test_the_pass_lowers_a_chain_as_rules_apply_does(example_opt, tmp_path, case):
    source, target = tmp_path / "source.mlir", tmp_path / "target.mlir"
    source.write_text(CHAINS[case])
    target.write_text(example_opt(CHAINS[case], f"--lanesmith-vmi-to-vpto={TRUSTING} over-read=512"))
    assert "pto.vmi." not in target.read_text()
    lanesmith("verify", source, target)
    applied = lanesmith_json("rules", "apply", source, "-o", tmp_path / "applied.mlir")
    assert cycles_of(target) == applied["after"]["cycles"]


@pytest.mark.parametrize(
    ("kernel", "options"),
    [(CHAIN, "distinct-arguments"), (edit(CHAIN, "pto.vmi.vmul", "pto.vmi.unheard_of"), TRUSTING)],
    ids=["unknown alignment", "an unknown op"],
)
def test_the_pass_leaves_alone_what_it_cannot_do(example_opt, kernel, options):
    assert example_opt(kernel, f"--lanesmith-vmi-to-vpto={options}") == example_opt(kernel, "--verify-each")


def test_a_pass_runs_the_optimizer_through_its_cache(example_opt, tmp_path):
    source, target = tmp_path / "source.mlir", tmp_path / "target.mlir"
    source.write_text(F16)
    target.write_text(
        example_opt(F16, f"--lanesmith-optimize=program={BINARY} cache={tmp_path}/cache timeout=300")
    )
    lanesmith("verify", source, target)
    assert cycles_of(target) < cycles_of(source) and len(list(tmp_path.glob("cache/*"))) == 1


@pytest.mark.parametrize("script", [None, "exit 2", "exit 0", 'echo "not MLIR" > "$7"'])
def test_that_pass_keeps_its_input_if_the_optimizer_fails(example_opt, tmp_path, script):
    program = tmp_path / "lanesmith"
    if script:
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
    assert example_opt(F16, f"--lanesmith-optimize=program={program}") == example_opt(F16, "--verify-each")
