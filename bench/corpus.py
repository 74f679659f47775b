"""What the scripts that drive the binary over a corpus of cases share."""

import argparse
import json
import os
import resource
import subprocess
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parents[1]
BINARY = Path(os.environ.get("LANESMITH_BUILD", ROOT / "build")).resolve() / "lanesmith"
CASES = ROOT.parent / "shared" / "cases"
OWN_CASES = ROOT / "bench" / "cases"

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def lanesmith(*args: object) -> subprocess.CompletedProcess[str]:
    """Runs one command on one thread. A crash is never an outcome to count, so it raises."""
    command = [str(BINARY), *map(str, args), "--jobs", "1"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in range(4):
        raise RuntimeError(f"{' '.join(command)} ended with {done.returncode}\n{done.stderr}")
    return done


def verdict_of(source: Path, target: Path, *options: str) -> tuple[str, str]:
    """The verdict of `verify`, or "error", and the first line of its explanation."""
    done = lanesmith("verify", source, target, *options)
    if done.returncode == 2:
        return "error", done.stderr.partition("\n")[0]
    verdict, _, reason = (done.stdout or done.stderr).partition("\n")[0].partition(":")
    return (verdict if done.returncode != 3 else "unknown"), reason.strip()


def command_line(description: str | None, result: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("only", nargs="*", help="take only the cases whose names contain one of these")
    parser.add_argument("--cases", type=Path, default=CASES if CASES.is_dir() else OWN_CASES)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--out", type=Path, default=ROOT / "results" / result)
    return parser


def is_chosen(options: argparse.Namespace, path: Path) -> bool:
    return not options.only or any(word in str(path) for word in options.only)


def select(options: argparse.Namespace, pattern: str) -> list[Path]:
    paths = sorted(options.cases.glob(pattern))
    chosen = [path for path in paths if is_chosen(options, path)]
    if not chosen:
        raise SystemExit(f"no case matches {options.cases / pattern}")
    return chosen


def in_parallel(job: Callable[[Item], Outcome], items: Iterable[Item], jobs: int) -> list[Outcome]:
    with ThreadPoolExecutor(jobs) as pool:
        return list(pool.map(job, items))


def publish(options: argparse.Namespace, figures: dict[str, object]) -> None:
    """Prints the figures, with the CPU time of the commands so far. Only a whole run's are written."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    report = {"version": 1, **figures, "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1)}
    text = json.dumps(report, indent=1) + "\n"
    print(text, end="")
    if not options.only:
        options.out.parent.mkdir(parents=True, exist_ok=True)
        options.out.write_text(text)
