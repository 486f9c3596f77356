"""Each program under programs/ is read in full, and gives what g++ gives."""

import re
from pathlib import Path

import pytest

from checker.terms.evaluate import evaluate

POINTS = [(a, b) for a in (0, 1, 2, 3, 7, 16, 17, 33, 40) for b in (1, 2, 3, 4, 5, 9)]


def _programs():
    for file in sorted((Path(__file__).parent / "programs").glob("*.cpp")):
        _, *parts = re.split(r"^// (.+)\n", file.read_text(), flags=re.MULTILINE)
        yield from ((f"{file.stem}: {name}", text) for name, text in zip(parts[::2], parts[1::2], strict=True))


PROGRAMS = dict(_programs())


@pytest.fixture(scope="module")
def compiled(run_with_gxx):
    return dict(zip(PROGRAMS, run_with_gxx(list(PROGRAMS.values()), POINTS), strict=True))


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_gives_what_gxx_gives(name, read, compiled):
    reading = read(PROGRAMS[name])
    assert reading.unread == {}
    assert [evaluate(reading.values["x"], {"a": a, "b": b}) for a, b in POINTS] == compiled[name]
