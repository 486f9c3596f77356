"""Run the check for a rule's kind on the formulas or on one piece of code. A proof over no input does not count."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from checker.checks.rules.constraints import moving_together, two_points
from checker.checks.rules.continuity import check_continuous, check_declared_jump, check_smooth, neighbours
from checker.checks.rules.holds import check_holds
from checker.checks.rules.question import Answer, Question, nothing_to_check
from checker.checks.rules.two_points import check_independent, check_monotone
from checker.design.declarations import RuleKind
from checker.prover.portfolio import find, is_proved, surely
from checker.prover.verdict import PROVED, UNKNOWN, weakest
from checker.terms.conditions import is_met, plainly_equal
from checker.terms.definedness import defined
from checker.terms.expr import Expr, ExpressionError, Op, all_of, apply, guard


class _Along(NamedTuple):
    """A kind of rule about one input: its check, and the points that it compares."""

    check: Callable[..., Answer]
    points: Callable[..., Expr]
    lacking: str


NO_INPUT = "what it reads has no value at any input to which it applies"
_NO_PAIR = "no two allowed points differ only in {}"
_NO_NEIGHBOURS = "no two allowed points are neighbours in {}"
_ALONG = {
    RuleKind.INDEPENDENT_OF: _Along(check_independent, two_points, _NO_PAIR),
    RuleKind.INCREASING_IN: _Along(check_monotone, two_points, _NO_PAIR),
    RuleKind.DECREASING_IN: _Along(check_monotone, two_points, _NO_PAIR),
    RuleKind.CONTINUOUS_IN: _Along(check_continuous, neighbours, _NO_NEIGHBOURS),
    RuleKind.SMOOTH_IN: _Along(check_smooth, neighbours, _NO_NEIGHBOURS),
}


def ask(question: Question, proved: Question | None = None) -> Answer:
    """Decide the question. `proved` is the same rule on a source for which it holds, whose proof serves for equal
    values.
    """
    try:
        return _ask(question, proved)
    except ExpressionError:
        return Answer(UNKNOWN)


def _parts(question: Question) -> tuple[Expr, ...]:
    return question.when, question.value, question.condition


def _follows_from(proved: Question, question: Question) -> bool:
    if not all(map(plainly_equal, _parts(proved), _parts(question))):
        return False
    return surely(all_of(*map(defined, _parts(proved))), all_of(question.given, *map(defined, _parts(question))))


def _declared_jump(question: Question, proved: Question | None) -> Answer:
    """Code that equals the formula has its jump, even if it makes the step with no branch."""
    answer = check_declared_jump(question)
    if answer.failure and proved and is_proved(apply(Op.EQ, question.value, proved.value), question.given):
        return check_declared_jump(replace(question, value=guard(proved.value, defined(question.value))))
    return answer


def _ask(question: Question, proved: Question | None) -> Answer:
    rule = question.rule
    somewhere = find(all_of(is_met(question.given), defined(question.value), defined(question.condition)))
    if somewhere.proved:
        return nothing_to_check(NO_INPUT)
    if rule.kind is RuleKind.JUMPS_AT:
        return _declared_jump(question, proved)
    # Equal values may be reached by other branches, and a jump is a matter of those.
    is_known = proved is not None and rule.kind is not RuleKind.CONTINUOUS_IN and _follows_from(proved, question)
    if rule.kind is RuleKind.HOLDS:
        answer = Answer(PROVED) if is_known else check_holds(question)
        return Answer(UNKNOWN) if answer.outcome.proved and not somewhere.refuted else answer
    kind, outcomes = _ALONG[rule.kind], []
    for names in moving_together(rule):
        points = find(kind.points(question, *names))
        if points.proved:
            continue
        answer = Answer(PROVED) if is_known else kind.check(question, *names)
        if answer.failure:
            return answer
        outcomes.append(UNKNOWN if answer.outcome.proved and not points.refuted else answer.outcome)
    return Answer(weakest(*outcomes)) if outcomes else nothing_to_check(kind.lacking.format(" or ".join(rule.along)))
