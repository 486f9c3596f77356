"""Entries with `inside`, which read a function's formulas on their own."""

import pytest

from checker.design.errors import InvalidProject
from tests.readers.code.python.harness import program, read, value


def alone(body, gives="formula(result)", header="", **given):
    keys = given.pop("keys", {})
    return read(program(body, header), None, gives, inside="f", given={"a": "a", "b": "b", **given, **keys})


@pytest.mark.parametrize(
    ("body", "gives", "expected"),
    [
        ("while lib.more():\n    size = a * b + 1", "formula(size)", 7),
        ("return f'{a * 4:.1f} B' if lib.small() else '%d' % (a * b)", "formula(result, 2)", 6),
        ("return Cost(flops=2 * a, bytes=a - b)", "formula(bytes)", 1),
        ("return {'flops': 2 * a}", "formula(flops)", 6),
        ("self.sizes[s].last = lib.pad(max(a, b) * 2)", "formula(self.sizes)", 6),
        ("out['rows'] = a // b", "formula(out['rows'])", 1),
        ("sizes.append(a * b)", "formula(sizes)", 6),
        ("lib.launch(a * b)", "formula(lib.launch)", 6),
        ("x, y = a + 1, b + 5", "formula(y)", 7),
        ("a -= 2 * b", "formula(a)", -1),
        ("for i in range(a * b):\n    pass", "formula(i)", 6),
        ("def g():\n    yield a * 5 if b > 1 else 0", "formula(result)", 15),
        ("if not s < a * b:\n    raise E", "formula(if)", 6),
        ("assert a + 1\nwhile s.n > a - b:\n    pass", "formula(while)", 1),
        ("with lib.pool(a * b) as pool:\n    pass", "formula(pool)", 6),
        ("yield from lib.parts(a * b)", "formula(result)", 6),
        ("return [0] * (a + b)", "formula(result)", 5),
        ("k = 4\nx = a * k\nif lib.flag():\n    return x + b", "formula(result)", 14),
        ("x = a * 2\nlib.grow(s)\nreturn x + a", "formula(result)", 9),
        ("for i in s:\n    x = a * 2\n    lib.use(x + 1)", "formula(lib.use)", 7),
    ],
)
def test_a_formula_goes_by_where_its_value_goes(body, gives, expected):
    assert value(alone(body, gives)) == expected


@pytest.mark.parametrize(
    "body",
    [
        "x = a * 2\nif lib.flag():\n    x = 5\nreturn x + 1",
        "if lib.flag():\n    x = a * 2\nreturn x + 1",
        "x = a * 2\na += 1\nreturn x + a",
        "y = a * 2\nx = y + 1\na = 0\nreturn x + a",
        "x = a * 2\nfor i in s:\n    if i:\n        return x + 1\n    x = 0",
        "x = a * 2\nwhile s:\n    if s.up():\n        return x + a\n    a = 0",
        "x = a * 2\nfor x in s:\n    pass\nreturn x + 1",
        "x = a * 2\nwith s as x:\n    return x + 1",
        "x = a * 2\nx, y = s\nreturn x + 1",
        "x = a * 2\ndel x\nreturn x + 1",
        "x = a * 2\nreturn (x + 1) if (x := s) else None",
        "x = a * 2\nreturn [x + 1 for x in s]",
        "x = a * 2\ng = lambda: 0\ndef h():\n    return x + 1\nx = 0",
        "def reset():\n    nonlocal x\n    x = 0\nx = a * 2\nreset()\nreturn x + 1",
        "global x\nx = a * 2\nreset()\nreturn x + 1",
        "try:\n    x = a * 2\nexcept E:\n    return x + 1",
        "x = a * 2\nmatch s:\n    case [x]:\n        return x + 1",
        "x = s.n * 2\ns.n = 0\nreturn x + s.n",
        "y = s\nx = s.n * 2\ny.n = 0\nreturn x + s.n",
        "y = s\nx = s.n * 2\ny.grow()\nreturn x + s.n",
        "x = s.n * 2\nreturn x + lib.grow(s) + s.n",
        "y = s.n * 2\nlib.grow()\nz = s.n * 3\nx = y + 1\nreturn x + z",
        "x = s.n * 2\nwith s:\n    return x + s.n",
        "with s:\n    x = s.n * 2\n    k = 1\n    for i, j in s:\n        return x + s.n",
        "x = s.n * 2\nk = [0 for _ in s]\nreturn x + s.n",
        "x = s.n * 2\ni, j = s\nreturn x + s.n",
        "x = s.n * 2\nk = [*s]\nreturn x + s.n",
        "x = s.n * 2\nimport tuning\nreturn x + s.n",
        "x = s.n * 2\n@s.register\ndef g(): pass\nreturn x + s.n",
        "x = SHARED * 2\nlib.grow()\nreturn x + SHARED",
        "x = a * 2\nwhile x + a > 0:\n    a = 0\n    return x + a",
        "return LIMIT + a",
    ],
)
def test_a_variable_that_may_hold_something_else_is_unread(body):
    why = alone(body, header="LIMIT = 4", keys={"s.n": "b", "SHARED": "b"}).unread["v"]
    assert why.given in ("x", "y", "LIMIT")


