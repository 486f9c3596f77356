import pytest

from benchmarks.fuzz_readers import mangled_cpp, standard_library
from benchmarks.fuzzing import fuzz


@pytest.mark.parametrize(("target", "count"), [(standard_library, 20), (mangled_cpp, 5)])
def test_no_input_crashes_a_reader(target, count):
    assert fuzz(target, count) == []
