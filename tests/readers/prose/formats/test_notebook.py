"""A notebook's Markdown cells are a document, located by the lines of the JSON file."""

import json

import pytest

RULES = "docs: [n.ipynb]\ninputs: {n: 1..100}\nquantities: {size: 3 * n}\n"


def notebook(text, *, split=True, **style):
    code = {"cell_type": "code", "source": ["size = 0  # 2 * 3 = 7"], "outputs": [{"text": ["2 * 3 = 7"]}]}
    markdown = {"cell_type": "markdown", "source": text.splitlines(keepends=True) if split else text}
    return json.dumps({"cells": [code, markdown], "nbformat": 4}, **style)


STYLES = [{"indent": 1}, {"indent": 1, "ensure_ascii": False}, {"indent": 2, "split": False}, {}]


@pytest.mark.parametrize("style", STYLES)
def test_a_finding_has_the_line_of_the_file(project, style):
    text = notebook("# 大小\n\n显存：\n\n$$size = 4 \\cdot n$$\n", **style)
    (finding,) = project.check({"rules/r.yaml": RULES, "n.ipynb": text})["findings"]
    assert (finding["kind"], finding["subject"]) == ("mismatch", "size")
    assert "cdot" in text.split("\n")[finding["locations"][0]["line"] - 1]


@pytest.mark.parametrize("style", STYLES)
def test_a_fix_changes_only_the_figure(project, style):
    text = '# "大小" 😀\n\n先看 31。\n\n当 n = 10 时，size = {}。\n'
    project.write({"rules/r.yaml": RULES, "n.ipynb": notebook(text.format(31), **style)})
    project.run("check", "--fix")
    assert (project.root / "n.ipynb").read_text(encoding="utf-8") == notebook(text.format(30), **style)


@pytest.mark.parametrize("style", STYLES)
def test_a_table_is_never_fixed_in_the_wrong_row(project, style):
    text = "| n | size |\n|---|---|\n| 3 | 9 |\n| 4 | {} |\n"
    stale, right = (notebook(text.format(it), **style) for it in (9, 12))
    report = project.write({"rules/r.yaml": RULES, "n.ipynb": stale}).report("check", "--fix")
    assert (project.root / "n.ipynb").read_text() == (stale if report["findings"] else right)


def test_sums_are_checked_with_no_rule_file(project):
    report = project.check({"n.ipynb": notebook("It takes 12 × 4 = 50 bytes.", indent=1)})
    assert [it["kind"] for it in report["findings"]] == ["arithmetic"]


@pytest.mark.parametrize(("text", "cause"), [('{"cells": [', "not valid JSON"), ('{"worksheets": []}', "format 4")])
def test_a_damaged_notebook_is_named(project, text, cause):
    (finding,) = project.check({"n.ipynb": text, "a.md": "2 * 3 = 6"})["findings"]
    assert finding["kind"] == "unchecked"
    assert cause in finding["message"]
