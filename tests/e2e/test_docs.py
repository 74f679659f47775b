"""The manual: its links lead somewhere, and the commands of its `console` blocks run."""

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
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
OTHER_PAGES = sorted([*ROOT.glob("results/*.md"), *ROOT.glob("specs/*.md"), *ROOT.glob("examples/**/*.md")])


def shape(text):
    """Figures move with the timing file and the solver, so only the words around them must stay."""
    return " ".join(re.sub(r"\d[\d.,]*", "0", text).split())


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES + OTHER_PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_links_lead_somewhere(page):
    def is_broken(link):
        name, _, anchor = link.partition("#")
        target = page.parent / (name or page.name)
        return not target.exists() or (anchor and anchor not in anchors_of(target))

    links = re.findall(r"\]\((?!https?:)(.*?)\)", re.sub("`.*?`", "", prose_of(page)))
    assert list(filter(is_broken, links)) == []


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name
)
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
