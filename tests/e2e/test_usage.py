"""The command line itself: usage errors, help, the manual page and completion."""

import json
import re

import pytest

from support import (
    CAST,
    lanesmith,
    lanesmith_json,
    run,
)

COMMANDS = ["optimize", "verify", "lint", "scan", "run", "cost", "discover", "explain"]
COMMANDS += ["rules check", "rules export", "rules merge"]


def complete(line):
    words = ["lanesmith", *line.split(" ")]
    call = f'COMP_WORDS=("$@"); COMP_CWORD={len(words) - 1}; _lanesmith; echo "${{COMPREPLY[*]}}"'
    script = lanesmith("completion", "bash").stdout + call
    return run("bash", "-c", script, "bash", *words).stdout.split()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "no command given"),
        (["optimise", CAST], "unknown command 'optimise'"),
        (["bogus", "cost", CAST], "unknown command 'bogus'"),
        (["rules"], "the commands are apply, check"),
        (["cost", CAST, "--fast"], "unknown option '--fast'"),
        (["verify", CAST], "TARGET is required"),
        (["cost", CAST, "--jobs", "0"], "--jobs takes a whole number"),
        (["cost", CAST, "--timeout", "soon"], "--timeout takes a positive number"),
        (["cost", "absent.pto"], "absent.pto: error: cannot read"),
    ],
)
def test_bad_usage_is_named(words, message):
    done = lanesmith(*words, expect=2)
    assert message in done.stderr
    assert done.stdout == ""


def test_an_error_is_one_json_object():
    assert lanesmith_json("cost", "-", input="func.func @k( {", expect=2)["line"] == 1
    assert "unknown option" in lanesmith_json("cost", "--fast", expect=2)["error"]


def test_help_is_also_a_command():
    assert lanesmith("help", "rules", "check").stdout == lanesmith("rules", "check", "--help").stdout


def test_a_common_option_may_come_before_the_command():
    assert json.loads(lanesmith("--json", "cost", CAST).stdout)["cycles"] > 0


@pytest.mark.parametrize("command", COMMANDS)
def test_help_manual_and_completion_agree(command):
    usage, _, examples = lanesmith(*command.split(), "--help").stdout.partition("Examples:")
    assert f"lanesmith {command} " in examples
    options = set(re.findall(r"^ +(?:-\w, *)?(--[\w-]+)", usage, re.MULTILINE))
    manual = lanesmith("manual").stdout.replace("\\-", "-")
    assert [option for option in options - {"--help"} if option not in manual] == []
    assert set(complete(f"{command} --")) == options


def test_completion_knows_commands_and_choices():
    assert complete("opt") == ["optimize"]
    assert complete("rules e") == ["export"]
    assert complete("optimize k.pto --emit c") == ["cce"]
    assert complete("cost k") == []
