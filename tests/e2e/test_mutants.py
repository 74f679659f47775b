"""`verify` on deliberately broken lowerings."""

import mutants
import pytest

from support import (
    EXAMPLES,
    shared_cases,
)


def assert_mutants_are_refuted(source, target, count):
    wrong = [trial for trial in mutants.campaign(source, target, count, seed=1) if trial.told_apart]
    assert len(wrong) >= count // 2
    assert [trial.description for trial in wrong if trial.verdict not in mutants.REFUTED] == []


def test_mutants_of_the_example_are_refuted():
    assert_mutants_are_refuted(EXAMPLES / "scale-cast.vmi.pto", EXAMPLES / "scale-cast.pto", 20)


@pytest.mark.parametrize("target", shared_cases("chains/cast-f32-e4m3-256*/ptoas-merged.pto"))
def test_mutants_of_a_lowering_are_refuted(target):
    assert_mutants_are_refuted(target.with_name("logical.pto"), target, 8)
