"""CCE's intrinsics: what is read, what is printed, and what lint says of a call."""

import json
import re
import shutil

import pytest

from support import ROOT, VERDICT_EXITS, lanesmith, lanesmith_json, shared_cases

HEAD = """void f(__ubuf__ float* in, __ubuf__ float* out, uint16_t rows, uint16_t n, float k) {
  __VEC_SCOPE__ {
    vector_f32 x, y;
    vector_bool all = pset_b8(PAT_ALL), p;
    vector_align u, v;
    vlds(x, in, 0, NORM), vlds(y, in, 64, NORM);
"""
ROWS = "for (uint16_t r = 0; r < rows; ++r)"
TRIPS = "for (uint16_t i = 0; i < n; ++i)"
KEEP = "vsts(y, out, 0, NORM_B32, all);"
STORED = "vsqz(y, x, all), vstur(u, y, out, POST_UPDATE);"


def kernel(body):
    return f"{HEAD}{body}\n}}}}\n"


def verdict(folder, source, target):
    (folder / "source.cpp").write_text(kernel(source))
    (folder / "target.cpp").write_text(kernel(target))
    ranges = ["--arg=rows=0..3", "--arg=n=0..4"]
    return lanesmith_json("verify", "source.cpp", "target.cpp", *ranges, cwd=folder, expect=None)["verdict"]


SAME = {
    "an address register follows two loops": (
        f"{ROWS} {TRIPS} vlds(x, in, r * 512 + i * 64, NORM), vsts(x, out, r * 256 + i * 64, NORM_B32, all);",
        f"{ROWS} {TRIPS} vld(x, in, vag_b32(512, 64), NORM), vst(x, out, vag_b16(512, 128), NORM_B32, all);",
    ),
    "one stride belongs to the inner loop": (
        f"for (uint16_t r = 0; r < 1; ++r) {TRIPS} vsts(x, out, i * 64, NORM_B32, all);",
        f"vector_address at; for (uint16_t r = 0; r < 1; ++r) {TRIPS}"
        "at = vag_b32(64), vst(x, out, at, NORM_B32, all);",
    ),
    "an address register in an unrolled loop": (
        "vsts(x, out, 0, NORM_B32, all), vsts(y, out, 128, NORM_B32, all);",
        "vector_f32 z[] = {x, y}; for (int i = 0; i < 2; ++i) vst(z[i], out, vag_b32(128), NORM_B32, all);",
    ),
    "masks and pairs through an address register": (
        f"{TRIPS} plds(p, (__ubuf__ uint32_t*)in, i * 32, NORM), vlds(x, y, in, i * 8, DINTLV_B32),"
        "psts(p, (__ubuf__ uint32_t*)out, i * 32, NORM), vsts(y, x, out + 64, i * 128, INTLV_B32, all);",
        f"{TRIPS} {{ vector_address at = vag_b8(32); pld(p, (__ubuf__ uint32_t*)in, at, NORM);"
        "vld(x, y, in, at, DINTLV_B32), pst(p, (__ubuf__ uint32_t*)out, at, NORM);"
        "vst(y, x, out + 64, vag_b32(128), INTLV_B32, all); }",
    ),
    "unaligned streams through an address register": (
        "out += 3; for (uint16_t i = 0; i < 3; ++i) vldas(u, in + 1 + i * 64), vldus(x, u, in + 1 + i * 64),"
        "vstus(v, 64, x, out, POST_UPDATE); vstas(v, out, 0);",
        "vector_address at; for (uint16_t i = 0; i < 3; ++i) at = vag_b32(64), vlda(u, in + 1, at),"
        "vldu(x, u, at, in + 1, 0), vstu(v, at, x, out + 3, POST_UPDATE); vsta(v, out + 3, at);",
    ),
    "a masked pmov": (
        "vsts(x, out, 0, NORM_B32, pset_b32(PAT_VL8));",
        "pmov(p, pset_b32(PAT_H), pset_b16(PAT_VL16)), vsts(x, out, 0, NORM_B32, p);",
    ),
    "vgatherb with no mask": (
        "vlds(y, in, 8, BLK);" + KEEP,
        "vector_u32 at; vbr(at, 32), vgatherb(y, in, at);" + KEEP,
    ),
    "a merging vcmax keeps all but two lanes": (
        "vcmax(x, x, all), vsel(y, x, y, pset_b32(PAT_VL2));" + KEEP,
        "vcmax(y, x, all, MODE_MERGING);" + KEEP,
    ),
    "a vsqz that is not stored beside one that is": (
        f"sprclr(SPR_AR); {STORED} vstar(u, out);",
        f"sprclr(SPR_AR), vsqz(y, y, all, MODE_NO_STORED); {STORED} vstar(u, out);",
    ),
}


