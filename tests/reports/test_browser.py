"""The HTML report as Chromium lays it out, with no network."""

import json
import os
import re
from html import unescape
from itertools import pairwise

import pytest

from checker.project.check import check_project
from checker.project.load import open_project
from checker.reports.html import render
from checker.reports.setting import Setting
from tests.programs import CHECKOUT, execute, require

pytestmark = pytest.mark.slow

# The report allows no script, so a page around it takes the measurements.
FRAME = """<!DOCTYPE html><meta charset="utf-8"><pre id="facts"></pre>
<iframe src="report.html" width="%d" height="900" onload="measure(this.contentDocument)"></iframe>
<script>
function measure(page) {
  const all = selector => [...page.querySelectorAll(selector)];
  const boxes = selector => all(selector).map(element => element.getBoundingClientRect().toJSON());
  facts.textContent = JSON.stringify({
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    text: page.body.textContent,
    tags: all("*").map(element => element.localName),
    attributes: all("*").flatMap(element => element.getAttributeNames()),
    links: all("[href]").map(link => !!page.getElementById(link.getAttribute("href").slice(1))),
    order: boxes("#summary, .finding, .graph, .design table").map(box => box.top),
    sides: boxes(".side"),
    fractions: all("mfrac").map(fraction => [...fraction.children].map(part => part.getBoundingClientRect().top)),
    marked: all(".differs").map(part => part.textContent),
    curves: boxes(".curve path"),
    jumps: boxes(".plot .jump"),
    fills: Object.fromEntries(all(".node").map(
      node => [node.classList[1], page.defaultView.getComputedStyle(node.querySelector("rect")).fill])),
    spare: all(".node text").map(text => text.previousElementSibling.getBBox().width - text.getBBox().width),
  });
}
</script>"""
FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"),
    "--allow-file-access-from-files",
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]


@pytest.fixture
def browse(tmp_path):
    chromium = require("chromium")

    def measure(report, width):
        (tmp_path / "report.html").write_text(render(report, Setting()), encoding="utf-8")
        (frame := tmp_path / "frame.html").write_text(FRAME % width)
        done = execute(chromium, *FLAGS, f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", frame.as_uri())
        facts = re.search(r'<pre id="facts">(.+?)</pre>', done.stdout, re.DOTALL)
        assert facts, done.stderr
        return json.loads(unescape(facts[1]))

    return measure


@pytest.fixture(scope="module")
def regression():
    return check_project(open_project(CHECKOUT / "examples/asw-regression"), cache=False)


def test_a_wide_page(browse, regression):
    page = browse(regression, 1280)
    assert page["overflow"] == 0
    assert page["order"] == sorted(page["order"])
    assert any(left["top"] == right["top"] and left["right"] < right["left"] for left, right in pairwise(page["sides"]))
    assert page["fractions"] and all(top < bottom for top, bottom in page["fractions"])
    assert "B" in page["marked"]
    assert page["curves"] and all(curve["width"] > 0 for curve in page["curves"])
    assert page["fills"]["proved"] != page["fills"]["refuted"]
    assert page["links"] and all(page["links"])


def test_a_narrow_page_stacks_the_sides(browse, regression):
    page = browse(regression, 360)
    first, second = page["sides"][:2]
    assert page["overflow"] == 0
    assert first["bottom"] <= second["top"]


def test_a_jump_is_marked_and_units_stand_on_the_axes(browse, report):
    page = browse(report, 1280)
    assert [jump["width"] > 0 for jump in page["jumps"]] == [True]
    assert "jump: 8 → 9" in page["text"] and "D (B)" in page["text"]
    assert "nothing checks this" in page["text"]


def test_chinese_names_fit(browse, report_of):
    page = browse(report_of("单批次输入数据量与二级缓存容量之比"), 360)
    assert page["overflow"] == 0
    assert min(page["spare"]) > 0


def test_users_text_stays_text(browse, report_of):
    text = "\"'></title></style></svg></math><script>x</script><img src=x onerror=x>{{ 7*7 }}"
    page = browse(report_of(text), 1280)
    assert text in page["text"]
    assert not {"script", "img", "link"} & set(page["tags"])
    assert not {"onerror", "src"} & set(page["attributes"])
