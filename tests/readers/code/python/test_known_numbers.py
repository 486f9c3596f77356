"""A long computation on known numbers is replaced by its value, and still rounds as it does in Python."""

from fractions import Fraction

import pytest

from checker.terms.evaluate import value_at
from checker.terms.walk import postorder
from tests.readers.code.python.harness import program, read, value

ADDING = "total = 0\nfor term in [{terms}]:\n    total += term\nreturn {result}"


def added(term, result):
    return read(program(ADDING.format(terms=", ".join([term] * 1000), result=result)))


@pytest.mark.parametrize(("term", "total"), [("3", 3000), ("1 / 8", 125), ("1 / 3", Fraction(1000, 3))])
def test_a_long_known_sum_is_a_short_formula(term, total):
    reading = added(term, "total * a")
    assert value(reading) == total * 3
    assert len(list(postorder(reading.values["v"]))) < 1500


def test_a_decision_on_a_long_sum_of_floats_sees_every_rounding():
    reading = added("0.1", "int(total)")
    assert value(reading) == 100
    assert value_at(reading.ieee.values["v"], {}) == 99


def test_a_sum_that_is_not_rational_stays_as_it_is():
    assert value(added("2 ** 0.5", "1414 < total < 1415")) is True
