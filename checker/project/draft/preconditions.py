"""Find the assumptions of a draft: the conditions under which the code neither fails nor overflows."""

from typing import NamedTuple

from checker.design.claims import Reading
from checker.prover.portfolio import is_proved
from checker.terms.branches import reach
from checker.terms.expr import Expr, Op, Width, all_of, any_of, apply, negate
from checker.terms.loop import free_states, has_loops
from checker.terms.walk import operands, postorder, unwrapped

MAX_ASSUMPTIONS = 24


class Precondition(NamedTuple):
    condition: Expr
    why: str


def assumptions_for(reading: Reading) -> list[Precondition]:
    """The preconditions, without any that follows from those before it. A rule file cannot state one about a loop."""
    kept: list[Precondition] = []
    for candidate in (*_against_failures(reading), *_against_overflow(reading)):
        allowed = all_of(*(each.condition for each in kept))
        if (
            len(kept) < MAX_ASSUMPTIONS
            and not has_loops(candidate.condition)
            and not is_proved(candidate.condition, allowed)
        ):
            kept.append(candidate._replace(condition=_shortened(candidate.condition, allowed)))
    return kept


def _against_failures(reading: Reading) -> list[Precondition]:
    return [
        Precondition(opposite(failure.condition), f"or the code {failure.reason} (line {failure.at.line})")
        for failure in reading.failures
    ]


def _against_overflow(reading: Reading) -> list[Precondition]:
    values = (claim.value for claim in reading.claims.values())
    nodes = list(postorder(apply(Op.MAX, *values, reading.returns), children=operands))
    wraps = [node for node in nodes if node.op is Op.WRAP and not free_states(node)]
    reached = reach(nodes) if wraps else {}
    return [
        Precondition(
            any_of(opposite(reached[wrap]), fits), f"or {_overflow(wrap.data)} (line {wrap.at and wrap.at.line})"
        )
        for wrap in wraps
        for fits in (apply(Op.GE, wrap.args[0], wrap.data.low), apply(Op.LE, wrap.args[0], wrap.data.high))
    ]


def _overflow(width: Width) -> str:
    """A bit-field and the count of a shift have no type of their own."""
    has_a_name = width.bits in (8, 16, 32, 64, 128)
    return f"{width} overflows" if has_a_name else f"a value leaves the range {width.low} to {width.high}"


def opposite(condition: Expr, depth: int = 8) -> Expr:
    """The negation, with the `not` moved inwards, where it reads better."""
    while condition.op is Op.BRANCH:
        condition = condition.args[0]
    if condition.op is Op.NOT:
        return condition.args[0]
    if condition.op in (Op.AND, Op.OR) and depth:
        return (any_of if condition.op is Op.AND else all_of)(*(opposite(arg, depth - 1) for arg in condition.args))
    return negate(condition)


def _shortened(condition: Expr, allowed: Expr) -> Expr:
    """The condition without the alternatives that `allowed` rules out, such as an earlier failure."""
    flat = postorder(condition, children=lambda node: unwrapped(node).args if unwrapped(node).op is Op.OR else ())
    alternatives = [node for node in flat if unwrapped(node).op is not Op.OR]
    return any_of(*(each for each in alternatives if not is_proved(negate(each), allowed)))
