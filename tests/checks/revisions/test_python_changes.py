"""Edits that change what `f` does, in ways that are easy to miss. `«old¦new»` marks each edit."""

import re
from pathlib import Path

import pytest

CHANGES = re.findall(r"# (.*)\n([^#]*)", Path(__file__).with_name("python_changes.txt").read_text(encoding="utf-8"))


def side(text, number):
    parts = re.split(r"--- (.*)\n", re.sub(r"«(.*?)¦(.*?)»", rf"\g<{number}>", text, flags=re.S))
    return dict(zip(parts[1::2], parts[2::2], strict=True))


@pytest.mark.parametrize("text", [text for _, text in CHANGES], ids=[title for title, _ in CHANGES])
def test_a_change_is_neither_proved_away_nor_passed_over(text, diff):
    verdicts = [it["verdict"] for it in diff(side(text, 1), side(text, 2))["checks"] if it["subject"].endswith("f")]
    assert verdicts in (["refuted"], ["unknown"])


def test_an_equal_store_into_each_item_is_proved(diff):
    text = "--- m.py\ndef f(rows, k):\n    for row in rows:\n        row.n = «k * 2¦k + k»\n"
    assert [it["verdict"] for it in diff(side(text, 1), side(text, 2))["checks"]] == ["proved"]
