"""`discover` on problems of a user's own: shards, the cache, and bad input."""

import json
import re
import shutil
import subprocess
import time

import pytest

from support import (
    BINARY,
    lanesmith,
    lanesmith_json,
)

NARROW = {"from": "f32", "to": "f16", "rounding": ["R", "Z"], "saturation": "SAT"}
FAMILIES = [
    {
        "operation": "cast",
        "types": NARROW,
        "lanes": [128, 256],
        "source": ["c", "d(2)"],
        "result": ["c", "ls(2)"],
    },
    {"operation": "load", "types": ["f32", "ui8"], "lanes": [64, 256], "result": ["c", "d(2)", "d(4)"]},
    {
        "operation": "store",
        "types": "f16",
        "lanes": [64, 128],
        "source": ["c", "ls(2)"],
        "mask": ["full", "prefix"],
    },
]


def write_problems(folder, families):
    path = folder / "mine.json"
    path.write_text(json.dumps({"version": 1, "families": families}, indent=1))
    return path


def discover(problems, out, *options):
    (summary,) = lanesmith_json("discover", problems, "--out", out, *options)["tables"]
    return summary


def table_in(out):
    return (out / "rules" / "mine.json").read_text()


@pytest.fixture(scope="module")
def problems(tmp_path_factory):
    return write_problems(tmp_path_factory.mktemp("problems"), FAMILIES)


@pytest.fixture(scope="module")
def plain(problems, tmp_path_factory):
    out = tmp_path_factory.mktemp("plain")
    assert discover(problems, out, "--jobs", 2)["unsolved"] == 0
    return out


@pytest.mark.parametrize("first", [0, 1])
def test_four_merged_shards_are_one_plain_run(problems, plain, tmp_path, first):
    for i in range(first, first + 4):
        discover(problems, tmp_path / str(i), "--shard", f"{i}/4", "--jobs", 1)
    shards = sorted(tmp_path.glob("*/rules/mine.json"), reverse=True)
    merged = tmp_path / "merged.json"
    assert "only 3 of 4 shards" in lanesmith("rules", "merge", *shards[:3], "-o", merged).stderr
    assert lanesmith("rules", "merge", merged, shards[3], "-o", merged).stderr == ""
    assert merged.read_text() == table_in(plain)


def test_a_killed_run_resumes_to_the_same_bytes(problems, plain, tmp_path):
    with subprocess.Popen([BINARY, "discover", problems, "--out", tmp_path, "--jobs", "1"]) as process:
        while process.poll() is None and not any(tmp_path.glob(".cache/discover/*.entry")):
            time.sleep(0.001)
        process.kill()
    assert discover(problems, tmp_path)["cached"] > 0
    assert table_in(tmp_path) == table_in(plain)
    fronts = "results/mine-fronts.json"
    assert (tmp_path / fronts).read_text() == (plain / fronts).read_text()


def test_only_damaged_entries_and_new_problems_are_solved_again(plain, tmp_path):
    shutil.copytree(plain, tmp_path, dirs_exist_ok=True)
    entries = sorted(tmp_path.glob(".cache/discover/*.entry"))
    entries[0].write_text(entries[0].read_text()[:100])
    entries[1].write_text(entries[1].read_text().replace("pto.v", "pto.w"))
    more = {"operation": "layout", "types": "f32", "lanes": 128, "source": "c", "result": "d(2)"}
    summary = discover(write_problems(tmp_path, [more, *FAMILIES]), tmp_path)
    assert summary["problems"] - summary["cached"] == 3


def test_other_specs_give_another_lowering_despite_the_cache(edited_specs, tmp_path):
    problems = write_problems(
        tmp_path, [{"operation": "load", "types": "f32", "lanes": 128, "result": "d(2)"}]
    )
    discover(problems, tmp_path)
    assert "DINTLV_B32" in table_in(tmp_path)
    specs = edited_specs("**/*.spec", "DINTLV_B32", "RETIRED_B32")
    assert discover(problems, tmp_path, "--specs", specs)["cached"] == 0
    assert "DINTLV_B32" not in table_in(tmp_path)
    lanesmith("rules", "check", tmp_path / "rules", "--specs", specs)


def test_a_key_without_a_lowering_is_listed_with_the_reason(tmp_path):
    types = [{"from": "f32", "to": "f8E4M3FN", "rounding": ["R", "O"], "saturation": "SAT"}]
    family = {"operation": "cast", "types": types, "lanes": 256, "source": "d(4)", "result": "c"}
    discover(write_problems(tmp_path, [family]), tmp_path)
    table = json.loads(table_in(tmp_path))
    assert [rule["key"]["types"][0]["rounding"] for rule in table["rules"]] == [["R"]]
    (unsolved,) = table["unsolved"]
    assert unsolved["key"]["types"][0]["rounding"] == ["O"]
    assert "rnd" in unsolved["reason"] or "rounding" in unsolved["reason"]


def test_a_file_as_an_editor_saves_it_gives_the_same_table(problems, plain, tmp_path):
    edited = tmp_path / "mine.json"
    edited.write_bytes(b"\xef\xbb\xbf// mine\r\n" + problems.read_bytes().replace(b"\n", b" /* */\r\n"))
    discover(edited, tmp_path, "--cache", plain / ".cache" / "discover")
    assert table_in(tmp_path) == table_in(plain)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "version"),
        ('"lanes"', '"lane"', "unknown key 'lane'"),
        ('"d(4)"', '"d(3)"', "dense layout"),
        ('"f16"', '"half"', "not an element type"),
        ('"ui8"', '"@bytes"', "has no 'bytes'"),
        ('"d(4)"', '"d(4)",', "comma"),
        ("128", "0", "whole number"),
        ('"Z"', '"Q"', "one of R"),
        ('"operation": "cast"', '"operation": "layout"', "cannot convert"),
        ('"operation": "store"', '"operation": "rewrite"', "lacks 'match'"),
    ],
)
def test_a_bad_problem_is_located_and_nothing_is_written(problems, tmp_path, old, new, cause):
    bad = tmp_path / "bad.json"
    bad.write_text(problems.read_text().replace(old, new, 1))
    message = lanesmith("discover", bad, "--out", tmp_path / "out", expect=2).stderr
    assert re.match(r".*bad\.json:\d+:\d+: error: ", message) and cause in message
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("shard", ["5/4", "1/0", "-1/4", "1", "a/b", "1/4x"])
def test_a_bad_shard_is_refused(tmp_path, shard):
    assert "--shard" in lanesmith("discover", f"--shard={shard}", "--out", tmp_path, expect=2).stderr
