"""Fixtures for the tests that drive the built binary."""

import shutil

import pytest

from support import ROOT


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
