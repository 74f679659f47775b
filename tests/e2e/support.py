"""Runs the built binary and other tools, and finds the files that tests read."""

import json
import shutil
import subprocess

import pytest
from corpus import BINARY, CASES, ROOT

BUILD = BINARY.parent
EXAMPLES = ROOT / "examples"
CAST = EXAMPLES / "cast-f32-fp8.pto"
VERDICT_EXITS = {"equivalent": 0, "different": 1, "fault": 1, "unknown": 3}


def run(*command, expect=0, **options):
    """Runs any program and checks its exit code, unless `expect` is None."""
    words = list(map(str, command))
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    done = subprocess.run(words, text=True, timeout=600, **options)
    assert expect is None or done.returncode == expect, f"{words}\n{done.stdout}\n{done.stderr}"
    return done


def lanesmith(*args, **options):
    return run(BINARY, *args, **options)


def lanesmith_within(size, *args, **options):
    """Runs with at most `size` bytes of data."""
    if b"san_init" in BINARY.read_bytes():
        pytest.skip("a sanitizer needs more memory than the cap allows")
    return run("bash", "-c", f'ulimit -d {size // 1024} && exec "$0" "$@"', BINARY, *args, **options)


def lanesmith_json(*args, **options):
    return json.loads(lanesmith(*args, "--json", **options).stdout)


def cycles_of(kernel):
    return lanesmith_json("cost", kernel)["cycles"]


def needs(tool):
    return pytest.mark.skipif(shutil.which(tool) is None, reason=f"{tool} is not installed")


def edit(text, *changes):
    """Makes each replacement of `old, new, old, new, ...` everywhere. Each must find its text."""
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new)
    return text


def shared_cases(pattern):
    """Test parameters for the reference cases that match `pattern`, or one skip where they are absent."""
    if not CASES.is_dir():
        return [pytest.param(None, marks=pytest.mark.skip("../shared/cases is not present"))]
    paths = sorted(CASES.glob(pattern))
    assert paths, f"no reference case matches {pattern}"
    return [pytest.param(path, id=str(path.relative_to(CASES))) for path in paths]
