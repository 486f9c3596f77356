from fractions import Fraction

import pytest

from tests.readers.code.python.harness import program, read, value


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


# What NumPy 2 gives at a = 3 and b = 2. None is an exception, `inf` or `nan`.
OWN_TYPES = [
    ("(np.maximum(a, 1) > 1) + (np.sqrt(a) > 1)", 1),
    ("(np.int64(a) > 1) + (b > 1) + 1", 2),
    ("1 + (np.int64(a) > 1) + (np.int64(a) > 2)", 3),
    ("sum(np.int64(a) > k for k in (1, 2)) + np.sum([np.int64(a) > 1, True])", 4),
    ("int(np.int64(a) > 1) + (np.int64(a).item() > 1) + (int(np.int64(a)) > 1)", 3),
    ("(b < 1 or np.int64(a) > 1) * 5", 5),
    ("~(np.int64(a) > 1) * 1", 0),
    ("(np.int64(a) > 1) - (np.int64(a) > 2)", None),
    ("(np.int64(a) > 1) is True", False),
    ("isinstance(np.int64(a), int) + 2 * isinstance(np.sqrt(a), float)", 2),
    ("np.int64(a) * 2**62", -(2**62)),
    ("np.prod([a, 2**31, 2**31])", -(2**62)),
    ("np.ceil(a / 1).astype(int) << 62", -(2**62)),
    ("-abs(np.int64(a)) * 2**62", 2**62),
    ("int(np.int64(a)) * 2**62", 3 * 2**62),
    ("sum(np.int64(a) for i in range(999 * b))", 5994),
    ("np.power(b, 64)", 0),
    ("np.int64(a) ** -b", None),
    ("np.power(a, -b)", None),
    ("len(range(np.maximum(a, 2.0)))", None),
    ("len(range(np.max([a, 2.0])))", None),
]


@pytest.mark.parametrize(("expression", "expected"), OWN_TYPES)
def test_scalars_have_their_own_types(expression, expected):
    assert value(read(program(f"return {expression}", "import numpy as np"))) == expected


def test_no_handler_sees_a_division_by_zero():
    body = "try:\n    return np.int64(a) / b\nexcept ZeroDivisionError:\n    return 0"
    assert value(read(program(body, "import numpy as np")), b=0) is None


def test_a_sum_of_booleans_that_may_be_numpys_is_unread():
    assert "v" in read(program("n = max(a, np.int64(b))\nreturn (n > 1) + (n > 2)", "import numpy as np")).unread


@pytest.mark.parametrize("expression", ["np.sum([[a], [b]])", "np.add([a], [b])[1]", "np.array([a])[0]", "np.int8(a)"])
def test_arrays_and_narrow_types_are_unread(expression):
    assert "v" in read(program(f"return {expression}", "import numpy as np")).unread
