#!/usr/bin/env bash
# Builds lanesmith, optimizes a compiler's fp8 cast, and checks the result once more by itself.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

scripts/build.sh lanesmith

show() {
  printf '\n$ %s\n' "$*"
  "$@"
}

kernel=examples/cast-f32-fp8.pto
out=build/demo
show build/lanesmith cost $kernel
show build/lanesmith optimize $kernel -o $out/cast-f32-fp8.pto --report $out/cast-f32-fp8.html
show cat $out/cast-f32-fp8.pto
show build/lanesmith verify $kernel $out/cast-f32-fp8.pto
printf '\nOpen %s to see where each lane goes.\n' $out/cast-f32-fp8.html
