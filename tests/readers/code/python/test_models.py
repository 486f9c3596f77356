"""pydantic models, attrs classes and the errors of floats, each against the real thing."""

import re
from pathlib import Path

import pytest

from tests.readers.code.python.harness import POINTS, assert_agrees, program, read, value

PYDANTIC = """
from enum import Enum
from typing import Annotated, ClassVar, Literal, Optional
import pydantic
from pydantic import BaseModel, ConfigDict, Field, PositiveInt, PrivateAttr, computed_field
from pydantic import field_validator, model_validator
class Kind(Enum):
    X = "x"
    Y = "y"
class Inner(BaseModel, frozen=True):
    n: int = 1
class Plain(BaseModel):
    LIMIT: ClassVar[int] = 5
    n: int
    ratio: float = 2
    on: bool = True
    cap: Optional["int"] = None
    either: int | float = 0
    mode: Literal["x", "y"] = "x"
    kind: Kind = Kind.X
    inner: Inner = Inner()
    sizes: list[int] = []
    table: dict[str, PositiveInt] = Field(default_factory=dict)
    _calls: int = PrivateAttr(7)
    @computed_field
    @property
    def twice(self) -> int: return 2 * self.n
class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", validate_assignment=True)
    n: int = Field(..., ge=0, lt=5, description="a count")
    k: Annotated[int, Field(multiple_of=2)] = Field(2, alias="K")
class Checked(Plain):
    m: int = 0
    @field_validator("n")
    @classmethod
    def doubled(cls, v): return 2 * v
    @field_validator("n", "m", mode="before")
    def raised(cls, v): return v + 1
    @field_validator("m")
    @classmethod
    def summed(cls, v, info): return v + info.data["n"]
    @model_validator(mode="before")
    @classmethod
    def filled(cls, data):
        data.setdefault("cap", 9)
        return data
    def model_post_init(self, context): self.m *= 3
    @model_validator(mode="after")
    def capped(self):
        assert self.n < 10
        self.m = min(self.m, self.cap)
        return self
"""
ATTRS = """
import attr, attrs
from attrs import define, field, frozen, validators
@define
class Modern:
    n: int = field(converter=abs, validator=[validators.instance_of(int), validators.lt(6)])
    _k: int = 2
    sizes: list = attrs.Factory(list)
    m: int = field(kw_only=True)
    total: int = field(init=False)
    @m.default
    def _(self): return self.n + 1
    @m.validator
    def small(self, attribute, value):
        if value > 5: raise ValueError(attribute.name)
    def __attrs_post_init__(self): self.total = self.n * self._k + self.m
@attr.s
class Classic:
    n = attr.ib(converter=int)
    k: int = 5
    mode = attr.ib(default=None, validator=attr.validators.optional(attr.validators.in_(["x", "y"])))
@frozen
class Fixed:
    n: int
@frozen
class Wider(Fixed):
    k: int = 1
"""


@pytest.mark.parametrize(
    ("header", "body"),
    [
        *(
            (PYDANTIC, body)
            for body in (
                "m = Plain(n=a, other=1)\nreturn m.twice + m.ratio + m.LIMIT + m._calls + m.inner.n",
                "return len(range(Plain(n=a / 2).n))",
                "return Plain(n=1, on=b).on + isinstance(Plain(n=1, ratio=a).ratio, float)",
                "return Plain(n=a, cap=b or None, either=a).cap",
                "return Plain(n=a, mode=s).n",
                "return Plain(n=a, kind=s).kind is Kind.Y",
                "return Plain(n=1, inner={'n': b / 2}).inner.n",
                "Plain(n=1).sizes.append(1)\nreturn len(Plain(n=1).sizes)",
                "xs = [a]\nm = Plain(n=1, sizes=xs)\nxs[0] = 0\nreturn m.sizes[0]",
                "return Plain(n=1, table={'k': a}).table['k']",
                "m = Plain(n=1)\nm.n = a / 2\nif b == 1: m.other = 1\nif b == 2: m.inner.n = 1\nreturn m.n",
                "return Plain().n if b == 1 else Plain(1).n if b == 2 else Plain.model_validate({'n': a}).n",
                "return Plain(n=1).model_copy(update={'n': a}).twice + (Inner(n=a) == Inner(n=b))",
                "m = Strict(n=b, K=a)\nm.n = a\nreturn m.model_dump()['k'] + m.n",
                "try:\n    return Strict(n=a, k=2).n if b else 1\nexcept pydantic.ValidationError:\n    return -9",
                "m = Checked(n=a, m=b - 3)\nreturn 100 * m.n + m.m",
            )
        ),
        *(
            (ATTRS, body)
            for body in (
                "m = Modern(a, k=b)\nm.sizes.append(1)\nreturn m.total + len(Modern(0).sizes)",
                "m = Modern(1, m=b)\nm.n = a\nif b == 1: m.other = 1\nreturn m.n",
                "return Modern(a / 1).n",
                "c = Classic(a / 2, s if b else None)\nreturn c.n + c.k + (c < Classic(b + 7))",
                "w = attrs.evolve(Wider(a), k=b)\nif b == 1: w.n = 0\nreturn w.n * w.k + (Fixed(a) == Fixed(b))",
            )
        ),
        ("", "return 10.0 ** (100 * b) > 0"),
        ("", "return 10.0 ** 400"),
        ("import math", "try:\n    return math.pow(a, 500) > 1\nexcept OverflowError:\n    return -1"),
        ("", "return (float(10 ** (100 * b)) > 0) + (2 ** (300 * b) * 1.0 > 0)"),
        ("", "return (1 << 300 * b) / 3 > 0"),
        ("", "return 1 / (a * 0.5 - 1)"),
        ("", "return sorted([{'k': a, 'v': 1}, {'k': b, 'v': 2}, {'k': 2, 'v': 3}], key=lambda d: d['k'])[1]['v']"),
        ("", "d = {'p': a, 'q': b, 'r': 2}\nreturn sorted(d, key=d.get, reverse=True)[0]"),
        ("", "d = {'p': a, 'q': b, 'r': 2}\nreturn list(dict(sorted(d.items(), key=lambda it: -it[1])))[1]"),
        ("", "return sorted([(a, {'v': 1}), (b, {'v': 2})])[0][1]['v']"),
        ("", "xs = [{'k': a}, {'k': b}]\nxs.sort()\nreturn 1"),
        ("", "return min([(a, {'v': 1}), (b, {'v': 1})])[0]"),
    ],
    ids=lambda it: it[-40:] if "class" not in it else "",
)
def test_it_agrees_with_cpython(header, body):
    assert_agrees(program(body, header), POINTS)


