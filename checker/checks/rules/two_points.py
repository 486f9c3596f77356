"""Check `independent_of`, `increasing_in` and `decreasing_in`, which compare any two points along an input."""

from checker.checks.rules.constraints import copies, independent
from checker.checks.rules.question import Answer, Counterexample, Question
from checker.design.declarations import RuleKind
from checker.design.witness import complete
from checker.discontinuities.wording import change, span
from checker.prover.monotone import prove_monotone
from checker.prover.pairs import split_witness
from checker.prover.verdict import Outcome
from checker.terms.evaluate import value_at


def check_independent(question: Question, *names: str) -> Answer:
    return _answer(question, names, independent(question, *names).prove(), "changes")


def check_monotone(question: Question, name: str) -> Answer:
    """Decides the constraint `monotone`, by a tactic that tries rules of composition before the claim itself."""
    rising = question.rule.kind is RuleKind.INCREASING_IN
    outcome = prove_monotone(question.value, question.model.inputs[name], rising, question.given)
    return _answer(question, (name,), outcome, "falls" if rising else "rises")


def _answer(question: Question, names: tuple[str, ...], outcome: Outcome, verb: str) -> Answer:
    if outcome.witness is None:
        return Answer(outcome)
    model, value, subject = question.model, question.value, question.subject
    moved = (*(model.inputs[name] for name in names), *copies(question, names).values())
    points = split_witness(complete(model, outcome.witness, value, question.given, *moved))
    before, after = (value_at(value, point) for point in points)
    differing = [name for name in names if points[0][name] != points[1][name]]
    spans = ", ".join(span(model, name, *points) for name in differing)
    message = f"`{subject.name}` {verb} {change(before, after, subject)} {spans}"
    return Answer(outcome, Counterexample(message, *points, along=differing[0], curves={subject.name: value}))
