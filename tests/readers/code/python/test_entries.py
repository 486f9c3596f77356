"""`call`, `gives`, `given`, `obj(...)` and `_`."""

import pytest

from checker.design.errors import InvalidProject
from checker.terms.evaluate import evaluate
from checker.terms.expr import Op
from checker.terms.walk import postorder
from tests.readers.code.python.harness import program, read, value

MODEL = """
import dataclasses, enum
TILE = 16
a = 1000
class Mode(enum.Enum):
    x = 1
    y = 2
@dataclasses.dataclass
class Model:
    width: int = 5
    LANES = 4
    cores = 2
    def load(self):
        self.cores = 64
    def lanes(self):
        return self.LANES
    @property
    def doubled(self):
        twice = 2 * self.width
        return twice
    def cost(self, n, scale=1):
        part = n * self.lanes()
        if n > 2:
            large = part
            self.extra = 1
        result = -1
        return part * scale
def pick(mode, n=0):
    return 10 if mode == Mode.x else 20 if mode is Mode.y else 30
def number(mode: Mode):
    return mode.value
def plain(mode: int):
    return mode == Mode.y
def attribute(o, name):
    return getattr(o, name, 7)
"""


@pytest.mark.parametrize(
    ("call", "gives", "expected"),
    [
        ("Model().cost(a)", "result", 12),
        ("Model().cost(a, scale=TILE)", "result + part", 204),
        ("Model(b).cost(a)", "self.width * TILE", 32),
        ("Model(pick(1)).cost(Model().lanes())", "n", 4),
        ("Model(a).doubled", "twice + result", 12),
        ("Model(a)", "result.doubled", 6),
        ("Model.cost(obj(), a)", "result", 12),
        ("Model.cost(obj(LANES=b), a)", "result", 6),
        ("Model.doubled.fget(obj(width=b))", "result", 4),
        ("Model.cost(obj(doubled=b), a)", "self.doubled", 2),
        ("attribute(obj(p=obj(q=a)), 'p')", "result.q", 3),
        ("Model(_).cost(a)", "result", 12),
        ("Model().cost(sum(a for a in (1, b)))", "n", 3),
        ("pick(s)", "result", 10),
        ("pick(b)", "result", 20),
        ("pick('y')", "result", 20),
        ("number('x')", "result", 1),
        ("plain(b)", "result", False),
        (None, "TILE * Model.LANES", 64),
    ],
)
def test_what_an_entry_gives(call, gives, expected):
    assert value(read(MODEL, call, gives)) == expected


@pytest.mark.parametrize(
    ("call", "gives", "given"),
    [
        ("Model().cost()", "part", "n"),
        ("Model().cost(_)", "part", "n"),
        ("Model.cost(_, a)", "part", "self.lanes()"),
        ("Model.cost(obj(), a)", "self.width", "self.width"),
        ("Model.cost(obj(), a)", "self.cores", "self.cores"),
        ("attribute(obj(), 'p')", "result", "getattr(o, name, 7)"),
    ],
)
def test_what_the_call_leaves_open_is_unread_until_it_is_given(call, gives, given):
    assert read(MODEL, call, gives).unread["v"].given == given
    assert not read(MODEL, call, gives, given={given: "b"}).unread


@pytest.mark.parametrize("gives", ["large", "self.extra"])
def test_a_value_holds_only_where_it_was_assigned(gives):
    reading = read(MODEL, "Model().cost(a)", gives)
    assert [evaluate(reading.claims["v"].assigned, {"a": a}) for a in (2, 3)] == [False, True]
    assert not reading.failures


def test_a_value_that_is_never_assigned_is_unread_and_gets_the_nearest_spelling():
    assert "did you mean `part`" in read(MODEL, "Model().cost(a)", "prat").unread["v"].reason


def test_a_name_of_the_rule_file_is_not_mistaken_for_a_local():
    assert "v" in read(MODEL, "Model().cost(a)", "b").unread


def test_locals_are_found_under_a_decorator_of_the_project():
    source = """
        def timed(fn):
            def wrapper(*args):
                n = 0
                return fn(*args) + 1
            return wrapper
        @timed
        def f(a, b, s):
            n = a * b
            return n
    """
    assert value(read(source, gives="10 * n + result")) == 67


