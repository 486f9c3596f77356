import pytest

from benchmarks.fuzz_parsers import TARGETS
from benchmarks.fuzzing import fuzz


@pytest.mark.parametrize(("target", "count"), [("formulas", 400), ("rule files", 100), ("documents", 40)])
def test_damaged_text_is_read_or_refused(target, count):
    assert fuzz(TARGETS[target][0], count) == []