@pytest.mark.parametrize("name", SAME)
def test_two_spellings_agree(name, tmp_path):
    assert verdict(tmp_path, *SAME[name]) == "equivalent"


def test_other_strides_of_an_address_register_differ(tmp_path):
    source, target = SAME["an address register follows two loops"]
    assert verdict(tmp_path, source, target.replace("512, 64", "512, 32")) == "different"


def test_an_address_register_needs_its_loops():
    done = lanesmith("lint", "-", input=kernel(f"{TRIPS} vld(x, in, vag_b32(512, 64), NORM);"), expect=2)
    assert ":7:" in done.stderr and "needs a counted loop" in done.stderr


def streams(count, start, step):
    return f"vector_align s[{count}];" + "".join(
        f"for (uint16_t i = 0; i < {count}; ++i) {call};" for call in (start, step)
    )


LOADS = ("vldas(s[i], in + 1)", "vldus(x, s[i], in + 1)")
STORES = ("vstus(s[i], 3, x, out + 8 * i)", "vstas(s[i], out + 8 * i, 3)")
BF16 = "vector_bf16 b; vector_f16 h; vbr(b, 1);"
FINDINGS = {
    "a hardware loop": (f"{TRIPS} vsts(x, out, i * 64, NORM_B32, all);", []),
    "an int counter": ("for (int i = 0; i < n; ++i) vabs(x, x, all);", ["software-loop"]),
    "a counter from 1": ("for (uint16_t i = 1; i < n; ++i) vabs(x, x, all);", ["software-loop"]),
    "a choice in a loop": (f"{TRIPS} vadds(x, x, i < 2 ? k : 1.0f, all);", ["software-loop"]),
    "a choice before a loop": (f"if (rows) {TRIPS} vabs(x, x, all);", []),
    "five loops": ("for (uint16_t i = 0; i < 2; ++i) " * 5 + "vabs(x, x, all);", ["software-loop"]),
    "four loops": ("for (uint16_t i = 0; i < 2; ++i) " * 4 + "vabs(x, x, all);", []),
    "a float that changes": (f"{TRIPS} vadds(x, x, k * i, all);", ["scalar-float"]),
    "a float that does not": (f"{TRIPS} vadds(x, x, k * rows, all);", []),
    "five load streams": (streams(5, *LOADS), ["too-many-streams"]),
    "five load streams in a loop": (
        streams(5, LOADS[0], "") + f"{TRIPS} for (int j = 0; j < 5; ++j) vldus(x, s[j], in + 1);",
        ["too-many-streams"],
    ),
    "five store streams": (streams(5, *STORES), ["too-many-streams"]),
    "four load streams and a store stream": (
        "vstus(u, 3, x, out);" + streams(4, *LOADS) + "vstas(u, out, 3);",
        [],
    ),
    "five streams in turn": (streams(5, ", ".join(STORES), ""), []),
    "a pair of f32": ("vsts(x, y, out, 0, INTLV_B32, all);", ["no-overload"]),
    "a bf16 vmuls": (BF16 + "vmuls(b, b, 2, all);", ["no-overload"]),
    "a float vxor": ("vxor(x, x, y, all);", ["unlisted-form"]),
    "a pointer of another type": ("vlds(x, (__ubuf__ half*)in, 0, NORM);", ["unlisted-form"]),
    "bf16 to f16": (BF16 + "vcvt(h, b, all, RS_ENABLE, ROUND_R);", []),
    "bf16 to f16 in the usual order": (BF16 + "vcvt(h, b, all, ROUND_R, RS_ENABLE);", ["unlisted-form"]),
    "AR is not cleared": (STORED + "vstar(u, out);", ["stale-ar"]),
}


