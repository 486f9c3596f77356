"""Follow the code's changes to `sys.path`. Folders are worked out from the syntax, relative to the project."""

from __future__ import annotations

import ast
import posixpath
from collections.abc import Callable, Sequence
from functools import partial

from checker.readers.code.python.machine import Machine
from checker.readers.code.python.syntax import bound_names, dotted_name
from checker.readers.code.python.values import OBJECT, Arguments, Class, Instance, Native, integer_of, scalar
from checker.readers.code.values import NOTHING, REST, Value
from checker.terms.expr import TRUE

_PROJECT = "/project" * 32  # stands for the project's absolute path, and is deep enough to climb out of
_NORMALIZING = ("abspath", "realpath", "normpath", "resolve", "absolute")
_JOINING = ("join", "joinpath", "Path", "PurePath", "str", "fspath", "as_posix")
_MAX_DEPTH = 32


class SysPath:
    """`folders` has None for the entries that Python starts with. `uncertain` says that an unknown one may lead."""

    def __init__(self, body_of: Callable[[str], Sequence[ast.stmt]]) -> None:
        self.folders: list[str | None] = [None]
        self.uncertain = False
        self._body_of = body_of

    def as_value(self, py: Machine) -> Instance:
        """The list that the code sees."""
        cls = Class("list", [OBJECT])
        made = Instance(cls)
        methods: dict[str, Callable[[Machine, Arguments], Value]] = {
            "append": partial(self._add, False),
            "insert": partial(self._add, True),
            "extend": lambda py, arguments: NOTHING,
            "__iadd__": lambda py, arguments: made,
            # The test only keeps a folder from being added twice.
            "__contains__": lambda py, arguments: scalar(False),
            **dict.fromkeys(("__setitem__", "__delitem__", "remove", "pop"), self._upset),
            **dict.fromkeys(("__getitem__", "__len__", "__iter__"), lambda py, arguments: py.unread_scalar()),
        }
        cls.initial.update((name, Native(name, action)) for name, action in methods.items())
        made.mutable = False
        made.initial[REST] = py.outside()
        return made

    def _upset(self, py: Machine, arguments: Arguments) -> Value:
        self.uncertain = True
        return py.unread_scalar()

    def _add(self, inserts: bool, py: Machine, arguments: Arguments) -> Value:
        written = py.node.args[-1:] if isinstance(py.node, ast.Call) and not py.frame.function else []
        file = py.frame.module.path
        path = _Paths(file, self._body_of(file)).of(written[0]) if written else None
        place = integer_of(arguments.positional[0]) if inserts and arguments.positional else len(self.folders)
        # A relative path starts at the working directory, which is not known.
        if path and path.startswith("/project/") and place is not None and py.run.path is TRUE:
            self.folders.insert(place, posixpath.relpath(path, _PROJECT))
        else:
            self.uncertain |= inserts
        return NOTHING


class _Paths:
    """Evaluates the usual spellings of a path, by `os.path` or `pathlib`. Anything else gives None."""

    def __init__(self, file: str, body: Sequence[ast.stmt]) -> None:
        self._file, self._body = file, body

    def of(self, node: ast.expr, depth: int = 0) -> str | None:
        inner = partial(self.of, depth=depth + 1)
        match node:
            case _ if depth > _MAX_DEPTH:
                return None
            case ast.Constant(str(text)):
                return text
            case ast.Name("__file__"):
                return posixpath.join(_PROJECT, self._file)
            case ast.Name(name):
                return inner(value) if (value := self._only_value(name)) else None
            case ast.Attribute(attr="pardir"):
                return ".."
            case ast.Attribute(owner, "parent"):
                return _above(inner(owner), 1)
            case ast.Subscript(ast.Attribute(owner, "parents"), ast.Constant(int(level))) if level < _MAX_DEPTH:
                return _above(inner(owner), level + 1)
            case ast.BinOp(left, ast.Add() | ast.Div() as op, right):
                head, tail = inner(left), inner(right)
                return head and tail and (head + tail if isinstance(op, ast.Add) else posixpath.join(head, tail))
            case ast.Call(callee, arguments, []):
                name = dotted_name(callee).rpartition(".")[2]
                is_method = name in ("resolve", "absolute", "joinpath", "as_posix")
                receiver = [callee.value] if is_method and isinstance(callee, ast.Attribute) else []
                return _applied(name, [inner(operand) for operand in (*receiver, *arguments)])
        return None

    def _only_value(self, name: str) -> ast.expr | None:
        match [statement for statement in self._body if name in bound_names([statement])]:
            case [ast.Assign([ast.Name()], value)]:
                return value
        return None


def _applied(function: str, operands: list[str | None]) -> str | None:
    parts = [part for part in operands if part]
    if not parts or len(parts) < len(operands):
        return None
    if function == "dirname":
        return posixpath.dirname(parts[0])
    if function in _NORMALIZING:
        return posixpath.normpath(parts[0])
    return posixpath.join(*parts) if function in _JOINING else None


def _above(path: str | None, levels: int) -> str | None:
    for _ in range(levels):
        path = path and posixpath.dirname(path.rstrip("/"))
    return path
