"""Code that the call does not depend on is not run, and code that may change what it reads is."""

import subprocess
import sys

import pytest

from checker.readers.code import executor
from checker.readers.code.python import import_graph, top_level
from tests.readers.code.python.harness import program, read, value

HW = """
TILE, CORES, CHIP, SIZES = 1, 2, {"tile": 4}, [1]
NESTED = [SIZES]
class Limits:
    ROWS, KINDS = 5, {}
    def __init_subclass__(cls): Limits.KINDS[cls.__name__] = 1
    @classmethod
    def widen(cls): cls.ROWS += 1
class Chip:
    def __init__(self): self.lanes = 3
    def double(self): self.lanes *= 2
DEFAULT = Chip()
def set_cores(n):
    global CORES
    CORES = n
def put(name, n): globals()[name] = n
def register(function):
    CHIP[function.__name__] = 1
    return function
def counter():
    count = [0]
    def bump(): count[0] += 1
    return bump, lambda: count[0]
bump, bumps = counter()
def late():
    import patch_tile
def pad(n, k=1): return n + k
def total():
    sizes = len(CHIP) + CHIP["tile"] + sum(SIZES) + Limits.ROWS + len(Limits.KINDS)
    return pad(TILE + CORES + sizes + DEFAULT.lanes + bumps()) + abs(-1)
"""
OTHERS = {
    "patch_tile.py": "import hw\nhw.TILE = 70\n",
    "tools.py": "def poke(target, name): setattr(target, name, 70)\ndef now(f): f()\n",
    "loader.py": "import importlib\ndef load(name): return importlib.import_module(name)\n",
    "lazy.py": "def __getattr__(name):\n    import patch_tile\n    return 1\n",
    "words.py": "NAME = 'rows'.upper()\n",
    "names.py": "import hw as h\nfrom hw import SIZES as S\ndef grow(): S.append(9)\ndef tile(): h.TILE = 70\n",
}
PATCHES = [
    "import hw\nhw.TILE = 7",
    "import hw\nhw.TILE += 7",
    "import hw\nhw.TILE: int = 7",
    "import hw\n(hw.TILE, x) = 7, 1",
    "import hw\nfor hw.TILE in [7]: pass",
    "import hw as chip\nif 1: chip.TILE = 7",
    "import hw\nother = hw\nother.TILE = 7",
    "import hw\nsetattr(hw, 'TI' + 'LE', 7)",
    "import hw\nhw.__dict__['TILE'] = 7",
    "import hw\nvars(hw).update(TILE=7)",
    "import hw\nhw.abs = lambda n: 7",
    "import hw\nhw.pad = lambda n: 7",
    "import hw\nhw.Limits.ROWS = 7",
    "import builtins\nbuiltins.abs = lambda n: 7",
    "import importlib\nimportlib.import_module('hw').TILE = 7",
    "import importlib\nimportlib.import_module('patch_tile')",
    "from hw import CHIP\nCHIP['tile'] = 7",
    "from hw import (\n    CORES,  # a comment\n    SIZES as xs,\n)\nxs.append(7)",
    "from hw import *\nSIZES.append(7)",
    "from hw import DEFAULT\nDEFAULT.double()",
    "from hw import set_cores\nset_cores(7)",
    "from hw import put\nput('TILE', 7)",
    "from hw import bump\nbump()",
    "from hw import late\nlate()",
    "from hw import register\n@register\ndef kernel(): pass",
    "from hw import Limits\nclass Wide(Limits): pass",
    "from hw import Limits\nLimits.widen()",
    "from hw import Limits\nfrom tools import poke\npoke(Limits, 'ROWS')",
    "import hw, tools\ntools.poke(hw, 'TILE')",
    "import hw, tools\n@tools.now\ndef go(): hw.TILE = 7",
    "from names import h\nh.TILE = 7",
    "from names import S\nS.append(7)",
    "import names\nnames.grow()",
    "import names, hw\nhw.TILE = 3\nnames.tile()",
    "from hw import Limits\nfrom tools import poke\ndef go(): poke(Limits, 'ROWS')\ngo()",
    "from hw import Limits\ndef widen(cls): cls.ROWS = 7\ndef go(): widen(Limits)\ngo()",
    "import hw\nclass A:\n    def __init__(self):\n\n        hw.TILE = 7\nclass B(A): pass\nB()",
    "import hw\nclass A:\n    def __init_subclass__(cls): hw.TILE = 7\nclass B(A): pass",
    "import hw\nclass A:\n    def f(self): pass\n    hw.TILE = 7",
    "import hw\ndef f(\n    n=hw.set_cores(7),\n): pass",
    "from hw import CHIP\nCHIP['tile'], x = 7, 1",
    "from hw import CHIP\nCHIP['k'] = 1\ndel CHIP['k']\nCHIP['tile'] += 1",
    "from hw import SIZES\ndel SIZES[0]",
    "from hw import SIZES\nSIZES += [7]",
    "from hw import SIZES\nfor xs in SIZES, []: xs.append(7)",
    "from hw import NESTED\nfor xs in NESTED: xs.append(7)",
    "from hw import NESTED\nNESTED[0].append(7)",
    "import hw\nif __name__ == '__main__':\n    hw.TILE = 7\nelse:\n    hw.CORES = 7",
    "from hw import Limits\nimport tools, words\ndef go(): tools.poke(Limits, words.NAME)\ngo()",
    "from hw import Limits\ndef which(): return Limits\nwhich().ROWS = 7",
    "from hw import Limits\ntype(Limits()).ROWS = 7",
    "from hw import SIZES\nk = 1\nT = {\n    k: SIZES,\n}\nT[1].append(7)",
    "from hw import SIZES\nok = True\nif ok: SIZES[0] = 7",
    "import hw\nx = 'a -> b', hw.set_cores(7)",
    "import hw\ndef setup_a(): hw.TILE = 7\nglobals()['setup_' + 'a']()",
    "import names\ngetattr(names, 'ti' + 'le')()",
    "import lazy\nlazy.thing",
    "import loader\nloader.load('patch' + '_tile')",
    "import patch_tile",
    "if len('a'):\n    import patch_tile",
    "def go():\n    import patch_tile\ngo()",
    "if not len('a'):\n    import patch_tile",
    "def never():\n    import patch_tile",
    '"""\nimport patch_tile\n"""',
]


