"""`rules apply` and `discover --from`. Each output is verified again here, by `verify`."""

import json

import pytest
from chain_kernels import Kernel, narrow, quantise, twenty_ops

from support import CAST, EXAMPLES, ROOT, cycles_of, edit, lanesmith, lanesmith_json, shared_cases


@pytest.fixture
def apply(tmp_path):
    def applied(text, *options, expect=0):
        source, target = tmp_path / "source.pto", tmp_path / "target.pto"
        source.write_text(text)
        answer = lanesmith_json("rules", "apply", source, "-o", target, *options, expect=expect)
        if answer.get("changed"):
            lanesmith("verify", source, target)
        return answer, target.read_text() if expect == 0 else None

    return applied


def select(k):
    x, y = k.cast(k.load("a", "f16"), "f32"), k.load("b", "f32")
    less = k.op("vcmp", x, y, k.mask, to=k.predicate, attributes='{cmp = "lt"}')
    return k.store(k.cast(k.op("vsel", less, x, y), "f16", saturate=True), "out")


def shuffle(name):
    def build(k):
        low, high = k.add(
            k.call(name, k.load("a", "f32"), k.load("b", "f32"), k.mask), *[k.vector("f32")] * 2
        )
        return k.store(k.cast(low, "f16", saturate=True), "low").store(high, "high")

    return build


def in_place(k):
    return k.store(k.op("vabs", k.load("data", "f16")), "data")


def channel_scale(k):
    scale = k.cast(k.load("scale", "f16", at="%c0", hoisted=True), "f32")
    return k.store(k.op("vmul", k.load("in", "f32"), scale), "out")


def scale_from_memory(k):
    scale = k.load("scale", "f16", at="%c0", attributes='{dist_mode = "brc"}', hoisted=True)
    return k.store(k.op("vmul", k.load("in", "f16"), scale), "out")


def pairs(k):
    k.body += ["%two = arith.constant 2 : index", "%twice = arith.muli %at, %two : index"]
    pointer = k.buffer("in", "f16")
    load = f'pto.vmi.vload {pointer}[%twice] {{dist_mode = "dintlv"}} : {k.types[pointer]}'
    even, odd = k.add(load, *[k.vector("f16")] * 2)
    return k.store(k.op("vadd", even, odd), "out")


def signless(k):
    return k.store(k.op("vmax", k.load("a", "i16"), k.load("b", "i16")), "out")


def fill(k):
    return k.store(k.splat("value", "f16"), "out")


LOWERED = {
    "widened": (narrow(Kernel(64)), 128),
    "a run-time length": (quantise(Kernel(256, None)), None),
    "a run-time length, widened": (narrow(Kernel(64, None)), 128),
    "a constant tail": (narrow(Kernel(64, 1000)), 128),
    "less than a tile": (narrow(Kernel(64, 40)), 64),
    "lanes that the table lacks": (narrow(Kernel(96, 3072)), 128),
    "rows with gaps": (narrow(Kernel(192, 2048, step=256)), None),
    "short rows with gaps": (narrow(Kernel(24, 1024, step=64)), 64),
    "more lanes than any rule": (narrow(Kernel(1024, 4096, step=2048)), None),
    "a comparison": (select(Kernel(128, None)), None),
    "an interleave": (shuffle("vintlv")(Kernel(128, None)), 128),
    "a deinterleave": (shuffle("vdintlv")(Kernel(256)), 256),
    "in place": (in_place(Kernel(64)), 128),
    "a vector from outside the loop": (channel_scale(Kernel(128)), 128),
    "a broadcast load": (scale_from_memory(Kernel(64)), 128),
    "a deinterleaving load": (pairs(Kernel(64)), 128),
    "signless integers": (signless(Kernel(128)), None),
    "twenty ops": (twenty_ops(Kernel(256)), None),
    "a fill": (fill(Kernel(64, None)), None),
}


@pytest.mark.parametrize("case", LOWERED)
def test_a_chain_is_lowered_whole(apply, case):
    kernel, lanes = LOWERED[case]
    answer, text = apply(kernel.text())
    assert "pto.vmi." not in text and answer["left"] == []
    assert lanes in (None, answer["changes"][0]["lanes"])


def test_the_layouts_are_chosen_along_the_chain(apply):
    answer, text = apply(narrow(Kernel(128)).text())
    assert answer["changes"][0]["rules"] == [
        "load.b32.x128.memory-d2",
        "cast.b32-b16.x128.d2-c",
        "store.b16.x128.c-memory",
    ]
    assert text.count("pto.vsts") == 1


