#!/usr/bin/env bash
# Installs what is missing, and builds the named targets (default: all) in build/.
# CXX chooses the compiler, CMAKE_ARGS adds configure options, and CMAKE_BUILD_PARALLEL_LEVEL sets the jobs.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

mapfile -t packages < <(grep -o '^[a-z0-9][^ #]*' scripts/packages.txt)
scripts/install-packages.sh "${packages[@]}"

# These are only defaults for a new build/: one that exists keeps its generator and compiler.
if command -v ninja >/dev/null; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
# Clang builds this tree faster than GCC.
if [[ -z ${CXX:-} ]] && command -v clang++-19 >/dev/null; then export CC=clang-19 CXX=clang++-19; fi

read -ra options <<<"${CMAKE_ARGS:-}"
cmake -S . -B build "${options[@]}"
cmake --build build --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "${@:-all}"