@pytest.fixture
def ran(monkeypatch):
    """Takes every program for a large one, and gives the modules that were run."""
    monkeypatch.setattr(import_graph, "MAX_RUN_MODULES", 0)
    paths, run = set(), top_level.TopLevel.run

    def noting(self, body):
        paths.add(self._py.frame.module.path)
        run(self, body)

    monkeypatch.setattr(top_level.TopLevel, "run", noting)
    return paths


@pytest.mark.parametrize("patch", PATCHES)
@pytest.mark.parametrize("place", ["far", "own"])
def test_a_patch_takes_effect_wherever_it_is(patch, place, ran, tmp_path):
    header = f"{patch}\nimport hw" if place == "own" else "import far, hw"
    files = {"hw.py": HW, "far.py": "import patch", "patch.py": patch, **OTHERS}
    files["m.py"] = f"{header}\ndef f(a, b, s): return hw.total()\n"
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    command = [sys.executable, "-BSc", "import m; print(m.f(0, 0, 0))"]
    assert value(read("", files=files)) == int(subprocess.check_output(command, cwd=tmp_path))


def test_modules_that_the_call_does_not_depend_on_are_not_run(ran):
    user = "from ..hw import Chip, pad, TILE\nfrom .. import hw\nN = pad(hw.CORES)\ndef g(c: Chip): return Chip()\n"
    user += "__all__ = ['Chip']\nprint(f'Chip {N}')\n"
    files = {f"pkg/ops/op{k}.py": user for k in range(5)} | {"pkg/hw.py": HW, "pkg/ops/broken.py": "raise X\nx = ("}
    files["pkg/ops/__init__.py"] = "from . import broken\n" + "".join(f"from .op{k} import *\n" for k in range(5))
    files["pkg/__init__.py"] = "from . import ops, m"
    source = program("return pad(a) * Chip().lanes", "from .hw import pad, Chip\nfrom . import ops")
    assert value(read(source, file="pkg/m.py", files=files)) == 12
    assert ran == {"pkg/m.py", "pkg/hw.py"}


@pytest.mark.parametrize(
    ("header", "expression"),
    [
        ("import pkg.deep.sizes", "pkg.deep.sizes.N"),
        ("from pkg import N", "N"),
        ("from pkg.deep import sizes", "sizes.N"),
        ("from pkg.deep.sizes import *", "N"),
        ("import pkg", "pkg.optional.N"),
        ("from pkg import N\nM = 8 if N > 1 else 0", "M"),
        ("from pkg.deep.sizes import Base\nclass A(Base): n = 1", "A.n"),
        ("from pkg.deep.sizes import twice\n@twice\ndef g(): return 4", "g()"),
        ("from pkg.deep.sizes import twice\ntry:\n    g = twice(lambda: 4)\nexcept OSError:\n    g = 0", "g()"),
    ],
)
def test_what_the_call_depends_on_is_run(header, expression, ran):
    sizes = "N = 8\ndef twice(g): return lambda: 2 * g()\nclass Base:\n    def __init_subclass__(c): c.n = 8\n"
    files = {"pkg/__init__.py": "from .deep.sizes import N\nimport other", "pkg/deep/__init__.py": ""}
    files |= {"pkg/deep/sizes.py": sizes, "pkg/optional.py": "N = 8", "other.py": "if 1:\n    import pkg.optional"}
    assert value(read(program(f"return {expression}", header), files=files)) == 8


