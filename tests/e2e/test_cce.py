"""Hand-written CCE as input, and CCE as output."""

import json
import re
import shutil
from pathlib import Path

import pytest

from support import (
    BINARY,
    CAST,
    EXAMPLES,
    VERDICT_EXITS,
    lanesmith,
    lanesmith_json,
    run,
    shared_cases,
)

CASES = Path(__file__).with_name("cce")


def idioms():
    for group in (CASES / "idioms.cases").read_text().split("\n=== source\n")[1:]:
        source, *targets = group.split("\n--- ")
        for target in targets:
            verdict, name, options, text = re.fullmatch(
                r"(\w+): (.*?)(?: \| (.*?))?\n(.*)", target, re.S
            ).groups()
            yield pytest.param(source, text, (options or "").split(), verdict, id=name)


def errors():
    for line in (CASES / "errors.cases").read_text().splitlines():
        if not line.startswith("#"):
            message, source, options = re.fullmatch(r"(.*?) <= (.*?)(?: \| (--.*))?", line).groups()
            yield pytest.param(source.replace("\\n", "\n"), (options or "").split(), message, id=message)


@pytest.mark.parametrize(("source", "target", "options", "verdict"), list(idioms()))
def test_idiom(source, target, options, verdict, tmp_path):
    (tmp_path / "source.pto").write_text(source)
    (tmp_path / "target.cpp").write_text(target)
    done = lanesmith(
        "verify", "source.pto", "target.cpp", *options, cwd=tmp_path, expect=VERDICT_EXITS[verdict]
    )
    assert done.stdout.startswith(verdict), done.stdout
    for text in re.findall(r"// CHECK: (.*)", target):
        assert text in done.stdout


@pytest.mark.parametrize(("source", "options", "message"), list(errors()))
def test_refused(source, options, message):
    assert message in lanesmith("run", "-", *options, input=source, expect=2).stderr


@pytest.mark.parametrize("case", shared_cases("cce/*"))
def test_reference_case(case):
    expected = json.loads((case / "case.json").read_text())
    options = ["--function", expected["function"], *(f"--arg={each}" for each in expected.get("args", []))]
    answer = lanesmith_json("verify", case / "source.pto", case / "target.cpp", *options, expect=None)
    assert answer["verdict"] == expected["expect"]


@pytest.mark.parametrize(
    ("body", "result"),
    [
        ("struct { int v; void operator=(int x) { v = x; } } b[2]{}; int i{}; b[i++] = i; return b->v;", 0),
        ("int a[3]{}; int i = 0; (i++)[a + i] = 5; return a[1];", 5),
        ("struct B { mutable int n; }; constexpr B b{1}; b.n = 2; return b.n;", 2),
        ("auto g = [] { static event_t id{}; return id = event_t(id + 1); }; g(); return g();", 2),
    ],
    ids=["an overloaded assignment", "a subscript written backward", "a mutable member", "an event counter"],
)
def test_effects_come_in_the_order_of_cpp(body, result):
    answer = lanesmith_json("run", "-", input=f"#include <cstdint>\nint f() {{ {body} }}")
    assert answer["outputs"][0]["values"] == [str(result)]


@pytest.mark.parametrize("n", [1, 6, 0x10000, 0x80000000, 0xFFFFFFFF])
def test_zeros_are_counted(n):
    text = "#include <cstdint>\nint f(uint32_t n) { return 100 * __builtin_clz(n) + __builtin_ctzll(n); }"
    answer = lanesmith_json("run", "-", "--arg", f"n={n}", input=text)
    assert answer["outputs"][0]["values"] == [str(100 * (32 - n.bit_length()) + (n & -n).bit_length() - 1)]


def test_the_block_variables_are_their_intrinsics(tmp_path):
    kernel = "void f(__gm__ int64_t* out) {{ out[{}] = {}; }}"
    (tmp_path / "short.cpp").write_text(kernel.format("block_idx", "block_num + 1"))
    (tmp_path / "long.cpp").write_text(kernel.format("get_block_idx()", "get_block_num() + 1"))
    lanesmith("verify", tmp_path / "long.cpp", tmp_path / "short.cpp")


def test_lint_checks_every_kernel_of_a_file():
    kernel = "void {}(__ubuf__ float* p) {{ vector_f32 x; vlds(x, p, {}, NORM); }}\n"
    text = kernel.format("aligned", 8) + kernel.format("misaligned", 1) + "inline void unused(int&) {}"
    done = lanesmith("lint", "-", input=text, expect=1)
    assert ":2:" in done.stderr and "2 functions" in done.stdout
    lanesmith("lint", "-", "--function", "aligned", input=text)


def test_a_kernel_saved_from_a_web_page_keeps_its_line_numbers():
    page = "\ufeffThe kernel:\r\n```cpp\r\nvoid f() {\r\n\u00a0 goto nowhere; nowhere:;\r\n}\r\n```\r\n"
    assert ":4:" in lanesmith("run", "-", input=page, expect=2).stderr


def test_headers_are_found_beside_the_source_and_through_include_folders(tmp_path):
    (tmp_path / "include").mkdir()
    (tmp_path / "include" / "far.h").write_text(
        "constexpr int kFar = 40;\ninline void cube() { mad(1, 2); }\n"
        "__global__ void other() {}\ninline void launch() { other<<<1>>>(); }\n"
    )
    (tmp_path / "near.h").write_text("constexpr int kNear = 2;\n")
    (tmp_path / "f.cpp").write_text('#include <far.h>\n#include "near.h"\nint f() { return kFar + kNear; }\n')
    answer = lanesmith_json("run", tmp_path / "f.cpp", "-I", tmp_path / "include")
    assert answer["outputs"][0]["values"] == ["42"]


def test_only_cce_needs_the_clang_module(tmp_path):
    alone = shutil.copy(BINARY, tmp_path)
    run(alone, "cost", CAST)
    assert "lanesmith_clang" in run(alone, "cost", EXAMPLES / "cce/narrow.cpp", expect=2).stderr


@pytest.mark.parametrize("kernel", ["cast-f32-fp8.pto", "scale-cast.vmi.pto", "cce/narrow.cpp"])
def test_emitted_code_is_proved_against_its_input(kernel, tmp_path):
    lanesmith("optimize", EXAMPLES / kernel, "--emit", "cce", "-o", tmp_path / "fast.cpp")
    assert "__VEC_SCOPE__" in (tmp_path / "fast.cpp").read_text()
    lanesmith("verify", EXAMPLES / kernel, tmp_path / "fast.cpp")


def test_branches_while_loops_and_swapped_values_are_written(tmp_path):
    kernel, out = CASES / "control-flow.pto", tmp_path / "out.cpp"
    lanesmith("optimize", kernel, "-o", out)
    assert "while" in out.read_text()
    assert lanesmith_json("verify", kernel, out)["verdict"] == "equivalent"
