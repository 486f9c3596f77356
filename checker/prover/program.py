"""Compiles a term to a flat list of steps, so that it can be evaluated quickly at many points."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from typing import Any

from checker.terms import values
from checker.terms.domain import Point, Scalar
from checker.terms.floats import Accuracy, rounded
from checker.terms.interval import enclose
from checker.terms.memo import after_each_run
from checker.terms.normal.term import Term, TermKind
from checker.terms.routine import UNDECIDED, RoutineResult
from checker.terms.values import NoValue, Undecidable
from checker.terms.walk import postorder
from checker.terms.work import spend

_SMALL = 2**256
_LOOP_COST = 10_000
_SERIES_TERMS = 300
_MAX_SERIES_TERMS = 4_200
_MAX_SERIES_STEPS = 20_000

_OPERATIONS: dict[TermKind, Callable[..., Any]] = {
    TermKind.GROUP: lambda inner: inner,
    TermKind.FLOOR: values.floor_divide,
    TermKind.MIN: values.minimum,
    TermKind.MAX: values.maximum,
    TermKind.POWER: values.power,
    TermKind.LOG: values.logarithm,
    TermKind.BIT_AND: lambda a, b: values.whole(a) & values.whole(b),
    TermKind.AT_MOST_ZERO: values.at_most_zero,
    TermKind.IS_ZERO: lambda value: values.sign(value) == 0,
    TermKind.ENUM: values.Member,  # as a loop's argument
    TermKind.SAME_TEXT: lambda a, b: a == b,
    TermKind.NOT: lambda test: not test,
}


class Program:
    """A point gives each variable's own value by name. A node with no value is None, and harms only its readers.

    A `strict` program has a value only where that is the same for every maths library, as a proof needs.
    """

    def __init__(self, term: Term, *, strict: bool = False) -> None:
        self._strict = strict
        self.nodes = list(
            postorder(term, children=lambda node: node.args[2:] if node.kind is TermKind.SERIES else node.args)
        )
        self.place = {node: place for place, node in enumerate(self.nodes)}
        self._steps = [self._step(node) for node in self.nodes]
        self.cost: int = sum(map(_cost, self.nodes))
        self._work = 0

    @cached_property
    def is_replay(self) -> bool:
        """Whether the program picks one of several floats that the code may get, depending on its maths library."""
        nodes = postorder(self.nodes[-1])
        return any(
            node.data.routine.is_replay
            if node.kind is TermKind.LOOP
            else node.kind is TermKind.ROUNDED and node.data.accuracy is not Accuracy.NEAREST
            for node in nodes
        )

    def with_work(self, point: Mapping[str, Scalar]) -> tuple[Any, int]:
        """The value, and the operations that it took. A loop makes those depend on the point."""
        self._work = len(self.nodes)
        return self(point), self._work

    def __call__(self, point: Mapping[str, Scalar]) -> Any:
        return self.trace(point)[-1]

    def trace(self, point: Mapping[str, Scalar]) -> list[Any]:
        """The value of each of `nodes`."""
        spend(10 + 2 * len(self._steps))
        done: list[Any] = []
        for step in self._steps:
            try:
                done.append(step(done, point))
            except NoValue:
                done.append(None)
        return done

    def _step(self, node: Term) -> Callable[[list[Any], Mapping[str, Scalar]], Any]:
        kind, data = node.kind, node.data
        if kind is TermKind.CONSTANT:
            return lambda done, point: data
        if kind is TermKind.VARIABLE:
            return lambda done, point: point[data.name]
        if kind is TermKind.SERIES:
            count, most = self.place[node.args[2]], _most_terms(node)
            return lambda done, point: _series(node, done[count], most, point, self._strict)
        places = [self.place[arg] for arg in node.args]
        if kind is TermKind.SUM:
            pairs = list(zip(places, data[1], strict=True))
            return lambda done, point: _sum(data[0], pairs, done)
        if kind is TermKind.LOOP:
            return lambda done, point: self._loop(data, [done[place] for place in places])
        if kind is TermKind.PRODUCT:
            return self._product_step(node)
        if kind is TermKind.ITE:
            test, then, otherwise = places
            return lambda done, point: None if done[test] is None else done[then if done[test] else otherwise]
        if kind is TermKind.AND:
            return lambda done, point: _all([done[place] for place in places])
        if kind is TermKind.ROUNDED:
            operation: Callable[..., Any] = partial(rounded, data, strictly=self._strict)
        else:
            operation = _function(data) if kind is TermKind.FUNCTION else _OPERATIONS[kind]

        def on_values(done: list[Any], point: Mapping[str, Scalar]) -> Any:
            operands = []
            for place in places:
                if done[place] is None:
                    return None
                operands.append(done[place])
            return operation(*operands)

        first = places[0] if len(places) == 1 else None
        if first is not None:
            return lambda done, point: None if done[first] is None else operation(done[first])
        return on_values

    def _loop(self, part: RoutineResult, arguments: list[Any]) -> Any:
        if self._strict and part.routine.is_replay:
            return None
        # A node that is None may have a value all the same, which was too hard to work out.
        run = part.routine(*(UNDECIDED if it is None else it for it in arguments))
        self._work += run.work
        spend(run.work)
        return run.get(part.which)

    def _product_step(self, node: Term) -> Callable[[list[Any], Mapping[str, Scalar]], Any]:
        """A quotient of two logarithms is taken as one, since that can be exact, as log(243)/log(3) is."""
        logs = {power: base for base, power in node.factors.items() if base.kind is TermKind.LOG and not base.args[1:]}
        quotient = [logs[1], logs[-1]] if {1, -1} <= logs.keys() else []
        pairs = [(self.place[base], power) for base, power in node.factors.items() if base not in quotient]
        if not quotient:
            return lambda done, point: _product(pairs, done)
        places = [self.place[log.args[0]] for log in quotient]

        def step(done: list[Any], point: Mapping[str, Scalar]) -> Any:
            rest, operands = _product(pairs, done), [done[place] for place in places]
            return None if rest is None or None in operands else values.settled(rest * values.logarithm(*operands))

        return step


@lru_cache(maxsize=512)
def compiled(term: Term, *, strict: bool = False) -> Program:
    return Program(term, strict=strict)


def compiled_for_proof(term: Term) -> Program:
    """The program whose "false" holds for every maths library. For most terms that is the plain one."""
    plain = compiled(term)
    return compiled(term, strict=True) if plain.is_replay else plain


def _function(name: str) -> Callable[..., Any]:
    return (lambda: enclose("pi")) if name == "pi" else lambda value: values.elementary(name, value)


def _sum(total: Any, pairs: Sequence[tuple[int, Any]], done: list[Any]) -> Any:
    for place, coefficient in pairs:
        if done[place] is None:
            return None
        total += done[place] * coefficient
    return total if type(total) is int else values.settled(total)


def _product(pairs: Sequence[tuple[int, int]], done: list[Any]) -> Any:
    total: Any = 1
    for place, exponent in pairs:
        if (factor := done[place]) is None:
            return None
        if exponent == 1:
            total *= factor
        elif exponent == -1 and type(total) is type(factor) is int and 0 < factor < _SMALL:
            # One fraction is made, where a reciprocal and a product would make three.
            total = Fraction(total, factor)
        else:
            total *= values.power(factor, exponent)
    return values.settled(total)


def _all(tests: list[bool | None]) -> bool | None:
    if False in tests:
        return False
    return None if None in tests else True


def _cost(node: Term) -> int:
    if node.kind is TermKind.SERIES:
        return _most_terms(node) * compiled(node.args[0]).cost
    return _LOOP_COST if node.kind is TermKind.LOOP else 1


def _most_terms(series: Term) -> int:
    """Enough to test the shortest sums that there are, but fewer if each term is a sum itself."""
    term, _, count = series.args
    wanted = min(max(count.range.low, 0) + _SERIES_TERMS, _MAX_SERIES_TERMS)
    return int(min(wanted, max(2, _MAX_SERIES_STEPS // compiled(term).cost)))


def _series(node: Term, count: int | None, most: int, point: Mapping[str, Scalar], strict: bool) -> Any:
    if count is None or count > most:
        raise Undecidable("the sum is too long")
    term, index = compiled(node.args[0], strict=strict), node.args[1].data.name
    terms = [term({**point, index: iteration}) for iteration in range(count)]
    return None if None in terms else values.settled(sum(terms))


def ordered_variables(term: Term) -> list[Term]:
    return sorted(term.variables, key=lambda each: (each.data.name, each.key))


def lowest_point(term: Term) -> Point:
    return {each.data.name: each.data.domain.smallest for each in ordered_variables(term)}


after_each_run(compiled.cache_clear)
