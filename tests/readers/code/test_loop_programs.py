"""A quick slice of `benchmarks/loop_programs.py`."""

import pytest

from benchmarks.loop_programs import CPP, PYTHON, judge
from tests.programs import require
from tests.readers.code.loop_programs import AGREES, DISAGREES


@pytest.mark.parametrize("language", [PYTHON, CPP])
def test_generated_loops_are_read_and_judged_as_they_run(language):
    if language == CPP:
        require("g++")
    counts = judge(language, range(4))
    assert not any(verdict == DISAGREES for _, verdict in counts)
    assert counts["values", AGREES] >= 3
    assert counts["lemmas", AGREES]
