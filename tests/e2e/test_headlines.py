"""The figures of the README are those of `results/`."""

import json
import re

import pytest

from support import ROOT


def result(name):
    return json.loads((ROOT / "results" / f"{name}.json").read_text())


def with_range(scenarios):
    values = scenarios.values()
    return f"{scenarios['default']:.2f}x ({min(values):.2f}x to {max(values):.2f}x)"


def workloads():
    figures = result("workloads")
    return (
        f"{with_range(figures['speed_up'])}; model-tuned forms get {with_range(figures['expert_speed_up'])}"
    )


def times():
    figures = result("workloads")["resources"]["2_threads"]
    return f"Median {figures['median_seconds']:.1f} s"


def chains():
    figures = result("chains")["speed_up"]["from_logical"]
    default, better = (with_range(figures[name]) for name in ("over_ptoas", "over_better_setting"))
    return f"{default} over PTOAS's default, and {better} over its better setting"


def tables():
    rules = json.loads((ROOT / "rules/catalog.json").read_text())["rules"]
    share = result("rule-chains")["share"]["selected"]
    return f"{len(rules):,} proved rules, which give {share:.0%} of what `optimize` saves on those chains"


def library():
    figures = result("scan")["libraries"]["ops-nn"]
    read, decided = figures["read_percent"], figures["decided_percent"]
    share = "" if figures["shard"] == "1/1" else f" of shard {figures['shard']}"
    return f"{figures['functions']:,} vector functions{share}, {read:.0f}% read and {decided:.0f}% decided"


def patches():
    figures = result("library-patch")
    gaining, guessed = figures["at_least"]["1.1x"], figures["at_least_1.1x_for_guessed_types"]
    losing = f"{figures['slower_under_some_scenario']} lose under some scenario"
    return f"{gaining} functions gain 1.1x or more, {guessed} of them for guessed types; {losing}"


def random_pairs():
    figures = result("false-verdicts")
    return f"{len(figures['wrong_seeds'])} false verdicts in {figures['pairs']:,} pairs"


def model_error():
    text = (ROOT / "results/cost-model.md").read_text()
    by_group = re.search(r"\| held out by group +\| +(\S+)", text)[1]
    count, unseen = re.search(r"held-back \((\d+)\) \|\n.*\n\| default .* (\S+) \|", text).groups()
    return f"{unseen} on {count} points that were held back, and {by_group} with each fitted group held out"


HEADLINES = [workloads, times, chains, tables, library, patches, random_pairs, model_error]


@pytest.mark.parametrize("headline", HEADLINES)
def test_a_headline_is_what_was_measured(headline):
    assert f"| {headline()} |" in (ROOT / "README.md").read_text()


def test_the_table_has_no_other_figure():
    table = (ROOT / "README.md").read_text().partition("## Figures")[2].partition("\n## ")[0]
    assert table.count("\n| ") == 1 + len(HEADLINES)
