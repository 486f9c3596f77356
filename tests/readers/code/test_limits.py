"""Work grows in step with the code, and ends at the limits."""

import pytest

from checker.readers.code import executor
from checker.terms.walk import postorder
from tests.readers.code.python.harness import program, read, run_in_cpython, value

SHAPES = {
    "assignments": lambda n: "a = a + b * 2\n" * n,
    "ifs": lambda n: "".join(f"if a % {k + 2} > b:\n    a += {k}\n" for k in range(n)),
    "early returns": lambda n: "".join(f"if a * {k + 2} == 60 + b:\n    return {k}\n" for k in range(n)),
}


@pytest.mark.parametrize(("shape", "size"), [("assignments", 2_000), ("ifs", 40), ("early returns", 40)])
def test_the_expression_is_linear_in_the_code(shape, size):
    def nodes(count):
        source = program(SHAPES[shape](count) + "return a")
        reading = read(source, inputs={"a": "0..1000", "b": "0..4", "s": "0..1"})
        assert value(reading) == run_in_cpython(source, {"a": 3, "b": 2, "s": 0})
        return len(list(postorder(reading.claims["v"].value)))

    assert nodes(size) <= 11 * nodes(size // 10)


def test_a_chain_of_calls_needs_no_deep_machine_stack():
    helpers = "".join(f"def g{k}(n): return g{k + 1}(n) + 1\n" for k in range(2_000))
    assert value(read(program("return g0(a)", helpers + "def g2000(n): return n"))) == 2_003


@pytest.mark.parametrize(
    "body",
    [
        "for i in range(200):\n    for j in range(200):\n        a = a * j + i\nreturn a",
        "def g(n): return a if n == 0 else g(n - 1) * g(n - 1)\nreturn g(60)",
        "xs = [a]\nfor x in xs:\n    xs.append(x)\nreturn a",
    ],
)
def test_past_the_limit_on_steps_a_value_is_unread(body, monkeypatch):
    monkeypatch.setattr(executor, "MAX_STEPS", 2_000)
    assert "v" in read(program(body)).unread


@pytest.mark.parametrize(
    "expression", ["len('a' * 10**10)", "len([a, b] * 10**10)", "len(f'{a:10000000000}')", "1 << 10**10"]
)
def test_a_huge_value_is_not_built(expression):
    assert "v" in read(program(f"return {expression}")).unread


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        (
            "x = small(a)\nfor i in range(99):\n    for j in range(99):\n        x = x * j\nreturn small(x)",
            5,
            "this loop",
        ),
        ("x = small(a)\nx = big(x, 40)\nreturn small(x)", 2, "`big(n, k - 1)`"),
    ],
)
def test_the_limit_names_what_spent_the_budget(body, line, words, monkeypatch):
    monkeypatch.setattr(executor, "MAX_STEPS", 2_000)
    helpers = "def small(n): return n + 1\ndef big(n, k): return big(n, k - 1) * big(n, k - 1) if k else n"
    why = read(program(body, helpers)).unread["v"]
    assert why.at.line == line
    assert why.reason.startswith(f"{words} spends the budget")


def test_work_on_known_values_is_cheap(monkeypatch):
    monkeypatch.setattr(executor, "MAX_STEPS", 2_000)
    body = "x = START\nfor i in range(40):\n    for j in range(40):\n        x = (x + j) * 1\nreturn x + a"
    assert value(read(program(body.replace("START", "0")))) == 31_203
    assert "v" in read(program(body.replace("START", "a"))).unread
