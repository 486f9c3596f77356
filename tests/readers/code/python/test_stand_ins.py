"""`stubs`, `setup`, `load` and the wider `given`."""

import pytest

from checker.design.errors import InvalidProject
from tests.readers.code.python.harness import program, read, value

DATA = {
    "c.json": '{"n": 5, "sizes": [1, 2]}',
    "d.yaml": "n: 6",
    "x.toml": "n = 7",
    "y.toml": "n = 8",
    "Zed.toml": "n=9",
}


@pytest.mark.parametrize(
    ("body", "given", "expected"),
    [
        ("return lib.up(a + 6, 4) + lib.up(b, y=2)", {"lib.up(x, y)": "ceil(x / y)"}, 4),
        ("return lib.up(lib.up(a, 2), 1)", {"lib.up(x, y)": "x * y"}, 6),
        ("return lib.up(0) + lib.up(a)", {"lib.up(x)": "x", "lib.up(0)": "100"}, 103),
        ("return lib.pair(a, a)", {"lib.pair(x, x)": "x"}, 3),
        ("return lib.of(a).size", {"lib.of(x).size": "2 * x"}, 6),
        ("return sum(lib.dim(i) for i in range(2))", {"lib.dim(0)": "a", "lib.dim(1)": "10 * b"}, 23),
        ("return lib.dim(b % 2 - 1)", {"lib.dim(0)": "a", "lib.dim(-1)": "7"}, 7),
        ("k = 'tile'\nreturn lib.get(k)", {"lib.get('tile')": "a"}, 3),
        ("xs = [1, 0]\nlib.dim(xs.pop(0))\nreturn lib.dim(xs.pop()) + len(xs)", {"lib.dim(0)": "a"}, 3),
        ("return lib.cfg().mlp.width", {"lib.cfg()": "obj(mlp=obj(width=a))"}, 3),
        ("x, y = lib.shape(a)\nreturn x * y", {"lib.shape(n)": "(n, b)"}, 6),
        ("lib.sizes().append(1)\nreturn len(lib.sizes())", {"lib.sizes()": "[a, b]"}, 2),
        ("lib.get_args().n = 9\nreturn lib.get_args().n", {"lib.get_args()": "obj(n=a)"}, 9),
        ("if b:\n    lib.cfg.n += 1\nreturn lib.cfg.n", {"lib.cfg": "obj(n=a)"}, 4),
        ("if b > 3:\n    lib.xs.append(1)\nreturn len(lib.xs)", {"lib.xs": "[a, b]"}, 2),
        ("return 1 if lib.limit() is None else 2", {"lib.limit()": "None"}, 1),
        ("return lib.read()['sizes'][1]", {"lib.read()": "load('c.json')"}, 2),
        ("return lib.table['n']", {"lib.table": "load('./d.yaml')"}, 6),
    ],
)
def test_given(body, given, expected):
    reading = read(program(body, "import lib"), given=given, files=DATA)
    assert value(reading) == expected
    assert not reading.unused_given


@pytest.mark.parametrize(
    ("body", "given"),
    [
        ("return lib.dim(b)", {"lib.dim(0)": "a"}),
        ("return lib.up(lib.n)", {"lib.up(x)": "x"}),
        ("return lib.up(a, 2)", {"lib.up(x)": "x"}),
        ("return lib.pair(a, b)", {"lib.pair(x, x)": "x"}),
        ("return lib.cfg().other", {"lib.cfg()": "obj(n=a)"}),
    ],
)
def test_what_given_does_not_cover_stays_unread(body, given):
    assert "v" in read(program(body, "import lib"), given=given).unread


def test_a_formula_with_parameters_fails_where_the_call_is():
    reading = read(program("return lib.up(a, b)", "import lib"), given={"lib.up(x, y)": "ceil(x / y)"})
    assert [(it.at.path, it.reason) for it in reading.failures] == [("m.py", "divides by zero")]


MODEL = """
SCALE = 2
class Model:
    def __init__(self, n): self.n = n
    def grow(self, by): self.n += by
    def size(self, k):
        inner = self.n * k
        return inner * SCALE
"""


