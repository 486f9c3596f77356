"""Estimate how long a loop runs, and write a short one out."""

from collections.abc import Iterator
from itertools import islice

from checker.prover import sampling
from checker.prover.program import compiled, ordered_variables
from checker.terms.conditions import is_met
from checker.terms.domain import INTEGERS
from checker.terms.expr import Expr, Op, all_of, apply, ite, literal
from checker.terms.loop import AtState, LoopForm, state
from checker.terms.memo import per_run
from checker.terms.normal.lower import lower
from checker.terms.routine import compiled_form

MAX_UNROLLED_ITERATIONS = 256
MAX_UNROLLED_OPERATIONS = 4_000
_SAMPLES = 24


@per_run
def longest_run(form: LoopForm, limit: int) -> int:
    """The most iterations at a few seeded points, where more than `limit` count as one more. It proves nothing."""
    count = state("@iterations", INTEGERS)
    capped = form.with_variable(count, literal(0), count + 1)._replace(
        test=all_of(apply(Op.LE, count, limit), form.test)
    )
    term = lower(ite(is_met(form.context), capped.result(len(form.states)), literal(-1)))
    domains = {each.data.name: each.data.domain for each in ordered_variables(term)}
    highest = {name: it.smallest if it.high is None else it.high for name, it in domains.items()}
    longest = -1
    for point in (highest, *islice(sampling.points(term), _SAMPLES if domains else 0)):
        iterations = compiled(term)(point)
        longest = max(longest, limit + 1 if iterations is None else iterations)
        if longest > limit:
            break
    return limit + 1 if longest < 0 else longest


def unrolled(form: LoopForm, place: int, beyond: Expr) -> Expr | None:
    """A variable's final value as one choice for each iteration, and `beyond` past the last. None if that is long."""
    places = form.needed_for([place])
    routine = compiled_form(form, places)[0]
    most = min(MAX_UNROLLED_ITERATIONS, MAX_UNROLLED_OPERATIONS // routine.size)
    if routine.inner or (longest := longest_run(form, most)) > most:
        return None
    ends = []
    for at in islice(_states(form, places), longest + 2):
        ends.append((at(form.goes_on), at(form.states[place])))
    for goes_on, value in reversed(ends):
        beyond = ite(goes_on, beyond, value)
    return beyond


def _states(form: LoopForm, places: tuple[int, ...]) -> Iterator[AtState]:
    at = AtState({form.states[it]: form.starts[it] for it in places})
    while True:
        yield at
        at = AtState({form.states[it]: at(form.steps[it]) for it in places})
