"""What Python's classes and library refuse is refused at just the same inputs."""

import pytest

from tests.readers.code.python.harness import assert_agrees, program, read

HEADER = """
import math
from abc import ABC, ABCMeta, abstractmethod
from collections import OrderedDict, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
class Slotted:
    __slots__ = ("x", "__y")
    def hide(self): self.__y = 1
class Loose(Slotted): pass
@dataclass(slots=True)
class Tight:
    x: int
@dataclass(frozen=True)
class Frozen:
    x: int
class Layer(ABC):
    @property
    @abstractmethod
    def flops(self): ...
class Dense(Layer):
    flops = 1
class Unfinished(Layer): pass
class Meta(metaclass=ABCMeta):
    @abstractmethod
    def flops(self): ...
class Unchecked:
    @abstractmethod
    def flops(self): ...
class Returns:
    def __init__(self, x): return x or None
@lru_cache
def cached(shape): return 1
"""


@pytest.mark.parametrize(
    "statement",
    [
        *("Slotted().x = 1", "Slotted().z = 1", "Slotted().hide()", "Loose().z = 1"),
        *("Tight(a).x = 1", "Tight(a).z = 1", "Frozen(a).z = 1"),
        *("Layer()", "Dense()", "Unfinished()", "Meta()", "Unchecked()", "Returns(a)"),
        "min([(a, Tight(1)), (b, Tight(2))])",
        *("cached([a])", "cached((a,))", "reversed(zip([a], [b]))", "math.exp(200 * a)"),
        "(defaultdict(int) | {'x': 1})[s]",
        *(
            f"@dataclass\n    class Config:\n        x: int = 1\n        {line}"
            for line in ("y: int", "y: list = []", "y: tuple = ()", "y: int = field(kw_only=True)")
        ),
    ],
)
def test_raises_where_cpython_does(statement):
    assert_agrees(program(f"if b > 2:\n    {statement}\nreturn a", HEADER))


@pytest.mark.parametrize("expression", ["hasattr(OrderedDict(), 'move_to_end')", "isinstance({}, OrderedDict)"])
def test_an_ordered_dict_is_no_plain_dict(expression):
    assert "v" in read(program(f"return {expression}", HEADER)).unread
