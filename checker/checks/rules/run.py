"""Check each rule on the formulas, and again on each code entry that gives a name that it depends on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from checker.checks.evidence import side, undecided
from checker.checks.rules.ask import NO_INPUT, ask
from checker.checks.rules.contradiction import contradictions
from checker.checks.rules.in_floats import broken_by_rounding, rounded_values
from checker.checks.rules.question import ABOUT_BRANCHES, Answer, Question, question_of
from checker.checks.rules.violation import violation
from checker.checks.structure.free_quantities import without_source
from checker.design.claims import Reading
from checker.design.declarations import Rule
from checker.design.findings import Check, Finding, Kind, Report, Severity, Side
from checker.design.graph import RuleKey
from checker.design.model import Model
from checker.discontinuities.crossings import Crossings
from checker.prover.portfolio import is_unsat
from checker.prover.verdict import UNKNOWN, Outcome, Verdict
from checker.terms.conditions import is_met
from checker.terms.expr import TRUE, all_of
from checker.terms.location import Location


@dataclass(frozen=True)
class _Result:
    """`question` is None if a name in the rule has no value in this source. `rounding` is what explains a failure."""

    reading: Reading | None
    question: Question | None
    answer: Answer
    rounding: Finding | None = None


def check_rules(model: Model) -> Report:
    checker = _Checker(model)
    results = {rule.name: checker.results(rule) for rule in model.design.rules}
    in_floats = _Checker(model.in_ieee)
    for rule in model.design.rules:
        if rounded_values(model, rule):
            both = zip(results[rule.name], in_floats.results(rule), strict=True)
            results[rule.name] = [_with_rounding(model, rule, *pair) for pair in both]
    unproved = [
        rule
        for rule in model.design.rules
        if rule.name not in model.design.ill_typed_rules and not results[rule.name][0].answer.outcome.proved
    ]
    conflicts = list(contradictions(model, unproved)) if unproved else []
    in_conflict = {rule.name for rules, _ in conflicts for rule in rules}
    report = Report([finding for _, finding in conflicts])
    for rule in model.design.rules:
        report.checks += _rows(model, rule, results[rule.name])
        if rule.name not in in_conflict:
            report.findings += _findings(model, rule, results[rule.name])
    return report


def _with_rounding(model: Model, rule: Rule, exact: _Result, in_floats: _Result) -> _Result:
    """What the code does in floats decides. The exact result tells whether rounding is to blame."""
    failure = in_floats.answer.failure
    if failure and not exact.answer.failure:
        return replace(in_floats, rounding=broken_by_rounding(model, rule, in_floats.reading, failure))
    if exact.answer.outcome.proved and in_floats.answer.outcome.verdict is Verdict.UNKNOWN:
        return replace(exact, answer=Answer(Outcome(Verdict.TESTED)))
    return in_floats


class _Checker:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._crossings = Crossings(model)
        self._scope = cache(lambda place, restated: model.scope_of(model.readings[place], restated=restated))

    def results(self, rule: Rule) -> list[_Result]:
        """That of the formulas comes first."""
        model = self._model
        results = [self._result(rule)]
        proved = results[0].question if results[0].answer.outcome.proved else None
        needed = set(model.graph.rests_on(RuleKey(rule.name))) if model.readings else set()
        for place, reading in enumerate(model.readings):
            if not needed.isdisjoint(reading.entry.gives):
                results.append(self._result(rule, place, proved))
        return results

    def _result(self, rule: Rule, place: int | None = None, proved: Question | None = None) -> _Result:
        """`place` is that of a reading, or None for the formulas."""
        model = self._model
        reading = None if place is None else model.readings[place]
        scope = model if place is None else self._scope(place, False)
        # What is proved equal to a formula is easier as that formula, unless its own branches are in question.
        easier = scope if place is None or rule.kind in ABOUT_BRANCHES else self._scope(place, True)
        question = question_of(rule, self._crossings, scope, reading, easier)
        return _Result(reading, question, ask(question, proved) if question else Answer(UNKNOWN))


def _rows(model: Model, rule: Rule, results: list[_Result]) -> Iterator[Check]:
    """Code that applies to none of the rule's inputs has no row."""
    needed, against = model.graph.rests_on(RuleKey(rule.name)), model.design.path
    for result in results:
        reading, outcome = result.reading, result.answer.outcome
        if reading is None:
            yield Check(
                rule.name, rule.at, against, outcome.verdict, points=outcome.points, assumes=model.assumes(needed)
            )
        elif not result.answer.vacuous:
            names = [name for name in needed if name in reading.claims]
            claims = [reading.claims[name] for name in names]
            line = next((claim.at.line for claim in reversed(claims) if claim.at.path == reading.entry.file), 1)
            at = Location(reading.entry.file, line)
            applies = all_of(reading.applies, *(claim.assigned for claim in claims))
            condition = "" if applies is TRUE else side(model, "", at, applies).formula
            assumes = model.assumes(needed, reading)
            yield Check(rule.name, at, against, outcome.verdict, condition, outcome.points, assumes=assumes)


def _findings(model: Model, rule: Rule, results: list[_Result]) -> Iterator[Finding]:
    yield from (result.rounding for result in results if result.rounding)
    asked = [(result.question, result.answer) for result in results if result.question and not result.rounding]
    if failures := [(question, answer.failure) for question, answer in asked if answer.failure]:
        yield violation(failures)
    elif any(answer.outcome.verdict is Verdict.UNKNOWN and not answer.vacuous for _, answer in asked):
        yield undecided(rule.name, rule.at, f"whether the rule `{rule.name}` holds")
    elif why := _why_unchecked(model, rule, results):
        message = f"the rule `{rule.name}` is not checked: {why}"
        yield Finding(Kind.UNCHECKED, Severity.WARNING, rule.name, message, (Side("rule", rule.at),))


def _why_unchecked(model: Model, rule: Rule, results: list[_Result]) -> str:
    """Empty if it is checked, or if another finding says why not: a cycle, unread code, a `when` that nothing meets."""
    if any(result.question and not result.answer.vacuous for result in results):
        return ""
    question, why = results[0].question, results[0].answer.vacuous
    if question:
        return "" if why == NO_INPUT and is_unsat(is_met(question.given)) else why
    missing = set(without_source(model))
    names = [f"`{name}`" for name in model.graph.rests_on(RuleKey(rule.name)) if name in missing]
    return f"no formula or code gives {', '.join(names)}" if names else ""
