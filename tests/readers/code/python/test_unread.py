"""What cannot be read havocs exactly the values that it could reach."""

import pytest

from tests.readers.code.python.harness import program, read, value

HEADER = """
import contextlib, dataclasses, json, logging, math, sys, time, lib
from lib import LIMIT
log = logging.getLogger(__name__)
TABLE, COUNT = {"k": 1}, 1
class Plan:
    size = 4
    def __init__(self):
        self.rows, self.parts = 8, [1]
    def twice(self, n):
        return 2 * n
@dataclasses.dataclass(frozen=True)
class Frozen:
    rows: int = 8
def bump(*_):
    global COUNT
    COUNT += 1
def peek(*_):
    return TABLE["k"] + COUNT
"""

HAVOCKED = {
    "an argument": "p = Plan(); lib.tune(p); return p.rows",
    "a keyword argument": "p = Plan(); lib.tune(plan=p); return p.rows",
    "what an argument holds": "p = Plan(); xs = p.parts; lib.tune((1, [p])); return xs[0]",
    "the length of a list": "xs = [1]; lib.fill(xs); return len(xs)",
    "a key that was absent": "d = {}; lib.fill(d); return d.get('k', 1)",
    "whether a key is there": "d = {'k': 1}; lib.fill(d); return 'k' in d",
    "a class attribute that may be hidden": "p = Plan(); lib.tune(p); return p.size",
    "a method that may be replaced": "p = Plan(); lib.patch(p); return p.twice(a)",
    "what an object's class holds": "Plan.xs = [1]; lib.tune(Plan()); return Plan.xs[0]",
    "a flag": "import enum\nclass F(enum.Flag):\n    A = 1\nreturn F.A == 1",
    "a class": "lib.patch(Plan); return Plan.size",
    "the receiver of a bound method": "p = Plan(); lib.later(p.twice); return p.rows",
    "a receiver with an unknown base": "class A(lib.Base): pass\nx = A(); x.n = 1; x.step(); return x.n",
    "a field of an unknown base": "class A(lib.Model):\n    n: int = 1\nreturn A(n=a).n",
    "an alias in the result": "p = Plan(); q = lib.same(p); p.rows = 1; q.rows = 2; return p.rows",
    "an object that was kept": "p = Plan(); h = lib.Holder(); h.keep(p); p.rows = 1; h.run(); return p.rows",
    "an object that the library kept": "p = Plan(); lib.keep(p); p.rows = 1; lib.run(); return p.rows",
    "an object stored in the unknown": "xs = [1]; h = lib.make(); h.xs = xs; h.xs.append(2); return len(xs)",
    "an item at an unknown place": "xs = [[1], [2]]; xs[LIMIT].append(3); return len(xs[0])",
    "an unknown place": "xs = [1, 2]; xs[LIMIT] = 5; return xs[0]",
    "an unknown key": "d = {'k': 1}; d[LIMIT] = 5; return d['k']",
    "an unknown attribute name": "p = Plan(); setattr(p, LIMIT, 5); return p.rows",
    "an object's __dict__": "p = Plan(); p.__dict__[LIMIT] = 5; return p.rows",
    "vars": "p = Plan(); vars(p).pop('rows'); return p.rows",
    "a changed class": "p = Plan(); p.__class__ = Frozen; return p.size",
    "changed defaults": "def g(n=1): return n\ng.__defaults__ = (2,); return g()",
    "+= on an alias": "xs = [1]; ys = xs if LIMIT else lib.make(); ys += [2]; return len(xs)",
    "a global that a callback sets": "lib.call(bump); return COUNT",
    "a global that a method sets": "class A:\n    def go(self): bump()\nlib.call(A()); return COUNT",
    "a variable that a closure sets": "n = 1\ndef g():\n    nonlocal n\n    n = 2\nlib.call(g); return n",
    "a list that a lambda changes": "xs = []; lib.each(lambda x: xs.append(x)); return len(xs)",
    "what a callback returns": "xs = []; lib.call(lambda: xs); return len(xs)",
    "a callback in a partial": "import functools; lib.call(functools.partial(bump)); return COUNT",
    "a generator's effects": "xs = []; lib.drain(xs.append(x) for x in (1, 2)); return len(xs)",
    "a used generator": "g = (x for x in (1, 2)); next(g); return sum(g)",
    "an unknown decorator": "@lib.jit\ndef g(): return 1\nreturn g()",
    "an unknown decorator named like logging": "@lib.traced\ndef g(): return 1\nreturn g()",
    "the effects of a decorated function": "@lib.jit\ndef g(): bump()\ng(); return COUNT",
    "the receiver of a decorated method": "class A:\n    @lib.jit\n    def go(self): pass\n"
    "x = A(); x.n = 1; x.go(); return x.n",
    "an unknown class decorator": "@lib.define\nclass A:\n    n = 1\nreturn A.n",
    "an unknown metaclass": "class A(metaclass=lib.Meta):\n    n = 1\nreturn A.n",
    "__new__": "class A:\n    n = 1\n    def __new__(cls): return Plan()\nreturn A().n",
    "a patched library": "math.ceil = lib.ceil; return math.ceil(a)",
    "a library patched by a call": "setattr(math, LIMIT, abs); return math.ceil(a)",
    "a library handed to a patcher": "lib.patch(math, 'ceil'); return math.ceil(a)",
    "globals()": "globals().update(lib.settings); return COUNT",
    "sys.modules": "sys.modules[__name__].COUNT = 5; return COUNT",
    "exec": "exec('TABLE.clear()'); return len(TABLE)",
    "an unknown test": "return 1 if lib.fast() else 2",
    "an unknown early return": "if LIMIT:\n    return 0\nreturn a",
    "an unknown number of turns": "n = 0\nfor _ in lib.items():\n    n += 1\nreturn n",
    "an unknown while": "n = 0\nwhile lib.more():\n    n = 1\nreturn n",
    "an unknown break": "n = 0\nfor i in range(3):\n    if LIMIT: break\n    n += 1\nreturn n",
    "a call that may raise": "try:\n    lib.check(a)\n    return 1\nexcept ValueError:\n    return 2",
    "an import that may fail": "try:\n    import fast\n    n = 1\nexcept ImportError:\n    n = 2\nreturn n",
    "a swallowed exception": "n = 1\nwith contextlib.suppress(KeyError):\n    n = 2; lib.check(); n = 3\nreturn n",
    "a manager that may swallow": "@contextlib.contextmanager\ndef quiet():\n    try: yield\n"
    "    except Exception: pass\n"
    "n = 1\nwith quiet():\n    lib.check(); n = 2\nreturn n",
    "a context manager's effects": "@contextlib.contextmanager\ndef scaled():\n    bump()\n    yield\n"
    "with scaled():\n    return COUNT",
    "an outside manager": "n = 1\nwith lib.quiet():\n    lib.check(); n = 2\nreturn n",
    "what an unknown base stores": "class A(lib.Base):\n    def __init__(self): self.n = 4\nreturn A().n",
    "a method that an unknown base may replace": "class A(lib.Base):\n    def get(self): return 1\nreturn A().get()",
    "part of a word of logging": "d = {'k': 1}; lib.pad_logits(d); return d['k']",
    "a logarithm in place": "xs = [1]; lib.log(a, out=xs); return xs[0]",
    "a method of the project named like logging": "class A:\n    def log(self, d): d['k'] = 2\n"
    "x, d = A(), {'k': 1}; lib.tune(x); x.log(d); return d['k']",
    "a set's order": "return list({a, 10, 20})[0]",
    "syntax that is not read": "n = 1\ntry:\n    n = 2\nexcept* ValueError:\n    pass\nreturn n",
    "a coroutine's effects": "async def g(): bump()\nlib.run(g()); return COUNT",
    "endless recursion": "def g(n): return g(n + 1)\nreturn g(a)",
    "a huge power": "return 9 ** 9 ** 9",
    "a float's digits": "return len(str(a / 3))",
    "a stale cache": "import functools\ng = functools.cache(peek)\ng(1); bump(); return g(LIMIT)",
}

