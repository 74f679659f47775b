"""Asks a lanesmith binary about one pair, and has its answer judged."""

import json
import re
import shutil
import subprocess
from array import array
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from differential.judge import counterexample, flaw_of_empty_domain, flaw_of_witness
from differential.machine import Machine
from differential.memory import UNIFIED_BUFFER, Doubt, Inputs, wrap
from differential.pairs import Pair, make_pair


@dataclass
class Outcome:
    seed: int
    verdict: str  # Also "error" or "crash".
    reason: str = ""  # Of a verdict that decides nothing.
    offence: str = ""  # Why the answer is wrong.
    judged: bool = True


@dataclass(frozen=True)
class Examiner:
    binary: Path
    timeout: float
    offenders: Path  # Each wrong answer leaves a case folder here.

    def ask(self, *arguments: object) -> dict[str, Any]:
        command = [str(self.binary), *map(str, arguments), "--json", "--jobs=1", f"--timeout={self.timeout}"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode not in range(4) or "internal error" in done.stderr:
            return {"verdict": "crash", "error": f"exit code {done.returncode}: {done.stderr}"}
        answer: dict[str, Any] = json.loads(done.stdout)
        return answer

    def run_disagrees(self, pair: Pair, target: Path, inputs: Inputs) -> str | None:
        """Holds the judge's run of the target against `lanesmith run`. Raises Doubt."""
        run, options = Machine(inputs).run(pair.target), []
        for position, (name, bits) in enumerate(pair.target.parameters):
            if bits:
                options.append(f"--arg={position}={wrap(inputs.scalars[name], bits)}")
            elif length := len(run.memory.buffers[name]):
                path = target.with_name(f"{name}.bin")
                path.write_bytes(array("i", inputs.words(name, 0, length)).tobytes())
                options += [f"--arg={position}=@{path}", f"--save={position}={path}"]
        answer = self.ask("run", target, *options)
        if answer.get("verdict") == "unknown":
            raise Doubt("out of time")
        if answer.get("status") != ("fault" if run.fault else "done"):
            return f"`run` ends otherwise ({answer.get('fault') or answer.get('error') or run.fault})"
        for name in [] if run.fault else pair.buffers:
            words = run.memory.buffers[name]
            if words and read_words(target.with_name(f"{name}.bin"))[: len(words)] != words:
                return f"`run` leaves other contents ({name})"
        return None

    def judge(self, pair: Pair, folder: Path) -> Outcome:
        source, target = pair.write(folder)
        answer = self.ask("verify", source, target, *pair.options, "--witness", folder / "witness")
        verdict = answer.get("verdict", "error")
        outcome = Outcome(pair.seed, verdict)
        try:
            if verdict == "equivalent":
                outcome.offence = counterexample(pair) or ""
                inputs = next(pair.trials())
            elif verdict in ("different", "fault"):
                inputs = read_witness(pair, folder / "witness")
                side = answer["counterexample"].get("fault", {}).get("side")
                if inputs.scalars.keys() != pair.ranges.keys():
                    outcome.offence = flaw_of_empty_domain(pair) or ""
                    return outcome
                outcome.offence = flaw_of_witness(pair, inputs, side) or ""
            else:
                outcome.reason = gist(answer.get("reason") or answer["error"])
                is_refusal = verdict == "error" and (
                    "narrow_argument" in pair.history or "limit" in outcome.reason
                )
                outcome.offence = "" if verdict == "unknown" or is_refusal else outcome.reason
                return outcome
        except Doubt:
            return Outcome(pair.seed, verdict, judged=False)
        with suppress(Doubt):
            outcome.offence = outcome.offence or self.run_disagrees(pair, target, inputs) or ""
        return outcome

    def __call__(self, seed: int) -> Outcome:
        pair = make_pair(seed)
        with TemporaryDirectory() as name:
            outcome = self.judge(pair, Path(name))
            if outcome.offence:
                case = self.offenders / f"seed-{seed}"
                others = [each for each in ("equivalent", "different", "fault") if each != outcome.verdict]
                pair.save(case, [*others, "unknown"], f"It was {outcome.verdict}, but {outcome.offence}")
                if (witness := Path(name) / "witness").is_dir():
                    shutil.copytree(witness, case / "witness", dirs_exist_ok=True)
        return outcome


def gist(reason: str) -> str:
    """A message, less what tells one pair from another."""
    line = re.sub(
        r"\S*\.(pto|cpp)[:\d]*|\|?\b(n|rows|sheets|regs|cols|stride|tiles|far)(_given)?\b\|?", "_", reason
    )
    return re.sub(r"-?\d+", "N", line.partition("\n")[0])[:120]


def read_words(path: Path) -> list[int]:
    data = path.read_bytes()[: 4 * UNIFIED_BUFFER]
    return array("i", data + bytes(-len(data) % 4)).tolist()


def read_witness(pair: Pair, folder: Path) -> Inputs:
    inputs = Inputs({}, {name: ([], 0) for name in pair.buffers})
    options = json.loads((folder / "witness.json").read_text())["run"]
    for option, text in zip(options[::2], options[1::2], strict=True):
        if option == "--arg":
            position, _, value = text.partition("=")
            name, bits = pair.source.parameters[int(position)]
            if bits:
                inputs.scalars[name] = int(value)
            else:
                inputs.contents[name] = read_words(Path(value[1:])), 0
    return inputs
