"""`rules check`, `export` and `merge`, on rules cut out of the catalog."""

import copy
import json
import os

import pytest

from support import (
    ROOT,
    lanesmith,
    lanesmith_json,
    run,
)

MERGE = "merge.b32-b16.x128"
TAIL = "store.b16.x128.c-memory.prefix"
LOAD = "load.b16.x64.memory-c"
NEEDS_ZEROS = "cast.b8-b16.x128.ls2-c.zero-in"
MAKES_ZEROS = "cast.b32-b16.x64.c-ls2.zero-out"
LEAVES_JUNK = "layout.b16.x128.c-ls2"
LANE = "lane.vsub.b32"
HOSTILE = 'a"b\\ */ ??/ @DATA@ <script>|`x` [y](z) é'


@pytest.fixture(scope="module")
def catalog():
    return {rule["name"]: rule for rule in json.loads((ROOT / "rules" / "catalog.json").read_text())["rules"]}


@pytest.fixture
def write(tmp_path):
    def write_table(*rules):
        path = tmp_path / "table.json"
        path.write_text(json.dumps({"version": 1, "rules": rules}, indent=1, sort_keys=True))
        return path

    return write_table


def step(rule, field, part="instructions"):
    return [step for step in rule[part] if field in step][-1]


def condition(**changes):
    return lambda rule: rule["conditions"].update(changes)


TAMPERINGS = {
    "part": (
        MERGE,
        lambda rule: step(rule, "part").update(
            part={"ODD": "EVEN", "EVEN": "ODD"}[step(rule, "part")["part"]]
        ),
    ),
    "illegal part": (MERGE, lambda rule: step(rule, "part").update(part="P3")),
    "offset": (MERGE, lambda rule: step(rule, "offset").update(offset=16)),
    "offset in the match": (MERGE, lambda rule: step(rule, "offset", "match").update(offset=128)),
    "fixed rounding": (MERGE, lambda rule: step(rule, "rnd").update(rnd="R")),
    "lanes": (MERGE, lambda rule: rule["key"].update(lanes=256)),
    "layout": (LOAD, lambda rule: rule["key"].update(result="ls(2)")),
    "less alignment": (MERGE, condition(alignment=16)),
    "more alignment": (MERGE, condition(alignment=64)),
    "no alignment": (LOAD, lambda rule: rule["conditions"].pop("alignment")),
    "overlapping": (MERGE, condition(disjoint=False)),
    "prefix mask": (MERGE, condition(mask="prefix")),
    "full mask": (TAIL, condition(mask="full")),
    "less over-read": (LOAD, condition(over_read=96)),
    "more over-read": (MERGE, condition(over_read=32)),
    "junk in": (NEEDS_ZEROS, condition(gaps_in="arbitrary")),
    "zeros out": (LEAVES_JUNK, condition(gaps_out="zero")),
    "junk out": (MAKES_ZEROS, condition(gaps_out="arbitrary")),
    "swapped operands": (LANE, lambda rule: step(rule, "in").update({"in": ["b", "a", "m"]})),
    "another op": (LANE, lambda rule: step(rule, "op").update(op="pto.vadd")),
    "cost": (MERGE, lambda rule: rule["cost"].update(default=0.5)),
    "match cost": (MERGE, lambda rule: rule["match_cost"].update(default=9)),
    "dropped assumption": (MERGE, lambda rule: rule["assumptions"].pop()),
    "added assumption": (LOAD, lambda rule: rule["assumptions"].append("no input is NaN")),
}


def test_the_rules_hold_before_tampering(catalog, write):
    names = sorted({name for name, _ in TAMPERINGS.values()})
    assert lanesmith_json("rules", "check", write(*[catalog[name] for name in names]))["rules"] == len(names)


@pytest.mark.parametrize("tampering", TAMPERINGS)
def test_tampering_is_caught(catalog, write, tampering):
    name, change = TAMPERINGS[tampering]
    rule = copy.deepcopy(catalog[name])
    change(rule)
    answer = lanesmith_json("rules", "check", write(rule), expect=1)
    assert [finding["rule"] for finding in answer["findings"]] == [name]


def test_an_assumption_is_known_by_its_id(catalog, write):
    rule = copy.deepcopy(catalog[LANE])
    (line,) = [line for line in rule["assumptions"] if line.startswith("ctrl: ")]
    rule["assumptions"].remove(line)
    lanesmith("rules", "check", write(rule), expect=1)
    rule["assumptions"].append("ctrl: in other words")
    lanesmith("rules", "check", write(rule))