def test_a_keyword_can_be_an_input():
    reading = read("def f(rate, fn):\n    return fn(rate)", "f(lambda - 1, abs)", inputs={"lambda": "1..9"})
    assert value(reading, **{"lambda": 5}) == 4


def test_an_assignment_on_an_unreadable_object_is_given_by_its_spelling():
    body = """
        df = pandas.DataFrame()
        df["qps"] = 1
        df['qps'] = a * b
        if a > 0:
            df["cost"] = a
        df = df.dropna()
        return df["qps"]
    """
    gives = {"v": 'df[ "qps" ] * 2', "cost": "df['cost']", "read_back": "result"}
    reading = read(program(body, "import pandas"), gives=gives)
    assert (value(reading), value(reading, "cost"), value(reading, "cost", a=0)) == (12, 3, None)
    assert list(reading.unread) == ["read_back"]


def test_an_object_that_is_havocked_after_the_assignment_is_unread():
    assert "v" in read(program("d = {}\nd['k'] = a\nlib.tune(d)", "import lib"), gives="d['k']").unread


def test_an_unknown_method_of_a_plain_object_may_change_it_but_one_of_an_unknown_attribute_may_not():
    assert "v" in read("def f(o):\n    o.reset()\n    return o.n", "f(obj(n=a))").unread
    assert value(read("def f(o):\n    o.timer.reset(o.name)\n    return o.n", "f(obj(n=a))")) == 3


def test_a_plain_object_in_place_of_a_member_is_unread():
    source = "import enum\nclass E(enum.Enum):\n    A = 1\n    def me(self): return self\n"
    assert "v" in read(source, "E.me(obj())").unread


def test_a_lambda_in_the_call_does_not_move_the_scope():
    assert value(read("def g(n): return n\ndef f(n, h): return h(9)", "f(a, lambda x: g(x))", "n")) == 3


def test_given_is_matched_as_syntax_wherever_it_is_read():
    body = "n = cfg [ 'heads' ]\nreset(cfg)\nif a > 100:\n    n = cfg.dead\nreturn n + (cfg[\"heads\"]) + size(1,)"
    given = {'cfg["heads"]': "b", "size( 1 )": "a", "cfg.dead": "1", "cfg.typo": "1"}
    reading = read(program(body, "from lib import cfg, reset, size"), given=given)
    assert value(reading) == 7
    assert [key.text for key in reading.unused_given] == ["cfg.typo"]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"call": "pikc(a)"}, r"r\.yaml:\d+: .*`pikc`; did you mean `pick`"),
        ({"call": "Model().cots(a)"}, r"`cots`; did you mean `cost`"),
        ({"call": "pick(TIEL)"}, r"`TIEL`; did you mean `TILE`"),
        ({"call": "pick(mdoe=a)"}, r"`mdoe`; did you mean `mode`"),
        ({"call": "pick(a, b, s)"}, "too many"),
        ({"call": "pick(a"}, "not a Python expression"),
        ({"call": "pick(a)", "gives": "a +"}, "not a Python expression"),
        ({"call": "pick(a)", "given": {"x->y": "1"}}, "not a Python expression"),
    ],
)
def test_a_faulty_entry_is_invalid(entry, message):
    with pytest.raises(InvalidProject, match=message):
        read(MODEL, **entry)


@pytest.mark.parametrize("source", ["x = 1\ndef f(:\n", "x = 1\nprint 'old'\n", "x = 1\ny = " + "(" * 500])
def test_python_that_does_not_parse_is_invalid(source):
    with pytest.raises(InvalidProject, match=r"^m\.py:2: "):
        read(source)


def test_operators_assignments_and_tests_keep_their_lines():
    body = """
        n = (a
             * b
             - 1)
        if n > 4:
            n = n // 2
        return n
    """
    claim = read(program(body).lstrip().replace("\n\n", "\n")).claims["v"]
    lines = {(node.op, node.at.line) for node in postorder(claim.value) if node.at and node.at.path == "m.py"}
    assert {(Op.NAMED, 2), (Op.MUL, 3), (Op.SUB, 4), (Op.BRANCH, 5), (Op.FLOOR_DIV, 6), (Op.NAMED, 6)} <= lines
    assert claim.at.line == 6
