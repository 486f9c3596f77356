"""`diff` with no rule file, on Python. Each case is a function before and after, and what is said about it."""

from textwrap import dedent

import pytest

from tests.programs import CHECKOUT


def body(text, signature="n, m"):
    lines = "".join(f"    {line}\n" for line in dedent(text).strip("\n").split("\n"))
    return f"import math\nimport lib\n\n\ndef f({signature}):\n{lines}"


@pytest.fixture
def review(diff):
    return lambda before, after: diff({"m.py": dedent(before)}, {"m.py": dedent(after)})


UNCHANGED = {
    "ceiling": ("return (n + m - 1) // m", "return -(-n // m)"),
    "float ceiling": ("return math.ceil(n / m)", "return (n + m - 1) // m"),
    "attributes": ("return n.a * (n.b + m.c.d)", "c = m.c\nreturn n.b * n.a + c.d * n.a"),
    "keys": ("return n['a'] * 2 + n.get('b', 4)", "return n.get('b', 4) + n['a'] + n['a']"),
    "strings": ("return m * (2 if n == 'half' else 4)", "return m * {'half': 2}.get(n, 4)"),
    "none": ("if n is None:\n    n = 8\nreturn n * m", "return m * (8 if n is None else n)"),
    "call": ("return lib.free(n * 2) - m", "room = lib.free(n + n)\nreturn -m + room"),
    "method": ("return n.size(0) * n.size(1) * m", "rows = n.size(0)\nreturn m * rows * n.size(1)"),
    "calls of two libraries": ("return lib.a() + n.b() * 2", "b = n.b()\nreturn 2 * b + lib.a()"),
    "loop over an input": (
        "total = 0\nfor it in n:\n    total += it.size * 2\nreturn total + m",
        "used = 0\nfor layer in n:\n    used = layer.size + used + layer.size\nreturn m + used",
    ),
    "loop and closed form": ("t = 0\nfor i in range(n):\n    t += m\nreturn t", "return n * m"),
    "comprehension": ("return [2 * it + m for it in n]", "return [m + it + it for it in n]"),
    "output argument": ("n['x'] = m * 2\nn.y = m + 1", "n.y = 1 + m\nn['x'] = m + m"),
    "printed label": ("print('size', n * m)", "print(f'the size is {m * n}')"),
    "logging": ("lib.log.info('%d', n)\nreturn n * m", "return m * n"),
    "setter": ("n.set_size(m * 2)\nreturn m + 1", "n.set_size(m + m)\nreturn m + 1"),
    "with": ("with lib.timer():\n    t = n * m\nreturn t", "with lib.timer():\n    t = m * n\nreturn t"),
}
CHANGED = {
    "floor": ("return (n + m - 1) // m", "return n // m + 1"),
    "attribute": ("return n.heads * m", "return n.kv_heads * m"),
    "key": ("return n.get('b', 4) * m", "return n.get('b', 2) * m"),
    "string": ("return m * (2 if n == 'half' else 4)", "return m * (2 if n in ('half', 'bf16') else 4)"),
    "none": ("return m * (8 if n is None else n)", "return m * (4 if n is None else n)"),
    "cap past the usual range": ("return min(n, 10**15) * m", "return min(n, 2 * 10**15) * m"),
    "test past the usual range": ("return m * 2 if n > 1e15 else m", "return m * 3 if n > 1e15 else m"),
    "test past 2^62": ("return m * 2 if n > 5 * 10**18 else m", "return m * 3 if n > 5 * 10**18 else m"),
    "minus one": ("return m * (8 if n == -1 else n)", "return m * (4 if n == -1 else n)"),
    "negative": ("return n + m if n < 0 else n * 2", "return n - m if n < 0 else n * 2"),
    "fraction": ("return m * 2 if n < 0.5 else m", "return m * 2 if n < 0.6 else m"),
    "use of a call": ("return lib.free(n) - m", "return lib.free(n) - 2 * m"),
    "loop over an input": ("return sum(it.size for it in n) + m", "return sum(it.size * 2 for it in n) + m"),
    "search": ("while n % m:\n    m -= 1\nreturn m * 2", "while n % m:\n    m //= 2\nreturn m * 2"),
    "comprehension": ("return [2 * it for it in n]", "return [3 * it for it in n]"),
    "output argument": ("n['x'] = m * 2", "n['x'] = m * 3"),
    "store on fewer paths": ("n.x = m * 2", "if m > 4:\n    n.x = m * 2"),
    "printed": ("print('size: %d' % (n * m))", "print('size: %d' % (n + m))"),
    "printed in a loop": ("for i in range(n):\n    print(i * m)", "for i in range(n):\n    print(i + m)"),
    "printed choice": ("if n + 1 < m:\n    print('fits')\nreturn n * 2", "if n < m:\n    print('fits')\nreturn n * 2"),
    "returned text": ("return f'{n * m} bytes'", "return f'{n + m} bytes'"),
    "format": ("print(f'size: {n / m:.1f}')", "print(f'size: {n / m:.2f}')"),
    "unit": ("return f'{n * m} KB'", "return f'{n * m} MB'"),
    "setter": ("n.set_size(m * 2)\nreturn m + 1", "n.set_size(m * 3)\nreturn m + 1"),
    "new failure": ("return n * m", "return n * m * (m - 4) // (m - 4)"),
    "handler": (
        "try:\n    return n.size * m\nexcept AttributeError:\n    return m * 2",
        "try:\n    return n.size * m\nexcept AttributeError:\n    return m * 3",
    ),
    "rounding": ("return n * 29 // 100", "return int(n * 0.29)"),
}
UNDECIDED = {
    "other argument": ("return lib.free(n) - m", "return lib.free(n + 1) - m"),
    "other call": ("return lib.free(n) - m", "return lib.total(n) - m"),
    "one call for two": ("return lib.take() + lib.take() + m", "return 2 * lib.take() + m"),
    "other order": ("a = n.pop()\nb = n.top()\nreturn a - b * m", "b = n.top()\na = n.pop()\nreturn a - b * m"),
    "read after a call": ("a = n.x\nlib.fill(n)\nreturn a * m", "lib.fill(n)\nreturn n.x * m"),
    "call put before": ("return lib.free() * m", "lib.reset()\nreturn lib.free() * m"),
    "filled list": ("xs = []\nlib.fill(xs)\nreturn len(xs) * m", "xs = []\nlib.fill(xs, 2)\nreturn len(xs) * m"),
    "callback": ("return lib.best(lambda x: x * n) + m", "return lib.best(lambda x: x + n) + m"),
    "library constant": ("return n * 32", "return n * lib.BLOCK"),
}


