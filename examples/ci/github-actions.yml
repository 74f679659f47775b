# Checks the kernels that a pull request changes. Copy this file into .github/workflows/, and check_changes.py into
# .github/. The runner needs lanesmith on its PATH, for example from the .deb.
name: kernels
on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]
jobs:
  lanesmith:
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
        with:
          # A pull request is checked out as a merge, whose first parent is the base.
          fetch-depth: 2
      - name: Scan the changed files, and verify them against the base
        env:
          OPTIONS: ${{ contains(github.event.pull_request.labels.*.name, 'changes-results') && '--allow-changes' || '' }}
        run: python3 .github/check_changes.py HEAD^1 --sarif lanesmith.sarif ${OPTIONS:+"$OPTIONS"}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: findings
          path: lanesmith.sarif
          if-no-files-found: ignore