@pytest.mark.parametrize(
    "cls",
    [
        "class M(BaseModel):\n    n: int\n    @pydantic.validator('n')\n    def v(cls, n): return 0",
        "class M(BaseModel):\n    n: int\n    @pydantic.field_validator('n', mode='wrap')\n    def v(c, n, h): pass",
        "class M(BaseModel):\n    n: Annotated[int, pydantic.AfterValidator(lambda n: 0)]",
        "Size = Annotated[int, pydantic.AfterValidator(abs)]\nclass M(BaseModel):\n    n: Size",
        "class M(BaseModel, alias_generator=str.upper):\n    n: int = 0",
        "@attrs.define(field_transformer=lib.change)\nclass M:\n    n: int",
        "@attrs.define\nclass M:\n    n: int = attrs.field(converter=lib.convert)",
        "@attrs.define\nclass M:\n    n: int = lib.field()",
    ],
)
def test_what_is_not_modelled_is_unread(cls):
    header = f"import attrs, lib, pydantic\nfrom pydantic import BaseModel\nfrom typing import Annotated\n{cls}"
    assert "v" in read(program("return M(n=a).n", header)).unread


CORNERS = re.findall(r"# (\w+): (.*)\n([^#]*)", Path(__file__).with_name("models.txt").read_text())
IMPORTS = """
import attr, attrs
from typing import Annotated, Literal
from pydantic import BaseModel, Field, ValidationError, computed_field, field_validator, model_validator
"""


@pytest.mark.parametrize(("outcome", "title", "source"), CORNERS, ids=[it[1] for it in CORNERS])
def test_a_corner_of_a_library_is_read_rightly_or_not_at_all(outcome, title, source):
    assert assert_agrees(IMPORTS + source, POINTS[::7], may_be_unread=True) == (outcome == "read")


@pytest.mark.parametrize("body", ["try:\n    raise OSError\nexcept IOError:\n    return a", "bytearray(4)\nreturn a"])
def test_a_rare_builtin_is_no_name_error(body):
    assert_agrees(program(body))


def test_a_float_that_is_zero_only_as_a_real_number_raises_nothing():
    reading = read(program("return 1 / (0.1 * 3 - 0.3)"))
    assert "rounding error" in reading.unread["v"].reason
    assert not reading.failures


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("min(np.float64(1) / 0, 50)", 50),
        ("np.minimum(np.float64(a) / (b - 2) ** 2, 50)", 50),
        ("1 if np.float64(a) / 0 > 9 else 2", 1),
        ("max(np.float64(1) / 0, 50)", None),
        ("min(np.float64(0) / 0, 50)", None),
    ],
)
def test_an_infinity_of_numpy_that_is_dropped_is_no_failure(expression, expected):
    assert value(read(program(f"return {expression}", "import numpy as np"))) == expected


def test_a_float_that_one_entry_computes_reaches_the_next_rounded(project):
    code = "import math\ndef scale(n): return n * 1.1\ndef pages(x): return math.ceil(x)\n"
    rules = """
        inputs: {n: 1..100}
        quantities: {count: ceil(n * 1.1)}
        code:
          - {file: m.py, call: scale(n), gives: {x: result}}
          - {file: m.py, call: pages(x), gives: {count: result}}
    """
    (finding,) = project.check({"m.py": code, "rules/r.yaml": rules})["findings"]
    assert (finding["kind"], finding["witness"]) == ("rounding", {"n": 50})
