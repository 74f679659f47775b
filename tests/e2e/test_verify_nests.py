"""Loop nests with run-time extents: each way of rewriting one is proved, and a slip in it is refuted."""

import pytest

from support import edit, lanesmith, lanesmith_json

HEAD = """void kernel(__ubuf__ float* in, __ubuf__ float* out, {arguments}) {{
  __VEC_SCOPE__ {{
    vector_bool all = pset_b32(PAT_ALL), live;
    vector_f32 x, y, z, acc, odd;
    vector_align loads, stores;
    auto twice = [&](uint32_t at, vector_bool mask) {{
      vector_f32 v; vlds(v, in, at, NORM); vmuls(v, v, 2.0f, mask); vsts(v, out, at, NORM_B32, mask);
    }};
    {body}
  }}
}}
"""
FLAT = "uint16_t n"
SHAPE = "uint16_t rows, uint32_t cols, uint32_t stride"
APART = ["--assume", "stride % 8 == 0 && cols <= stride"]
PLAIN = "for (uint16_t i = 0; i < n; ++i) twice(i * 64, all);"
ROW = """{{ uint32_t left = cols;
  for (uint16_t i = 0; i < (uint16_t)((cols + 63) / 64); ++i) {{
    live = plt_b32(left, POST_UPDATE); {} }} }}"""
ROWS = "for (uint16_t r = 0; r < rows; ++r) " + ROW.format("twice(r * stride + i * 64, live);")
SUM = """vbr(acc, 0.0f);
  for (uint16_t i = 0; i < n; ++i) { vlds(x, in, i * 64, NORM); vadd(acc, acc, x, all); }
  vsts(acc, out, 0, NORM_B32, all);"""
STREAM = """__ubuf__ float* to = out + skew;
  for (uint16_t i = 0; i < n; ++i) {{
    vlds(x, in, i * 64, NORM); vstus(stores, 64, x, to, POST_UPDATE); {} }} {}"""
FLUSH = "vstas(stores, to, 0, POST_UPDATE);"
DEEP = "for (uint16_t {0} = 0; {0} < n{0}; ++{0}) "
CELL = "twice(((a * 4 + b) * 4 + c) * 256 + d * 64, all);"

