"""Runs the built binary, and finds the files that tests read."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("LANESMITH_BUILD", ROOT / "build")).resolve()
BINARY = BUILD / "lanesmith"
SHARED = ROOT.parent / "shared" / "cases"


def lanesmith(*args, expect=0, **options):
    """Runs one command and checks its exit code, unless `expect` is None."""
    command = [str(BINARY), *map(str, args)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert expect is None or done.returncode == expect, f"{command}\n{done.stdout}\n{done.stderr}"
    return done


def lanesmith_json(*args, expect=0, **options):
    return json.loads(lanesmith(*args, "--json", expect=expect, **options).stdout)


def shared_cases(pattern):
    """Test parameters for the reference cases that match `pattern`, or one skip where they are absent."""
    if not SHARED.is_dir():
        return [pytest.param(None, marks=pytest.mark.skip("../shared/cases is not present"))]
    paths = sorted(SHARED.glob(pattern))
    assert paths, f"no reference case matches {pattern}"
    return [pytest.param(path, id=str(path.relative_to(SHARED))) for path in paths]
