"""How any command starts and ends: usage, time limits, signals, pipes and memory."""

import json
import os
import re
import signal
import subprocess

import pytest

from support import BINARY, ROOT, lanesmith, lanesmith_json

CAST = ROOT / "examples/cast-f32-fp8.pto"
COMMANDS = ["optimize", "verify", "lint", "run", "cost", "discover", "explain"]
COMMANDS += ["rules check", "rules export", "rules merge"]


@pytest.fixture
def stuck(tmp_path):
    """Starts `optimize` on a pipe that never delivers, where no cooperative check can help."""
    started = []

    def start(*options):
        os.mkfifo(tmp_path / "kernel")
        command = [BINARY, "optimize", "kernel", "-o", "out.pto", "--json", *options]
        process = subprocess.Popen(
            command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )
        # Opening a pipe waits for its reader, so the command is under way when this returns.
        started.append((process, os.open(tmp_path / "kernel", os.O_WRONLY)))
        return process

    yield start
    for process, writer in started:
        process.kill()
        os.close(writer)
    assert os.listdir(tmp_path) == ["kernel"]


def test_a_timeout_stops_a_blocked_command(stuck):
    process = stuck("--timeout", "1")
    out, err = process.communicate(timeout=60)
    assert (process.returncode, json.loads(out)["verdict"]) == (3, "unknown")
    assert "out of time" in err


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_blocked_command(stuck, number):
    process = stuck()
    process.send_signal(number)
    out, _ = process.communicate(timeout=60)
    assert (process.returncode, json.loads(out)["reason"]) == (-number, "interrupted")


@pytest.mark.parametrize("words", [["--help"], ["manual"], ["cost", CAST], ["cost", CAST, "--json"]])
def test_a_closed_pipe_is_reported(words):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([BINARY, *words], stdout=writer, stderr=subprocess.PIPE, text=True, timeout=60)
    os.close(writer)
    assert done.returncode == 2
    assert done.stderr == "lanesmith: error: cannot write to standard output: it is closed or full\n"


def test_running_out_of_memory_is_reported(tmp_path):
    if b"san_init" in BINARY.read_bytes():
        pytest.skip("a sanitizer needs more memory than the cap allows")
    (tmp_path / "wide.json").write_text("[" + "0," * 3_000_000 + "0]")
    script = 'ulimit -d 150000 && exec "$0" cost --measurements wide.json'
    done = subprocess.run(
        ["bash", "-c", script, BINARY], cwd=tmp_path, capture_output=True, text=True, timeout=60
    )
    assert (done.returncode, done.stderr) == (2, "lanesmith: error: out of memory\n")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "no command given"),
        (["optimise", CAST], "unknown command 'optimise'"),
        (["rules"], "the commands are check"),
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


def complete(line):
    words = ["lanesmith", *line.split(" ")]
    call = f'COMP_WORDS=("$@"); COMP_CWORD={len(words) - 1}; _lanesmith; echo "${{COMPREPLY[*]}}"'
    script = lanesmith("completion", "bash").stdout + call
    return subprocess.check_output(["bash", "-c", script, "bash", *words], text=True).split()


def test_completion_knows_commands_and_choices():
    assert complete("opt") == ["optimize"]
    assert complete("rules e") == ["export"]
    assert complete("optimize k.pto --emit c") == ["cce"]
    assert complete("cost k") == []
