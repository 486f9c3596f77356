"""Check the other direction of "if and only if": where the condition is false, the statement must be false too."""

from checker.checks.documents.claims import StatementGoal, are_incomparable, decided, inequality_readings
from checker.checks.documents.judgement import FaultKind, Judgement
from checker.prover.portfolio import is_unsat, prove
from checker.readers.prose.statement import Form
from checker.terms.expr import Expr, Op, all_of, any_of, apply, negate


def judge_converse(case: StatementGoal, allowed: Expr) -> Judgement:
    """Judge a converse. The case's `given` is the negation of the written condition."""
    link = case.statement.links[0]
    if case.statement.form is Form.INEQUALITY:
        readings = inequality_readings(case)[:1]
    else:
        pairs = case.target.pairs(link.term.expr, link.term.unit, case.scope)
        readings = [apply(Op.EQ, *pair) for pair in pairs if not are_incomparable(*pair)]
    if not readings:
        return Judgement(FaultKind.UNCLEAR, link.term, reason="a name in it has no value")
    holds = any_of(*readings)
    if is_unsat(all_of(allowed, holds)):
        return Judgement(FaultKind.UNCHECKABLE, link.term, reason="it holds exactly for no allowed input")
    outcome = prove(negate(holds), all_of(case.given, *case.assumed_settings().values()))
    if outcome.witness is None:
        return decided(outcome, link)
    return Judgement(FaultKind.FAILS, link.term, outcome, negate(holds), case.target.value, case.given)
