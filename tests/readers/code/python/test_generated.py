"""Seeded programs: what is read is what CPython computes."""

import random
from collections import Counter

from tests.readers.code.python.generator import Generator
from tests.readers.code.python.harness import POINTS, assert_agrees
from tests.readers.code.python.with_unknowns import AGREES, DISAGREES, UNREAD, judge

PROGRAMS = 20


def agrees(seed):
    return assert_agrees(Generator(seed).program(), random.Random(seed).sample(POINTS, 25), may_be_unread=True)


def test_generated_programs_are_read_and_agree_with_cpython():
    assert sum(map(agrees, range(PROGRAMS))) >= 0.9 * PROGRAMS


def test_no_value_rests_on_an_unreadable_call_or_a_misplaced_given():
    outcomes = Counter(map(judge, range(PROGRAMS)))
    assert outcomes[DISAGREES] == 0
    assert outcomes[AGREES] > outcomes[UNREAD] > 0
