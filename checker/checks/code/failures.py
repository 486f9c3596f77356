"""`undefined` in code: it divides by zero, raises or gives no value for an allowed input."""

from dataclasses import replace

from checker.checks.compare.provenance import fed_by
from checker.checks.computation import computation
from checker.checks.evidence import side, undecided
from checker.checks.undecided_searches import note_if_undecided
from checker.design.claims import Failure, Reading
from checker.design.findings import Finding, Kind, Report, Severity, Side
from checker.design.model import Model
from checker.design.witness import complete
from checker.prover.portfolio import find
from checker.prover.verdict import Verdict
from checker.terms.definedness import defined
from checker.terms.domain import Point
from checker.terms.expr import FALSE, Expr, all_of, any_of, negate
from checker.terms.location import Location
from checker.terms.walk import operands, postorder


def check_failures(model: Model, reading: Reading, report: Report) -> None:
    region = all_of(model.allowed, reading.applies)
    values = [value for name in reading.entry.gives if (value := _formula(model, name)) is not None]
    formulas_hold = all_of(*map(defined, values))
    for failure, condition in _by_site(reading):
        if any(finding.kind is Kind.UNDEFINED and finding.sides[0].at == failure.at for finding in report.findings):
            continue
        fails = all_of(region, condition)
        outcome = find(fails)
        note_if_undecided(model, outcome, reading.entry.gives, reading)
        if outcome.verdict is Verdict.UNKNOWN:
            report.findings.append(undecided("", failure.at, f"whether the code {failure.reason} here"))
        if outcome.witness is None:
            continue
        witness = find(all_of(fails, formulas_hold)).witness
        if witness is None and _join_formulas_finding(model, reading, failure, report):
            continue
        report.findings.append(_finding(model, reading, failure, complete(model, witness or outcome.witness, fails)))


def _formula(model: Model, name: str) -> Expr | None:
    return model.value(name) if model.design.names[name].formula else None


def _by_site(reading: Reading) -> list[tuple[Failure, Expr]]:
    """Each line that can fail, with the inputs for which it is the first to."""
    sites: dict[Location, tuple[Failure, Expr]] = {}
    earlier = FALSE
    for failure in reading.failures:
        first, condition = sites.get(failure.at, (failure, FALSE))
        sites[failure.at] = first, any_of(condition, all_of(negate(earlier), failure.condition))
        earlier = any_of(earlier, failure.condition)
    return list(sites.values())


def _join_formulas_finding(model: Model, reading: Reading, failure: Failure, report: Report) -> bool:
    """Code that fails only where its formula does shares that finding."""
    related = {used for name in reading.entry.gives for used in (name, *model.graph.rests_on(name))}
    for place, finding in enumerate(report.findings):
        if finding.kind in (Kind.UNDEFINED, Kind.GAP) and finding.subject in related:
            report.findings[place] = replace(finding, sides=(*finding.sides, Side("code", failure.at)))
            return True
    return False


def _finding(model: Model, reading: Reading, failure: Failure, point: Point) -> Finding:
    subject, *others = values_lost(model, reading, failure)
    culprit = failure.culprit
    first, cause = Side("code", failure.at), ""
    if culprit is not None and culprit.op.is_division:
        first = side(model, "code", failure.at, culprit)
        cause = f"the divisor `{side(model, 'code', failure.at, culprit.args[1]).formula}` is 0"
    return Finding(
        Kind.UNDEFINED,
        Severity.ERROR,
        subject,
        f"the code {failure.reason} for an allowed input, so `{subject}` has no value",
        (first, Side("call", reading.entry.at, computation=computation(model, failure.condition))),
        cause=cause,
        hint="Handle this input in the code, or rule it out with `assume` or the entry's `when`.",
        witness=point,
        affects=tuple(dict.fromkeys([*others, *fed_by(model, subject)])),
    )


def values_lost(model: Model, reading: Reading, failure: Failure) -> list[str]:
    """The wanted names that a failure leaves with no value. First comes the one that it feeds most directly, or the
    result.
    """

    def nearness(name: str) -> tuple[int, int]:
        claim = reading.claims.get(name)
        parts = set(postorder(claim.value, children=operands)) if claim and failure.culprit else set()
        if failure.culprit in parts:
            return 0, len(parts)
        is_result = reading.entry.gives[name].text.startswith("result")
        return 1 if is_result else 2, model.graph.position[name]

    return sorted(reading.entry.gives, key=nearness)
