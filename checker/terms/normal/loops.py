"""Normalises the result of a loop: an atom over the arguments of its routine, so that equal loops are one term."""

import math
from collections.abc import Sequence
from contextlib import suppress

from checker.terms.domain import BOOLEANS, Number
from checker.terms.interval import EVERYTHING
from checker.terms.loop import Ending
from checker.terms.loop_ranges import Ranges, ranges_of
from checker.terms.normal.algebra import entries
from checker.terms.normal.term import Facts, Sort, Term, TermKind, atom, constant, intern
from checker.terms.range_operations import TRUTH
from checker.terms.routine import Routine, RoutineResult
from checker.terms.values import NoValue

_MAX_CHOICES_DEEP = 6


def loop_result(part: RoutineResult, *arguments: Term) -> Term:
    routine, which = part
    is_condition = isinstance(which, Ending) or routine.sorts[which] == BOOLEANS
    if all(argument.is_constant for argument in arguments) and not routine.is_replay:
        with suppress(NoValue):
            if isinstance(value := routine(*(argument.data for argument in arguments)).get(which), Number):
                return constant(bool(value) if is_condition else value + 0)
    if isinstance(which, Ending) or is_condition:
        return intern(TermKind.LOOP, arguments, part, lambda: Facts(Sort.BOOL, partial=True))

    def facts() -> Facts:
        span = variable_ranges(routine, arguments).anywhere[which]
        return Facts(range=span, integer=not routine.sorts[which].is_real, partial=True)

    return atom(TermKind.LOOP, arguments, facts, part)


def variable_ranges(routine: Routine, arguments: Sequence[Term]) -> Ranges:
    spans = tuple(
        it.range if it.sort is Sort.NUMBER else TRUTH if it.sort is Sort.BOOL else EVERYTHING for it in arguments
    )
    return ranges_of(routine, spans, tuple(_unit(it, _MAX_CHOICES_DEEP) for it in arguments))


def _unit(term: Term, depth: int) -> int:
    """A whole number that divides every value, or 1."""
    if term.sort is not Sort.NUMBER or not term.integer or not depth:
        return 1
    if term.kind is TermKind.ITE:
        return math.gcd(*(_unit(it, depth - 1) for it in term.args[1:]))
    parts = entries(term)
    if not all(part.integer and size.denominator == 1 for part, size in parts):
        return 1
    inner = (_unit(part, depth - 1) if part.kind is TermKind.ITE else 1 for part, _ in parts)
    return math.gcd(*(int(size) * unit for (_, size), unit in zip(parts, inner, strict=True)))
