"""Where the choice of a function or a specialization is not followed, the value is unread and never wrong."""

import re
from pathlib import Path

import pytest

from checker.terms.evaluate import evaluate

POINTS = [(0, 1), (7, 3)]
_, *_PARTS = re.split(r"^// (.+)\n", Path(__file__).with_name("uncertain_names.cpp").read_text(), flags=re.MULTILINE)
PROGRAMS = dict(zip(_PARTS[::2], _PARTS[1::2], strict=True))


@pytest.fixture(scope="module")
def compiled(run_with_gxx):
    return dict(zip(PROGRAMS, run_with_gxx(list(PROGRAMS.values()), POINTS), strict=True))


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_is_unread_or_gives_what_gxx_gives(name, read, compiled):
    for (a, b), expected in zip(POINTS, compiled[name], strict=True):
        reading = read(PROGRAMS[name], f"f({a}, {b})")
        assert reading.unread or evaluate(reading.values["x"], {}) == expected


def test_a_specialization_for_a_missing_type_may_apply_unless_another_does(read, value):
    sizes = """
        template <class T> struct Size { static constexpr int v = 1; };
        template <> struct Size<half> { static constexpr int v = 2; };
        template <> struct Size<float> { static constexpr int v = 4; };
    """
    assert value(sizes + "int f(int a, int b) { return Size<float>::v; }") == 4
    assert "`Size<half>`" in read(sizes + "int f(int a, int b) { return Size<uint16_t>::v; }").unread["x"].reason