@pytest.mark.parametrize(
    ("setup", "call", "gives", "expected"),
    [
        ("m = Model(load('c.json')['n'])\nm.grow(b)", "m.size(a)", "result", 42),
        (["m = Model(1)", "for i in range(b): m.grow(i)"], "m.size(a)", "inner + m.n", 8),
        ("a = a + 1", "Model(a).size(1)", "result", 8),
        ("global SCALE\nSCALE = b + 1", "Model(1).size(1)", "result", 3),
        ("from math import ceil\nm = Model(ceil(a / 2))", None, "m.n", 2),
        ("m = Model(a)\nm.size(2)", "m.n", "result", 3),
        ("n = load(s + '.toml')['n']", "n", "result", 7),
        ("def twice(x): return 2 * x + b", "Model(twice(a)).size(1)", "inner", 8),
    ],
)
def test_setup(setup, call, gives, expected):
    assert value(read(MODEL, call, gives, setup=setup, files=DATA)) == expected


def test_given_storage_holds_through_setup():
    assert value(read(MODEL, "m.size(1)", setup="m = Model(_)", given={"self.n": "a"})) == 6


def test_the_code_may_have_a_load_of_its_own():
    source = program("return lib.read()", "import lib\ndef load(path): return len(path)")
    assert value(read(source, "load('c.json') + f(a, b, s)", given={"lib.read()": "load('abc')"})) == 9


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"setup": "m = ("}, "`setup` is not valid Python"),
        ({"setup": "return 1"}, "`setup` gives no value"),
        ({"setup": "m = Modle(1)"}, "did you mean `Model`"),
        ({"setup": "m = load('e.json')"}, "there is no file `e.json`"),
        ({"setup": "m = load(1)"}, "`load` takes one path"),
        ({"stubs": ["cuda"]}, "no `.py` file"),
    ],
)
def test_a_faulty_entry_is_refused(entry, message):
    with pytest.raises(InvalidProject, match=message):
        read(MODEL, "Model(1).size(1)", files=DATA, **entry)


@pytest.mark.parametrize(
    ("stub", "header", "callee"),
    [
        ("stubs/hub.py", "import hub", "hub.size"),
        ("stubs/hub/__init__.py", "from hub import size", "size"),
        ("stubs/real.py", "import real", "real.size"),
        ("stubs/torch/cuda.py", "import torch", "torch.cuda.size"),
        ("stubs/torch/cuda.py", "import torch.cuda", "torch.cuda.size"),
        ("stubs/torch.cuda.py", "from torch import cuda, nn", "cuda.size"),
        ("stubs/torch.cuda.py", "from torch.cuda import size", "size"),
        ("stubs/torch.py", "import torch.nn as nn, torch", "torch.size"),
        ("stubs/_native.py", "from ._native import size", "size"),
        ("stubs/_native.py", "from . import _native", "_native.size"),
        ("stubs/pkg/_native.py", "import pkg._native", "pkg._native.size"),
    ],
)
def test_a_stub_stands_in_for_the_module_of_its_name(stub, header, callee):
    files = {stub: "def size(n): return 2 * n", "real.py": "def size(n): return 0", "pkg/__init__.py": ""}
    reading = read(program(f"return {callee}(a)", header), file="pkg/m.py", files=files, stubs=[stub])
    assert value(reading) == 6
    assert any(stub in it.text for it in reading.assumes)


def test_a_name_that_a_stub_lacks_is_unread():
    reading = read(program("return hub.other()", "import hub"), files={"s/hub.py": ""}, stubs=["s/hub.py"])
    assert reading.unread["v"].given == "hub.other()"


def test_the_call_that_parses_a_file_can_be_given_its_content():
    source = program("with open(s) as file:\n    return json.load(file)['n']", "import json")
    assert value(read(source, given={"json.load(file)": "load('c.json')"}, files=DATA)) == 5


def test_a_given_call_is_not_another_modules_function_of_that_name():
    files = {"k.py": "def gap(x, y): return x + y\ndef g(n): return gap(n, 1)"}
    source = program("return gap(a, 1) * k.g(a)", "import k\nfrom lib import gap")
    assert value(read(source, files=files, given={"gap(x, y)": "x - y"})) == 8


def test_a_handler_may_catch_the_failure_of_a_given_call():
    body = "try:\n    return lib.div(a, b)\nexcept Exception:\n    return -1"
    assert not read(program(body, "import lib"), given={"lib.div(x, y)": "x // y"}).failures


def test_an_import_of_all_from_a_stub_may_bind_what_the_stub_lacks():
    source = program("return M", "M = 5\nfrom cluster import *")
    assert "v" in read(source, files={"stubs/cluster.py": "N = 1"}, stubs=["stubs/cluster.py"]).unread


def test_a_given_formula_decides_on_the_float_that_it_is_handed():
    reading = read(program("return lib.up(a * 10 * 1.1)", "import lib"), given={"lib.up(x)": "ceil(x)"})
    assert (value(reading, a=5), value(reading.ieee, a=5)) == (55, 56)
