"""Each program in `programs.txt` is read, and has the value that CPython gives it."""

import re
from pathlib import Path

import pytest

from tests.readers.code.python.harness import POINTS, assert_agrees, program

HEADER = "import collections, copy, dataclasses, enum, functools, itertools, math, operator, sys, types, typing"
_, *PARTS = re.split(r"^== (.*)\n", Path(__file__).with_name("programs.txt").read_text(encoding="utf-8"), flags=re.M)


@pytest.mark.parametrize("body", PARTS[1::2], ids=PARTS[::2])
def test_a_program_is_read_as_cpython_runs_it(body):
    uses_string = re.search(r"\bs\b", body)
    assert_agrees(program(body, HEADER), POINTS if uses_string else POINTS[::3])
