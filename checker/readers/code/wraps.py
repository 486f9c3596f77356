"""Take out of a reading the C++ wrap-arounds that provably never happen, which would only hinder every later proof."""

from dataclasses import replace
from functools import cache
from itertools import islice

from checker.design.claims import Reading
from checker.prover.portfolio import surely, verdict_of
from checker.prover.search import Effort
from checker.prover.verdict import Verdict
from checker.terms.branches import reach
from checker.terms.expr import TRUE, Expr, Op, all_of, apply, ite, literal
from checker.terms.loop import free_states
from checker.terms.paths import decided_before, near
from checker.terms.walk import breadth_first, operands, postorder, rewrite

MAX_FULL_PROOFS = 48  # Past this, only the cheap tactics are tried.
_UNDECIDED_COST = 12  # in proofs, since a search that decides nothing spends its whole budget
MAX_QUESTION_SIZE = 3_000  # in operands
MAX_WORK = 150_000  # Past this many operands in all questions, the other wraps stay.


def drop_idle_wraps(reading: Reading, allowed: Expr) -> Reading:
    if reading.ieee:
        reading = replace(reading, ieee=drop_idle_wraps(reading.ieee, allowed))
    claims = reading.claims.values()
    uses = (ite(all_of(reading.returns, claim.assigned), claim.value, literal(0)) for claim in claims)
    nodes = list(postorder(apply(Op.MAX, reading.returns, *uses), children=operands))
    if not any(node.op is Op.WRAP for node in nodes):
        return reading
    evaluated_when = cache(lambda: reach(nodes))
    decided = decided_before(nodes)
    done: dict[Expr, Expr] = {}
    proofs_left, work_left = MAX_FULL_PROOFS, MAX_WORK

    def affordable(question: Expr) -> bool:
        nonlocal work_left
        size = sum(len(part.args) for part in islice(breadth_first(question), MAX_QUESTION_SIZE * (work_left > 0)))
        work_left -= size
        return size < MAX_QUESTION_SIZE and work_left > 0

    def finish(node: Expr, copy: Expr) -> Expr:
        nonlocal proofs_left
        if node.op is not Op.WRAP or free_states(node):  # A loop's own were tried when it was read.
            return copy
        value, width = copy.args[0], node.data
        fits = all_of(apply(Op.GE, value, width.low), apply(Op.LE, value, width.high))
        if not affordable(fits):
            return copy
        if surely(fits, all_of(allowed, reading.applies)):
            return value
        if node not in decided:
            return copy
        nearby = near(node, decided[node])
        if nearby is not TRUE and surely(fits, all_of(allowed, rewrite(nearby, done.get))):
            return value
        if not affordable(evaluated_when()[node]):
            return copy
        given = all_of(allowed, rewrite(evaluated_when()[node], done.get))
        verdict = verdict_of(fits, given, Effort.HUNT if proofs_left > 0 else Effort.QUICK)
        proofs_left -= 1 if verdict in (Verdict.PROVED, Verdict.REFUTED) else _UNDECIDED_COST
        return value if verdict is Verdict.PROVED else copy

    return reading.rewritten(lambda expr: rewrite(expr, finish=finish, done=done))
