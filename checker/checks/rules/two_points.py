"""`independent_of`, `increasing_in` and `decreasing_in`: any two points that differ in one input."""

from checker.checks.conditions import is_met
from checker.checks.evidence import complete
from checker.checks.jumps.explanation import change, span
from checker.checks.rules.question import Answer, Failure, Question
from checker.checks.tolerance import agree
from checker.design.declarations import RuleKind
from checker.prover.ladder import prove
from checker.prover.monotone import prove_monotone
from checker.prover.pairs import primed, split_witness
from checker.prover.verdict import Outcome
from checker.terms.evaluate import value_at
from checker.terms.expr import Expr, Op, all_of, apply
from checker.terms.facts import Sort, sort_of
from checker.terms.hazards import defined
from checker.terms.walk import substitute


def two_points(question: Question, name: str) -> Expr:
    """Where the rule applies both to the input and to its primed copy, which is another value and not a lower one."""
    along = question.model.inputs[name]
    other = primed(along)
    applies = all_of(is_met(question.given), defined(question.value))
    apart = apply(Op.NE if sort_of(along) is Sort.TEXT else Op.LT, along, other)
    return all_of(apart, applies, substitute(applies, {name: other}))


def check_independent(question: Question, name: str) -> Answer:
    value = question.value
    there = substitute(value, {name: primed(question.model.inputs[name])})
    outcome = prove(agree(value, there, question.rule.within, question.subject.unit), two_points(question, name))
    return _answer(question, name, outcome, "changes")


def check_monotone(question: Question, name: str) -> Answer:
    rising = question.rule.kind is RuleKind.INCREASING_IN
    outcome = prove_monotone(question.value, question.model.inputs[name], rising, question.given)
    return _answer(question, name, outcome, "falls" if rising else "rises")


def _answer(question: Question, name: str, outcome: Outcome, verb: str) -> Answer:
    if outcome.witness is None:
        return Answer(outcome)
    model, value, subject = question.model, question.value, question.subject
    along = model.inputs[name]
    points = split_witness(complete(model, outcome.witness, value, question.given, along, primed(along)))
    before, after = (value_at(value, point) for point in points)
    message = f"`{subject.name}` {verb} {change(before, after, subject)} {span(model, name, *points)}"
    return Answer(outcome, Failure(message, *points, along=name, curves={subject.name: value}))
