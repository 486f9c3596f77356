"""`gap` and `overlap`: no case of a quantity applies, or two apply and disagree.

Cases have no order, so neither the first nor the last one settles such an input.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from checker.checks.evidence import side, undecided
from checker.checks.structure.unmet import Whens
from checker.checks.undecided_searches import note_if_undecided
from checker.design.declarations import Case, Condition, Name
from checker.design.findings import Finding, Kind, Severity, Side
from checker.design.model import Model
from checker.design.witness import complete, format_value
from checker.prover.portfolio import prove
from checker.prover.verdict import Verdict
from checker.terms.conditions import is_met, met_at
from checker.terms.domain import Point
from checker.terms.evaluate import value_at
from checker.terms.expr import Expr, Op, all_of, any_of, apply, negate
from checker.terms.printing.text import show
from checker.terms.walk import postorder


class _Case(NamedTuple):
    """A case with a `when`, over the inputs."""

    written: Case
    when: Condition
    test: Expr
    value: Expr


def check_cases(model: Model, whens: Whens) -> Iterator[Finding]:
    given = whens.given
    for name in model.graph.order:
        declared = model.design.names[name]
        if not declared.cases or not model.design.owns(declared.at) or name in model.design.ill_typed:
            continue
        cases = list(_resolved(model, declared))
        gaps = list(_gap(model, declared, cases, given)) if len(cases) == len(declared.cases) else []
        yield from gaps
        yield from _overlap(model, declared, cases, given)
        # A case that never applies beside a gap is the same slip: its inputs are those that have no case.
        if not any(finding.kind is Kind.GAP for finding in gaps):
            for case in cases:
                yield from whens.check(name, case.when, f"this case of `{name}` never applies")


def _resolved(model: Model, declared: Name) -> Iterator[_Case]:
    for case in declared.cases:
        if case.when and (test := model.resolve(case.when.expr)) and (value := model.resolve(case.then)):
            yield _Case(case, case.when, test, value)


def _gap(model: Model, declared: Name, cases: list[_Case], given: Expr) -> Iterator[Finding]:
    name, covered = declared.name, any_of(*(case.test for case in cases))
    outcome = prove(covered, given)
    note_if_undecided(model, outcome, [name])
    if outcome.verdict is Verdict.UNKNOWN:
        yield undecided(name, declared.at, f"whether some case of `{name}` applies to every input")
    if outcome.witness is not None:
        point = complete(model, outcome.witness, covered)
        misses = {case: _misses(case.test, point) for case in cases}
        nearest = sorted(
            cases, key=lambda case: (len(misses[case]), not any(_is_tie(it, point) for it in misses[case]))
        )
        ties = [f"`{show(misses[case][0])}`" for case in nearest[:2] if all(_is_tie(it, point) for it in misses[case])]
        yield Finding(
            Kind.GAP,
            Severity.ERROR,
            name,
            f"no case of `{name}` applies",
            (*(side(model, "case", case.when.at, case.test) for case in nearest), Side("quantity", declared.at)),
            cause=f"the two sides of {' and of '.join(ties)} are equal here" if ties else "",
            hint="Widen a condition, add a case, or end the cases with `otherwise`.",
            witness=point,
            affects=tuple(model.graph.affects(name)),
        )


def _misses(test: Expr, point: Point) -> list[Expr]:
    """The parts of a false condition that are false."""
    parts = postorder(test, children=lambda node: node.args if node.op is Op.AND else ())
    return [part for part in parts if part.op is not Op.AND and not met_at(part, point)]


def _is_tie(test: Expr, point: Point) -> bool:
    return test.op in (Op.LT, Op.GT) and met_at(apply(Op.EQ, *test.args), point)


def _overlap(model: Model, declared: Name, cases: list[_Case], given: Expr) -> Iterator[Finding]:
    """The first pair that disagrees: one wrong condition often overlaps several."""
    name, unchecked = declared.name, []
    for one, other in combinations(cases, 2):
        disagree = all_of(is_met(one.test), is_met(other.test), apply(Op.NE, one.value, other.value))
        outcome = prove(negate(disagree), given)
        note_if_undecided(model, outcome, [name])
        if outcome.witness is not None:
            yield _overlap_finding(model, declared, (other, one), complete(model, outcome.witness, disagree))
            return
        if outcome.verdict is Verdict.UNKNOWN:
            unchecked.append(undecided(name, other.when.at, f"whether two cases of `{name}` overlap and disagree"))
    yield from unchecked[:1]


def _overlap_finding(model: Model, declared: Name, pair: tuple[_Case, _Case], point: Point) -> Finding:
    name, sides = declared.name, []
    for case in pair:
        sides.append(side(model, "case", case.when.at, case.test))
        sides.append(side(model, "gives", case.written.then.at or case.written.at, case.value, name=name, point=point))
    later, earlier = (format_value(value_at(case.value, point), declared) for case in pair)
    return Finding(
        Kind.OVERLAP,
        Severity.ERROR,
        name,
        f"two cases of `{name}` apply, and give {earlier} and {later}",
        (*sides, Side("quantity", declared.at)),
        cause=f"`{pair[1].when.text}` and `{pair[0].when.text}` both hold",
        hint="Narrow one of the conditions: cases have no order.",
        witness=point,
        affects=tuple(model.graph.affects(name)),
    )
