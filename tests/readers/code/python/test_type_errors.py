"""A `TypeError` is a failure at just the inputs at which CPython raises it."""

import pytest

from tests.readers.code.python.harness import POINTS, assert_agrees, program, read, value

HEADER = """
import dataclasses, math
@dataclasses.dataclass
class Open:
    n: int
@dataclasses.dataclass(frozen=True)
class Frozen:
    n: int
@dataclasses.dataclass(unsafe_hash=True)
class Hashed:
    n: int
"""

STATEMENTS = [
    *(
        "range(max(1, a / 2))",
        "range(min(a, 2.0))",
        "range(a if b else a / 1)",
        "range(2 ** a)",
        "range(-abs(a * 1.0))",
    ),
    *("[1, 2][b / 4 if a else 0]", "[0] * (a / 1)", "1 << max(b, 1.0)", "max(b, 1.0) & 1", "~max(b, 1.0)"),
    *("range(sum(x for x in (1, 2.0) if x > b))", "range(max(1, a / 2) // 1)", "range(int(max(1, a / 2)))"),
    *("math.gcd(a / 1, 2)", "math.comb(5, 2.0)", "range(math.fsum([1, 2]))", "range('3')", "[1]['0']"),
    *("'n: ' + a", "'n: ' + str(a * 999)", "str(a * 999) + b", "f'{a * 999}' + ' of ' + b", "'%d' % (a * 999) + 1"),
    *("a + 'x'", "'x' - 1", "'x' * 1.5", "'x' * b", "-'x'", "'x' < a", "math.ceil('1')", "float(str(a * 999))"),
    *("'%d %d' % (a * 999,)", "'%d' % 'x'", "', '.join([a * 999, b])", "'{n}'.format(a)", "f'{a / 1:d}'", "f'{a:d}'"),
    *("[1] + (2,)", "[1] + a", "(1,) * 2.0", "{1: 2} + {3: 4}", "[1] < 2", "[1] / 2", "{1}[0]", "sum(['x'])"),
    *("{[a]: 1}", "{}.get([a])", "[a] in {1: 2}", "{(1, [a])}", "[a] in {1}", "{(1, (a,))}", "{}.setdefault({}, 1)"),
    *("{Open(a): 1}", "{Frozen(a): 1}", "{Hashed(a)}", "{frozenset([a])}", "{1} in {1}"),
    *("len(a + 1)", "(a + 1)[0]", "(a + 1)(2)", "[1](0)", "sum(a + 1)", "max(a + 1)", "x, y = a + 1"),
]


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("statement", STATEMENTS)
def test_it_fails_where_cpython_does(statement):
    assert_agrees(program(f"if a != 1:\n    {statement}\nreturn b", HEADER), POINTS[::3])


def test_a_handler_sees_it():
    assert_agrees(program("try:\n    return len(range(max(1, a / 2)))\nexcept TypeError:\n    return -1"), POINTS[::3])


def test_isinstance_follows_the_type_of_each_arm():
    assert_agrees(program("return isinstance(max(1, a / 2), int)"), POINTS[::3])


def test_a_formula_that_is_whole_is_an_integer():
    inputs = {"a": "0..8"}
    reading = read("def f(n):\n    return len(range(n))", "f(_)", inputs=inputs, given={"n": "a / 2"})
    assert [value(reading, a=a) for a in (4, 5)] == [2, None]