KEPT = {
    "numbers": "p = Plan(); lib.submit(p.rows, a); return p.rows",
    "another object": "p, q = Plan(), Plan(); lib.tune(q); return p.rows",
    "a copy": "xs = [8]; lib.fill(list(xs), xs[:]); return xs[0]",
    "a frozen dataclass": "p = Frozen(); lib.tune(p); return p.rows",
    "a tuple": "t = (8, 1); lib.tune(t); return t[0]",
    "a value read before": "p = Plan(); n = p.rows; lib.tune(p); return n",
    "a value set after": "p = Plan(); lib.tune(p); p.rows = 8; time.sleep(1); return p.rows",
    "a key set after": "d = {}; lib.fill(d); d['k'] = 8; return d['k']",
    "logging": "p = Plan(); log.info('%s', p); print(p, f'{p}'); lib.trace_plan(p); lib.dumpDebug(p); return p.rows",
    "logging in a try": "try:\n    log.info('%s', lib.name)\n    return 8\nexcept Exception:\n    return 2",
    "pure functions": "d = {'k': 8}; json.dumps(d); str(d); repr(d); '{}'.format(d); id(d); return d['k']",
    "a callback that only reads": "lib.call(peek); return TABLE['k'] * COUNT * 8",
    "another decorated function": "@lib.command\ndef main(): TABLE.clear()\nreturn 8 * TABLE['k']",
    "an unknown test of something else": "if lib.verbose:\n    n = 1\nreturn 8",
    "arms that agree": "return 8 if lib.fast() else 4 + 4",
    "an unknown raise": "assert LIMIT > a\nif lib.bad():\n    raise ValueError\nreturn 8",
    "an unknown loop over something else": "n = 8\nfor x in lib.items():\n    m = x + n\nreturn n",
    "an arm that no input takes": "return 8 if a < 100 else lib.slow(a)",
    "a known manager": "import torch\nwith torch.no_grad():\n    lib.work()\n    return 8",
    "a manager around readable code": "with lib.timer():\n    return 8",
    "an unknown context manager": "with lib.lock, open('f') as file:\n    n = 8\nreturn n",
    "a known base's constructor": "from torch import nn\nclass A(nn.Module):\n    def __init__(self):\n"
    "        super().__init__()\n        self.n = 4\n    def get(self): return 2 * self.n\nreturn A().get()",
    "the names of the globals": "names = [n for n in globals() if not n.startswith('_')]\nreturn 8 * COUNT",
    "an unknown default": "@dataclasses.dataclass\nclass A:\n    n: int = lib.cores()\nreturn A(8).n",
    "a huge number elsewhere": "n = 9 ** 9 ** 9\nreturn 8",
    "a try that does not catch": "try:\n    lib.work()\n    return 8\nfinally:\n    lib.close()",
}


