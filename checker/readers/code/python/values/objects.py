"""Python's modules, classes, instances and exceptions."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterable
from dataclasses import dataclass

from checker.readers.code.python.values.scalars import PyNumber, Text, constant
from checker.readers.code.values import Marker, Opaque, Primitive, Record, Value
from checker.terms.expr import Expr
from checker.terms.location import Location

NOT_IMPLEMENTED = Marker("NotImplemented")


class Module(Record):
    """`path` is empty for a library."""

    def __init__(self, name: str, path: str = "", lines: list[str] | None = None) -> None:
        super().__init__()
        self.name, self.path, self.lines = name, path, lines or []

    def exposes(self, value: Value) -> bool:
        """Code that is handed a module is not handed all that this one imports."""
        return not isinstance(value, Module)


@dataclass(frozen=True)
class Field:
    """One of a dataclass or named tuple. An `InitVar` is not `stored`."""

    name: str
    default: Value | None = None
    factory: Value | None = None
    init: bool = True
    keyword_only: bool = False
    compare: bool = True
    stored: bool = True


class Class(Record):
    """A base that cannot be read is an `Opaque` in `mro`. `members` are an enum's."""

    def __init__(self, name: str, ancestors: Iterable[Class | Opaque] = (), node: ast.ClassDef | None = None) -> None:
        super().__init__()
        self.name, self.node = name, node
        self.mro: list[Class | Opaque] = [self, *ancestors]
        self.known = [cls for cls in self.mro if isinstance(cls, Class)]
        self.mutable = node is not None
        self.heirs: list[Class] = []  # every class below it that was ever made
        for base in self.known[1:] if node else ():
            base.heirs += [self] * bool(base.node)
        self.fields: dict[str, Field] | None = None
        self.frozen = False
        self.is_tuple = False
        self.mixes_in = False
        self.has_abc_meta = False
        self.members: dict[str, Instance] | None = None


class Instance(Record):
    """A `sketch` is made by `obj(...)`. `plain` is the number or string that an `IntEnum` or the like also is."""

    def __init__(self, cls: Class, sketch: bool = False) -> None:
        super().__init__()
        self.cls, self.sketch = cls, sketch
        self.mutable = not any(base.frozen for base in cls.known)
        self.plain: Primitive | None = None


@dataclass(frozen=True, eq=False)
class Super(Value):
    after: Class
    receiver: Value

    def parts(self) -> Iterable[Value]:
        return (self.receiver,)


@dataclass(frozen=True, eq=False)
class Raised(Value):
    """An exception on its way to a handler. `reason` completes "the code …"."""

    exception: Value
    at: Location
    reason: str
    culprit: Expr | None = None


OBJECT = Class("object")
NAMESPACE_VIEW = Class("dict", [OBJECT])
EXCEPTIONS: dict[str, Class] = {}
for _kind in sorted(
    (kind for kind in vars(builtins).values() if isinstance(kind, type) and issubclass(kind, BaseException)),
    key=lambda kind: len(kind.__mro__),
):
    _ancestors = [EXCEPTIONS.get(base.__name__, OBJECT) for base in _kind.__mro__[1:]]
    EXCEPTIONS.setdefault(_kind.__name__, Class(_kind.__name__, _ancestors))


def unboxed(value: Value) -> Value:
    return value.plain or value if isinstance(value, Instance) else value


def text_of(value: Value) -> str | None:
    """The string, if the value is the same one for all inputs."""
    plain = unboxed(value)
    return text if isinstance(plain, Text) and isinstance(text := constant(plain.expr), str) else None


def integer_of(value: Value) -> int | None:
    plain = unboxed(value)
    return int(number) if isinstance(plain, PyNumber) and isinstance(number := constant(plain.expr), int) else None
