"""Take out of a reading the rounding that provably changes no decision, which is nearly all of it."""

from contextlib import suppress
from dataclasses import replace
from functools import cache

from checker.design.claims import Reading
from checker.prover.portfolio import is_proved, surely
from checker.prover.search import Effort
from checker.readers.code.allowance import current_allowance
from checker.terms.domain import Domain
from checker.terms.error_bounds import ErrorBounds, Safety
from checker.terms.expr import TRUE, Expr, ExpressionError, Op, all_of, apply, variable
from checker.terms.facts import same
from checker.terms.indices import FreeIndices
from checker.terms.interval import Interval
from checker.terms.normal.choice import as_number
from checker.terms.normal.lower import lower
from checker.terms.normal.term import Term
from checker.terms.walk import operands, postorder, rewrite, unwrapped

MAX_PROOFS = 24  # Past this, only error bounds are tried.
_TRIED_BITS = (16, 24, 32, 40, 48, 53)
_UNBOUNDED = 2**300  # No loop takes more iterations.


def drop_idle_rounding(reading: Reading, allowed: Expr) -> Reading:
    """The reading keeps its `ieee` twin only if the two may still differ."""
    if reading.ieee is None:
        return reading
    ieee = reading.ieee.rewritten(_Decisions(all_of(allowed, reading.applies)).tidied)
    is_idle = are_alike(ieee.returns, reading.returns) and not any(may_differ(it, reading, ieee) for it in ieee.claims)
    return replace(reading, ieee=None if is_idle else ieee)


def may_differ(name: str, reading: Reading, ieee: Reading) -> bool:
    ours, theirs = reading.claims[name], ieee.claims[name]
    pairs = (ours.value, theirs.value), (ours.assigned, theirs.assigned), (reading.returns, ieee.returns)
    return not all(are_alike(*pair) for pair in pairs)


def are_alike(one: Expr, other: Expr) -> bool:
    with suppress(ExpressionError):
        return one is other or same(one, other)
    return False


def _reads_reals(decision: Expr) -> bool:
    """A loop's closed form can bring in a real input that the reader did not see at the decision."""
    return any(node.op is Op.INPUT and node.data.domain.is_real for node in postorder(decision, children=operands))


class _Decisions:
    def __init__(self, region: Expr) -> None:
        self._region = region
        self._done: dict[Expr, Expr] = {}
        self._indices: dict[str, Expr] = {}
        self._over_indices: dict[Expr, Expr] = {}
        self._free = FreeIndices()
        self._proofs_left = MAX_PROOFS
        self._by_range = ErrorBounds(self._form)
        self._in_region = ErrorBounds(self._form, cache(self._narrowed))

    def tidied(self, expr: Expr) -> Expr:
        self._note_indices(expr)
        return rewrite(expr, finish=self._finish, done=self._done)

    def _finish(self, node: Expr, copy: Expr) -> Expr:
        if node.op is Op.ITE and (test := unwrapped(copy.args[0])).op.is_comparison and self._rounds(test):
            safety = self._in_region.safety(test)
            if self._is_continuous(safety, *copy.args[1:]):
                return copy.with_args((rewrite(copy.args[0], {test: safety.exact}.get), *copy.args[1:]))
        if not node.op.is_decision or not self._rounds(copy):
            return copy
        safety = self._by_range.safety(copy)
        if not safety.everywhere:
            safety = self._in_region.safety(copy)
        doubtful = safety.boundary if safety.off_boundary else TRUE
        is_idle = safety.everywhere or _reads_reals(copy) or self._is_proved(apply(Op.EQ, copy, safety.exact), doubtful)
        return safety.exact if is_idle else copy

    def _rounds(self, decision: Expr) -> bool:
        return any(map(self._by_range.rounds, decision.args))

    def _is_proved(self, claim: Expr, given: Expr) -> bool:
        if self._proofs_left <= 0:
            return False
        self._proofs_left -= 1
        current_allowance().charge_search(claim)
        return is_proved(self._at_any_index(claim), all_of(self._region, self._at_any_index(given)), Effort.HUNT)

    def _is_continuous(self, test: Safety, then: Expr, otherwise: Expr) -> bool:
        """Whether the arms meet where the test flips, as those of a minimum that is written with `if` do."""
        with suppress(ExpressionError):
            step, lead = then - otherwise, test.exact.args[0] - test.exact.args[1]
            ours, theirs = as_number(self._form(step)), as_number(self._form(lead))
            part = next((it for it in theirs.parts if it in ours.parts), None)
            if part and self._form(step * theirs.parts[part]) is self._form(lead * ours.parts[part]):
                return True
        return test.off_boundary and self._is_proved(apply(Op.EQ, then, otherwise), test.boundary)

    def _narrowed(self, integer: Expr, span: Interval) -> Interval:
        """Assumptions may keep an integer far smaller than its range."""
        size = apply(Op.ABS, self._at_any_index(integer))
        limits = (1 << bits for bits in _TRIED_BITS if 1 << bits < abs(span).high and self._region is not TRUE)
        limit = next((it for it in limits if surely(apply(Op.LE, size, it), self._region)), None)
        return span & Interval(-limit, limit) if limit else span

    def _form(self, expr: Expr) -> Term:
        return lower(self._at_any_index(expr))

    def _at_any_index(self, expr: Expr) -> Expr:
        """The expression, with an input for each index of a sum around it."""

        def input_for(node: Expr) -> Expr | None:
            return self._indices.get(node.data) if node.op is Op.INDEX else None if self._free(node) else node

        def bound_again(node: Expr, copy: Expr) -> Expr:
            return copy.with_args((node.args[0], node.args[1], *copy.args[2:])) if node.op is Op.SUM else copy

        return rewrite(expr, input_for, bound_again, self._over_indices) if self._indices else expr

    def _note_indices(self, expr: Expr) -> None:
        """An index has the values of every sum that uses its name. Outer sums come first."""
        for total in reversed([node for node in postorder(expr) if node.op is Op.SUM]):
            name, span = total.args[1].data, Interval(-_UNBOUNDED, _UNBOUNDED)
            with suppress(ExpressionError):
                span &= as_number(self._form(total.args[2])).range | as_number(self._form(total.args[3])).range
            known = self._indices[name].data.domain if name in self._indices else None
            span = span.whole() | Interval(known.low, known.high) if known else span.whole()
            if known != (domain := Domain(int(span.low), int(span.high))):
                self._indices[name] = variable(f"?{name}", domain)
                self._over_indices.clear()
                self._by_range = ErrorBounds(self._form)
                self._in_region = ErrorBounds(self._form, cache(self._narrowed))