@pytest.mark.parametrize("body", HAVOCKED.values(), ids=HAVOCKED)
def test_what_could_be_reached_is_unread(body):
    assert "v" in read(program(body, HEADER)).unread


@pytest.mark.parametrize("body", KEPT.values(), ids=KEPT)
def test_what_could_not_be_reached_is_read(body):
    reading = read(program(body, HEADER))
    assert (value(reading), reading.failures) == (8, ())


@pytest.mark.parametrize(
    ("body", "line", "given"),
    [
        ("n = lib.cores(a)\nreturn n * 2", 3, "lib.cores(a)"),
        ("x = 1\nreturn a + lib.config.heads", 4, "lib.config.heads"),
        ("c = lib.load()\nreturn c.model['heads']", 3, "c.model['heads']"),
        ("c = lib.load()\nreturn c.get('heads', 4)", 3, "c.get('heads', 4)"),
        ("xs = [2]\nlib.tune(xs)\nreturn xs[0]", 4, "lib.tune(xs)"),
        ("xs = [2]\nlib.tune(xs)\nreturn sum(xs)", 4, "lib.tune(xs)"),
        ("from lib import N\nreturn N", 4, "N"),
        ("if lib.fast():\n    return 1\nreturn 2", 3, "lib.fast()"),
        ("return len(lib.devices)", 3, "len(lib.devices)"),
        ("@lib.jit\ndef g(): return 1\nreturn g()", 3, "g()"),
    ],
)
def test_an_unread_value_names_its_line_and_a_given_that_mends_it(body, line, given):
    source = program(body, "import lib")
    why = read(source).unread["v"]
    assert (why.at.line, why.given) == (line, given)
    assert not read(source, given={given: "b"}).unread


