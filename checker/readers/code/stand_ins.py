"""Symbols that stand for whatever a cell holds when an iteration of a loop begins.

A number needs one symbol. `best = None`, which later becomes `(cost, size)`, needs three: whether it is still `None`,
and the two numbers. A `StandIn` is that form, and can be filled with other expressions.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from checker.readers.code.values import Choice, Compound, Opaque, Primitive, Value, either, options
from checker.terms.domain import BOOLEANS, Domain
from checker.terms.expr import FALSE, TRUE, Expr, all_of, ite, literal, negate

MAX_SYMBOLS = 24

NewSymbol = Callable[[Domain], Expr]


@dataclass(frozen=True)
class _Option:
    """One kind of value. It is a number with a `symbol`, a compound with `parts`, or always the `sample` itself."""

    sample: Value
    symbol: Expr | None = None
    parts: tuple[StandIn, ...] = ()

    def filled(self, values: Mapping[Expr, Expr]) -> Value:
        if isinstance(self.sample, Compound):
            return self.sample.with_components([part.filled(values) for part in self.parts])
        if isinstance(self.sample, Primitive) and self.symbol:
            return self.sample.with_expr(values.get(self.symbol, self.symbol))
        return self.sample


@dataclass(frozen=True)
class StandIn:
    """It is the first option whose selector is true, and else the last, which has no selector."""

    options: tuple[_Option, ...]
    selectors: tuple[Expr, ...]

    @property
    def symbols(self) -> list[Expr]:
        found = list(self.selectors)
        for option in self.options:
            found += [option.symbol] if option.symbol else [it for part in option.parts for it in part.symbols]
        return found

    @property
    def numbers(self) -> Iterator[tuple[Expr, Primitive]]:
        """The symbol of each number, and a value of its type."""
        for option in self.options:
            if option.symbol and isinstance(option.sample, Primitive):
                yield option.symbol, option.sample
            for part in option.parts:
                yield from part.numbers

    def filled(self, values: Mapping[Expr, Expr]) -> Value:
        """The value, with those expressions for its symbols. Any other symbol stands for itself."""
        guards, none_yet = [], TRUE
        for selector in (values.get(it, it) for it in self.selectors):
            guards.append(all_of(none_yet, selector))
            none_yet = all_of(none_yet, negate(selector))
        pairs = zip([*guards, none_yet], self.options, strict=True)
        found = tuple((guard, option.filled(values)) for guard, option in pairs if guard is not FALSE)
        return found[0][1] if len(found) == 1 else Choice(found)

    def matched(self, value: Value, idle: Callable[[Expr], Expr]) -> dict[Expr, Expr] | None:
        """What to fill it with to get the value, if that has this form. A symbol that is not in use gets `idle`."""
        found = {symbol: idle(symbol) for symbol in self.symbols} | dict.fromkeys(self.selectors, FALSE)
        taken = set()
        for guard, one in options(value):
            place = next((n for n, it in enumerate(self.options) if _takes(it.sample, one)), None)
            if place is None or place in taken or (inner := _matched_option(self.options[place], one, idle)) is None:
                return None
            taken.add(place)
            found |= dict.fromkeys(self.selectors[place : place + 1], guard)
            for symbol, expr in inner.items():
                found[symbol] = (either if symbol.data.domain == BOOLEANS else ite)(guard, expr, found[symbol])
        return found

    def fits(self, value: Value) -> bool:
        return self.matched(value, nothing) is not None


def nothing(symbol: Expr) -> Expr:
    """Some value of the symbol's sort."""
    return FALSE if symbol.data.domain == BOOLEANS else literal(0)


def _takes(sample: Value, value: Value) -> bool:
    if isinstance(sample, Compound):
        return sample.components_of(value) is not None
    return not isinstance(value, Compound) and sample.merge_key() == value.merge_key()


def _matched_option(option: _Option, value: Value, idle: Callable[[Expr], Expr]) -> dict[Expr, Expr] | None:
    sample = option.sample
    if isinstance(sample, Primitive) and isinstance(value, Primitive) and option.symbol:
        return {option.symbol: value.expr} if sample.widened(value) is sample else None
    found: dict[Expr, Expr] = {}
    components = sample.components_of(value) if isinstance(sample, Compound) else None
    for part, component in zip(option.parts, components or (), strict=True):
        if (inner := part.matched(component, idle)) is None:
            return None
        found |= inner
    return found


def stand_in_for(values: list[Value], new: NewSymbol) -> StandIn | None:
    """A form that all of the values have. The first is the one before the loop, which alone may bring in an object."""
    kinds: list[list[Value]] = []
    for one in (one for value in values for _, one in options(value)):
        for kind in kinds:
            if (joined := _joined(kind[0], one)) is not None:
                kind[:1] = [joined, kind[0], one]
                break
        else:
            kinds.append([one])
    earlier = [one for _, one in options(values[0])]
    made = [_option(kind, earlier, new) for kind in kinds]
    found = tuple(it for it in made if it)
    if len(found) < len(made):
        return None
    stand_in = StandIn(found, tuple(new(BOOLEANS) for _ in found[1:]))
    return stand_in if len(stand_in.symbols) <= MAX_SYMBOLS else None


def _joined(sample: Value, other: Value) -> Value | None:
    """A sample of the kind that has both, if they are of one kind."""
    if isinstance(sample, Compound):
        return sample.joined(other)
    if sample.merge_key() != other.merge_key():
        return None
    return sample.widened(other) if isinstance(sample, Primitive) and isinstance(other, Primitive) else sample


def _option(kind: list[Value], earlier: list[Value], new: NewSymbol) -> _Option | None:
    sample = kind[0]
    if isinstance(sample, Primitive):
        return _Option(sample, new(sample.domain)) if sample.domain else None
    if isinstance(sample, Compound):
        rows = [sample.components_of(it) for it in kind[1:] or kind]
        if any(row is None for row in rows):
            return None
        # An object that is made in an iteration is gone when the trial ends, so no part may bring one in.
        parts = [stand_in_for([_NO_OBJECT, *column], new) for column in zip(*filter(None, rows), strict=True)]
        return _Option(sample, parts=tuple(it for it in parts if it)) if all(parts) else None
    is_one_value = type(sample).merged is Value.merged and not isinstance(sample, Opaque)
    return _Option(sample) if sample.is_sentinel or (is_one_value and sample in earlier) else None


_NO_OBJECT = Choice(())