def test_only_the_tail_has_a_mask(apply):
    _, text = apply(narrow(Kernel(128, None)).text())
    _, whole_tiles, tail = text.split("scf.for")
    assert "plt" not in whole_tiles and "plt" in tail


def test_no_more_is_read_than_is_granted(tmp_path):
    source, target = tmp_path / "source.pto", tmp_path / "target.pto"
    source.write_text(narrow(Kernel(64, None)).text())
    assert lanesmith_json("rules", "apply", source, "-o", target, "--over-read", 0)["changed"]
    lanesmith("verify", source, target, "--over-read", 0)


def masked_unlike_the_store(k):
    k.before += [
        "%five = arith.constant 5 : index",
        f"%few = pto.vmi.create_mask %five : index -> {k.predicate}",
    ]
    k.types["%few"] = k.predicate
    x = k.load("in", "f32")
    return k.store(k.op("vadd", x, x, "%few", to=k.vector("f32")), "out")


def misaligned(k):
    k.body += ["%one = arith.constant 1 : index", "%next = arith.addi %at, %one : index"]
    return k.store(k.load("in", "f32", at="%next"), "out")


def permuted(k):
    return k.store(k.op("vselr", k.load("in", "f32"), k.load("order", "i32"), to=k.vector("f32")), "out")


@pytest.mark.parametrize(
    ("build", "reason"),
    [(masked_unlike_the_store, "prefix mask"), (misaligned, "aligned"), (permuted, "vselr has no rule")],
)
def test_what_the_table_cannot_do_stays_byte_for_byte(apply, build, reason):
    source = build(Kernel()).text()
    answer, text = apply(source)
    assert text == source and reason in answer["left"][0]["message"]


def test_one_chain_is_lowered_beside_another_that_stays(apply):
    kernel = misaligned(Kernel())
    kernel.store(kernel.cast(kernel.load("a", "f16"), "f32"), "b")
    answer, text = apply("// kept\n" + kernel.text())
    assert len(answer["changes"]) == len(answer["left"]) == 1
    assert text.count("pto.vmi.vload") == 1 and text.startswith("// kept\n")


def test_a_rewrite_is_applied_to_vpto(apply):
    answer, _ = apply(CAST.read_text())
    assert answer["changes"][0]["rules"][0].startswith("merge.")
    assert answer["after"]["cycles"] < answer["before"]["cycles"]


def test_a_wrong_table_writes_nothing(apply, tmp_path):
    table = json.loads((ROOT / "rules" / "catalog.json").read_text())
    table["rules"] = [rule for rule in table["rules"] if rule["key"].get("lanes") == 128]
    (tmp_path / "wrong.json").write_text(edit(json.dumps(table), '"ODD"', '"EVEN"'))
    answer, _ = apply(narrow(Kernel(128)).text(), "--table", tmp_path / "wrong.json", expect=1)
    assert answer["verdict"] == "different" and not (tmp_path / "target.pto").exists()


def test_another_language_is_refused():
    assert (
        "VPTO and VMI only"
        in lanesmith("rules", "apply", EXAMPLES / "ascendnpu/quantise.mlir", expect=2).stderr
    )


@pytest.mark.parametrize("folder", shared_cases("chains/*-f32-e4m3-*"))
def test_a_reference_chain_is_no_slower_than_with_ptoas(apply, folder):
    answer, _ = apply((folder / "logical.pto").read_text())
    assert answer["after"]["cycles"] <= 1.03 * cycles_of(folder / "ptoas.pto")


def test_learnt_rules_hold_and_carry_over_to_other_types(apply, tmp_path):
    (table,) = lanesmith_json("discover", "--from", CAST, "--out", tmp_path)["tables"]
    savings = [lesson["saved"] for lesson in table["ranking"]]
    assert savings == sorted(savings, reverse=True) and table["after"] < table["before"]
    lanesmith("rules", "check", tmp_path / "rules")
    other = edit(CAST.read_text(), "f8E4M3FN", "f8E5M2", '"SAT"', '"NOSAT"')
    answer, _ = apply(other, "--table", tmp_path / "rules")
    assert answer["after"]["cycles"] < answer["before"]["cycles"] / 2


def test_a_logical_kernel_teaches_nothing(tmp_path):
    done = lanesmith("discover", "--from", EXAMPLES / "quantize-tail.pto", "--out", tmp_path, expect=2)
    assert "needs a kernel with instructions" in done.stderr
