"""Turn the tolerance that `within` states into the condition under which two numbers count as equal."""

from checker.design.declarations import Name, Tolerance
from checker.terms.domain import tidy
from checker.terms.expr import Expr, Op, any_of, apply
from checker.terms.facts import Sort, sort_of


def applies_to(within: Tolerance, subject: Name | None) -> bool:
    """An amount with a unit is for values of its dimension: `1 B` allows a time, or a count, nothing."""
    if within.unit is None:
        return True
    return subject is not None and within.unit.dimension == (
        subject.unit.dimension if subject.unit else subject.dimension
    )


def agree(a: Expr, b: Expr, within: Tolerance | None, subject: Name | None = None) -> Expr:
    """The condition that two bare numbers of the subject count as the same."""
    equal = apply(Op.EQ, a, b)
    if within is None or not within.amount or {sort_of(a), sort_of(b)} != {Sort.NUMBER}:
        return equal
    if not applies_to(within, subject):
        return equal
    gap, unit = apply(Op.ABS, a - b), subject and subject.unit
    if within.relative:
        close = apply(Op.LE, gap, apply(Op.MIN, apply(Op.ABS, a), apply(Op.ABS, b)) * within.amount)
    else:
        close = apply(Op.LE, gap, tidy(within.amount / unit.scale) if within.unit and unit else within.amount)
    return any_of(equal, close)


def why_not_allowed(within: Tolerance | None, subject: Name) -> str:
    """A hint for a difference that the tolerance seems to allow. Empty if the tolerance applies."""
    if within is None or applies_to(within, subject):
        return ""
    mend = (
        "" if subject.dimension or subject.unit else f" Give `{subject.name}` a `unit`, or write the amount with none."
    )
    return f"`within: {within.text}` does not apply to `{subject.name}`, which is not of that dimension.{mend}"
