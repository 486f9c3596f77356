"""Python's functions, methods and descriptors, with their signatures and the arguments of a call."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from checker.readers.code.values import NOTHING, Opaque, Record, Value

if TYPE_CHECKING:
    from checker.readers.code.python.frames import Frame
    from checker.readers.code.python.machine import Machine


@dataclass
class Arguments:
    """`rest` stands for an unreadable `*args` or `**kwargs`, which may fill any parameter that is left."""

    positional: list[Value] = field(default_factory=list)
    keywords: dict[str, Value] = field(default_factory=dict)
    rest: Opaque | None = None

    @property
    def values(self) -> list[Value]:
        return [*self.positional, *self.keywords.values(), *([self.rest] if self.rest else [])]

    def after(self, *first: Value) -> Arguments:
        return Arguments([*first, *self.positional], self.keywords, self.rest)


@dataclass(frozen=True)
class Signature:
    name: str
    positional: tuple[str, ...]
    keyword_only: tuple[str, ...] = ()
    defaults: dict[str, Value] = field(default_factory=dict)
    positional_only: int = 0
    star: str | None = None
    double_star: str | None = None


class Function(Record):
    mutable = False

    def __init__(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda, signature: Signature, home: Frame):
        super().__init__()
        self.node, self.signature, self.home = node, signature, home

    def parts(self) -> Iterable[Value]:
        return self.signature.defaults.values()


@dataclass(frozen=True, eq=False)
class Native(Value):
    """A function that the reader itself supplies. One that `binds` is a method. It keeps the values in `holds`."""

    name: str
    action: Callable[[Machine, Arguments], Value]
    binds: bool = False
    holds: tuple[Value, ...] = ()

    def parts(self) -> Iterable[Value]:
        return self.holds


@dataclass(frozen=True, eq=False)
class Bound(Value):
    function: Value
    receiver: Value

    def parts(self) -> Iterable[Value]:
        return self.function, self.receiver


@dataclass(frozen=True, eq=False)
class Descriptor(Value):
    """`kind` is "property", "cached_property", "staticmethod" or "classmethod"."""

    kind: str
    function: Value
    setter: Value = NOTHING
