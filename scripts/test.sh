#!/usr/bin/env bash
# Installs what is missing, builds everything, and runs the unit tests and then the end-to-end tests.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

scripts/build.sh
ctest --test-dir build --output-on-failure --no-tests=error --parallel "$(nproc)"

# Debian's pytest belongs to Debian's Python, which need not be the first on the PATH.
python=python3
$python -c 'import pytest' 2>/dev/null || python=/usr/bin/python3
parallel=()
if $python -c 'import xdist' 2>/dev/null; then parallel=(--numprocesses "$(nproc)"); fi
$python -m pytest -q "${parallel[@]}" tests/e2e
