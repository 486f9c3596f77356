"""List the C++ wrap-arounds that read a loop's variables, and prove of each that it never happens."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from checker.prover.loop_search import holds_at_every_test, holds_throughout
from checker.terms.branches import reach
from checker.terms.domain import BOOLEANS, REALS
from checker.terms.expr import TRUE, Expr, Op, all_of, any_of, apply, ite, literal, negate
from checker.terms.interval import Interval
from checker.terms.loop import LoopForm, free_states, state
from checker.terms.normal.loops import variable_ranges
from checker.terms.normal.lower import lower
from checker.terms.paths import decided_before, near
from checker.terms.routine import compiled_form, compiled_loop
from checker.terms.walk import operands, postorder


@dataclass(frozen=True)
class LoopWrap:
    """Each of `conditions` holds wherever the node is evaluated. The cheapest is first."""

    form: LoopForm
    node: Expr
    conditions: tuple[Expr, ...] = (TRUE,)
    is_in_test: bool = False

    def is_idle(self, value: Expr, types: Mapping[Expr, Interval]) -> bool:
        """`value` is the operand. `types` has the range of each variable's type, which its start may not show."""
        room = Interval(self.node.data.low, self.node.data.high)
        if self._is_only_in_steps and (span := self._range_in_steps(value)) & room == span:
            return True
        typed = all_of(*(_within(it, span) for it, span in types.items() if it.data.domain != BOOLEANS))
        holds = partial(holds_at_every_test if self.is_in_test else holds_throughout, self.form)
        claims = (any_of(negate(all_of(typed, it)), _within(value, room)) for it in dict.fromkeys(self.conditions))
        return any(map(holds, claims))

    @property
    def _is_only_in_steps(self) -> bool:
        return self.node not in postorder(self.form.test, self.form.completes, children=_in_this_loop)

    def _range_in_steps(self, value: Expr) -> Interval:
        watched = self.form.with_variable(state("@watched", REALS), literal(0), value)
        routine, arguments = compiled_form(watched, watched.needed_for([len(self.form.states)]))
        return variable_ranges(routine, [lower(it) for it in arguments]).anywhere[-1]


def body_wraps(form: LoopForm) -> Iterator[LoopWrap]:
    root = ite(form.completes, apply(Op.MAX, *form.steps, 0), literal(0))
    nodes, tested = list(postorder(root, children=_in_this_loop)), set(postorder(form.test))
    if wraps := [it for it in nodes if _is_wrap(form, it) and it not in tested]:
        decided, reached = decided_before(nodes, _in_this_loop), reach(nodes, _in_this_loop)
        yield from (LoopWrap(form, it, (TRUE, near(it, decided[it]), reached[it])) for it in wraps)


def counter_wraps(form: LoopForm) -> Iterator[LoopWrap]:
    counters = {step for place, step in enumerate(form.steps) if place in form.read_by(step)}
    return (it for it in body_wraps(form) if it.node in counters)


def wraps_in_test(form: LoopForm) -> Iterator[LoopWrap]:
    """The body may share one, so it must be idle whatever the test's other parts say."""
    nodes = postorder(form.test, children=_in_this_loop)
    return (LoopWrap(form, it, is_in_test=True) for it in nodes if _is_wrap(form, it))


def _is_wrap(form: LoopForm, node: Expr) -> bool:
    return node.op is Op.WRAP and bool(form.read_by(node))


def _within(value: Expr, span: Interval) -> Expr:
    ends = ((Op.GE, span.low), (Op.LE, span.high))
    return all_of(*(apply(op, value, end) for op, end in ends if not isinstance(end, float)))


def _in_this_loop(node: Expr) -> tuple[Expr, ...]:
    if not free_states(node):
        return ()
    return compiled_loop(node)[1] if node.op is Op.LOOP else operands(node)