def test_the_locals_of_a_function_under_an_unknown_decorator_are_not_mistaken_for_globals():
    source = "import lib\nn = 1\n@lib.jit\ndef f(a, b, s):\n    n = a\n"
    why = read(source, gives="n").unread["v"]
    assert (why.at.line, why.given) == (3, "lib.jit")
    assert value(read(source, gives="n", given={"lib.jit": "0"})) == 3


def test_an_unknown_base_or_manager_is_mended_by_given():
    source = """
        import lib
        class A(lib.Base):
            def __init__(self, n):
                super().__init__()
                self.n = n
        def f(a, b, s):
            with lib.quiet():
                lib.check()
                return A(a).n
    """
    assert read(source, given={"lib.quiet()": "0"}).unread["v"].leave_out == "lib.Base"
    assert value(read(source, given={"lib.Base": "0", "lib.quiet()": "0"})) == 3


def test_each_allowance_is_listed_with_its_line():
    body = "print(a)\nlib.log.info(a)\nlib.work(a)\nassert lib.ready()\nreturn a"
    reading = read(program(body, "import lib"))
    words = {3: "only logs", 4: "only logs", 5: "what it is handed", 6: "fails an assertion"}
    assert all(any(it.at.line == line and text in it.text for it in reading.assumes) for line, text in words.items())
    assert not reading.warnings


@pytest.mark.parametrize(
    ("body", "warns"),
    [
        ("assert lib.fits(a)", True),
        ("ok = lib.fits({'n': [a]}).ok\nif not ok: raise ValueError", True),
        ("if a > lib.LIMIT: raise ValueError", True),
        ("if a > 2 and lib.strict: raise ValueError", True),
        ("with lib.quiet():\n    assert a > 0", True),
        ("if lib.broken(): raise ValueError", False),
        ("if a > 2:\n    assert lib.ready()", False),
        ("if a > 100 and lib.strict: raise ValueError", False),
        ("for i in range(1000 * b):\n    assert i >= 0", False),
        ("try:\n    lib.check(a)\nexcept KeyError:\n    pass", False),
    ],
)
def test_an_unread_guard_is_a_warning_if_it_reads_an_input(body, warns):
    reading = read(program(f"{body}\nreturn a", "import lib"))
    assert (value(reading), len(reading.warnings)) == (3, warns)


def test_a_star_import_from_outside_may_hide_any_name():
    assert "v" in read("from lib import *\ndef f(a, b, s):\n    return rate * a").unread
    assert "v" in read("N = 1\nfrom lib import *\ndef f(a, b, s):\n    return N").unread
    assert "by name" in read("from lib import *\ndef f(a, b, s):\n    return max(a, b)").unread["v"].hint
    assert "v" in read("from math import ceil\nfrom lib import *\ndef f(a, b, s):\n    return ceil(a)").unread
    assert value(read("from math import *\nfrom time import *\ndef f(a, b, s):\n    return ceil(max(a, b))")) == 3
    assert value(read("from lib import *\nN = 1\ndef f(a, b, s):\n    return N")) == 1
