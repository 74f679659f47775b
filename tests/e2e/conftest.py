"""Fixtures for the tests that drive the built binary."""

import shutil

import pytest

from support import ROOT, lanesmith


@pytest.fixture
def edited_specs(tmp_path):
    """Makes a copy of the specs, with `old` replaced in the files that match `pattern`."""

    def copy(pattern, old, new):
        specs = shutil.copytree(ROOT / "specs", tmp_path / "specs")
        files = [file for file in specs.glob(pattern) if old in file.read_text()]
        assert files, old
        for file in files:
            file.write_text(file.read_text().replace(old, new))
        return specs

    return copy


@pytest.fixture
def verify(tmp_path):
    """Compares two texts of C++, and gives all that was printed."""

    def compare(source, target, *options, expect):
        (tmp_path / "a.h").write_text(source)
        (tmp_path / "b.h").write_text(target)
        done = lanesmith("verify", "a.h", "b.h", *options, cwd=tmp_path, expect=expect)
        return done.stdout + done.stderr

    return compare