TABLES = """
WIDTHS, SEEN = [1, 2, 3], []
class Row:
    def __init__(self, n): self.n = n
def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
SMALL = {(i, j): Row(i * j) for i in range(30) for j in range(30)}
HUGE = {}
for i in range(250):
    for j in range(250):
        for width in WIDTHS:
            HUGE[i, j, width] = Row(i * j)
            SEEN.append(i)
SLOW = fib(90)
"""


@pytest.mark.parametrize(("expression", "expected"), [("Row(a).n + sum(WIDTHS) + fib(4)", 12), ("SMALL[2, 4].n", 8)])
def test_a_table_that_the_call_does_not_depend_on_does_not_spoil_it(expression, expected):
    assert value(read(program(f"return {expression}", TABLES))) == expected


def test_a_table_past_the_budget_is_blamed_by_the_call_that_needs_it(monkeypatch):
    monkeypatch.setattr(executor, "MAX_STEPS", 500)
    why = read(program("return len(SEEN)", TABLES)).unread["v"]
    assert (why.at.line, why.reason.startswith("this loop spends")) == (8, True)


@pytest.mark.parametrize("is_large", [False, True])
def test_a_plugin_that_is_imported_by_a_computed_name_may_register_itself(is_large, request):
    if is_large:
        request.getfixturevalue("ran")
    loader = "import importlib, lib\ndef find():\n    for it in lib.names(): importlib.import_module(it)\nfind()"
    files = {"hw.py": HW, "plugins/__init__.py": loader, "plugins/a.py": "from hw import CHIP\nCHIP['a'] = 1"}
    reading = read("import hw, plugins", None, {"count": "len(hw.CHIP)", "tile": "hw.TILE"}, files=files)
    assert (value(reading, "tile"), list(reading.unread)) == (1, ["count"])


@pytest.mark.parametrize("is_large", [False, True])
@pytest.mark.parametrize(
    ("loader", "unread"),
    [
        ("def go(n): importlib.import_module(f'plugins.{n}')\ngo(lib.name())", ["count"]),
        ("__import__('plugins.' + lib.name())", ["count"]),
        ("def go(n): importlib.import_module(n)\ngo(lib.name())", ["count", "tile"]),
        ("importlib.import_module(f'.{lib.name()}', __package__)", []),
        ("import runpy\nrunpy.run_path(lib.name())", ["count", "tile"]),
        ("lib.spec().loader.exec_module(lib.module())", ["count", "tile"]),
        ("list(map(importlib.import_module, lib.names()))", ["count", "tile"]),
        ("importlib.import_module('.a', lib.name())", ["count", "tile"]),
        ("import hw\nclass B: pass\nclass A(B):\n    def go(): hw.TILE = 7\nB.__subclasses__()[0].go()", ["tile"]),
        ("exec(open(lib.name()).read())", ["count", "tile"]),
        ("from unittest import mock\nmock.patch('hw.TILE', 7).start()", ["tile"]),
        (
            "from hw import CHIP\nclass R(type):\n    def __init__(*a): CHIP['k'] = 1\nclass A(metaclass=R): pass",
            ["count"],
        ),
    ],
)
def test_what_code_that_is_reached_by_a_name_may_change_is_unread(loader, unread, is_large, request):
    if is_large:
        request.getfixturevalue("ran")
    files = {"hw.py": HW, "util/__init__.py": "", "util/find.py": f"import importlib, lib\n{loader}"}
    files |= {"plugins/a.py": "from hw import CHIP\nCHIP['a'] = 1", "other.py": "import hw\nhw.TILE = 7"}
    files |= {"tests/test_hw.py": "import hw\nhw.CORES = 7", "examples/try.py": "import hw\nhw.CORES = 7"}
    gives = {"count": "len(hw.CHIP)", "tile": "hw.TILE", "cores": "hw.CORES"}
    assert sorted(read("import hw, util.find", None, gives, files=files).unread) == unread


def test_a_relative_name_is_imported_from_the_package():
    files = {"hw.py": HW, "p/__init__.py": "from importlib import import_module\nimport_module('.a', __name__)"}
    files["p/a.py"] = "import hw\nhw.TILE = 7"
    assert value(read("import hw, p", None, "hw.TILE", files=files)) == 7
