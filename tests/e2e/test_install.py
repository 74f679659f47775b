"""`cmake --install` and the Debian package."""

import re

import pytest

from support import (
    BINARY,
    BUILD,
    needs,
    run,
)


def check_prefix(prefix, folder):
    """The main job runs from `folder` with nothing but what is below `prefix`."""
    binary = prefix / "bin/lanesmith"
    kernel = prefix / "share/doc/lanesmith/examples/cast-f32-fp8.pto"
    assert run(binary, "--version").stdout.startswith("lanesmith ")
    run(binary, "optimize", kernel, "-o", "fast.pto", cwd=folder)
    assert (folder / "fast.pto").read_text() != kernel.read_text()
    assert run(binary, "verify", kernel, "fast.pto", cwd=folder).stdout.startswith("equivalent")
    assert (prefix / "share/man/man1/lanesmith.1").read_text().startswith(".TH LANESMITH 1")
    assert "_lanesmith" in (prefix / "share/bash-completion/completions/lanesmith").read_text()


def test_an_installation_can_be_moved(tmp_path):
    run("cmake", "--install", BUILD, "--prefix", tmp_path / "first")
    check_prefix((tmp_path / "first").rename(tmp_path / "moved here"), tmp_path)


@needs("dpkg-shlibdeps")
def test_the_package_holds_all_that_the_main_job_needs(tmp_path):
    if re.search("=> (?!/lib|/usr/lib)", run("ldd", BINARY).stdout):
        pytest.skip("this build uses libraries that no Debian package provides")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("lanesmith_*.deb")
    assert "libz3" in run("dpkg-deb", "--field", package, "Depends").stdout
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    check_prefix(tmp_path / "root/usr", tmp_path)