# The arguments, the source, the target, the options, and a slip in the target.
PAIRS = {
    "unroll": (
        FLAT,
        PLAIN,
        """for (uint16_t i = 0; i < n / 3; ++i) for (int k = 0; k < 3; ++k) twice((i * 3 + k) * 64, all);
        for (uint16_t i = 0; i < n % 3; ++i) twice((n / 3 * 3 + i) * 64, all);""",
        [],
        ("i < n % 3", "i < n % 3 / 2"),
    ),
    "reversal": (
        FLAT,
        PLAIN,
        "for (uint16_t i = 0; i < n; ++i) twice((n - 1 - i) * 64, all);",
        [],
        ("i = 0", "i = n / 700"),
    ),
    "peeled first trip": (
        FLAT,
        PLAIN,
        "if (n > 0) twice(0, all); for (uint16_t i = 1; i < n; ++i) twice(i * 64, all);",
        [],
        ("n > 0", "n > 1"),
    ),
    "software pipeline": (
        FLAT,
        PLAIN,
        """if (n > 0) { vlds(x, in, 0, NORM);
          for (uint16_t i = 0; i < n - 1; ++i) {
            vmuls(y, x, 2.0f, all); vlds(x, in, i * 64 + 64, NORM); vsts(y, out, i * 64, NORM_B32, all); }
          vmuls(y, x, 2.0f, all); vsts(y, out, (n - 1) * 64, NORM_B32, all); }""",
        [],
        ("i * 64 + 64", "i * 64"),
    ),
    "fusion": (
        FLAT,
        PLAIN
        + """mem_bar(VV_ALL);
        for (uint16_t i = 0; i < n; ++i) {
          vlds(x, out, i * 64, NORM); vabs(x, x, all); vsts(x, out, i * 64, NORM_B32, all); }""",
        """for (uint16_t i = 0; i < n; ++i) {
          vlds(x, in, i * 64, NORM); vmuls(x, x, 2.0f, all); vabs(x, x, all);
          vsts(x, out, i * 64, NORM_B32, all); }""",
        [],
        ("vabs(x, x, all);", ""),
    ),
    "unroll-and-jam": (
        SHAPE,
        ROWS,
        "for (uint16_t r = 0; r < rows / 2; ++r) "
        + ROW.format("twice(2 * r * stride + i * 64, live); twice((2 * r + 1) * stride + i * 64, live);")
        + "for (uint16_t r = 0; r < rows % 2; ++r) "
        + ROW.format("twice((rows - 1) * stride + i * 64, live);"),
        APART,
        ("r < rows % 2", "r < rows % 2 * (rows < 9)"),
    ),
    "interchange": (
        SHAPE,
        ROWS,
        ROW.format("for (uint16_t r = 0; r < rows; ++r) twice(r * stride + i * 64, live);"),
        APART,
        ("i * 64, live", "i * 64, all"),
    ),
    "rows in reverse": (
        SHAPE,
        ROWS,
        ROWS.replace("r * stride", "(rows - 1 - r) * stride"),
        APART,
        ("r = 0", "r = 1"),
    ),
    "four deep": (
        "uint16_t na, uint16_t nb, uint16_t nc, uint16_t nd",
        "".join(map(DEEP.format, "abcd")) + CELL,
        "".join(map(DEEP.format, "dbac")) + CELL,
        ["--assume", "nb <= 4 && nc <= 4 && nd <= 4"],
        ("c < nc", "c < nc && c < 3"),
    ),
    "a sum split in three": (
        FLAT,
        SUM,
        """vbr(z, 0.0f); vbr(odd, 0.0f); vbr(acc, 0.0f);
        for (uint16_t i = 0; i < n / 3; ++i) {
          vlds(x, in, i * 192, NORM); vadd(odd, odd, x, all);
          vlds(x, in, i * 192 + 64, NORM); vadd(acc, acc, x, all);
          vlds(x, in, i * 192 + 128, NORM); vadd(z, x, z, all); }
        for (uint16_t i = 0; i < n % 3; ++i) {
          vlds(x, in, (n / 3 * 3 + i) * 64, NORM); vadd(acc, acc, x, all); }
        vadd(acc, acc, odd, all); vadd(acc, acc, z, all); vsts(acc, out, 0, NORM_B32, all);""",
        ["--allow-reorder"],
        ("vadd(z, x, z, all)", "vadd(z, x, acc, all)"),
    ),
    "a sum unrolled in order": (
        FLAT,
        SUM,
        """vbr(acc, 0.0f);
        for (uint16_t i = 0; i < n / 2; ++i) {
          vlds(x, in, i * 128, NORM); vlds(y, in, i * 128 + 64, NORM);
          vadd(acc, acc, x, all); vadd(acc, acc, y, all); }
        if (n % 2) { vlds(x, in, (n - 1) * 64, NORM); vadd(acc, acc, x, all); }
        vsts(acc, out, 0, NORM_B32, all);""",
        [],
        (
            "vadd(acc, acc, x, all); vadd(acc, acc, y, all);",
            "vadd(acc, acc, y, all); vadd(acc, acc, x, all);",
        ),
    ),
    "one store stream": (
        "uint16_t n, uint8_t skew",
        STREAM.format(FLUSH + "stores = vector_align();", ""),
        STREAM.format("", FLUSH),
        ["--arg", "skew=0..7"],
        (FLUSH, ""),
    ),
    "a flat loop over a product": (
        "uint16_t rows, uint16_t cols",
        """uint32_t left = rows * cols;
        for (uint16_t i = 0; i < (uint16_t)((rows * cols + 63u) / 64); ++i)
          twice(i * 64, plt_b32(left, POST_UPDATE));""",
        """uint32_t left = rows * cols;
        for (uint16_t i = 0; i < (uint16_t)((rows * cols + 127u) / 128); ++i) {
          twice(i * 128, plt_b32(left, POST_UPDATE)); twice(i * 128 + 64, plt_b32(left, POST_UPDATE)); }""",
        ["--assume", "rows <= 200 && cols <= 200"],
        ("127u", "63u"),
    ),
}


def write(folder, name, arguments, body):
    path = folder / f"{name}.cpp"
    path.write_text(HEAD.format(arguments=arguments, body=body))
    return path


@pytest.mark.parametrize("name", PAIRS)
def test_a_rewritten_nest_is_proved(name, tmp_path):
    arguments, source, target, options, _ = PAIRS[name]
    pair = write(tmp_path, "source", arguments, source), write(tmp_path, "target", arguments, target)
    assert lanesmith_json("verify", *pair, *options)["verdict"] == "equivalent"


@pytest.mark.parametrize("name", PAIRS)
def test_a_slip_is_refuted(name, tmp_path):
    arguments, source, target, options, slip = PAIRS[name]
    pair = (
        write(tmp_path, "source", arguments, source),
        write(tmp_path, "target", arguments, edit(target, *slip)),
    )
    assert "counterexample" in lanesmith_json("verify", *pair, *options, expect=1)


def test_infer_finds_the_alignment_and_the_least_stride(tmp_path):
    kernel = write(tmp_path, "kernel", SHAPE, ROWS)
    assert "misaligned" in lanesmith("lint", kernel, expect=1).stderr
    assert lanesmith_json("lint", kernel, "--infer")["requires"] == ["stride % 8 == 0", "stride >= cols"]


def test_infer_bounds_rows_at_a_constant_stride_and_asks_no_more(tmp_path):
    kernel = write(tmp_path, "kernel", "uint16_t rows, uint32_t cols", edit(ROWS, "r * stride", "r * 1024"))
    assert lanesmith_json("lint", kernel, "--infer")["requires"] == ["cols <= 1024"]


