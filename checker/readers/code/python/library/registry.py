"""Wrap the reader's models of library functions as values that the code being read can call."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

from checker.readers.code.python.machine import Machine
from checker.readers.code.python.values import Arguments, Native
from checker.readers.code.values import Opaque, Value

Implementation: TypeAlias = Callable[..., Value | None]


def native(name: str, function: Implementation, spread: bool = False) -> Native:
    """The function takes the machine and then the call's arguments. With `spread`, no positional one is a `Choice`.

    A call that does not fit the function may be one that Python takes, so it is unreadable and no error.
    """

    def action(py: Machine, arguments: Arguments) -> Value:
        if arguments.rest or not _fits(function, len(arguments.positional), tuple(arguments.keywords)):
            return py.apply(Opaque(py.why()), arguments)
        values = arguments.positional
        return py.each_of(
            values if spread else [], lambda *chosen: function(py, *(chosen or values), **arguments.keywords)
        )

    return Native(name, action)


@lru_cache(maxsize=1_024)
def _fits(function: Implementation, count: int, keywords: tuple[str, ...]) -> bool:
    try:
        inspect.signature(function).bind(*range(count + 1), **dict.fromkeys(keywords))
    except TypeError:
        return False
    return True


def pure(name: str) -> Native:
    """A function that is not read, but is known to change nothing."""
    return Native(name, lambda py, arguments: py.unread(*arguments.values))


class Library(dict[str, Value]):
    """A module's names, or a type's methods."""

    def add(self, *names: str, spread: bool = True) -> Callable[[Implementation], Implementation]:
        def register(function: Implementation) -> Implementation:
            self.update({name: native(name, function, spread) for name in names})
            return function

        return register

    def add_pure(self, names: str) -> None:
        self.update({name: pure(name) for name in names.split() if name not in self})
