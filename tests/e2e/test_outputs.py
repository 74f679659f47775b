"""No command destroys a file by a slip, or leaves an earlier run's files to pass for its own."""

import shutil

import pytest

from support import CAST, EXAMPLES, lanesmith

NARROW = EXAMPLES / "cce/narrow.vmi.pto"
SCALE = [EXAMPLES / "scale-cast.vmi.pto", EXAMPLES / "scale-cast.pto"]


def test_a_report_does_not_replace_a_kernel(tmp_path):
    kernel = shutil.copy(CAST, tmp_path)
    assert "no HTML page" in lanesmith("optimize", "--report", kernel, CAST, expect=2).stderr
    assert (tmp_path / CAST.name).read_bytes() == CAST.read_bytes()


def test_a_report_replaces_an_earlier_one_of_any_name(tmp_path):
    for kernel in (CAST, SCALE[1]):
        lanesmith("verify", kernel, kernel, "--report", tmp_path / "page")
    assert SCALE[1].name in (tmp_path / "page").read_text()


def test_a_report_and_a_kernel_need_two_files(tmp_path):
    done = lanesmith("optimize", CAST, "-o", "k", "--report", tmp_path / "k", cwd=tmp_path, expect=2)
    assert "the same file" in done.stderr


@pytest.mark.parametrize(
    "words",
    [["optimize", CAST, "-o", ""], ["run", CAST, "--save", "1=-"], ["optimize", CAST, "--report", "-"]],
)
def test_a_file_needs_a_name(words, tmp_path):
    assert "cannot write a file called" in lanesmith(*words, cwd=tmp_path, expect=2).stderr
    assert list(tmp_path.iterdir()) == []


def test_a_proof_removes_an_earlier_witness_and_nothing_else(tmp_path):
    (tmp_path / "arg9.bin").write_text("mine")
    lanesmith("verify", NARROW, EXAMPLES / "cce/narrow-wrong.cpp", "--witness", tmp_path, expect=1)
    assert (tmp_path / "arg0.bin").exists()
    lanesmith("verify", NARROW, NARROW, "--witness", tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["arg9.bin"]


def test_queries_replace_those_of_an_earlier_proof(tmp_path):
    def queries(folder, *pair):
        lanesmith("verify", *pair, "--emit-smt", tmp_path / folder)
        return {file.name: file.read_text() for file in (tmp_path / folder).iterdir()}

    fresh = queries("fresh", CAST, CAST)
    assert len(queries("used", *SCALE)) > len(fresh)
    assert queries("used", CAST, CAST) == fresh