@pytest.mark.parametrize(
    ("sizes", "trips", "fact"),
    [
        ("uint16_t start, uint16_t end, uint16_t a, uint16_t b", "end - start", "end >= start"),
        ("uint16_t n, int16_t lanes, uint16_t a, uint16_t b", "n / lanes", "lanes >= 1"),
    ],
)
def test_infer_keeps_a_count_from_wrapping_and_a_divisor_positive(sizes, trips, fact, tmp_path):
    copy = "vlds(x, in, (i + a + b) * 64, NORM); vsts(x, out, i * 64, NORM_B32, all);"
    body = f"const uint16_t trips = {trips}; for (uint16_t i = 0; i < trips; ++i) {{ {copy} }}"
    kernel = write(tmp_path, "kernel", sizes, body)
    assert fact in lanesmith_json("lint", kernel, "--infer")["requires"]


@pytest.mark.parametrize(("other", "severity"), [("i * 64 + (gap ^ 64)", "warning"), ("i * 64 + 8", "error")])
def test_a_fault_that_other_offsets_avoid_is_only_a_warning(other, severity, tmp_path):
    body = f"for (uint16_t i = 0; i < n; ++i) {{ twice(i * 64, all); twice({other}, all); }}"
    kernel = write(tmp_path, "kernel", "uint16_t n, uint16_t gap", body)
    answer = lanesmith_json("lint", kernel, "--infer", "--assume", "gap % 8 == 0", expect=None)
    assert {each["severity"] for each in answer["findings"] if each["check"] == "hazard"} == {severity}


def test_infer_excuses_no_difference_in_values(tmp_path):
    wrong = edit(ROWS, "i * 64, live", "i * 64, cols > 500 ? all : live")
    pair = write(tmp_path, "source", SHAPE, ROWS), write(tmp_path, "target", SHAPE, wrong)
    assert int(lanesmith_json("verify", *pair, "--infer", expect=1)["counterexample"]["args"]["cols"]) > 500


@pytest.mark.parametrize(
    ("fact", "message"),
    [("n > 5 && n < 3", "no arguments satisfy"), ("n * n == 2", "no arguments satisfy"), ("m > 0", "'m")],
)
def test_a_bad_assumption_is_an_error(fact, message, tmp_path):
    kernel = write(tmp_path, "kernel", FLAT, PLAIN)
    assert message in lanesmith("verify", kernel, kernel, "--assume", fact, expect=2).stderr


def test_the_verdict_says_what_it_leaves_out(tmp_path):
    kernel = write(tmp_path, "kernel", FLAT, PLAIN)
    answer = lanesmith_json("verify", kernel, kernel, "--arg", "n=0..2000")
    assert answer["excluded"] == ["n = 1025"]
    assert answer["remarks"] == ["kernel is compared with itself"]
    assert lanesmith_json("verify", kernel, kernel, "--arg", "n=0..1024")["excluded"] == []
    idle = write(tmp_path, "idle", FLAT, "")
    assert "has no effect at all" in lanesmith("verify", idle, idle).stdout.splitlines()[0]


def test_in_place(tmp_path):
    source = write(tmp_path, "source", FLAT, PLAIN)
    again = "mem_bar(VV_ALL);" + PLAIN
    twice = write(tmp_path, "target", FLAT, PLAIN + again)
    lanesmith("verify", source, twice)
    assert "one buffer" in lanesmith("verify", source, source, "--in-place", "in=out").stdout
    assert "--in-place" in lanesmith("verify", source, twice, "--in-place", "in=out", expect=1).stdout
    assert (
        "two pointer arguments" in lanesmith("verify", source, twice, "--in-place", "in=n", expect=2).stderr
    )


@pytest.mark.parametrize(("skipped", "verdict"), [(112, "different"), (120, "equivalent")])
def test_a_case_keeps_every_multiple_when_its_period_grows(skipped, verdict, tmp_path):
    """The assumption gives n a period of 16, and the loop then one of 128."""
    kernel = """void k(__ubuf__ half* out, uint32_t n) {{ __VEC_SCOPE__ {{
      vector_f16 v;
      vbr(v, (half)1);
      uint32_t left = {};
      for (uint16_t i = 0; i < (uint16_t)((n + 127) / 128); ++i)
        vsts(v, out, i * 128, NORM_B16, plt_b16(left, POST_UPDATE));
    }} }}"""
    (tmp_path / "a.cpp").write_text(kernel.format("n"))
    (tmp_path / "b.cpp").write_text(kernel.format(f"n > 1000 && n % 128 == {skipped} ? n - 1 : n"))
    options = ["--assume", "n % 16 == 0", "--arg", "n=0..9000"]
    answer = lanesmith_json("verify", "a.cpp", "b.cpp", *options, cwd=tmp_path, expect=None)
    assert answer["verdict"] == verdict
