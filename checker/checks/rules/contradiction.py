"""`conflict`: rules cannot hold together, so no formula or code could meet them all."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import islice, product
from typing import NamedTuple

from checker.checks.evidence import side
from checker.checks.origins import without_repeats
from checker.checks.structure.conflict import assumptions_in, not_false
from checker.checks.structure.free_quantities import free_variables
from checker.checks.structure.unsat_core import smallest_set
from checker.design.declarations import Condition, Rule, RuleKind
from checker.design.findings import Finding, Kind, Severity, Side
from checker.design.model import Model, Valuation
from checker.design.witness import complete
from checker.prover.portfolio import find, is_unsat
from checker.terms.conditions import is_met
from checker.terms.domain import Point
from checker.terms.expr import TRUE, Expr, all_of, any_of, literal, negate
from checker.terms.walk import postorder, substitute, written_inputs

MAX_GUESSES = 48
MAX_ROUNDS = 6
_HAIR = Fraction(1, 2**20)


class _Member(NamedTuple):
    """A rule, or else an assumption, with the condition under which it is not broken."""

    rule: Rule | None
    written: Condition
    kept: Expr


def contradictions(model: Model, failed: Sequence[Rule]) -> Iterator[tuple[list[Rule], Finding]]:
    """Each conflict among the `holds` rules that are not proved, with the rules in it.

    A rule that fails by itself, on values that it has, is a violation, and takes no part.
    """
    free = free_variables(model)
    scope = Valuation(model, free)
    assumed = [_Member(None, *each) for each in assumptions_in(model, scope)]
    rules = [member for rule in failed if (member := _member(scope, rule))]
    is_open = {member: not free.keys().isdisjoint(written_inputs(member.kept)) for member in rules}
    rules = [member for member in rules if is_open[member] or not _clash([*assumed, member])]
    while rules:
        point = None
        members = [*assumed, *rules]
        if not _clash(members):
            members = [*assumed, *filter(is_open.__getitem__, rules)]
            if len(members) == len(assumed) or (point := _hopeless_input(model, members, free)) is None:
                return
        core = smallest_set(members, partial(_clash, point=point))
        involved = [member.rule for member in core if member.rule]
        if not involved:
            return
        yield involved, _finding(model, core, involved, point)
        rules = [member for member in rules if member not in core]


def _member(scope: Valuation, rule: Rule) -> _Member | None:
    if rule.kind is not RuleKind.HOLDS or rule.condition is None:
        return None
    claim = scope.resolve(any_of(negate(rule.when.expr if rule.when else TRUE), rule.condition.expr))
    return _Member(rule, rule.condition, not_false(claim)) if claim else None


def _kept(members: Sequence[_Member]) -> Expr:
    return all_of(*(member.kept for member in members))


def _clash(members: Sequence[_Member], point: Point | None = None) -> bool:
    return is_unsat(substitute(_kept(members), point or {}))


def _hopeless_input(model: Model, members: list[_Member], free: dict[str, Expr]) -> Point | None:
    """An allowed input for which no values of the free quantities keep every rule.

    The search looks for an input that defeats each guess at those values. The prover then has the last word on it.
    """
    kept = _kept(members)
    free = {name: node for name, node in free.items() if name in written_inputs(kept)}
    choices = product(*(_guesses(kept, node, free) for node in free.values()))
    guesses = [dict(zip(free, choice, strict=True)) for choice in islice(choices, MAX_GUESSES)]
    for _ in range(MAX_ROUNDS):
        defeats = all_of(model.allowed, *(negate(is_met(substitute(kept, guess))) for guess in guesses))
        if (witness := find(defeats).witness) is None:
            return None
        point = {name: value for name, value in complete(model, witness, kept).items() if name not in free}
        outcome = find(substitute(kept, point))
        if outcome.witness is None:
            return point if outcome.proved else None
        values = complete(model, outcome.witness, *free.values())
        guesses.append({name: literal(values[name]) for name in free})
    return None


def _guesses(kept: Expr, node: Expr, free: dict[str, Expr]) -> list[Expr]:
    """The values at which a comparison turns, if it is linear in the quantity, and those just beside them."""
    name, domain = node.data
    if domain.values is not None:
        return list(map(literal, domain.values))
    roots = []
    for test in postorder(kept):
        if test.op.is_comparison and free.keys() & written_inputs(test) == {name}:
            at_zero, at_one = (substitute(test.args[0] - test.args[1], {name: value}) for value in (0, 1))
            roots.append(at_zero / (at_zero - at_one))
    return [*roots, *(root + hair for root in roots for hair in (_HAIR, -_HAIR))] or [literal(0)]


def _finding(model: Model, core: list[_Member], rules: list[Rule], point: Point | None) -> Finding:
    sides: list[Side] = []
    for member in reversed(core):
        sides.append(side(model, "rule" if member.rule else "assumption", member.written.at, member.written.expr))
        if member.rule:
            sides.append(Side("rule", member.rule.at))
    names = [f"`{member.rule.name if member.rule else member.written.text}`" for member in core]
    listed = " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
    return Finding(
        Kind.CONFLICT,
        Severity.ERROR if any(rule.severity is Severity.ERROR for rule in rules) else Severity.WARNING,
        "",
        f"{listed} cannot hold{' together' if len(core) > 1 else ''} {'for this input' if point else 'for any input'}",
        without_repeats(*sides),
        hint="Loosen or remove one of them, or give it a `when`.",
        witness=point,
    )