@pytest.mark.parametrize("name", FINDINGS)
def test_lint_knows_the_rules_of_the_vendor(name):
    body, checks = FINDINGS[name]
    answer = lanesmith_json("lint", "-", "--arg=rows=0..2", "--arg=n=0..4", input=kernel(body), expect=None)
    assert [finding["check"] for finding in answer["findings"]] == checks


@pytest.mark.parametrize(
    "body",
    ["vsqz(y, x, all);" + STORED, STORED + "vstur(u, y, out, POST_UPDATE);", f"{TRIPS} vsqz(y, x, all);"],
)
def test_squeezes_must_alternate_with_their_stores(body):
    done = lanesmith("lint", "-", "--arg=n=0..4", input=kernel("sprclr(SPR_AR);" + body), expect=1)
    assert "must alternate" in done.stderr


@pytest.mark.parametrize(("options", "value"), [([], "3510"), (["-D", "__NPU_ARCH__=2201"], "2201")])
def test_a_definition_overrides_a_predefined_macro(options, value):
    answer = lanesmith_json("run", "-", *options, input="__aicore__ int f() { return __NPU_ARCH__; }")
    assert answer["outputs"][0]["values"] == [value]


def vpto(element, lanes, lines):
    """A kernel that loads %x from %in, and has a mask %m."""
    text = f"""func.func @f(%in: PTR, %out: PTR, %k: {element}, %n: i32) {{
      %c0 = arith.constant 0 : index
      %one = arith.constant 1 : i16
      pto.vecscope {{
        %m = pto.pge_bBITS "PAT_ALL" : MASK
        %x = pto.vlds %in[%c0] : PTR -> REG
        {lines}
      }}
      return
    }}"""
    names = {
        "PTR": f"!pto.ptr<{element}, ub>",
        "REG": f"!pto.vreg<{lanes}x{element}>",
        "MASK": "!pto.mask<bBITS>",
    }
    for name, meaning in (names | {"BITS": str(2048 // lanes)}).items():
        text = text.replace(name, meaning)
    return text


STORE = "\npto.vsts %y, %out[%c0], %m : REG, PTR, MASK"
PRINTED = {
    "a pair of f32": (
        vpto(
            "f32",
            64,
            "%y = pto.vabs %x, %m : REG, MASK -> REG\n"
            'pto.vstsx2 %x, %y, %out[%c0], "INTLV_B32", %m : REG, REG, PTR, index, MASK',
        ),
        r"vsts\(\(vector_u32&\)\w+, \(vector_u32&\)\w+, \(__ubuf__ uint32_t\*\)out",
    ),
    "hif8": (
        vpto(
            "!pto.hif8",
            256,
            "%z = pto.vbr %k : !pto.hif8 -> REG\n%y = pto.vor %x, %z, %m : REG, REG, MASK -> REG" + STORE,
        ),
        r"vlds\(\w+, \(__ubuf__ uint8_t\*\)in",
    ),
    "a bf16 vmuls": (
        vpto("bf16", 128, "%y = pto.vmuls %x, %k, %m : REG, bf16, MASK -> REG" + STORE),
        r"vmul\(",
    ),
    "bf16 to f16": (
        vpto(
            "bf16",
            128,
            '%h = pto.vcvt %x, %m {rnd = "R", sat = "SAT"} : REG, MASK -> !pto.vreg<128xf16>\n'
            "%y = pto.vbitcast %h : !pto.vreg<128xf16> -> REG" + STORE,
        ),
        "RS_ENABLE, ROUND_R",
    ),
    "pltm": (
        vpto(
            "f32",
            64,
            "%tail = pto.pltm_b32 %one, %n : i16, i32 -> MASK\n%y = pto.vexp %x, %tail : REG, MASK -> REG"
            + STORE,
        ),
        r"plt_b32\(",
    ),
}


@pytest.mark.parametrize("name", PRINTED)
def test_only_overloads_that_exist_are_printed(name, tmp_path):
    source, call = PRINTED[name]
    out = tmp_path / "out.cpp"
    lanesmith("optimize", "-", "-o", out, input=source)
    assert re.search(call, out.read_text()) and not re.search("pge_|pltm_", out.read_text())
    assert lanesmith_json("lint", out)["findings"] == []


def test_a_form_with_no_overload_is_not_printed():
    source = vpto("bf16", 128, "%y = pto.vneg %x, %m : REG, MASK -> REG" + STORE)
    done = lanesmith("optimize", "-", "--emit", "cce", "-o", "-", input=source, expect=None)
    assert "vneg(" not in done.stdout
    assert done.returncode == 0 or "no CCE form that the vendor's libraries call" in done.stderr


@pytest.fixture
def specs(tmp_path):
    return shutil.copytree(ROOT / "specs", tmp_path / "specs")


def append(file, text):
    file.write_text(file.read_text() + text)


def test_a_new_op_is_read_and_printed_with_no_rebuild(specs, tmp_path):
    append(
        specs / "vpto/permute.spec",
        """op vrev(x: vreg<T>) -> y: vreg<T>
  evidence assumed "a test"
  y = [x[lanes(T) - 1 - i] for i in 0..lanes(T)]
""",
    )
    append(specs / "intrinsics.map", "reverse_lanes (Dst, register src <0) op vrev\n")
    source, out = tmp_path / "source.pto", tmp_path / "out.cpp"
    source.write_text(vpto("f32", 64, "%y = pto.vrev %x : REG -> REG" + STORE))
    lanesmith("optimize", source, "--specs", specs, "-o", out)
    assert "reverse_lanes(" in out.read_text()
    lanesmith("verify", source, out, "--specs", specs)


def test_specs_with_no_table_keep_the_built_in_one(specs):
    (specs / "intrinsics.map").unlink()
    lanesmith("lint", "-", "--specs", specs, input=kernel(KEEP))


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("vx (Dst, register src <1)", "vx needs a parameter for each operand"),
        ("vx (Dst, option PART of __Nothing @part)", "a known family"),
        ("vx (Unary) types f33", "'f33' is no type"),
        ("vx (Unary) lanewise moving", "expected ';' before 'moving'"),
        ("vx Unary", "one pair of brackets"),
    ],
)
def test_a_mistake_in_the_table_is_located(entry, message, specs):
    append(specs / "intrinsics.map", entry + "\n")
    line = (specs / "intrinsics.map").read_text().count("\n")
    done = lanesmith("lint", "-", "--specs", specs, input=kernel(KEEP), expect=2)
    assert f"intrinsics.map:{line}:" in done.stderr and message in done.stderr


@pytest.mark.parametrize("case", shared_cases("pairs/vendor/*"))
def test_a_fact_of_the_vendor(case):
    expected = json.loads((case / "case.json").read_text())
    files = sorted(path for path in case.iterdir() if path.name != "case.json")
    exits = {**VERDICT_EXITS, "clean": 0, "error": 2}
    done = lanesmith(expected.get("command", "verify"), *files, *expected.get("options", []), expect=None)
    assert done.returncode in [exits[verdict] for verdict in expected["expect"]], done.stdout + done.stderr
