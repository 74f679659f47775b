"""How any command is cut short: time limits, signals, pipes and memory."""

import json
import os
import signal
import subprocess

import pytest

from support import (
    BINARY,
    CAST,
    lanesmith,
    lanesmith_within,
)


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
    done = lanesmith(*words, stdout=writer, expect=2)
    os.close(writer)
    assert done.stderr == "lanesmith: error: cannot write to standard output: it is closed or full\n"


def test_running_out_of_memory_is_reported(tmp_path):
    (tmp_path / "wide.json").write_text("[" + "0," * 3_000_000 + "0]")
    done = lanesmith_within(150_000 * 1024, "cost", "--measurements", tmp_path / "wide.json", expect=2)
    assert done.stderr == "lanesmith: error: out of memory\n"
