"""Each scenario is a small document, under a line that says what must come of it."""

import re
from pathlib import Path

import pytest

SCENARIOS = Path(__file__).parent / "scenarios"


def scenarios(*, with_rules):
    for file in sorted(SCENARIOS.glob("*.txt")):
        if file.stem.startswith("sums") != with_rules:
            text = file.read_text(encoding="utf-8")
            for found in re.finditer(r"^>>> (.*)\n((?:(?!>>> ).*\n)*)", text, re.MULTILINE):
                line = text.count("\n", 0, found.start()) + 1
                yield pytest.param(found[2], found[1], id=f"{file.name}:{line}")


@pytest.mark.parametrize(("text", "expected"), list(scenarios(with_rules=True)))
def test_against_the_design(outcome, text, expected):
    assert outcome(text) == expected


@pytest.mark.parametrize(("text", "expected"), list(scenarios(with_rules=False)))
def test_with_no_rule_file(outcome, text, expected):
    assert outcome(text, with_rules=False) == expected
