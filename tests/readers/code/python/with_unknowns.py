"""Random programs that call a library which cannot be read, under keys of `given` that are true of the real run.

Each program has two texts. In the one that CPython runs, `⟦read¦run⟧` is its second half, and `A` and `B` are the
inputs. The programs also have other variables that are spelled like the keys.
"""

import contextlib
import random
import re
import sys
import types
from unittest import mock

from tests.readers.code.python.generator import Generator
from tests.readers.code.python.harness import POINTS, is_same, read, run_in_cpython, value

AGREES, UNREAD, DISAGREES = "agrees with CPython", "unread", "disagrees"

GIVEN = {"TILE": "b", "CHIP['tile']": "a", "n": "b", "cfg.hidden": "a", "g.n": "a", "outside.cores()": "b"}
HEADER = """
import outside
TILE = ⟦16¦B⟧
AREA = TILE * TILE + 1
CHIP = {'tile': ⟦64¦A⟧, 'lanes': 2}
def tile():
    return TILE
def widen(k):
    global TILE
    TILE += k
def own(k):
    n, TILE, g, CHIP = k + 100, 2, Box(9), {'tile': 5}
    return n + TILE + g.n + CHIP['tile']
def hidden(cfg):
    return cfg.hidden
def grow(c, k):
    c.hidden += k
"""
START = "n = ⟦outside.number()¦b⟧\ncfg = outside.config()\ng = Box(⟦5¦a⟧)\n⟦¦g.is_given = True⟧\nz = n + g.n\n"
NUMBERS = ["n", "TILE", "AREA", "tile()", "CHIP['tile']", "CHIP.get('tile')", "g.n", "g.half", "own({v})"]
NUMBERS += ["cfg.hidden", "hidden(cfg)", "outside.cores()", "sum(n for n in (1, {v}))"]
WRITES = ["n = {n}", "n += {v}", "widen({v})", "CHIP['tile'] += {v}", "CHIP.update(tile={n})", "g.n = {n}", "r = g"]
WRITES += ["g.add({k})", "g = Box({n})", "cfg.hidden = {n}", "grow(cfg, {v})", "cfg.other = {v}"]
UNREADABLE = ["outside.touch(xs)", "outside.touch(r)", "outside.touch(d)", "outside.keep(ys)", "outside.poke()"]
UNREADABLE += ["t = outside.number()", "if outside.number() > 0: z += 1", "outside.call(lambda: r.add(1))"]
UNREADABLE += ["xs = [1, 2]; ys = [3, 4]; d = dict(x=1); p.n = 1; q.n = 2", "outside.log(d, r)", "outside.logits(d)"]
UNREADABLE += ["outside.touch(g)", "n = outside.align(n)", "x = hidden(cfg.draft)", "assert outside.number()"]
UNREADABLE += ["with outside.quiet(): outside.fail(); y = 1"]


class Library:
    """It changes all that it is handed, at once or later. In what is given, it leaves the given value."""

    def __init__(self, a, b):
        self._a, self._b, self._kept, self._given = a, b, [], []

    def __getattr__(self, name):
        function = object.__getattribute__(self, f"_do_{name}")

        def call(*arguments):
            result = function(*arguments)
            for box in self._given if name not in ("log", "cores") else ():
                box.n = self._a
            return result

        return call

    def _do_touch(self, value):
        if isinstance(value, list):
            value.append(17)
        elif isinstance(value, dict):
            value["x"] = 19
        elif hasattr(value, "is_given"):
            self._given.append(value)
        else:
            value.n = 23

    def _do_poke(self):
        while self._kept:
            self._do_touch(self._kept.pop())

    def _do_config(self):
        return types.SimpleNamespace(hidden=self._a, draft=types.SimpleNamespace(hidden=29))

    def _do_keep(self, value):
        self._kept.append(value)

    def _do_cores(self):
        return self._b

    def _do_fail(self):
        raise KeyError

    _do_logits = _do_touch
    _do_number = staticmethod(lambda: 1)
    _do_align = staticmethod(lambda n: n + 8)
    _do_call = staticmethod(lambda function: function())
    _do_log = staticmethod(lambda *values: None)
    _do_quiet = staticmethod(lambda: contextlib.suppress(KeyError))


def program(seed):
    """Two in three have calls that cannot be read."""
    statements = [*WRITES, *(UNREADABLE if seed % 3 else ())]
    return HEADER + Generator(seed, statements, NUMBERS).program(START)


def judge(seed):
    marked = program(seed)
    as_read, as_run = (re.sub("⟦(.*?)¦(.*?)⟧", half, marked) for half in (r"\1", r"\2"))
    reading = read(as_read, given=GIVEN)
    if "v" in reading.unread:
        return UNREAD
    code = compile(as_run, "m.py", "exec", dont_inherit=True)
    for point in random.Random(seed).sample(POINTS, 25):
        with mock.patch.dict(sys.modules, outside=Library(point["a"], point["b"])):
            theirs = run_in_cpython(code, point, A=point["a"], B=point["b"])
        ours = value(reading, **point)
        # A failure behind a test that cannot be read is taken not to happen, and the reading says so.
        is_assumed = theirs is None and any("no unread test" in it.text for it in reading.assumes)
        if not (is_same(ours, theirs) or is_assumed):
            return DISAGREES
    return AGREES
