from fractions import Fraction

import pytest

from tests.python.harness import program, read, value


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("np.ceil(a / b).astype(int) + np.floor(-a / b) + np.trunc(-a / b)", -1),
        ("np.round(a / b) + np.rint(2.5) + np.around(1.25, decimals=1)", Fraction(26, 5)),
        ("np.maximum(a, b) * np.minimum(a, b) + np.abs(-a) + np.sign(-b)", 8),
        ("np.clip(a, 0, b) + np.clip(a, 5, None) + np.clip(a, a_min=None, a_max=1)", 8),
        ("np.power(b, a) + np.sqrt(a * a) + np.log2(8) + np.square(b)", 18),
        ("np.floor_divide(7, b) + np.mod(-7, a) + np.divide(a, b)", Fraction(13, 2)),
        ("np.prod([a, b]) + np.sum((a, b)) + np.max([a, b]) + np.mean([a, 5])", 18),
        ("np.where(np.logical_and(a > 1, b > 5), 1, 2) + np.int64(a / b) + np.float64(a).item()", 6),
    ],
)
def test_scalar_functions(expression, expected):
    assert value(read(program(f"return {expression}", "import numpy as np"))) == expected


@pytest.mark.parametrize("expression", ["np.sum([[a], [b]])", "np.add([a], [b])[1]", "np.array([a])[0]", "np.int8(a)"])
def test_arrays_and_narrow_types_are_unread(expression):
    assert "v" in read(program(f"return {expression}", "import numpy as np")).unread
