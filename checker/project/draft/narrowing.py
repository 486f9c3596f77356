"""Where a draft's inputs must reach, and the assumptions under which the code neither fails nor overflows."""

from fractions import Fraction
from typing import NamedTuple

from checker.design.claims import Reading
from checker.prover.portfolio import prove
from checker.terms.branches import reach
from checker.terms.domain import Number
from checker.terms.evaluate import value_at
from checker.terms.expr import Expr, Op, all_of, any_of, apply, negate, variable
from checker.terms.facts import Sort, constant_value, sort_of
from checker.terms.walk import operands, postorder, unwrapped, written_inputs

MAX_ASSUMPTIONS = 24


class Precondition(NamedTuple):
    condition: Expr
    why: str


def thresholds(reading: Reading, high: int) -> list[tuple[str, Number]]:
    """Each constant that a branch tests for and that inputs from 1 to `high` do not pass, with those inputs."""
    nodes = postorder(*(claim.value for claim in reading.claims.values()), children=operands)
    tests = postorder(*(node for node in nodes if node.op is Op.BRANCH), children=operands)
    found: list[tuple[str, Number]] = []
    for test in (node for node in tests if node.op.is_comparison):
        for side, other in (test.args, test.args[::-1]):
            limit, inputs = constant_value(other), written_inputs(side)
            numbers = [name for name, domain in inputs.items() if sort_of(variable(name, domain)) is Sort.NUMBER]
            if limit == 0 and _is_an_input(side):
                found += [(name, 0) for name in numbers]
            elif isinstance(limit, int | Fraction) and limit >= high and len(numbers) == len(inputs):
                reached = value_at(side, dict.fromkeys(numbers, high))
                if isinstance(reached, int | Fraction) and reached <= limit:
                    found += [(name, limit) for name in numbers]
    return found


def _is_an_input(value: Expr) -> bool:
    return all(node.op in (Op.INPUT, Op.NAMED, Op.WRAP) for node in postorder(value, children=operands))


def assumptions_for(reading: Reading) -> list[Precondition]:
    """Each rules out something that those before it allow."""
    kept: list[Precondition] = []
    for candidate in (*_against_failures(reading), *_against_overflow(reading)):
        allowed = all_of(*(each.condition for each in kept))
        if len(kept) < MAX_ASSUMPTIONS and not prove(candidate.condition, allowed).proved:
            kept.append(candidate._replace(condition=_shortened(candidate.condition, allowed)))
    return kept


def _against_failures(reading: Reading) -> list[Precondition]:
    return [
        Precondition(_opposite(failure.condition), f"or the code {failure.reason} (line {failure.at.line})")
        for failure in reading.failures
    ]


def _against_overflow(reading: Reading) -> list[Precondition]:
    values = (claim.value for claim in reading.claims.values())
    nodes = list(postorder(apply(Op.MAX, *values, reading.returns), children=operands))
    wraps = [node for node in nodes if node.op is Op.WRAP]
    reached = reach(nodes) if wraps else {}
    return [
        Precondition(
            any_of(_opposite(reached[wrap]), fits), f"or {wrap.data} overflows (line {wrap.at and wrap.at.line})"
        )
        for wrap in wraps
        for fits in (apply(Op.GE, wrap.args[0], wrap.data.low), apply(Op.LE, wrap.args[0], wrap.data.high))
    ]


def _opposite(condition: Expr, depth: int = 8) -> Expr:
    """With the `not` moved inwards, where it reads better."""
    while condition.op is Op.BRANCH:
        condition = condition.args[0]
    if condition.op is Op.NOT:
        return condition.args[0]
    if condition.op in (Op.AND, Op.OR) and depth:
        return (any_of if condition.op is Op.AND else all_of)(*(_opposite(arg, depth - 1) for arg in condition.args))
    return negate(condition)


def _shortened(condition: Expr, allowed: Expr) -> Expr:
    """Without the alternatives that cannot hold, such as the failures before it."""
    flat = postorder(condition, children=lambda node: unwrapped(node).args if unwrapped(node).op is Op.OR else ())
    alternatives = [node for node in flat if unwrapped(node).op is not Op.OR]
    return any_of(*(each for each in alternatives if not prove(negate(each), allowed).proved))
