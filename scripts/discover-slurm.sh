#!/usr/bin/env bash
# Runs `lanesmith discover` as a Slurm job array, then merges the shards in a job of its own.
#
#   scripts/discover-slurm.sh SHARDS OUT [PROBLEM...] [discover options]
#
# OUT must be on a file system that the nodes share. The merged tables go to OUT/rules/. Submit it again to
# resume: finished problems stay in OUT/cache/. LANESMITH names the binary, CPUS the cores of one shard, and
# sbatch reads its own settings from SBATCH_PARTITION, SBATCH_TIMELIMIT and the like.
set -euo pipefail

submit() {
  if (($# < 2)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 SHARDS OUT [PROBLEM...] [discover options]" >&2
    exit 2
  fi
  local shards=$1 out=$2 binary array merge
  shift 2
  binary=$(command -v "${LANESMITH:-lanesmith}") || {
    echo "$0: no lanesmith on PATH; set LANESMITH" >&2
    exit 2
  }
  mkdir -p "$out/logs"
  array=$(sbatch --parsable --job-name=discover --array="0-$((shards - 1))" --cpus-per-task="${CPUS:-1}" \
    --requeue --output="$out/logs/shard-%a.log" "$0" --shard "$binary" "$shards" "$out" "$@")
  merge=$(sbatch --parsable --job-name=merge --dependency="afterok:${array%%;*}" --kill-on-invalid-dep=yes \
    --output="$out/logs/merge.log" "$0" --merge "$binary" "$shards" "$out")
  echo "array job ${array%%;*}, merge job ${merge%%;*}"
}

solve_shard() {
  local binary=$1 shards=$2 out=$3
  shift 3
  "$binary" discover "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --jobs "${SLURM_CPUS_PER_TASK:-1}" \
    --cache "$out/cache" --out "$out/shard-$SLURM_ARRAY_TASK_ID"
}

merge_shards() {
  local binary=$1 shards=$2 out=$3 table name parts i
  for table in "$out"/shard-0/rules/*.json; do
    name=$(basename "$table")
    parts=()
    for ((i = 0; i < shards; i++)); do parts+=("$out/shard-$i/rules/$name"); done
    "$binary" rules merge "${parts[@]}" -o "$out/rules/$name"
  done
}

case ${1:-} in
  --shard) solve_shard "${@:2}" ;;
  --merge) merge_shards "${@:2}" ;;
  *) submit "$@" ;;
esac
