"""Python's scopes. A `Frame` says where code is running, and which record holds each of its variables."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from checker.readers.code.executor import Label
from checker.readers.code.python.syntax import Bindings
from checker.readers.code.python.values import Class, Consumer, Function, Module
from checker.readers.code.values import Record, Value
from checker.terms.location import Location


class TextOrigin(Enum):
    """Whose text is being read: the file's, or that of the entry's `call` or `gives`."""

    CODE = auto()
    CALL = auto()
    GIVES = auto()


@dataclass(eq=False)
class Frame(Value):
    """A module, class body, call or comprehension. All of a rule file's text is at `snippet_at`.

    `owner` is the class whose body holds the code. `exit` is where `return` goes, `consumer` is what `yield` feeds, and
    `loops` has the labels for `break` and `continue`.
    """

    module: Module
    cells: Record
    names: Bindings = field(default_factory=Bindings)
    parent: Frame | None = None
    owner: Class | None = None
    role: TextOrigin = TextOrigin.CODE
    snippet_at: Location | None = None
    function: Function | None = None
    caller: Frame | None = None
    exit: Label | None = None
    consumer: Consumer | None = None
    loops: list[tuple[Label, Label]] = field(default_factory=list)

    def inner(self, cells: Record, names: Bindings) -> Frame:
        """A scope nested in this one. A class body's names are not visible from it."""
        parent = self.parent if isinstance(self.cells, Class) else self
        owner = cells if isinstance(cells, Class) else self.owner
        return Frame(self.module, cells, names, parent, owner, self.role, self.snippet_at)

    def outwards(self) -> Iterator[Frame]:
        frame: Frame | None = self
        while frame is not None:
            yield frame
            frame = frame.parent

    def holder(self, name: str) -> Record:
        frame: Frame | None = self
        while frame is not None and name not in frame.names.declared_global:
            if name in frame.names.local:
                return frame.cells
            frame = frame.parent
        return self.module

    def outer_holder(self, name: str) -> Record:
        """Where a function that is defined here finds the name. A method does not see its class's body."""
        return (self.parent if isinstance(self.cells, Class) and self.parent else self).holder(name)

    def mangled(self, name: str) -> str:
        """The name after Python's mangling: in a class, `__x` is `_Class__x`."""
        if self.owner is None or not name.startswith("__") or name.endswith("__"):
            return name
        return f"_{self.owner.name.lstrip('_')}{name}"
