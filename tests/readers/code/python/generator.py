"""Random programs over `a`, `b` and `s`, with branches, loops, exceptions, aliases and helpers."""

import random
import textwrap

HEADER = """
class Box:
    def __init__(self, n):
        self.n = n
    def add(self, k):
        self.n += k
        return self.n
    @property
    def half(self):
        return self.n // 2
def clamp(n, high=5):
    if n > high:
        return high
    return max(n, -high)
"""
START = "x, y, z, m = a, b, 1, None\nxs, d, p, q = [a, 2], {'x': b}, Box(a), Box(2)\nys, r = xs, p\n"
END = "return x + 3 * y + 5 * z + sum(xs) + 7 * len(ys) + sum(d.values()) + 11 * p.n + 13 * q.n"

NUMBERS = [
    *(
        "({n} + {n})",
        "({n} - {n})",
        "({n} * {k})",
        "({n} * {v})",
        "({n} // {k})",
        "({n} % {k})",
        "({n} // {v})",
        "(-{n})",
    ),
    *("min({n}, {n})", "max({n}, {k})", "abs({n})", "int({n} / 4)", "round({n} / 2)", "({n} >> 1)", "({n} & 3)"),
    *("({n} if {c} else {n})", "({n} or {n})", "int({c})", "clamp({n})", "clamp({n}, high={k})", "(m or {k})"),
    *(
        "len(xs)",
        "xs[-1]",
        "ys[{k} % 2]",
        "xs[b % 2]",
        "sum(xs[1:])",
        "d.get(s, {k})",
        "d['x']",
        "r.add({v})",
        "r.half",
    ),
    *("sum(j * {v} for j in range(b))", "len([j for j in xs if j > {v}])", "(lambda j: j + {v})({n})"),
]
CONDITIONS = [
    *("{n} < {n}", "{n} >= {k}", "{n} == {v}", "{n} % 2", "s == 'x'", "s in d", "m is None", "{v} in xs", "r is p"),
    *("({c} and {c})", "({c} or {c})", "(not {c})", "0 < {v} <= {n}"),
]
SIMPLE = [
    *("{t} = {n}", "{t} += {n}", "{t} = {n}", "{t} -= {v}", "x, y = y, {n}", "m = {n}", "m = None", "r.n = {n}"),
    *("xs.append({n})", "ys[0] = {n}", "ys = xs[:]", "ys = xs", "xs = xs + [{v}]", "r = q", "r = p", "q = Box({n})"),
    *("d[s] = {n}", "d['y'] = d.get('y', 0) + {v}", "z = d.pop(s, 0)", "z = xs.pop()", "assert {c} or a"),
]
COMPOUND = [
    *("if {c}:\n{block}", "if {c}:\n{block}\nelse:\n{block}", "if {c}:\n{block}\nelif {c}:\n{block}"),
    *("if {c}:\n    return {n}", "if {c}:\n    raise ValueError"),
    *("for i in range(b):\n    z += i\n{loop}", "for i in (1, a):\n    y -= i\n{loop}\nelse:\n{block}"),
    *("for i in range(a, 9):\n    {t} += i * {v}", "for i in ys[:2]:\n    x += i\n{loop}"),
    "w = a + 3\nwhile w > 0:\n    w //= 3\n{loop}",
    *("try:\n{block}\nexcept (ValueError, ZeroDivisionError):\n{block}", "try:\n{block}\nfinally:\n{block}"),
]


class Generator:
    def __init__(self, seed, extra_statements=(), extra_numbers=()):
        self._random = random.Random(seed)
        self._simple = [*SIMPLE, *extra_statements]
        self._extra_numbers = extra_numbers

    def program(self, start=""):
        body = f"{START}{start}{self._block(2, 5)}\n{END}"
        return f"{HEADER}def f(a, b, s):\n" + textwrap.indent(body, "    ")

    def _block(self, depth, most=2, loop=False):
        lines = [self._statement(depth) for _ in range(self._random.randint(1, most))]
        if loop and self._random.random() < 0.5:
            jump = self._fill(f"if {{c}}:\n    {self._random.choice(['break', 'continue'])}", 0)
            lines.insert(self._random.randint(0, len(lines)), jump)
        return "\n".join(lines)

    def _statement(self, depth):
        is_compound = depth > 0 and self._random.random() < 0.55
        return self._fill(self._random.choice(COMPOUND if is_compound else self._simple), depth)

    def _number(self, size):
        choose = self._random.choice
        if self._extra_numbers and choose((0, 0, 1)):
            return choose(self._extra_numbers)
        return choose(NUMBERS if size > 0 and choose((0, 1, 1)) else ("{v}", "{v}", "{k}"))

    def _fill(self, template, depth, size=2):
        choose = self._random.choice
        makers = {
            "k": lambda: str(self._random.randint(1, 4)),
            "v": lambda: choose("abxyz"),
            "t": lambda: choose("xyz"),
            "n": lambda: self._fill(self._number(size), 0, size - 1),
            "c": lambda: self._fill(choose(CONDITIONS if size > 0 else CONDITIONS[:9]), 0, size - 1),
            "block": lambda: textwrap.indent(self._block(depth - 1), "    "),
            "loop": lambda: textwrap.indent(self._block(depth - 1, loop=True), "    "),
        }

        class Holes(dict):
            def __missing__(self, name):
                return makers[name]()

        return template.format_map(Holes())
