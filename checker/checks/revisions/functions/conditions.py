"""Say under which condition on the inputs two values differ.

The candidates are what holds at the witness: the outcome of each branch, whether each division is exact, and whether
two inputs differ. Those without which the values are proved equal make up the condition.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice

from checker.checks.execution_path import evaluated
from checker.design.model import Model
from checker.prover.portfolio import glance, prove, surely
from checker.prover.search import Effort
from checker.terms.conditions import met_at
from checker.terms.domain import BOOLEANS, Point
from checker.terms.expr import Expr, ExpressionError, Op, all_of, apply, negate, variable
from checker.terms.facts import inputs_of, is_integer, simplified
from checker.terms.normal.lower import lower
from checker.terms.printing.text import show
from checker.terms.walk import breadth_first, operands, postorder, unwrapped, written_inputs

MAX_CANDIDATES = 10
MAX_SEARCHES = 3  # The other candidates get only the cheapest tactics, as do all if the values are large.
MAX_SEARCHED_SIZE = 60
MAX_LENGTH = 160


def condition_of_change(model: Model, old: Expr, new: Expr, region: Expr, witness: Point, *, above_zero: bool) -> str:
    """Words that complete "they differ …". The region has no input that is 0 if `above_zero` is set."""
    equal = apply(Op.EQ, old, new)
    needed: list[Expr] = []
    searches_left = MAX_SEARCHES if sum(1 for _ in postorder(equal, children=operands)) <= MAX_SEARCHED_SIZE else -1

    def is_proved(claim: Expr, given: Expr) -> bool:
        nonlocal searches_left
        outcome = glance(claim, given) if searches_left > 0 else prove(claim, given, Effort.QUICK)
        if outcome.proved or outcome.refuted or searches_left <= 0:
            return outcome.proved
        searches_left -= 1
        return prove(claim, given, Effort.HUNT).proved

    for candidate in islice(_candidates(old, new, witness), MAX_CANDIDATES):
        given = all_of(region, *needed)
        if not surely(candidate, given) and is_proved(equal, all_of(given, negate(candidate))):
            needed.append(candidate)
    searches_left += 1
    is_enough = is_proved(negate(equal), all_of(region, *needed))
    shown = " and ".join(
        f"({_shown(model, it)})" if unwrapped(it).op is Op.OR and needed[1:] else _shown(model, it) for it in needed
    )
    if needed:
        return f"{'whenever' if is_enough else 'only where'} {shown}"
    if is_enough:
        return "for all inputs above 0" if above_zero and written_inputs(equal) else "for all inputs"
    try:
        difference = _shown(model, simplified(apply(Op.NE, new, old)))
    except ExpressionError:
        difference = ""
    return f"where {difference}" if 0 < len(difference) <= MAX_LENGTH else "for some inputs"


def _shown(model: Model, condition: Expr) -> str:
    opened = show(condition, expand=lambda it: not model.declares(it))
    return opened if len(opened) <= MAX_LENGTH else show(condition, expand=lambda _: False)


def _candidates(old: Expr, new: Expr, witness: Point) -> Iterator[Expr]:
    seen: set[object] = set()
    for test in (part for it in _tests(old, new, witness) for part in _facts(it, witness)):
        if any(islice(breadth_first(test), MAX_LENGTH, None)):
            continue
        try:
            form = lower(test)
        except ExpressionError:
            continue
        if form not in seen and not form.is_constant and met_at(test, witness):
            seen.add(form)
            yield test


def _facts(test: Expr, witness: Point) -> Iterator[Expr]:
    """The test or its opposite, whichever holds at the witness, cut at each `and`."""
    test = unwrapped(test)
    holds = met_at(test, witness)
    if test.op in (Op.NOT, Op.AND if holds else Op.OR):
        yield from (fact for part in test.args for fact in _facts(part, witness))
    elif holds:
        yield test
    else:
        yield apply(test.op.negated, *test.args) if test.op.is_comparison else negate(test)


def _tests(old: Expr, new: Expr, witness: Point) -> Iterator[Expr]:
    nodes = [*evaluated(new, witness), *evaluated(old, witness)]
    yield from (node.args[0] for node in nodes if node.op is Op.ITE)
    for node in nodes:
        if node.op.is_division and all(map(is_integer, node.args)):
            yield apply(Op.EQ, apply(Op.MOD, *node.args), 0)
        elif node.op.is_extremum and len(node.args) == 2:
            yield apply(Op.GT, *node.args)
    domains = written_inputs(old, new)
    numbers = {name: variable(name, it) for name, it in domains.items() if it.is_range and it != BOOLEANS}
    moved = set(inputs_of(old)) ^ set(inputs_of(new))
    for one, other in combinations(numbers, 2):
        if moved & {one, other}:
            yield apply(Op.EQ, numbers[one], numbers[other])
    yield from (apply(Op.EQ, it, 0) for name, it in numbers.items() if witness.get(name) == 0)
