#!/usr/bin/env bash
# Prints the table of docs/soundness.md: the lines of source that an "equivalent" rests on.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

total=0
row() {
  local lines
  lines=$(git ls-files -z -- "${@:2}" | xargs -0 cat | wc -l)
  total=$((total + lines))
  printf '| %s | %d |\n' "$1" "$lines"
}

printf '| Part | Lines |\n|---|---|\n'
row "The checker: prove/check" src/prove/check
row "Reasoning about one lane: prove/lane" src/prove/lane
row "The question and the verdict: the rest of prove" src/prove ':!src/prove/*/*'
row "Symbolic execution: exec" src/exec
row "Terms and numbers: term, numeric" src/term src/numeric
row "The spec language: isa" src/isa
row "Programs and plumbing: ir, support" src/ir src/support
row "The readers of MLIR" src/front ':!src/front/cce'
row "The reader of C++, with its headers" src/front/cce
row "The specs" specs ':!specs/timing.json' ':!specs/*.md'
printf '| All | %d |\n' $total