@pytest.mark.parametrize(
    ("header", "body", "expected"),
    [
        ("import math", "return math.ceil(a / b) * 2", 4),
        ("from math import ceil as up", "return up(a / b) * 2", 4),
        ("from lib import ceil", "return ceil(a) * 2", None),
        ("import math\nmath = lib.math", "return math.ceil(a) * 2", None),
        ("from lib import *", "return max(a, b) * 2", None),
        ("def max(x, y): return 0", "return max(a, b) * 2", None),
        ("def g():\n    global max\n    max = min", "return max(a, b) * 2", None),
        ("", "max = min\nreturn max(a, b) * 2", None),
    ],
)
def test_a_function_of_numbers_is_read_unless_the_file_may_hide_it(header, body, expected):
    reading = alone(body, header=header)
    assert (value(reading) if reading.claims else None) == expected


@pytest.mark.parametrize(
    ("keys", "expected"),
    [({"lib.pad(_, 8)": "b"}, 6), ({"lib.pad(a + 1, 8)": "b"}, 6), ({"lib.pad(x, y)": "align_up(x, y)"}, 24)],
)
def test_a_key_may_leave_out_the_arithmetic_in_it(keys, expected):
    assert value(alone("return a * lib.pad(a + 1, 8)", "formula(result, 1)", keys=keys)) == expected


@pytest.mark.parametrize(
    ("gives", "reason"),
    [
        ("formula(sise)", "no formula for `sise`; did you mean `size`?"),
        ("formula(size)", "has 2 formulas for `size`"),
        ("formula(size, 3)", "no formula 3 for `size`"),
    ],
)
def test_a_formula_that_is_not_there_is_unread(gives, reason):
    assert reason in alone("size = a * 2\nsize = b * 2", gives).unread["v"].reason


def test_one_key_never_stands_for_a_variable_before_and_after_the_formula_assigns_it():
    assert "`a` has two values" in alone("return a + (a := b) + a", keys={"(a := b)": "b"}).unread["v"].reason


def test_the_reading_says_that_the_function_was_not_run():
    assert any("on its own" in it.text for it in alone("return a * b").assumes)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"inside": "g"}, "there is no function `g`"),
        ({"gives": "result"}, "takes `formula(NAME)`"),
        ({"call": "f(a, b, s)"}, "takes no `call`"),
        ({"search": "."}, "takes no `stubs` or `search`"),
    ],
)
def test_a_faulty_entry(entry, message):
    with pytest.raises(InvalidProject) as invalid:
        read(program("return a * b"), **{"call": None, "gives": "formula(result)", "inside": "f", **entry})
    assert message in str(invalid.value)
