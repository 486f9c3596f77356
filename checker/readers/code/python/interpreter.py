"""Joins the parts of the interpreter, and ties them to one `code` entry."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Sequence

from checker.design.claims import Unread
from checker.design.declarations import Snippet
from checker.design.sources import Sources
from checker.readers.code.python import attributes, calls, escapes, expressions, iteration, statements
from checker.readers.code.python.frames import Frame, Role
from checker.readers.code.python.imports import Importer
from checker.readers.code.python.library.modules import builtins_module
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.snippets import from_rules
from checker.readers.code.python.syntax import chain, spelling
from checker.readers.code.python.values import Arguments, Consumer, Module
from checker.readers.code.reading import EntryReader
from checker.readers.code.values import REST, UNSET, Marker, Opaque, Record, Value, options

CALLED = Marker("called")  # the key of the cell that holds the frame of the function that the entry calls
READABLE = Marker("readable")  # a target that was last assigned on an object that can be read


class Interpreter(Machine):
    """`preset` has the values of some nodes of the entry's own text. `watched` are the spellings that `gives` holds."""

    def __init__(self, reader: EntryReader, sources: Sources, given: dict[Snippet, ast.expr]) -> None:
        module = Module("", reader.entry.file)
        super().__init__(reader.run, Frame(module, module), builtins_module())
        self.importer = Importer(self, sources, reader)
        self.notes = Record()
        self.preset: dict[ast.AST, Callable[[], Value]] = {}
        self.watched: set[str] = set()
        self.called_name = ""
        self.visited: dict[ast.AST, None] = {}
        self._reader = reader
        self._given_kinds = {type(tree) for tree in given.values()}
        reader.index_given(lambda key: spelling(given[key]))

    def evaluate(self, node: ast.expr) -> Value:
        outer, self.node = self.node, node
        try:
            if node in self.preset:
                return self.preset[node]()
            self.run.steps += not isinstance(node, (ast.Name, ast.Constant))
            return self.given(node) or expressions.evaluate(self, node)
        finally:
            self.node = outer

    def execute(self, block: Sequence[ast.stmt]) -> None:
        outer = self.node
        try:
            for statement in block:
                self.node = statement
                self.run.step()
                statements.execute(self, statement)
        finally:
            self.node = outer

    def given(self, node: ast.AST) -> Value | None:
        if type(node) not in self._given_kinds or self.frame.role is Role.CALL:
            return None
        value = self._reader.given(spelling(node))
        return from_rules(value) if value else None

    def match_unreached_given(self) -> None:
        """A key that stands on a path which no input takes still matches something."""
        for function in self.visited if self._given_kinds else ():
            for node in ast.walk(function):
                if not isinstance(getattr(node, "ctx", None), (ast.Store, ast.Del)):
                    self.given(node)

    def entered(self, frame: Frame) -> None:
        assert frame.function and frame.caller
        self.visited[frame.function.node] = None
        if self.calling_back:
            return
        if frame.caller.role is Role.CALL and frame.caller.function is None and frame.role is Role.CODE:
            self.run.write(self.notes, CALLED, frame)
        elif frame.function.signature.name == self.called_name:
            # Under a decorator of the project, the function is reached through a wrapper.
            outer = [it for _, it in options(self.run.read(self.notes, CALLED)) if isinstance(it, Frame)]
            if outer and all(it.function and it.function.signature.name != self.called_name for it in outer):
                self.run.write(self.notes, CALLED, frame)

    def assigned(self, target: ast.expr, container: Value, value: Value) -> None:
        if not self.watched or (text := spelling(target)) not in self.watched:
            return
        unreadable = any(self._is_unreadable(one) for _, one in options(container))
        root = getattr(chain(target)[-1], "id", "")
        frame: Frame | None = self.frame
        while frame is not None:
            # A helper's assignment counts for each caller that has the same object under the same name.
            if frame is self.frame or self._is_same(frame, root):
                self.run.write(frame.cells, ("target", text), value if unreadable else READABLE)
            frame = frame.caller

    def _is_unreadable(self, value: Value) -> bool:
        rest = self.run.read(value, REST) if isinstance(value, Record) else UNSET
        return isinstance(value, Opaque) or any(isinstance(it, Opaque) and it.spoiled for _, it in options(rest))

    def _is_same(self, frame: Frame, name: str) -> bool:
        ours, theirs = (self.run.read(each.holder(name), name) for each in (self.frame, frame))
        if isinstance(ours, Opaque) and isinstance(theirs, Opaque):
            return ours.reaches == theirs.reaches
        return ours is theirs

    def apply(self, callee: Value, arguments: Arguments) -> Value:
        return calls.apply(self, callee, arguments)

    def attribute(self, value: Value, name: str) -> Value:
        return attributes.get_attribute(self, value, name)

    def iterate(self, value: Value, consume: Consumer, any_order: bool = False) -> None:
        iteration.iterate(self, value, consume, any_order)

    def hand_over(self, values: Iterable[Value], why: Unread) -> None:
        escapes.hand_over(self, values, why)

    def import_names(self, node: ast.Import | ast.ImportFrom) -> None:
        self.importer.import_names(node)
