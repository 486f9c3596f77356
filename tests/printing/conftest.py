import pytest

from tests.printing.expressions import Generator


@pytest.fixture
def generate():
    return Generator(seed=7)