def test_a_merge_holds_only_while_the_specs_zero_the_other_parts(catalog, write, edited_specs):
    specs = edited_specs("vpto/convert.spec", "unwritten_parts = 0", "unwritten_parts = unspecified")
    done = lanesmith("rules", "check", write(catalog[MERGE]), "--specs", specs, expect=None)
    assert done.returncode in (1, 3) and MERGE in done.stdout


def test_overlapping_rules_fail_and_are_not_exported(catalog, write):
    table = write(catalog[LOAD], {**catalog[LOAD], "name": "twin"})
    assert "overlaps" in lanesmith("rules", "check", table, expect=1).stdout
    assert "overlaps" in lanesmith("rules", "export", table, "--format", "cpp", expect=2).stderr


def test_a_rewrite_and_its_reverse_are_a_cycle(catalog, write):
    rule = catalog[MERGE]
    reverse = {**rule, "name": "back", "match": rule["instructions"], "instructions": rule["match"]}
    assert "cycle" in lanesmith("rules", "check", write(rule, reverse), expect=1).stdout


def test_running_out_of_time_is_unknown():
    lanesmith("rules", "check", ROOT / "rules", "--timeout", "0.01", expect=3)


@pytest.mark.parametrize("names", [[], [MERGE, LEAVES_JUNK, MAKES_ZEROS]])
def test_the_header_stands_alone_and_keeps_a_name_as_text(catalog, write, tmp_path, names):
    rules = [{**catalog[name], "name": HOSTILE + name} for name in names]
    lanesmith("rules", "export", write(*rules), "--format", "cpp", "-o", tmp_path / "Rules.h")
    (tmp_path / "main.cpp").write_text("""
        #include "Rules.h"
        #include <cstdio>
        using namespace lanesmith::table;
        constexpr Key key{Operation::Cast, 64, "c", "ls(2)", {"f32", "f16", "Z", "NOSAT"}};
        static_assert(find({Operation::Cast, 64, "c", "ls(2)", {"f32", "bf16", "O", "SAT"}}) == nullptr);
        static_assert(find({Operation::Layout, 128, "c", "ls(2)", {"f16", "f16"},
                            {Mask::Full, 32, 0, false, Gaps::Zero, Gaps::Zero}}) == nullptr);
        int main() {
          if (constexpr const Rule* rule = find(key); kRules.size > 0) std::puts(rule->name.data());
        }""")
    flags = ["-std=c++17", "-Wall", "-Wextra", "-pedantic", "-Werror", "-Wno-nonnull"]
    run(os.environ.get("CXX", "c++"), *flags, "main.cpp", cwd=tmp_path)
    printed = run(tmp_path / "a.out").stdout
    assert printed.strip() == (HOSTILE + MAKES_ZEROS if names else "")


def test_the_page_lists_the_instructions_and_keeps_a_name_as_text(catalog, write):
    table = write({**catalog[MERGE], "name": HOSTILE})
    page = lanesmith("rules", "export", table, "--format", "markdown").stdout
    assert "part = ODD" in page and "PK_B32" in page
    assert "<script>" not in page and "[y](z)" not in page


@pytest.mark.parametrize("form", ["cpp", "markdown"])
def test_the_export_can_name_ave_ops(catalog, write, form):
    command = ["rules", "export", write(catalog[MERGE]), "--format", form]
    assert "ave.hir.vtruncf <part_odd>" in lanesmith(*command, "--dialect", "ave").stdout
    assert "ave.hir.vtruncf <" not in lanesmith(*command).stdout


def test_a_table_that_is_cut_short_is_located(catalog, write):
    table = write(catalog[LOAD])
    table.write_text(table.read_text()[:300])
    assert "table.json:" in lanesmith("rules", "check", table, expect=2).stderr


def test_the_page_keeps_an_unsolved_key_as_text(catalog, tmp_path):
    entry = {"name": HOSTILE, "key": catalog[LOAD]["key"], "conditions": {}, "reason": HOSTILE}
    table = tmp_path / "table.json"
    table.write_text(json.dumps({"version": 1, "rules": [], "unsolved": [entry]}))
    page = lanesmith("rules", "export", table, "--format", "markdown").stdout
    assert "Keys without a rule" in page
    assert "<script>" not in page and "[y](z)" not in page
