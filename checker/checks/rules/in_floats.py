"""Rules on code whose floats may round."""

from dataclasses import replace

from checker.checks.rounding import are_close, rounding
from checker.checks.rules.question import Counterexample
from checker.design.claims import Reading
from checker.design.declarations import Rule
from checker.design.findings import Finding, Severity, Side
from checker.design.graph import RuleKey
from checker.design.model import Model
from checker.design.witness import complete
from checker.readers.code.idle_rounding import may_differ
from checker.terms.evaluate import value_at
from checker.terms.expr import Op, apply


def rounded_values(model: Model, rule: Rule) -> list[tuple[str, Reading, Reading]]:
    """What the rule rests on that rounding may change: each name, with its reading and the twin of that."""
    twins = [(reading, reading.ieee) for reading in model.readings if reading.ieee]
    needed = sorted(model.graph.rests_on(RuleKey(rule.name)), key=model.graph.position.__getitem__) if twins else []
    return [
        (name, reading, ieee)
        for name in needed
        for reading, ieee in twins
        if name in reading.claims and may_differ(name, reading, ieee)
    ]


def broken_by_rounding(model: Model, rule: Rule, source: Reading | None, failure: Counterexample) -> Finding | None:
    """For a rule that holds in exact arithmetic and fails in floats. None if no one value shows why."""
    own_first = sorted(rounded_values(model, rule), key=lambda it: it[2] is not source)
    for name, reading, ieee in own_first:
        claim, values = reading.claims[name], (ieee.claims[name].value, reading.claims[name].value)
        for point in (complete(model, it, *values) for it in (failure.point, failure.next_point) if it is not None):
            if value_at(apply(Op.NE, *values), point):
                is_slight = value_at(are_close(*values), point) and rule.severity is Severity.ERROR
                severity = Severity.WARNING if is_slight else rule.severity
                finding = rounding(model, name, claim.at, values, point, Side("rule", rule.at), severity)
                message = f"{finding.message}, so `{rule.name}` fails: {failure.message}"
                return replace(finding, message=message, affects=tuple(dict.fromkeys((*finding.affects, rule.name))))
    return None
