"""`conflict`: no input meets the assumptions.

Whatever is checked over no input passes, so the design would look proved and mean nothing.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checker.checks.evidence import side, undecided
from checker.checks.structure.free_quantities import free_variables
from checker.checks.structure.unsat_core import smallest_set
from checker.design.declarations import Condition
from checker.design.findings import Finding, Kind, Severity, Side
from checker.design.model import Model, Valuation
from checker.prover.portfolio import find, is_unsat
from checker.terms.conditions import is_met
from checker.terms.expr import Expr, all_of, negate


class Requirement(NamedTuple):
    """`possible` is where it is not false. Where it has no value, the fault is another."""

    written: Condition
    possible: Expr


def not_false(condition: Expr) -> Expr:
    return negate(is_met(negate(condition)))


def assumptions_in(model: Model, scope: Valuation) -> list[Requirement]:
    resolved = ((each, scope.resolve(each.expr)) for each in model.design.assumptions)
    return [Requirement(written, not_false(condition)) for written, condition in resolved if condition]


def all_possible(assumptions: Sequence[Requirement]) -> Expr:
    return all_of(*(each.possible for each in assumptions))


def check_assumptions(model: Model) -> tuple[bool, list[Finding]]:
    """Whether any input may be allowed, and the findings."""
    assumptions = assumptions_in(model, Valuation(model, free_variables(model)))
    outcome = find(all_possible(assumptions))
    if outcome.refuted:
        return True, list(_unused(model, assumptions))
    if not outcome.proved:
        return True, [undecided("", assumptions[0].written.at, "whether any input meets the assumptions")]
    core = smallest_clash(assumptions)
    if not any(model.design.owns(each.written.at) for each in core):
        return False, []
    message = (
        "no input meets this assumption" if len(core) == 1 else f"these {len(core)} assumptions cannot hold together"
    )
    finding = Finding(
        Kind.CONFLICT,
        Severity.ERROR,
        "",
        f"{message}: {quoted(core)}",
        tuple(assumption_sides(model, core[::-1])),
        hint="Loosen or remove one of them, or widen a range. Until then, every check would pass for nothing.",
    )
    return False, [finding]


def _unused(model: Model, assumptions: list[Requirement]) -> Iterator[Finding]:
    for written, _ in assumptions:
        if model.design.owns(written.at) and model.resolve(written.expr) is None:
            message = f"the assumption `{written.text}` narrows nothing, as it reads a quantity with no formula or code"
            yield Finding(Kind.UNCHECKED, Severity.NOTE, "", message, (Side("assumption", written.at),))


def quoted(assumptions: Sequence[Requirement]) -> str:
    return ", ".join(f"`{each.written.text}`" for each in assumptions)


def smallest_clash(assumptions: list[Requirement], *also: Expr) -> list[Requirement]:
    return smallest_set(assumptions, lambda some: is_unsat(all_of(all_possible(some), *also)))


def assumption_sides(model: Model, core: Sequence[Requirement]) -> Iterator[Side]:
    return (side(model, "assumption", each.written.at, each.written.expr) for each in core)
