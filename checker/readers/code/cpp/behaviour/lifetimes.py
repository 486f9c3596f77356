"""The destructors of locals whose class no file defines.

Each is an unread call of its class's library. A guard, such as a lock or a timer, may act on anything, so a proof also
needs each unread call to be inside its lifetime on both sides, or outside on both.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from checker.readers.code.behaviour.symbols import Flat, Symbol
from checker.readers.code.cpp.behaviour.hand_over import hand_over
from checker.readers.code.cpp.behaviour.objects import Objects
from checker.readers.code.cpp.declarators import Declarator
from checker.readers.code.cpp.scopes import Scope
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.source.tokens import texts_held
from checker.readers.code.cpp.types import Compound, UnknownType
from checker.readers.code.cpp.values import Initializer, Place, Storage
from checker.readers.code.names import words_of
from checker.readers.code.values import Value
from checker.terms.expr import Expr

_GUARDING = frozenset({"guard", "lock", "locker", "timer", "stopwatch", "scope", "scoped", "raii", "jthread", "holder"})


class _Doomed(NamedTuple):
    """An object that was `built` on that path. Its destructor may change what was `lent` to its constructor."""

    kind: str
    roots: list[str]
    lent: list[Value]
    built: Expr


class Lifetimes:
    def __init__(self, objects: Objects) -> None:
        self._objects, self._run = objects, objects.run
        self._following: dict[Node, tuple[Sequence[Node], int]] = {}
        self._doomed: dict[Storage, _Doomed] = {}
        self._lone: list[tuple[_Doomed, Scope, Node]] = []
        self._guards: dict[tuple[str, int], None] = {}
        self._alive: list[tuple[tuple[str, int], Scope, Node]] = []
        self._sites: defaultdict[str, dict[Node, int]] = defaultdict(dict)
        self._around: defaultdict[tuple[str, int], set[frozenset[tuple[str, int]]]] = defaultdict(set)

    def note_block(self, statements: Sequence[Node]) -> None:
        self._following |= {it: (statements, at + 1) for at, it in enumerate(statements) if it.kind == "declaration"}

    def defined(self, declared: Declarator, variable: Place, start: Value | None) -> None:
        type_, m = variable.type, self._objects.m
        if not isinstance(type_, UnknownType) or declared.layers or declared.owner not in self._following:
            return
        if m.unit.is_c or declared.owner.says("static", "thread_local"):
            return
        maker = declared.value and (declared.value.get("function") or declared.value.get("type"))
        kind = re.sub(r"<.*|\s", "", type_.name or (maker.text if maker else ""))
        is_built = start is None or isinstance(start, Initializer)
        arguments = start.values if isinstance(start, Initializer) else []
        lent: list[Value] = [it for it in arguments if _is_an_object(it)]
        is_plain = kind.startswith("std::") or kind.endswith("_t")
        is_guard = not is_plain and self._is_never_named(declared)
        is_guard = (is_guard or is_named_as_a_guard(f"{kind} {declared.word}")) and bool(is_built or maker)
        if is_guard:
            guard = self._numbered(f"guard {kind}", declared.owner)
            self._guards[guard] = None
            self._alive.append((guard, m.scope, declared.owner))
        if (is_guard or (is_built and not is_plain)) and not variable.storage.is_owner:
            symbols = self._objects.symbols
            held = (symbols[it.storage] for it in self._objects.memory.reach(lent) if it.storage in symbols)
            roots = [f"library {kind.rpartition('::')[0].partition('::')[0]}"]
            roots += [root for it in held for root in self._run.root_of(it)]
            doomed = _Doomed(kind, roots, [] if is_plain else lent, self._run.path)
            if doomed.lent:
                self._doomed[variable.storage], variable.storage.is_owner = doomed, True
            else:
                self._lone.append((doomed, m.scope, declared.owner))

    def _is_never_named(self, declared: Declarator) -> bool:
        statements, start = self._following[declared.owner]
        return not any(declared.word in texts_held(it.tokens) for it in statements[start:])

    def destroy(self, variable: Place, site: Node) -> bool:
        """Whether its destructor is one of those that are run here."""
        if (doomed := self._doomed.get(variable.storage)) is None:
            return False
        hand_over(self._objects, doomed.lent, self._destructor(doomed, site).node, site, fills=False)
        return True

    def _destructor(self, doomed: _Doomed, site: Node) -> Symbol:
        label = f"~{doomed.kind}()"
        return self._run.unread_call(Flat(label), label, site.at, doomed.roots, is_discarded=True)

    def ended(self, scope: Scope) -> None:
        """A destructor that changes no variable is one call for all the ways out of its block."""
        while self._lone and self._lone[-1][1] is scope:
            doomed, _, site = self._lone.pop()
            self._destructor(doomed, site).reached = doomed.built
        while self._alive and self._alive[-1][1] is scope:
            (kind, _), _, site = self._alive.pop()
            self.called(f"~{kind.removeprefix('guard ')}()", site)

    def called(self, callee: str, site: Node) -> None:
        self._around[self._numbered(callee, site)].add(frozenset(it for it, _, _ in self._alive))

    def discarded(self, kind: str, site: Node) -> None:
        """A guard with no name, as in `Timer(log);`, ends at once."""
        if is_named_as_a_guard(kind):
            self._guards[self._numbered(f"guard {re.sub('<.*| ', '', kind)}", site)] = None

    def _numbered(self, name: str, site: Node) -> tuple[str, int]:
        sites = self._sites[name]
        return name, sites.setdefault(site, len(sites))

    def premises(self) -> dict[str, object]:
        return {
            f"the destructor of the `{guard[0].removeprefix('guard ')}`, which cannot be read, "
            f"has moved across `{callee}`\n{guard[1]} {number}": {guard in it for it in around}
            for guard in self._guards
            for (callee, number), around in self._around.items()
        }


def is_named_as_a_guard(name: str) -> bool:
    return not _GUARDING.isdisjoint(words_of(name))


def _is_an_object(value: Value) -> bool:
    is_variable = isinstance(value, Place) and not value.const and not value.temporary
    return is_variable and isinstance(getattr(value, "type", None), Compound | UnknownType)
