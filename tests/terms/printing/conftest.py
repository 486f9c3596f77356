import pytest

from tests.terms.printing.expressions import Generator


@pytest.fixture
def generate():
    return Generator(seed=7)
