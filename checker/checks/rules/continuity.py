"""Check `continuous_in`, `smooth_in` and `jumps_at`, the rules that compare neighbouring points."""

from checker.checks.jumps import explanation
from checker.checks.rules.constraints import declared_jumps, smooth, undeclared_jumps
from checker.checks.rules.question import Answer, Counterexample, Question, nothing_to_check
from checker.design.declarations import RuleKind
from checker.design.tolerance import applies_to
from checker.design.witness import complete
from checker.discontinuities.branches import branches_in_loop
from checker.discontinuities.crossings import Crossing
from checker.discontinuities.search import first_jump, is_certain
from checker.discontinuities.wording import by, change, span
from checker.prover.verdict import PROVED, UNKNOWN, Outcome, Verdict, weakest
from checker.terms.conditions import is_met
from checker.terms.definedness import defined
from checker.terms.domain import Point
from checker.terms.evaluate import value_at
from checker.terms.expr import TRUE, Expr, all_of, any_of, negate
from checker.terms.printing.text import show

_MOVED = "If the boundary has moved, put the new one under `jumps_at`. If the jump is gone, remove the rule."


def neighbours(question: Question, name: str) -> Expr:
    """Where the rule applies at a point and at the next one along the input."""
    crossings = question.crossings
    steps = crossings.steps(name) if question.rule.kind is RuleKind.SMOOTH_IN else crossings.along(name)
    return any_of(*(_applies(question, step) for step in steps))


def _applies(question: Question, crossing: Crossing) -> Expr:
    return all_of(crossing.inside, crossing.at_both(all_of(is_met(question.given), defined(question.value))))


def check_continuous(question: Question, name: str) -> Answer:
    model, subject = question.model, question.subject
    found = undeclared_jumps(question).prove_continuous(name, question.given)
    if (jump := found.jump) is None:
        if branches_in_loop(question.value, name):
            # No gap can be measured there, so the value is known to be continuous only if it hardly changes at all.
            steady = check_smooth(question, name)
            return Answer(weakest(found.outcome, UNKNOWN if steady.failure else steady.outcome))
        return Answer(found.outcome)
    failure = Counterexample(
        f"`{subject.name}` jumps {explanation.extent(jump, subject)} along {name}",
        jump.point,
        jump.next_point,
        along=name,
        cause=explanation.cause(model, jump, jump.branches, subject) + _allowance(question),
        sides=tuple(explanation.branch_sides(model, jump.branches)),
        curves={subject.name: question.value},
    )
    return Answer(found.outcome, failure)


def check_smooth(question: Question, name: str) -> Answer:
    outcomes = []
    for step in question.crossings.steps(name):
        if (answer := _check_step(question, step)).failure:
            return answer
        outcomes.append(answer.outcome)
    return Answer(weakest(*outcomes))


def _check_step(question: Question, step: Crossing) -> Answer:
    model, value, subject, name = question.model, question.value, question.subject, step.name
    constraint = smooth(question, step)
    outcome = constraint.prove()
    if outcome.witness is None:
        return Answer(outcome)
    pair = complete(model, outcome.witness, value, constraint.premise, step.inside, step.along)
    point, following = step.this_point(pair), step.next_point(pair)
    before, after = value_at(value, point), value_at(value, following)
    failure = Counterexample(
        f"`{subject.name}` steps {change(before, after, subject)} along {name}",
        point,
        following,
        along=name,
        cause=f"it changes{by(before, after)} {span(model, name, point, following)}" + _allowance(question),
        curves={subject.name: value},
    )
    return Answer(outcome, failure)


def _allowance(question: Question) -> str:
    within = question.rule.within
    return (
        f", and the rule allows {within.text}"
        if within and within.amount and applies_to(within, question.subject)
        else ""
    )


def check_declared_jump(question: Question) -> Answer:
    """The rule claims that a jump exists, so finding one proves it, and proving that there is none refutes it."""
    crossings, boundary = question.crossings, question.condition
    search = declared_jumps(question)
    across = crossings.across(boundary)
    found = first_jump(search.along(name) for name in dict.fromkeys(crossing.name for crossing in across))
    if found.jump:
        return Answer(PROVED if is_certain(question.value, found.jump) else Outcome(Verdict.TESTED, points=2))
    if not found.outcome.proved:
        return Answer(found.outcome)
    if any(branches_in_loop(question.value, crossing.name) for crossing in across):
        return Answer(UNKNOWN)
    for crossing in across:
        flips = all_of(crossing.changes(boundary), _applies(question, crossing))
        if (witness := crossing.prove(negate(flips), TRUE).witness) is not None:
            return _absent(question, crossing, complete(question.model, witness, flips, question.value))
    if question.reading:
        return nothing_to_check(f"`{show(boundary)}` does not flip where the code applies")
    message = f"`{question.subject.name}` has no jump at `{show(boundary)}`"
    cause = "the condition never flips between neighbouring values of an input that is declared by `range`"
    return Answer(Outcome(Verdict.REFUTED), Counterexample(message, cause=cause, hint=_MOVED))


def _absent(question: Question, crossing: Crossing, pair: Point) -> Answer:
    subject, point, following = question.subject, crossing.this_point(pair), crossing.next_point(pair)
    failure = Counterexample(
        f"`{subject.name}` has no jump where `{show(question.condition)}` flips",
        point,
        following,
        along=crossing.name,
        cause="no branch opens a gap there, at this flip or at any other",
        hint=_MOVED,
        curves={subject.name: question.value},
    )
    return Answer(Outcome(Verdict.REFUTED, point), failure)
