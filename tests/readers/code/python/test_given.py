"""A key of `given` names storage. Each case gives its key the input `a`, which is 3."""

import pytest

from tests.readers.code.python.harness import program, read, value

HEADER = """
import lib
from lib import get_args
TILE = 16
AREA = TILE * TILE
CHIP = {"tile": 64, "lanes": 1}
def tile(): return TILE
def own_n():
    n = 100
    return n
def hidden_of(cfg): return cfg.hidden
def hidden_by_alias(c): return c.hidden
def double(c): c.hidden *= 2
def from_args():
    args = get_args()
    return args.hidden
class Part:
    def __init__(self, width): self.width = width
    def size(self): return self.width
    def get(self): return 7
    def twice(self): return 2 * self.get()
class Block:
    LANES = 4
    def __init__(self, cfg):
        self.width = cfg.hidden
        self.small, self.same = Part(100), Part(self.width)
    def sizes(self): return self.width + self.small.size() + 10 * self.same.size()
    def padded(self):
        self.width = self.width + 1
        return self.width
    def tuned(self):
        lib.tune(self)
        return self.width
    def lanes(self): return self.LANES + Block.LANES
    @property
    def total(self): return lib.total()
    def uses_total(self): return 2 * self.total
    def get(self): return lib.get()
    def gets(self): return self.get() + Part(1).twice()
"""

IN_F = {
    "a parameter": ("b", "return b", 3),
    "a later write": ("b", "b += 1\nreturn b", 4),
    "the first assignment": ("n", "n = 5\nm = n\nn = n * 2\nreturn m + n", 9),
    "the first assignment of each arm": ("n", "if b:\n    n = 1\nelse:\n    n = lib.f()\nreturn n", 3),
    "the first assignment in each turn": ("n", "t = 0\nfor i in range(b):\n    n = lib.f()\n    t += n\nreturn t", 6),
    "in a long loop": ("n", "t = 0\nfor i in range(999 * b):\n    n = lib.f()\n    t += n\nreturn t", 5994),
    "a helper's, in a long loop": ("n", "return sum(own_n() for i in range(999 * b))", 5994),
    "in objects of a long loop": (
        "p.width",
        "t = 0\nfor i in range(999 * b):\n    p = Part(1)\n    p.width += 1\n    t += p.width\nreturn t",
        7992,
    ),
    "an item of a tuple that is unpacked": ("t[0]", "t = (1, 2)\nx, y = t\nreturn x + t[0]", 6),
    "a write by setattr": ("c.n", "c = lib.load()\nsetattr(c, 'n', c.n + 1)\nreturn c.n", 4),
    "a placeholder": ("n", "n = 0\nn = lib.cores()\nreturn n", 3),
    "not a helper's variable": ("n", "n = lib.f()\nreturn n + own_n()", 103),
    "not a comprehension's variable": ("n", "n = 1\nreturn n + sum(n for n in (10, 20))", 33),
    "a closure's variable": ("n", "n = 1\nreturn (lambda: n)()", 3),
    "a helper's, if there is none": ("n", "return own_n() + own_n()", 6),
    "the helper's that is unread": ("n", "def g():\n    n = lib.f()\n    return n\nreturn own_n() + g()", 103),
    "a global, also as the module is read": ("TILE", "return tile() + AREA", 12),
    "a global that is written": ("TILE", "global TILE\nTILE += 1\nreturn tile()", 4),
    "not the global that a local hides": ("TILE", "TILE = 1\nreturn TILE + tile()", 19),
    "an item, however it is read": ("CHIP['tile']", "return CHIP['tile'] + CHIP.get('tile') + sum(CHIP.values())", 10),
    "an item that is havocked": ("CHIP['tile']", "lib.tune(CHIP)\nreturn CHIP['tile']", 3),
    "an item that is updated": ("CHIP['tile']", "CHIP.update(tile=9)\nreturn CHIP['tile']", 9),
    "an item of a list": ("xs[0]", "xs = [1, 2]\nxs[0] += 1\nreturn sum(xs)", 6),
    "an item of a tuple": ("t[0]", "t = (lib.f(), 2)\nreturn t[0] + t[1]", 5),
    "an item with a variable key": ("CHIP[s]", "n = CHIP[s]\nCHIP[s] = n + 1\nreturn CHIP[s]", 4),
    "an unread object": ("cfg.hidden", "cfg = lib.load()\nreturn cfg.hidden + hidden_by_alias(cfg)", 6),
    "a write into it": ("cfg.hidden", "cfg = lib.load()\ndouble(cfg)\ncfg.other = 1\nreturn cfg.hidden", 6),
    "an unread object in a helper": ("cfg.hidden", "return hidden_of(lib.load())", 3),
    "each unread item": ("c.n", "t = 0\nfor c in (lib.f(), lib.g()):\n    t += c.n\nreturn t", 6),
    "inside a try": ("lib.a.n", "try:\n    return lib.a.n\nexcept AttributeError:\n    return 0", 3),
    "settings that each function fetches": ("args.hidden", "args = get_args()\nreturn args.hidden + from_args()", 6),
    "a new object's attribute": ("p.width", "p = Part(1)\nreturn p.size() + Part(10).size()", 13),
    "an object that replaces it": ("p.width", "p = Part(1)\nn = p.width\np = Part(10)\nreturn n + p.width", 13),
    "a name that nothing binds": ("MISSING", "return MISSING", 3),
    "an owner that nothing binds": ("missing.a.b", "return missing.a.b", 3),
}


