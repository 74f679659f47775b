"""Measures whole processes of the binary."""

import os
import platform
import re
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from corpus import BINARY


@dataclass(frozen=True)
class Timed:
    output: bytes
    seconds: float
    cpu_seconds: float
    megabytes: float  # Linux starts the count at the size of this process, so it is never less.


def timed(*args: object, expect: tuple[int, ...] = (0,)) -> Timed:
    """Runs one command, which must end with one of the exit codes `expect`."""
    command = [str(BINARY), *map(str, args)]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if (code := os.waitstatus_to_exitcode(status)) not in expect:
        raise SystemExit(f"{' '.join(command)} ended with {code}")
    return Timed(output, seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def processor() -> str:
    name = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return name[1] if name else platform.machine()
