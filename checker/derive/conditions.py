"""Shortens conditions for display. Each shortening is proved to keep the meaning on the allowed inputs."""

from __future__ import annotations

from collections.abc import Sequence

from checker.derive.simplify import Simplifier
from checker.prover.portfolio import is_proved, surely
from checker.terms.conditions import is_met
from checker.terms.expr import FALSE, TRUE, Expr, Op, all_of, any_of, apply, negate
from checker.terms.facts import constant_value
from checker.terms.walk import operands, postorder, written_inputs

MAX_SHORTENED_PARTS = 12
MAX_LIGHT_SIZE = 40  # distinct operations


def is_light(*exprs: Expr) -> bool:
    """Whether the expressions are small enough to use the full prover on, when the aim is only tidier output."""
    operations = [
        node
        for node in postorder(*exprs, children=operands)
        if node.args and not (node.op.is_wrapper or node.op.is_unit_conversion)
    ]
    return len(operations) <= MAX_LIGHT_SIZE or len(written_inputs(*exprs)) == 1


def conjuncts(*conditions: Expr) -> list[Expr]:
    nodes = postorder(*conditions, children=lambda it: it.args if it.op is Op.AND else ())
    return [node for node in nodes if node.op is not Op.AND and node is not TRUE]


def chained(condition: Expr) -> Expr:
    """`x > a and x ≤ b` as `a < x ≤ b`."""
    parts = conjuncts(condition)
    for lower in [it for it in parts if it.op in (Op.GT, Op.GE)]:
        value, end = lower.args
        if upper := next((it for it in parts if it.op in (Op.LT, Op.LE) and it.args[0] is value), None):
            parts[parts.index(lower)] = all_of(apply(lower.op.mirrored, end, value), upper)
            parts.remove(upper)
    return all_of(*parts)


class Shortener:
    """Drops the redundant parts of conditions. They must already be simplified, and so are the results."""

    def __init__(self, simplify: Simplifier, given: Expr) -> None:
        self._simplify = simplify
        self._given = given

    def __call__(self, *conditions: Expr, known: Sequence[Expr] = ()) -> list[Expr]:
        """The conjunction's parts, less those that follow from the rest. Order is kept, as one may guard the next."""
        parts = conjuncts(*conditions)
        if len(parts) > MAX_SHORTENED_PARTS:
            return parts
        for part in list(parts):
            place = parts.index(part)
            others = [*known, *parts[:place], *parts[place + 1 :]]
            if self.implies(others, part):
                del parts[place]
            elif part.op is Op.OR and len(part.args) <= MAX_SHORTENED_PARTS:
                parts[place] = self._either(part.args, others)
        shorter = conjuncts(*parts)
        return shorter if shorter == conjuncts(*conditions) else self(*shorter, known=known)

    def implies(self, known: Sequence[Expr], claim: Expr) -> bool:
        """Whether the claim follows. A part with no value is false, so dropping one never widens a condition."""
        if is_light(claim, *known):
            return is_proved(is_met(claim), all_of(self._given, *known))
        if constant_value(all_of(*known, negate(is_met(claim)))) is False:
            return True
        # A large part stays even if it is implied, which would take a reader as long to see as the prover.
        return is_light(claim) and surely(is_met(claim), all_of(self._given, *filter(is_light, known)))

    def covering(self, *alternatives: Sequence[Expr]) -> list[Expr] | None:
        """One conjunction that holds exactly where one of these does, if their own parts can make it."""
        parts = conjuncts(*(part for it in alternatives for part in it))
        if len(parts) > MAX_SHORTENED_PARTS:
            return None
        shared = [part for part in parts if all(part in it or self.implies(it, part) for it in alternatives)]
        return shared if self.implies(shared, any_of(*(all_of(*it) for it in alternatives))) else None

    def _either(self, options: Sequence[Expr], known: list[Expr]) -> Expr:
        possible = [it for it in options if not self.implies(known, negate(it))]
        short = [self(it, known=known) for it in possible]
        if len(short) > 1 and (one := self.covering(*([*known, *it] for it in short))) is not None:
            return self._simplify(all_of(*self(*(it for it in one if it not in known), known=known)))
        return self._simplify(any_of(*(all_of(*it) for it in short))) if short else FALSE
