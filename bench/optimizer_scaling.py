#!/usr/bin/env python3
"""Measures how the time of `optimize` grows with the ops in a loop, and with the scopes in a function."""

import json
import tempfile
from collections.abc import Callable
from pathlib import Path

from corpus import command_line, publish
from stopwatch import processor, timed

STEPS = [
    "vmuls(v, v, 1.{n}f, m)",
    "vadd(v, v, w, m)",
    "vabs(v, v, m)",
    "vadds(w, v, 0.{n}f, m)",
    "vmax(v, v, w, m)",
]


def tail_loop(ops: int, offset: int = 0) -> str:
    body = "".join(f"      {STEPS[n % len(STEPS)].format(n=n + offset + 1)};\n" for n in range(ops))
    return f"""  __VEC_SCOPE__ {{
    vector_f32 v, w;
    uint32_t left = count;
    for (uint16_t i = 0; i < trips; ++i) {{
      vector_bool m = plt_b32(left, POST_UPDATE);
      vlds(v, x, i * 64, NORM);
      vlds(w, x, i * 64 + 1024, NORM);
{body}      vsts(v, y, i * 64 + {offset * 1024}, NORM_B32, m);
    }}
  }}
"""


def measure(scopes: str) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as scratch:
        kernel = Path(scratch, "kernel.cpp")
        kernel.write_text(
            "void kernel(__ubuf__ float* x, __ubuf__ float* y, uint32_t count) {\n"
            f"  const uint16_t trips = (count + 63) / 64;\n{scopes}}}\n"
        )
        run = timed("optimize", kernel, "-o", kernel, "--arg", "count=0..1024", "--json", "--jobs", 1)
    answer = json.loads(run.output)
    return {
        "cpu_seconds": round(run.cpu_seconds, 2),
        "speed_up": round(answer["before"]["cycles"] / answer["after"]["cycles"], 2),
    }


def main() -> None:
    options = command_line(__doc__, "optimizer-scaling.json").parse_args()
    series: dict[str, tuple[list[int], Callable[[int], str]]] = {
        "ops": ([10, 30, 100, 300], tail_loop),
        "scopes": ([3, 30], lambda count: "".join(tail_loop(5, offset) for offset in range(count))),
    }
    figures: dict[str, object] = {
        "method": "CPU seconds of a whole process on one thread, proof included. Each scope is a loop "
        "over up to 1024 floats with a masked tail. Speed-ups are predicted.",
        "processor": processor(),
    }
    for name, (sizes, scopes) in series.items():
        if not options.only or name in options.only:
            figures[name] = {size: measure(scopes(size)) for size in sizes}
    publish(options, figures)


if __name__ == "__main__":
    main()