@pytest.mark.parametrize(("key", "body", "expected"), IN_F.values(), ids=IN_F)
def test_a_key_in_a_function(key, body, expected):
    reading = read(program(body, HEADER), given={key: "a"})
    assert (value(reading), reading.failures, reading.unused_given) == (expected, (), ())
    assert any(key in it.text and it.at.path == "r.yaml" for it in reading.assumes)


@pytest.mark.parametrize(
    ("key", "call", "expected"),
    [
        ("self.width", "Block(_).sizes()", 133),
        ("cfg.hidden", "Block(_).sizes()", 133),
        ("self.width", "Block(_).sizes() + 0", 133),
        ("self.width", "Block(_).padded()", 4),
        ("self.width", "Block.padded(obj())", 4),
        ("self.width", "Block.padded(_)", 4),
        ("self.width", "Block(_).tuned()", 3),
        ("self.LANES", "Block(_).lanes()", 6),
        ("self.total", "Block(_).uses_total()", 6),
        ("self.get()", "Block(_).gets()", 17),
        ("TILE", "AREA", 9),
    ],
)
def test_a_key_in_a_method(key, call, expected):
    assert value(read(HEADER, call, given={key: "a"})) == expected


@pytest.mark.parametrize(
    ("key", "body"),
    [
        ("b", "b = lib.align(b)\nreturn b"),
        ("b", "while lib.is_large(b):\n    b = b // 2\nreturn b"),
        ("cfg.hidden", "cfg = lib.load()\nreturn cfg.hidden + hidden_of(cfg.draft)"),
        ("cfg.hidden", "cfg = lib.load()\nn = cfg.hidden\ncfg = cfg.vision\nreturn n + cfg.hidden"),
        ("cfg.hidden", "cfg = lib.load()\nreturn hidden_of(cfg.draft)"),
        ("c['x']", "c = lib.load()\nc[s] = 9\nreturn c['x']"),
        ("x.n", "x = get_args()\ny = get_args()\nreturn x.n + y.n"),
        ("x.n", "x = get_args()\nn = x.n\nx = get_args()\nreturn n + x.n"),
        ("cfg.hidden", "cfg, other = lib.both()\nreturn other.hidden"),
        ("cfg.hidden", "cfg = lib.load()\ncfg.hidden = lib.pad(cfg.hidden)\nreturn cfg.hidden"),
        ("n", "def g():\n    n = lib.rows()\n    return n\nn = lib.columns()\nreturn n * g()"),
    ],
)
def test_a_key_hides_no_other_unknown(key, body):
    assert "v" in read(program(body, HEADER), given={key: "a"}).unread


def test_a_call_of_itself_has_arguments_of_its_own():
    assert value(read("def g(n):\n    return n + g(n - 1) if n > 0 else 0", "g(_)", given={"n": "b"})) == 3


def test_a_key_holds_under_a_decorator_of_the_project():
    source = "def twice(g):\n    def wrapper(n):\n        return 2 * g(n) + n\n    return wrapper\n"
    assert value(read(source + "@twice\ndef g(n):\n    return n", "g(100)", given={"n": "a"})) == 106


@pytest.mark.parametrize(
    ("source", "call", "gives", "key"),
    [
        ("from hw import TILE, AREA, tile\ndef g(): return TILE + AREA + tile()", "g()", "result", "TILE"),
        ("from hw import AREA, tile\ndef g(): return AREA + 2 * tile()", "g()", "result", "TILE"),
        ("import hw\ndef g(): return hw.TILE + hw.AREA + hw.tile()", "g()", "result", "hw.TILE"),
        ("from hw import TILE, AREA\nN = 2 * TILE + AREA", None, "N", "TILE"),
        ("from hw import AREA\nN = 6 + AREA", None, "N", "TILE"),
        ("N = 1\nN = N * 5", None, "N", "N"),
    ],
)
def test_a_global_is_one_setting_in_every_module_that_imports_it(source, call, gives, key):
    files = {"hw.py": "import lib\nTILE = lib.tile()\nAREA = TILE * TILE\ndef tile(): return TILE\n"}
    assert value(read(source, call, gives, files=files, given={key: "a"})) == 15


@pytest.mark.parametrize(
    "later", ["df = df * 2", "lib.scale(df)", "df.loc[0, 'qps'] = 0", "df.qps = 0", "df = df.assign(qps=0)"]
)
def test_a_column_that_may_have_changed_is_unread(later):
    assert "v" in read(program(f"df = lib.table()\ndf['qps'] = a\n{later}", HEADER), gives="df['qps']").unread


@pytest.mark.parametrize("later", ["df['b'] = df['c'].max()", "df = df[df['qps'] > 0].sort_values('c')", "print(df)"])
def test_a_column_keeps_its_value_while_rows_are_chosen(later):
    assert value(read(program(f"df = lib.table()\ndf['qps'] = a\n{later}", HEADER), gives="df['qps']")) == 3
