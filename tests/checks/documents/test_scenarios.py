"""Each scenario is a small document, under a line that says what must come of it."""

import random
import re
from pathlib import Path

import pytest

SCENARIOS = Path(__file__).parent / "scenarios"
SPLICES = 50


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


@pytest.mark.parametrize("seed", range(4))
def test_spliced_scenarios_never_crash(outcome, seed):
    """Pieces of the scenarios, joined at random, are text that nobody planned for."""
    rng = random.Random(seed)
    texts = [case.values[0] for with_rules in (True, False) for case in scenarios(with_rules=with_rules)]
    for _ in range(SPLICES):
        pieces = (rng.choice(texts) for _ in range(rng.randint(1, 4)))
        text = "".join(piece[rng.choice((0, rng.randrange(len(piece)))) :][: rng.randint(5, 120)] for piece in pieces)
        lines = {int(line) for line in re.findall(r"@(\d+)", outcome(f"\n{text}"))}
        assert all(2 <= line <= text.count("\n") + 2 for line in lines), text
