"""Recognise a given call of the project's own function under another spelling.

With `given: {parallel.size("tp"): tp}`, a `size("tp")` inside `parallel` must not run the body that the key replaces.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Iterable, Iterator

from checker.readers.code.python.frames import Frame
from checker.readers.code.python.syntax import dotted_name
from checker.readers.code.python.values import Bound, Function
from checker.readers.code.values import Value

EarlyCall = tuple[Hashable, str]  # a site that runs before the called function, and the callee of a key


class GivenFunctions:
    """What a key's callee means shows when the called function starts. So `early`, the calls before that which are a
    key's, is for the next reading. `peek` evaluates syntax with no effect.
    """

    def __init__(
        self, keys: Iterable[ast.expr], early: frozenset[EarlyCall], peek: Callable[[ast.expr, Frame], Value | None]
    ) -> None:
        self._callees = {dotted_name(it.func): it.func for it in keys if isinstance(it, ast.Call)}
        self._words = {name.rpartition(".")[2] for name in self._callees}
        self.early, self._peek = early, peek
        self._called: Frame | None = None
        self._earlier: list[tuple[Hashable, Value]] = []
        self._respelled: dict[tuple[ast.Call, str], ast.Call] = {}

    def start(self, called: Frame) -> None:
        self._called = called
        self.early |= {(site, name) for site, callee in self._earlier for name in self._names_of(callee, called)}

    def spellings(self, call: ast.Call, callee: Value, site: Hashable) -> Iterator[ast.Call]:
        """The call as each key spells it whose callee is this one."""
        if _word(callee) not in self._words:
            return
        if self._called:
            names = self._names_of(callee, self._called)
        else:
            self._earlier.append((site, callee))
            names = [name for name in self._callees if (site, name) in self.early]
        for name in (it for it in names if it != dotted_name(call.func)):
            respelled = ast.copy_location(ast.Call(self._callees[name], call.args, call.keywords), call)
            yield self._respelled.setdefault((call, name), respelled)

    def _names_of(self, callee: Value, called: Frame) -> list[str]:
        def is_meant(name: str) -> bool:
            meant = self._peek(self._callees[name], called)
            return meant is callee or (isinstance(meant, Bound) and [*meant.parts()] == [*callee.parts()])

        return [name for name in self._callees if name.rpartition(".")[2] == _word(callee) and is_meant(name)]


def _word(callee: Value) -> str | None:
    function = callee.function if isinstance(callee, Bound) else callee
    return function.signature.name if isinstance(function, Function) else None
