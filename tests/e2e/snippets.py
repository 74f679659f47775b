"""Reads the `.cases` files of `prove/`: kernel bodies, each with its verdict.

A case starts at `=== name`. `// KEY: value` lines describe it: SIGNATURE, RESULTS, OPTIONS, EXPECT,
CHECK (text of the output) and ABSENT. `--- side` starts a body, which is wrapped in a function that
defines the constants and aliases below, and in a vector scope unless it has one or returns values.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

import pytest

ALIASES = """\
!f32 = !pto.vreg<64xf32>
!f16 = !pto.vreg<128xf16>
!bf16 = !pto.vreg<128xbf16>
!i32 = !pto.vreg<64xi32>
!pf32 = !pto.ptr<f32, ub>
!pf16 = !pto.ptr<f16, ub>
!pi32 = !pto.ptr<i32, ub>
!gf32 = !pto.ptr<f32, gm>
!b32 = !pto.mask<b32>
!b16 = !pto.mask<b16>
"""
MASKS = {"%all32": 'pto.pset_b32 "PAT_ALL" : !b32', "%all16": 'pto.pset_b16 "PAT_ALL" : !b16'}


@dataclass
class Snippet:
    keys: dict = field(default_factory=dict)
    bodies: dict = field(default_factory=dict)

    def get(self, key, otherwise=""):
        return self.keys.get(key, [otherwise])[0]

    @property
    def options(self):
        return self.get("OPTIONS").split()

    def write(self, side, folder):
        """`%c64` is an index constant and `%c64_i32` an i32 one."""
        body = "".join(self.bodies[side])
        constants = "".join(
            f"{name} = arith.constant {value} : {kind or 'index'}\n"
            for name, value, kind in sorted(set(re.findall(r"(%c(\d+)(?:_(i\d+))?)\b", body)))
        )
        masks = "".join(f"{name} = {op}\n" for name, op in MASKS.items() if name in body)
        if "pto.vecscope {" in body:
            body = body.replace("pto.vecscope {\n", "pto.vecscope {\n" + masks) + "return\n"
        elif "RESULTS" in self.keys:
            body = masks + body
        else:
            body = f"pto.vecscope {{\n{masks}{body}}}\nreturn\n"
        signature = self.get("SIGNATURE", "%in: !pf32, %out: !pf32")
        head = f"func.func @kernel({signature}) -> ({self.get('RESULTS')})"
        path = folder / f"{side}.pto"
        path.write_text(f"{ALIASES}{head} {{\n{constants}{body}}}\n")
        return path

    def write_pair(self, folder):
        return self.write("source", folder), self.write("target", folder)

    def check(self, output):
        for text in self.keys.get("CHECK", []):
            assert text in output, output
        for text in self.keys.get("ABSENT", []):
            assert text not in output, output


def snippets(pattern, expecting=None):
    """Test parameters for the cases of the files that match `pattern`: all, or those with one verdict."""
    found = []
    for path in sorted((Path(__file__).parent / "prove").glob(pattern)):
        for line in path.read_text().splitlines(keepends=True):
            if line.startswith("=== "):
                snippet = Snippet()
                found.append(pytest.param(snippet, id=f"{path.stem}/{line[4:].strip()}"))
            elif line.startswith("--- "):
                for side in line.split()[1:]:
                    snippet.bodies[side] = []
                body = [snippet.bodies[side] for side in line.split()[1:]]
            elif key := re.match(r"// ([A-Z]+): (.*)", line):
                snippet.keys.setdefault(key[1], []).append(key[2])
            elif line.strip() and not line.startswith("//"):
                for lines in body:
                    lines.append(line)
    found = [case for case in found if expecting in (None, case.values[0].get("EXPECT"))]
    assert found, f"no case matches {pattern}"
    return found
