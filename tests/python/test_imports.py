import pytest

from checker.design.errors import InvalidProject
from checker.readers.code.python import imports
from tests.python.harness import program, read, value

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


def test_past_the_limit_a_module_is_read_when_it_is_used(monkeypatch):
    monkeypatch.setattr(imports, "MAX_EAGER_CHARACTERS", 0)
    assert value(read_with("import broken\nfrom beside import N", "N")) == 8
