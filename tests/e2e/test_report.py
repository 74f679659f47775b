"""The pages of `--report`."""

import json
from html.parser import HTMLParser

from support import (
    CAST,
    edit,
    lanesmith,
    lanesmith_json,
)

MARKUP = "</pre><img src=x> & 'one' \"two\""


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.marked = [], "", []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        assert not {"src", "href"} & dict(attrs).keys(), "a page needs no other file"

    def handle_endtag(self, tag):
        self.tags.append((f"/{tag}", {}))

    def handle_data(self, data):
        self.text += data
        if self.tags and "marked" in self.tags[-1][1].get("class", ""):
            self.marked.append(data)

    def count(self, name):
        return sum(tag == name for tag, _ in self.tags)


def test_the_optimize_page_has_its_figures_and_keeps_text_as_text(tmp_path):
    kernel = tmp_path / "<b>.pto"
    kernel.write_text(f"// {MARKUP}\n{CAST.read_text()}")
    answer = lanesmith_json("optimize", kernel, "-o", tmp_path / "out.pto", "--report", tmp_path / "r.html")
    page = Page(tmp_path / "r.html")
    assert f"{answer['before']['cycles']} → {answer['after']['cycles']}" in page.text
    assert page.count("circle") == len(answer["front"])
    assert MARKUP in page.text
    assert kernel.name in page.text
    assert page.count("img") == 0


def test_a_page_is_utf8_whatever_the_comments_are_in(tmp_path):
    kernel = tmp_path / "k.pto"
    kernel.write_bytes("// 转换 kept\n".encode("gbk") + CAST.read_bytes())
    lanesmith("verify", kernel, kernel, "--report", tmp_path / "r.html")
    assert "\ufffd" in (text := Page(tmp_path / "r.html").text) and " kept" in text


def test_the_verify_page_marks_the_failing_lane(tmp_path):
    wrong = tmp_path / "wrong.pto"
    wrong.write_text(edit(CAST.read_text(), "pto.vcvt %x2", "pto.vcvt %x3"))
    answer = lanesmith_json("verify", CAST, wrong, "--report", tmp_path / "r.html", expect=1)
    element = answer["counterexample"]["element"]
    page = Page(tmp_path / "r.html")
    assert page.marked == [str(element), str(element + 64)]
    assert all(assumption in page.text for assumption in answer["assumptions"])


def test_the_verify_page_draws_the_iteration_that_fails(tmp_path):
    wrong = tmp_path / "wrong.pto"
    late = "%last = arith.constant 7872 : index\n%from = arith.minsi %at3, %last : index\n"
    wrong.write_text(edit(CAST.read_text(), "%x3 = pto.vlds %in[%at3]", late + "%x3 = pto.vlds %in[%from]"))
    answer = lanesmith_json("verify", CAST, wrong, "--report", tmp_path / "r.html", expect=1)
    element = answer["counterexample"]["element"]
    assert Page(tmp_path / "r.html").marked == [str(element), str(element - 256)]


def test_the_catalog_page_has_a_row_for_each_rule(tmp_path):
    lanesmith("discover", "--shard", "1/400", "--out", tmp_path, "--report", tmp_path / "r.html", expect=None)
    rules = [
        rule for table in tmp_path.glob("rules/*.json") for rule in json.loads(table.read_text())["rules"]
    ]
    page = Page(tmp_path / "r.html")
    assert page.count("summary") == len(rules) > 0
    assert all(rule["name"] in page.text for rule in rules)
