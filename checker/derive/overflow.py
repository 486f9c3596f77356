"""Takes the conversions out of C++ arithmetic, for a derivation that is about the inputs at which nothing overflows."""

from __future__ import annotations

from dataclasses import replace

from checker.derive.subject import Subject
from checker.prover.portfolio import find, surely
from checker.terms.branches import reach
from checker.terms.conditions import is_met
from checker.terms.definedness import defined
from checker.terms.expr import Expr, Op, all_of, any_of, apply, negate
from checker.terms.walk import operands, postorder, rewrite, substitute

MAX_CONVERSIONS = 60


def without_overflow(subject: Subject, *, restrict: bool) -> tuple[Subject, list[str]]:
    """The subject, and a remark if something can overflow. A conversion that always wraps stays.

    With `restrict`, the inputs that overflow are not allowed.
    """
    nodes = list(postorder(subject.value, children=operands))
    wraps = [node for node in nodes if node.op is Op.WRAP][:MAX_CONVERSIONS]
    if not wraps:
        return subject, []
    reached, fitting, risky = reach(nodes), {}, []
    plain: dict[Expr, Expr] = {}

    def unwrapped(expr: Expr) -> Expr:
        return rewrite(expr, finish=lambda node, copy: copy.args[0] if node in fitting else copy, done=plain)

    for wrap in wraps:
        inner = unwrapped(wrap.args[0])
        fits = all_of(apply(Op.LE, wrap.data.low, inner), apply(Op.LE, inner, wrap.data.high))
        evaluated = all_of(reached[wrap], defined(inner))
        there, fits = (substitute(is_met(it), subject.settings) for it in (evaluated, fits))
        if not find(all_of(subject.allowed, there, fits)).proved or find(all_of(subject.allowed, there)).proved:
            fitting[wrap] = any_of(negate(there), fits)
            risky += [] if surely(fitting[wrap], subject.allowed) else [wrap]
    plain.clear()
    allowed = all_of(subject.allowed, *(fitting[it] for it in risky)) if restrict else subject.allowed
    claims = {name: replace(it, value=unwrapped(it.value)) for name, it in subject.claims.items()}
    remarks = [f"This holds where no integer overflows, which {it.data} can at {it.at}." for it in risky[:1]]
    return replace(subject, value=unwrapped(subject.value), claims=claims, allowed=allowed), remarks
