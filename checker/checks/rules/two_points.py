"""Check `independent_of`, `increasing_in` and `decreasing_in`, which compare any two points along an input."""

from checker.checks.rules.question import Answer, Counterexample, Question
from checker.design.declarations import RuleKind
from checker.design.tolerance import agree
from checker.design.witness import complete
from checker.discontinuities.wording import change, span
from checker.prover.monotone import prove_monotone
from checker.prover.pairs import primed, split_witness
from checker.prover.portfolio import prove
from checker.prover.verdict import Outcome
from checker.terms.conditions import is_met
from checker.terms.definedness import defined
from checker.terms.evaluate import value_at
from checker.terms.expr import Expr, Op, all_of, any_of, apply
from checker.terms.facts import Sort, sort_of
from checker.terms.walk import substitute


def _copies(question: Question, names: tuple[str, ...]) -> dict[str, Expr]:
    return {name: primed(question.model.inputs[name]) for name in names}


def two_points(question: Question, *names: str) -> Expr:
    """Where the rule applies both to the inputs and to their primed copies. A single number's copy is the higher."""
    inputs, copies = question.model.inputs, _copies(question, names)
    applies = all_of(is_met(question.given), defined(question.value))
    is_ordered = len(names) == 1 and sort_of(inputs[names[0]]) is not Sort.TEXT
    apart = any_of(*(apply(Op.LT if is_ordered else Op.NE, inputs[name], copy) for name, copy in copies.items()))
    return all_of(apart, applies, substitute(applies, copies))


def check_independent(question: Question, *names: str) -> Answer:
    there = substitute(question.value, _copies(question, names))
    claim = agree(question.value, there, question.rule.within, question.subject)
    return _answer(question, names, prove(claim, two_points(question, *names)), "changes")


def check_monotone(question: Question, name: str) -> Answer:
    rising = question.rule.kind is RuleKind.INCREASING_IN
    outcome = prove_monotone(question.value, question.model.inputs[name], rising, question.given)
    return _answer(question, (name,), outcome, "falls" if rising else "rises")


def _answer(question: Question, names: tuple[str, ...], outcome: Outcome, verb: str) -> Answer:
    if outcome.witness is None:
        return Answer(outcome)
    model, value, subject = question.model, question.value, question.subject
    moved = (*(model.inputs[name] for name in names), *_copies(question, names).values())
    points = split_witness(complete(model, outcome.witness, value, question.given, *moved))
    before, after = (value_at(value, point) for point in points)
    differing = [name for name in names if points[0][name] != points[1][name]]
    spans = ", ".join(span(model, name, *points) for name in differing)
    message = f"`{subject.name}` {verb} {change(before, after, subject)} {spans}"
    return Answer(outcome, Counterexample(message, *points, along=differing[0], curves={subject.name: value}))
