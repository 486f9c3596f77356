import sys

import pytest

from checker.design.errors import InvalidProject
from checker.readers.code.python import imports
from tests.readers.code.python.harness import program, read, value, variants

FILES = {
    "pkg/__init__.py": "from . import plugins\nfrom .sizes import TILE as EXPORTED\n",
    "pkg/sizes.py": "__all__ = ['TILE']\nTILE = 8\nHIDDEN = 1\nTABLE = {}\ndef tile(): return TILE\n",
    "pkg/plugins.py": "from .sizes import TABLE\nTABLE['k'] = 8\n",
    "pkg/inner/deep.py": "from ..sizes import TILE\n",
    "src/beside.py": "N = 8\n",
    "src/loop.py": "import m\nN = 8\n",
    "src/patch.py": "import beside\nbeside.N = 16\n",
    "far/away/beside.py": "N = 1\n",
    "far/away/only.py": "N = 8\n",
    "far/away/math.py": "def floor(x): return 0\n",
    "one/twice.py": "N = 1\n",
    "two/twice.py": "N = 8\n",
    "src/helper.py": "import torch\ndef twice(n): return 2 * n\n",
    "src/broken.py": "N = (\n",
    "src/uses_broken.py": "import broken\nN = 8\n",
}


def read_with(header, expression, **entry):
    return read(program(f"return {expression}", header), file="src/m.py", files=FILES, **entry)


@pytest.mark.parametrize(
    ("header", "expression"),
    [
        ("import beside", "beside.N"),
        ("from . import beside", "beside.N"),
        ("from only import N", "N"),
        ("import pkg.sizes", "pkg.sizes.tile()"),
        ("import pkg.sizes as z", "z.TILE"),
        ("from pkg import sizes, EXPORTED", "(sizes.TILE + EXPORTED) // 2"),
        ("HIDDEN = 0\nfrom pkg.sizes import *", "TILE + HIDDEN"),
        ("from pkg.sizes import TABLE", "TABLE['k']"),
        ("from pkg.inner.deep import TILE", "TILE"),
        ("import loop", "loop.N"),
        ("import patch, beside", "beside.N // 2"),
        ("from beside import N\nimport patch", "N"),
        ("import math", "math.floor(8.5)"),
        ("from math import *", "floor(8.5) + len([])"),
        ("import numpy as np", "np.clip(np.ceil(7.5), 0, np.prod([3, 3]))"),
        ("import uses_broken", "uses_broken.N"),
        ("try:\n    from beside import N\nexcept ImportError:\n    N = 1", "N"),
        ("try:\n    from .helper import twice\nexcept ImportError:\n    from helper import twice", "twice(4)"),
        ("N = 8\nif __name__ == '__main__':\n    N = 1", "N"),
    ],
)
def test_imports_are_followed(header, expression):
    assert value(read_with(header, expression)) == 8


def test_search_comes_before_the_nearest_path():
    assert value(read_with("from twice import N", "N", search=["two"])) == 8


def test_an_import_that_does_not_parse_is_invalid():
    with pytest.raises(InvalidProject, match=r"src/broken\.py:1"):
        read_with("import broken", "1")


def test_a_broken_import_is_invalid_also_when_the_package_imports_the_file_first():
    files = {"pkg/__init__.py": "from . import m\n", "pkg/broken.py": "N = (\n"}
    with pytest.raises(InvalidProject, match=r"pkg/broken\.py:1"):
        read("N = 1\nfrom . import broken\nN = 2\n", None, "N", file="pkg/m.py", files=files)


CHIPS = {"chips/v1/chip.py": "N = 1\n", "chips/v2/chip.py": "N = 2\n"}
PATHS = "import os, sys\nfrom pathlib import Path\nHERE = os.path.dirname(os.path.abspath(__file__))\n"


