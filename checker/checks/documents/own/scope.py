"""What a document's names stand for at one place in it.

A name has formulas, a plain value, or both. What a section defines is undone at its end. `expand` puts the definitions
into an expression, and remembers each name's result until a name that it rests on changes, so the work grows in
proportion to the document.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import count
from math import inf
from typing import NamedTuple

from checker.checks.documents.numbers import exact_value, units_in, without_units
from checker.design.model import Model
from checker.readers.prose.blocks import Heading
from checker.readers.prose.own.statement import OwnStatement
from checker.readers.prose.statement import Operand
from checker.terms.expr import Expr, bare, literal, ref
from checker.terms.location import Location
from checker.terms.walk import postorder, references, substitute

MAX_SIZE = 400  # operations in one expanded formula
_SHOWN_PLACES = 6

# The group and the count of cases at which a name got one of several meanings.
Place = tuple[float, float]
UNRIVALLED: Place = (inf, inf)


class OwnFormula(NamedTuple):
    """One that `is_assigned` had all its values where a fence gave it, as a line of code has."""

    side: Operand
    statement: OwnStatement
    is_rough: bool = False
    is_assigned: bool = False
    rivalled_at: Place = UNRIVALLED


class OwnValue(NamedTuple):
    """`serial` orders the values by when they were set."""

    expr: Expr
    text: str
    at: Location
    group: int
    serial: int
    rivalled_at: Place


@dataclass(frozen=True)
class OwnName:
    """`formulas` has the latest last. `stated` is the figure last given as its result, and the true value then."""

    formulas: tuple[OwnFormula, ...] = ()
    value: OwnValue | None = None
    stated: tuple[Expr, Expr] | None = None
    stated_at: int = 0


class Expansion(NamedTuple):
    """`places` are the first definitions that it rests on. `oldest` is the first group, and `newest` the last serial,
    among its values. `rivalled_at` is the first among its definitions.
    """

    expr: Expr
    size: int = 1
    places: tuple[Location, ...] = ()
    oldest: float = inf
    newest: int = 0
    is_rough: bool = False
    rivalled_at: Place = UNRIVALLED


def place_if(has_rival: bool, statement: OwnStatement) -> Place:
    """A definition for one case has a rival, even if the text does not give it."""
    return (statement.group, statement.cases) if has_rival or statement.prose.is_other else UNRIVALLED


class SectionScope:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._meanings: dict[str, OwnName] = {}
        self._undo: list[tuple[Heading | None, dict[str, OwnName]]] = [(None, {})]
        self._expanded: dict[tuple[str, bool], Expansion] = {}
        self._users: dict[str, set[str]] = {}
        self.serials = count(1)

    def __getitem__(self, name: str) -> OwnName:
        return self._meanings.get(name, OwnName())

    def enter(self, headings: tuple[Heading, ...]) -> None:
        while self._undo[-1][0] not in (None, *headings):
            for name, meaning in self._undo.pop()[1].items():
                self._put(name, meaning)
        self._undo += ((heading, {}) for heading in headings[len(self._undo) - 1 :])

    def __setitem__(self, name: str, meaning: OwnName) -> None:
        self._undo[-1][1].setdefault(name, self[name])
        self._put(name, meaning)

    def set_value(self, name: str, side: Operand | None, statement: OwnStatement) -> None:
        """With no side, the name loses its value."""
        old, value = self[name].value, None
        if side:
            rivalled_at = place_if(bool(old and old.text != side.text), statement)
            expr = self._as_declared(name, side.shown)
            value = OwnValue(expr, side.text, side.at, statement.group, next(self.serials), rivalled_at)
        self[name] = replace(self[name], value=value)

    @contextmanager
    def setting(self, statement: OwnStatement) -> Iterator[None]:
        """With the values that hold for one statement. Outside a list, its sentence may have set them already."""
        values, are_new = statement.settings, statement.is_listed
        before = {name: self[name] for name, side in values.items() if are_new or not self._has_value(name, side)}
        for name in before:
            self.set_value(name, values[name], statement)
        yield
        for name, meaning in before.items():
            self._put(name, meaning)

    def _has_value(self, name: str, side: Operand) -> bool:
        value = self[name].value
        return value is not None and (value.at, value.text) == (side.at, side.text)

    def _as_declared(self, name: str, value: Expr) -> Expr:
        """A declared name stands for its bare number."""
        declared = self._model.design.names.get(name)
        if declared is None or not units_in(value):
            return value
        return literal(exact_value(bare(value, declared.unit) if declared.unit else without_units(value)) or 0)

    def _put(self, name: str, meaning: OwnName) -> None:
        old = self[name]
        self._meanings[name] = meaning
        stale = [name] if (old.formulas, old.value) != (meaning.formulas, meaning.value) else []
        while stale:
            name = stale.pop()
            for with_values in (True, False):
                self._expanded.pop((name, with_values), None)
            stale += self._users.pop(name, ())

    def expand(self, expr: Expr, *, with_values: bool = True) -> Expansion:
        def missing(name: str) -> list[str]:
            body = None if (name, with_values) in self._expanded else self._body(name, with_values)
            return references(body.expr) if body else []

        for name in postorder(*references(expr), children=missing):  # type: ignore[type-var]
            if (name, with_values) not in self._expanded:
                self._expanded[name, with_values] = self._expanded_name(name, with_values)
        return self._put_in(Expansion(expr), with_values)

    def _body(self, name: str, with_values: bool) -> Expansion | None:
        meaning, declared = self[name], self._model.design.names.get(name)
        if value := meaning.value:
            # A figure that stood in for a formula is out of date once the formula's names get new values.
            for used in references(*(it.side.expr for it in meaning.formulas[-1:])):
                self._users.setdefault(used, set()).add(name)
                if (newer := self[used].value) and newer.serial > value.serial:
                    return None
            is_put_in = with_values or bool(references(value.expr))
            whole = Expansion(value.expr, 1, (value.at,), value.group, value.serial, rivalled_at=value.rivalled_at)
            return whole if is_put_in else None
        if declared:
            return Expansion(declared.formula) if declared.formula and self._model.value(name) else None
        if meaning.formulas and not (last := meaning.formulas[-1]).statement.conditions:
            return Expansion(last.side.expr, 1, (last.side.at,), is_rough=last.is_rough, rivalled_at=last.rivalled_at)
        return None

    def _expanded_name(self, name: str, with_values: bool) -> Expansion:
        body = self._body(name, with_values)
        if body is None:
            return Expansion(ref(name))
        for used in references(body.expr):
            self._users.setdefault(used, set()).add(name)
        whole = self._put_in(body, with_values)
        if whole.size <= MAX_SIZE:
            return whole
        value = None if references(whole.expr) else exact_value(whole.expr)
        return whole._replace(expr=ref(name) if value is None else literal(value), size=1)

    def _put_in(self, body: Expansion, with_values: bool) -> Expansion:
        """A name that is being expanded, and so is defined by itself, stays."""
        parts = {it: part for it in references(body.expr) if (part := self._expanded.get((it, with_values)))}
        every = [body, *parts.values()]
        return Expansion(
            substitute(body.expr, {name: part.expr for name, part in parts.items()}),
            sum(1 for _ in postorder(body.expr)) + sum(part.size for part in parts.values()),
            tuple(dict.fromkeys(at for part in every for at in part.places))[:_SHOWN_PLACES],
            min(part.oldest for part in every),
            max(part.newest for part in every),
            any(part.is_rough for part in every),
            min(part.rivalled_at for part in every),
        )
