#!/usr/bin/env bash
# Runs `lanesmith scan` as a Slurm job array, then writes the reports in a job of its own.
#
#   scripts/scan-slurm.sh SHARDS OUT PATH... [scan options]
#
# OUT must be on a file system that the nodes share. It gets scan.json, scan.sarif and scan.html. Submit it
# again to resume: finished files stay in OUT/cache/. LANESMITH names the binary, CPUS the cores of one shard,
# and sbatch reads its own settings from SBATCH_PARTITION, SBATCH_TIMELIMIT and the like.
set -euo pipefail

submit() {
  if (($# < 3)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 SHARDS OUT PATH... [scan options]" >&2
    exit 2
  fi
  local shards=$1 out=$2 binary array merge
  shift 2
  binary=$(command -v "${LANESMITH:-lanesmith}") || {
    echo "$0: no lanesmith on PATH; set LANESMITH" >&2
    exit 2
  }
  mkdir -p "$out/logs"
  array=$(sbatch --parsable --job-name=scan --array="0-$((shards - 1))" --cpus-per-task="${CPUS:-1}" \
    --requeue --output="$out/logs/shard-%a.log" "$0" --shard "$binary" "$shards" "$out" "$@")
  merge=$(sbatch --parsable --job-name=report --dependency="afterok:${array%%;*}" --kill-on-invalid-dep=yes \
    --output="$out/logs/report.log" "$0" --report "$binary" "$out" "$@")
  echo "array job ${array%%;*}, report job ${merge%%;*}"
}

# Findings (1) and unknowns (3) are results, and no failure of the job.
scan() {
  local binary=$1 out=$2
  shift 2
  "$binary" scan "$@" --jobs "${SLURM_CPUS_PER_TASK:-1}" --cache "$out/cache" || (($? == 1 || $? == 3))
}

case ${1:-} in
  --shard) scan "$2" "${@:4}" --shard "$SLURM_ARRAY_TASK_ID/$3" ;;
  --report) scan "${@:2}" --sarif "$3/scan.sarif" --report "$3/scan.html" --json >"$3/scan.json" ;;
  *) submit "$@" ;;
esac
