"""Runs the commands that the manual shows in its `console` blocks."""

import os
import re
import shutil
import subprocess

import pytest

from support import (
    BUILD,
    ROOT,
    run,
)

BLOCK = re.compile(r"^```console\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
PAGES = [
    page
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
    if BLOCK.search(page.read_text())
]


def shape(text):
    """Figures move with the timing file and the solver, so only the words around them must stay."""
    return " ".join(re.sub(r"\d[\d.,]*", "0", text).split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_run_and_begin_as_shown(page, tmp_path):
    for folder in ("examples", "search", "rules", "specs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    environment = {**os.environ, "PATH": f"{BUILD}{os.pathsep}{os.environ['PATH']}"}
    options = {"cwd": tmp_path, "env": environment, "input": "", "stderr": subprocess.STDOUT}
    commands = [found for block in BLOCK.findall(page.read_text()) for found in COMMAND.findall(block)]
    assert commands, "a console block shows commands, each after '$ '"
    for command, shown in commands:
        stated = re.search(r"# exit (\d+)$", command)
        done = run("bash", "-c", command, expect=int(stated[1]) if stated else 0, **options)
        opening = shown.partition("\n")[0].partition("...")[0]
        assert shape(opening) in shape(done.stdout), f"{command}\n{done.stdout}"