@pytest.mark.parametrize(
    ("change", "meant"),
    [
        ("", [1, 2]),
        ("sys.path.insert(0, os.path.join(HERE, '..', 'chips', 'v2'))", [2]),
        ("sys.path.append(str(Path(__file__).resolve().parents[1] / 'chips/v2'))", [2]),
        ("D = HERE + '/../chips/v2'\nif D not in sys.path:\n    sys.path.insert(0, D)", [2]),
        ("sys.path.append(HERE + '/../chips/v2')\nsys.path.insert(0, HERE + '/../chips/v1')", [1]),
        ("if os.environ.get('NEW'):\n    sys.path.insert(0, HERE + '/../chips/v2')", [1, 2]),
        ("sys.path.insert(0, 'chips/v2')", [1, 2]),
    ],
)
def test_each_module_that_an_import_may_mean_is_read(change, meant):
    readings = variants(f"{PATHS}{change}\nfrom chip import N", None, "N", file="src/m.py", files=CHIPS)
    assert [value(it.reading) for it in readings] == meant
    assert all("`chips/v1/chip.py` or `chips/v2/chip.py`" in it.why.reason for it in readings[1:])


@pytest.mark.parametrize("change", ["sys.path.insert(0, os.environ['D'])", "sys.path = [os.environ['D']] + sys.path"])
def test_an_unknown_folder_may_hide_the_module_beside_the_file(change):
    readings = variants(f"{PATHS}{change}\nfrom chip import N", None, "N", file="chips/v1/m.py", files=CHIPS)
    assert [value(it.reading) for it in readings] == [1, 2]


def test_a_module_imports_from_beside_the_program_and_not_from_beside_itself():
    files = {"src/util/size.py": "from chip import N\n", "src/util/chip.py": "N = 1\n", "src/chip.py": "N = 2\n"}
    (only,) = variants("from util.size import N", None, "N", file="src/m.py", files=files)
    assert value(only.reading) == 2


HW = """
TILE, CORES, LANES, CHIP = 1, 2, 3, {"tile": 4}
class Limits:
    ROWS, COLUMNS = 5, 6
def set_cores(n):
    global CORES
    CORES = n
"""
PATCH = "import hw, more\nhw.TILE = 7\nhw.set_cores(7)\nhw.Limits.ROWS *= 2\n"
WANTED = {"tile": "hw.TILE", "cores": "hw.CORES", "lanes": "hw.LANES", "chip": "hw.CHIP['tile']"}
WANTED |= {"rows": "hw.Limits.ROWS", "columns": "hw.Limits.COLUMNS", "own": "OWN[0]", "late": "hw.LATE"}


def test_a_module_that_cannot_be_read_havocs_what_it_may_change():
    files = {"hw.py": HW, "far.py": "import bad\n", "bad.py": PATCH + "x = (", "more.py": "import hw\nhw.LATE = 8\n"}
    reading = read("OWN = [9]\nimport far, hw", None, WANTED, files=files)
    assert {name: value(reading, name) for name in reading.claims} == {"lanes": 3, "columns": 6, "own": 9, "late": 8}
    assert {why.at.path for why in reading.unread.values()} == {"bad.py"}


def test_a_module_past_the_limit_cannot_be_read(monkeypatch):
    monkeypatch.setattr(imports, "MAX_CHARACTERS", 0)
    assert "limit" in read_with("import patch, beside", "beside.N").unread["v"].reason


def test_a_file_is_decoded_by_its_coding_line():
    source = "# coding: gbk\n# 分块\r\nN = len('分块')\n".encode("gbk")
    assert value(read(source, None, "N")) == 2
    with pytest.raises(InvalidProject, match=r"m\.py:3: .*coding line"):
        read("N = 1\n\n# 分块\n".encode("gbk"), None, "N")
    with pytest.raises(InvalidProject, match=r"m\.py:1: .*unknown encoding"):
        read("# coding: none\nN = 1", None, "N")


@pytest.mark.parametrize("line", ["type T = int", "def g[T](x: T): pass", 'x = f"{ {"k": 1}["k"]}"'])
def test_newer_syntax_names_its_version(line):
    if sys.version_info >= (3, 12):
        assert value(read(f"{line}\nN = 1", None, "N")) == 1
    else:
        with pytest.raises(InvalidProject, match=r"Python 3\.11.*Python 3\.12"):
            read(f"{line}\nN = 1", None, "N")


@pytest.mark.parametrize(("name", "text"), [("torch", "N = 1"), ("mesh", "import mesh as real\nN = 1")])
def test_a_module_that_is_named_after_a_library_does_not_hide_it(name, text):
    files = {"pkg/__init__.py": "", "pkg/backends/__init__.py": "", f"pkg/backends/{name}.py": text}
    (only,) = variants(f"import {name}", None, f"{name}.N", file="pkg/m.py", files=files)
    assert only.reading.unread["v"].given == f"{name}.N"
