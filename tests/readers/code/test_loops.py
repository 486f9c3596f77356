"""Loops: unrolled, summed in closed form, or cut off."""

import pytest

from checker.terms.facts import same, simplified
from checker.terms.printing.python import python
from tests.readers.code.python.harness import program, read, run_in_cpython, value

LARGE = {"a": "0..1000000", "b": "1..1000", "s": "0..256"}
POINTS = [{"a": a, "b": b, "s": s} for a, b, s in ((0, 1, 0), (1, 7, 1), (41, 7, 255), (300, 1000, 256))]

READ = {
    "a sum": "t = 5\nfor i in range(a):\n    t += b * i + 1\nreturn t",
    "a step": "t = 0\nfor i in range(3, a, b):\n    t -= i\nreturn t",
    "downwards": "t = 0\nfor i in range(a, 0, -2):\n    t += i * i\nreturn t",
    "while": "n = 0\nwhile a > 0:\n    a -= b\n    n += 1\nreturn n * 10000 + a",
    "what is left": "n = 0\nwhile a > 0:\n    part = min(b, a)\n    a -= part\n    n += 1 + part % 3\nreturn n + a",
    "up to a stop": "n = at = 0\nwhile at < a:\n    at = min(at + b, a)\n    n += 1\nreturn n * 1000 + at",
    "a condition": "t = 0\nfor i in range(a):\n    if i % 3 == 0:\n        continue\n    t += b\nreturn t",
    "the last iteration": "i = -1\nfor i in range(a):\n    pass\nreturn i",
    "a sum of a sum": "t = u = 0\nfor i in range(a):\n    t += b\n    u += t\nreturn u",
    "a triangle": "t = 0\nfor i in range(a):\n    for j in range(i):\n        t += j\nreturn t",
    "a product": "t = 3\nfor i in range(a):\n    t *= 2\nreturn t",
    "a generator": "return sum(i * b for i in range(a)) + sum([i for i in range(a)])",
    "enumerate": "return sum(k * i for k, i in enumerate(range(b, a)))",
    "an item": "d = {'t': 0}\nfor i in range(a):\n    d['t'] += i\nreturn d['t']",
    "a late division by zero": "t = 0\nfor i in range(a):\n    t += 100 // (50 - i)\nreturn t",
    "beside what has no closed form": "t = x = 1\nfor i in range(a):\n    t += 2\n    x = x * x % 7\nreturn t",
    "256 iterations": "t = 0\nfor i in range(s):\n    t = max(t, b * i % 11)\nreturn t",
    "halving": "n = 0\nwhile a > 1:\n    a = (a + 1) // 2\n    n += 1\nreturn n",
    "doubling": "n = 1\nwhile n < a:\n    n *= 2\nreturn n",
    "recursion": "def depth(n):\n    return 1 + depth(n // 4) if n else 0\nreturn depth(a)",
    "257 iterations": "t = 0\nfor i in range(s + 1):\n    t = max(t, b * i % 11)\nreturn t",
    "a break": "t = 0\nfor i in range(a):\n    t += 1\n    if i == b:\n        break\nreturn t",
    "a change of type": "x = n = 0\nfor i in range(a):\n    n += x is None\n    x = None\nreturn n",
    "the best so far": (
        "best, least = None, float('inf')\nfor i in range(1, a + 2):\n    cost = a // i + i * b\n"
        "    if cost < least:\n        best, least = i, cost\nreturn best * 1000 + least"
    ),
    "the best as a tuple": (
        "best = None\nfor i in range(1, a + 2):\n    if best is None or a % i * b > best[0]:\n"
        "        best = (a % i * b, i)\nreturn best[1]"
    ),
    "a return from two loops": (
        "for i in range(a):\n    for j in range(i):\n        if i * j > b + s:\n            return i + j\nreturn -1"
    ),
    "an else": "for i in range(2, a):\n    if a % i == 0:\n        break\nelse:\n    i = 0\nreturn i",
    "bisection": (
        "lo, hi = 0, a\nwhile lo < hi:\n    mid = (lo + hi) // 2\n    if mid * mid < a:\n        lo = mid + 1\n"
        "    else:\n        hi = mid\nreturn lo"
    ),
    "a divisor": "while a % b:\n    b -= 1\nreturn b",
    "until a break": "n = 0\nwhile True:\n    n += b\n    if n % 7 == 0 and n > a:\n        break\nreturn n",
}

CUT_OFF = {
    "an unread test": "n = 0\nwhile id(n) > a:\n    n += 2\nreturn n",
    "a list that is read": "xs = [1]\nfor i in range(a):\n    xs.append(xs[i // 2] + 1)\nreturn xs[-1]",
}


@pytest.mark.parametrize("body", READ.values(), ids=READ)
def test_a_loop_is_read_as_cpython_runs_it(body):
    source = program(body)
    reading = read(source, inputs=LARGE)
    assert [value(reading, **point) for point in POINTS] == [run_in_cpython(source, point) for point in POINTS]


@pytest.mark.parametrize("body", CUT_OFF.values(), ids=CUT_OFF)
def test_a_loop_that_is_cut_off_leaves_its_values_unread(body):
    why = read(program(body), inputs=LARGE).unread["v"]
    assert why.at.line == 3


def test_a_loop_over_a_small_domain_is_seen_to_end():
    reading = read(program("while b:\n    a, b = b, a % b\nreturn a"), inputs={"a": "0..40", "b": "1..9", "s": "0..1"})
    assert value(reading, a=36, b=8) == 4


def test_equal_loops_have_one_normal_form():
    body = READ["bisection"]
    bodies = (body, body.replace("mid", "half"), body.replace("< a", "<= a"))
    one, renamed, changed = (read(program(it), inputs=LARGE).claims["v"].value for it in bodies)
    assert same(one, renamed)
    assert same(one, simplified(one))
    assert not same(one, changed)


@pytest.mark.parametrize("name", ["bisection", "a return from two loops", "the best so far"])
def test_a_summary_is_printed_as_python_that_runs(name):
    source = program(READ[name])
    printed = python({"f": read(source, inputs=LARGE).values["v"]}, fixed={})
    namespace = {}
    exec(printed, namespace)
    point = {it: POINTS[2][it] for it in namespace["f"].__code__.co_varnames if it in POINTS[2]}
    assert namespace["f"](**point) == run_in_cpython(source, POINTS[2])
