"""State that is shared, or kept apart, in a way that the called function does not show."""

import pytest

from tests.readers.code.python.harness import read, value

MODEL = """
import functools, hw
K, TABLE, SIZES = 1, {{"k": 1}}, {{"x": 2}}
SEEN = []
def tune(k):
    global K
    K = k
def mark(model): model.LIMIT = 5
def fill(table): table["k"] = 5
@functools.cache
def settings(): return {{"k": 1}}
class M:
    N, LIMIT, SEEN = 1, 1, []
    def __init__(self, n):
        self.n, self.size = n, SIZES["x"]
        {}
    def prepare(self): tune(5)
    def t(self): return self.n * {}
"""
HARDWARE = {"hw.py": "K = 1\nT = {'k': 1}\ndef use(k):\n    global K\n    K = k\n"}
HARDWARE["hw.py"] += "class Part:\n    def __init__(self, table): table.update(k=5)\n"


def without_constructor(statement, factor, **entry):
    return read(MODEL.format(statement, factor), "M.t(obj(n=a))", files=HARDWARE, **entry)


@pytest.mark.parametrize(
    ("statement", "factor"),
    [
        ("global K; K = 5", "K"),
        ("tune(5)", "K"),
        ("self.prepare()", "K"),
        ("TABLE['k'] = 5", "TABLE['k']"),
        ("fill(TABLE)", "TABLE['k']"),
        ("settings()['k'] = 5", "settings()['k']"),
        ("M.N += 1", "M.N"),
        ("type(self).N += 1", "M.N"),
        ("self.SEEN.append(n)", "len(M.SEEN)"),
        ("self.table = TABLE; self.table['k'] = 5", "TABLE['k']"),
        ("for it in (TABLE, SIZES): it['k'] = 5", "TABLE['k']"),
        ("mark(self)", "self.LIMIT"),
        ("fill(table=TABLE)", "TABLE['k']"),
        ("hw.Part(TABLE)", "TABLE['k']"),
        ("seen = SEEN; seen += [n]", "len(SEEN)"),
        ("hw.K = 5", "hw.K"),
        ("hw.use(5)", "hw.K"),
        ("hw.T.update(k=5)", "hw.T['k']"),
    ],
)
def test_what_a_skipped_constructor_changes_is_unread(statement, factor):
    assert "skips the constructor" in without_constructor(statement, factor).unread["v"].reason


def test_a_skipped_constructor_may_have_kept_a_global():
    assert "v" in without_constructor("self.table = TABLE", "(self.table.clear() or len(TABLE))").unread


@pytest.mark.parametrize(
    "write",
    [
        "c.m[-1].h = a",
        "vars(c.m[0])['h'] = a",
        "c.m[0].__dict__['h'] = a",
        "getattr(c, 'm')[0].h = a",
        "c.m[a % 2].h = a",
        "copy.copy(c).m[0].h = a",
    ],
)
def test_a_given_place_may_be_assigned_under_another_name(write):
    source = f"import copy\ndef f(c, a):\n    {write}\n    return c.m[0].h\n"
    assert "another name" in read(source, "f(_, a)", given={"c.m[0].h": "b"}).unread["v"].reason


@pytest.mark.parametrize("new", ["lib.Tiling(c)", "copy.copy(c)", "copy.deepcopy(c).m"])
def test_a_new_object_is_no_other_name(new):
    source = f"import copy, lib\ndef f(c, a):\n    d = {new}\n    d.h = a\n    return c.h\n"
    assert value(read(source, "f(_, a)", given={"c.h": "b"})) == 2


def test_what_a_skipped_constructor_only_reads_is_known():
    assert value(without_constructor("tune(hw.K)", "SIZES['x'] * hw.K * M.N")) == 6


def test_what_a_skipped_constructor_changes_can_be_given():
    assert value(without_constructor("tune(5)", "K", given={"K": "b"})) == 6


@pytest.mark.parametrize(
    ("body", "entry"),
    [
        ("args = get_args(); t = args.k; double(); return t + args.k", {"given": {"args.k": "b"}}),
        ("args = get_args(); other = get_args(); other.k = a; return args.k", {"given": {"args.k": "b"}}),
        ("args = get_args(); args.k = a; return get_args().k", {"given": {"get_args().k": "b"}}),
        ("c = lib.current(); d = lib.current(); c.k = a; d.k = b", {"gives": "c.k"}),
        ("c = lib.current(); c.k = a; lib.current().reset()", {"gives": "c.k"}),
    ],
)
def test_two_results_of_a_getter_may_be_one_object(body, entry):
    source = f"import lib\nfrom lib import get_args\ndef double(): get_args().k *= 2\ndef f(a, b, s):\n    {body}\n"
    assert "v" in read(source, **entry).unread


@pytest.mark.parametrize(
    ("body", "entry"),
    [
        ("c = lib.Tiling(); d = lib.Tiling(); c.k = a; d.k = b", {"gives": "c.k"}),
        ("c = lib.current(); lib.current().j = b; return c.k", {"given": {"c.k": "a"}}),
    ],
)
def test_other_objects_and_other_attributes_are_left_alone(body, entry):
    assert value(read(f"import lib\ndef f(a, b, s):\n    {body}\n", **entry)) == 3


@pytest.mark.parametrize("write", ["x.k = a", "vars(x)['k'] = a", "SHARED['k'] = a"])
def test_objects_that_share_their_dict_are_unread(write):
    source = "SHARED = {}\nclass C:\n    def __init__(self): self.__dict__ = SHARED\n"
    assert "v" in read(f"{source}def f(a, b, s):\n    x, y = C(), C(); y.k = 1; {write}; return y.k\n").unread


@pytest.mark.parametrize(
    ("imports", "expected"),
    [
        ("import hw as one\nfrom pk import hw as two", 1),
        ("import pk.hw as one\nimport hw as two", 1),
        ("import hw as one\nfrom pk.user import hw as two", 1),
        ("import pk.hw as one\nfrom pk.user import hw as two", 3),
    ],
)
def test_a_file_under_two_names_is_two_modules(imports, expected):
    files = {"pk/__init__.py": "", "pk/hw.py": "K = 1\n", "pk/user.py": "from . import hw\n"}
    source = f"{imports}\ndef f(a, b, s):\n    one.K = a\n    return two.K\n"
    assert value(read(source, files=files, search=["pk"])) == expected
