"""Estimate from its text alone what an unreadable module of the project may have changed, and havoc that."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from checker.design.claims import Unread
from checker.readers.code.python.escapes import give_up_on
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.values import Class, Function, Module, Native
from checker.readers.code.values import Opaque, Value

_IMPORT = re.compile(r"(?:^|[:;])[ \t]*(?:from[ \t]+([.\w]+)[ \t]+)?import[ \t]*(\([^)]*\)|[^\n;#]*)", re.M)
_ASSIGNED = re.compile(r"\.\s*(\w+)\s*(?=(?:,[^\n=()]*|[-+*/%&|^@]|//|\*\*|<<|>>)?=(?!=))|\bdel\s+[\w.]+\.(\w+)")
_REFLECTS = re.compile(r"\b(?:setattr|delattr|vars|__dict__|exec|patch)\b")


def imported_by(text: str) -> Iterator[tuple[int, str]]:
    """The level and dotted name of each module that the text may import."""
    for origin, listed in _IMPORT.findall(text.replace("\\\n", " ")):
        names = [found[0] for part in re.sub(r"#.*", "", listed).split(",") if (found := re.search(r"[\w.]+", part))]
        package = origin.lstrip(".")
        level = len(origin) - len(package)
        if origin:
            yield level, package
        yield from ((level, f"{package}.{name}".lstrip(".")) for name in names)


def havoc_imported(py: Machine, modules: Iterable[Module], text: str, why: Unread) -> None:
    """Havoc the modules' mutable objects, the variables that the text assigns, and what functions that it names do."""
    words = set(re.findall(r"\w+", text))
    assigned = {name for pair in _ASSIGNED.findall(text) for name in pair}
    pending: list[Module | Class] = list(modules)
    objects: list[Value] = []
    for holder in pending:
        for name in [key for key in holder.keys if isinstance(key, str)]:
            value = py.run.read(holder, name)
            if isinstance(value, (Module, Class)):
                is_ours = value.node if isinstance(value, Class) else value.path and name in words
                pending += [value] if is_ours and value not in pending else []
            elif not isinstance(value, (Function, Native)) or name in words:
                objects.append(value)
        for name in sorted(assigned | (words if _REFLECTS.search(text) else set())):
            if name in holder.keys or (name in assigned and isinstance(holder, Module)):
                py.run.write(holder, name, Opaque(why, (py.run.read(holder, name),), havocked=True))
    give_up_on(py, objects, why)
