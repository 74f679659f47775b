"""scripts/discover-slurm.sh, under an `sbatch` that runs each job at once."""

import os

from support import BINARY, EXAMPLES, ROOT, lanesmith, run

SCRIPT = ROOT / "scripts" / "discover-slurm.sh"
PROBLEMS = EXAMPLES / "problems" / "quantize.json"

SBATCH = """#!/usr/bin/env bash
set -e
last=0
while [[ $1 == --* ]]; do
  [[ $1 != --array=0-* ]] || last=${1#*=0-}
  shift
done
for task in $(seq 0 "$last"); do SLURM_ARRAY_TASK_ID=$task "$@" >&2; done
echo "7;cluster"
"""


def test_a_campaign_gives_the_table_of_a_plain_run(tmp_path):
    (tmp_path / "sbatch").write_text(SBATCH)
    (tmp_path / "sbatch").chmod(0o755)
    environment = {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}", "LANESMITH": str(BINARY)}
    done = run(SCRIPT, 3, "my campaign", PROBLEMS, cwd=tmp_path, env=environment)
    assert done.stdout == "array job 7, merge job 7\n"
    lanesmith("discover", PROBLEMS, "--out", tmp_path / "plain")
    merged, plain = (tmp_path / out / "rules" / PROBLEMS.name for out in ("my campaign", "plain"))
    assert merged.read_text() == plain.read_text()


def test_a_bad_number_of_shards_is_refused(tmp_path):
    assert "usage:" in run(SCRIPT, 0, tmp_path, expect=2).stderr