@pytest.mark.parametrize("case", UNCHANGED)
def test_unchanged(review, case):
    report = review(*map(body, UNCHANGED[case]))
    assert (report.alarms, report.verdicts("f")) == ([], {"proved"})


@pytest.mark.parametrize("case", CHANGED)
def test_changed(review, case):
    report = review(*map(body, CHANGED[case]))
    assert (report.alarms, report.verdicts("f")) == ([("mismatch", "f")], {"refuted"})
    assert report["findings"][0]["severity"] == "error"


@pytest.mark.parametrize("case", UNDECIDED)
def test_what_rests_on_an_unknown_is_neither_proved_nor_refuted(review, case):
    report = review(*map(body, UNDECIDED[case]))
    assert (report.alarms, report.verdicts("f")) == ([("unchecked", "f")], {"unknown"})
    assert report["findings"][0]["severity"] == "warning"


STATEFUL = """
    WIDTH = 2

    def use_floats():
        global WIDTH
        WIDTH = 4

    class Small:
        lanes = 8

        def size(self, n):
            return n * FACTOR

    class Large(Small):
        lanes = 32
    """


@pytest.mark.parametrize(("name", "first_value"), [("WIDTH", "2"), ("self.lanes", "8")])
def test_what_other_code_may_set_or_override_is_an_input(review, name, first_value):
    (finding,) = review(STATEFUL.replace("FACTOR", name), STATEFUL.replace("FACTOR", first_value))["findings"]
    assert finding["witness"][name] != int(first_value)


def test_parameters_that_swap_places_are_paired_by_position(review):
    assert review(body("return n - m"), body("return n - m", "m, n")).alarms == [("mismatch", "f")]


def test_the_three_faults_of_the_matmul_model_are_found_with_no_rule_file(diff, lines):
    sound, faulty = (
        (CHECKOUT / it / "models/asw.py").read_text(encoding="utf-8") for it in (".", "examples/asw-regression")
    )
    findings = diff({"asw.py": sound}, {"asw.py": faulty})["findings"]
    edited = [
        line
        for line, pair in enumerate(zip(sound.split("\n"), faulty.split("\n"), strict=True), 1)
        if len(set(pair)) > 1
    ]
    assert sorted(lines(it, "asw.py")[0] for it in findings) == edited
    assert [it["severity"] for it in findings] == ["error"] * 3
