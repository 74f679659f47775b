"""The specs compute what the models of isa_models/ do."""

import pytest
from isa_models import MODELS, Bench

from support import BINARY, lanesmith_json

# These only order accesses or name the block, which the hazard and conformance tests cover.
ELSEWHERE = ("flag", "_buf", "barrier", "mem_bar", "dsb", "dcci", "block_", "set_atomic_")
ALIASES = {"pto.load", "pto.store", "pto.ld_dev", "pto.st_dev", "pto.inttoptr", "pto.ptrtoint"}


@pytest.mark.parametrize("fill", MODELS, ids=lambda fill: fill.__name__)
def test_specs_agree_with_the_model(fill, tmp_path):
    assert Bench(fill).failure(BINARY, tmp_path) is None


def test_every_vpto_op_has_a_model():
    modelled = set().union(*(Bench(fill).ops for fill in MODELS))
    ops = [op for op in lanesmith_json("explain")["ops"] if op.startswith("pto.") and ".vmi." not in op]
    assert {op for op in ops if op not in modelled and not any(part in op for part in ELSEWHERE)} == ALIASES
