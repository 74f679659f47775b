"""`lanesmith algebra`: the rules on one lane are proved, and can be found again."""

import pytest

from support import lanesmith, lanesmith_json


def rule_file(folder, text):
    path = folder / "mine.rule"
    path.write_text(text)
    return path


def test_the_rules_that_optimize_uses_are_proved():
    answer = lanesmith_json("algebra", "check")
    assert answer["proved"] == answer["instances"] > 100


@pytest.mark.parametrize(
    "rule",
    [
        "rule negative_zero for T in [f16] given nans_equal\n  vadds(x, 0) => x",
        "rule keeps_a_nan for T in [f16] where nonzero(#c)\n  vsel(#c, x, vcmps.gt(x, #c)) => vmins(x, #c)",
        "rule any_bound for T in [f16] given nans_equal\n  vsel(#c, x, vcmps.gt(x, #c)) => vmins(x, #c)",
    ],
)
def test_a_wrong_rule_is_not_proved(rule, tmp_path):
    done = lanesmith("algebra", "check", rule_file(tmp_path, rule), expect=None)
    assert done.returncode in (1, 3)
    assert "mine.rule:2:3: error: " in done.stdout
    assert "0 of 1 instance proved" in done.stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("vadd(x, y) => x", "1:1: error: expected 'rule'"),
        ("rule a for T in [f99]", "1:18: error: expected an element type"),
        ("rule a for T in [f16]\nvneg(x) => y", "2:1: error: the pattern has no 'y'"),
        ("rule a for T in [f16]\nvfly(x) => x", "2:1: error: the machine has no instructions for vfly(x)"),
        ("rule a for T in [si16]\nvadds(x, sum(x, 1)) => x", "error: expected two holes or numbers"),
        ("rule a for T in [f16]\n" + "vneg(" * 1000, "error: expected a shorter expression"),
    ],
    ids=range(6),
)
def test_a_bad_file_gets_a_located_error(text, message, tmp_path):
    assert message in lanesmith("algebra", "check", rule_file(tmp_path, text), expect=2).stderr


def test_rules_are_discovered_with_their_constants(tmp_path):
    out = tmp_path / "found.rule"
    ops = [word for name in ("vadds", "vneg", "vadd", "vsub") for word in ("--op", name)]
    lanesmith("algebra", "discover", "-o", out, "--type", "si16", *ops)
    assert "vadds(vadds(x, #a), #b) => vadds(x, sum(#a, #b))" in out.read_text()
    assert "vadd(y, vneg(x)) => vsub(y, x)" in out.read_text()
    lanesmith("algebra", "check", out)


def test_a_condition_is_proved_on_a_type_that_has_no_magnitude(tmp_path):
    text = "rule cap for T in [bf16] given nans_equal{}\n  vsel(#c, x, vcmps.gt(x, #c)) => vmins(x, #c)\n"
    lanesmith("algebra", "check", rule_file(tmp_path, text.format(" where nonzero(#c)")))
    lanesmith("algebra", "check", rule_file(tmp_path, text.format("")), expect=1)
