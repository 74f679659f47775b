#!/usr/bin/env bash
# Installs what is missing, and builds the named targets (default: all) in build/.
# CXX chooses the compiler, CMAKE_ARGS adds configure options, and CMAKE_BUILD_PARALLEL_LEVEL sets the jobs.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

read -ra options <<<"${CMAKE_ARGS:-}"

# Clang builds this tree faster than GCC.
if [[ -n ${CONDA_PREFIX:-} && -e $CONDA_PREFIX/include/z3++.h ]]; then
  # The environment of environment.yml is active, and it has everything.
  options=("-DCMAKE_PREFIX_PATH=$CONDA_PREFIX" "-DLANESMITH_CLANG_ROOT=$CONDA_PREFIX" "${options[@]}")
  clang=$CONDA_PREFIX/bin/clang++
else
  mapfile -t packages < <(grep -o '^[a-z0-9][^ #]*' scripts/packages.txt)
  scripts/install-packages.sh "${packages[@]}"
  clang='clang++-19'
fi

# These are only defaults for a new build/: one that exists keeps its generator and compiler.
if command -v ninja >/dev/null; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
if [[ -z ${CXX:-} ]] && command -v "$clang" >/dev/null; then export CC=${clang/clang++/clang} CXX=$clang; fi

cmake -S . -B build "${options[@]}"
cmake --build build --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "${@:-all}"
