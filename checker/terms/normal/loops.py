"""Normalises the result of a loop: an atom over the arguments of its routine, so that equal loops are one term."""

from collections.abc import Sequence
from contextlib import suppress

from checker.terms.domain import BOOLEANS, Number
from checker.terms.interval import EVERYTHING, Interval
from checker.terms.loop import Ending
from checker.terms.loop_ranges import ranges_of
from checker.terms.normal.term import Facts, Sort, Term, TermKind, atom, constant, intern
from checker.terms.range_operations import TRUTH
from checker.terms.routine import RoutineResult
from checker.terms.values import NoValue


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
        span = ranges_of(routine, argument_ranges(arguments)).anywhere[which]
        return Facts(range=span, integer=not routine.sorts[which].is_real, partial=True)

    return atom(TermKind.LOOP, arguments, facts, part)


def argument_ranges(arguments: Sequence[Term]) -> tuple[Interval, ...]:
    return tuple(
        it.range if it.sort is Sort.NUMBER else TRUTH if it.sort is Sort.BOOL else EVERYTHING for it in arguments
    )
