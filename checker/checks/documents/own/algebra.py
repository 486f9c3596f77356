"""Decide whether two formulas, or two inequalities, mean the same when their free names are positive numbers.

A difference counts only if no ordinary reading removes it. The answer is None for `2·bs` beside `2·b·s`, for `0.33·n`
beside `n/3`, and for formulas in different names.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from operator import mul
from typing import NamedTuple

from checker.checks.documents.numbers import (
    exact_value,
    has_open_division,
    is_decimal,
    units_in,
    without_units,
)
from checker.checks.documents.own.slips import differ_by_a_slip
from checker.design.edits import ROUGHLY
from checker.design.model import Model
from checker.prover.portfolio import prove, surely
from checker.prover.search import Effort
from checker.prover.verdict import Outcome
from checker.terms.domain import Domain
from checker.terms.expr import Expr, Op, all_of, any_of, apply, negate, ref, variable
from checker.terms.walk import postorder, references, substitute

ORDERS = {"<": Op.LT, "<=": Op.LE, ">": Op.GT, ">=": Op.GE}
UNIT_FACTORS = tuple(Fraction(step) ** power for step in (1000, 1024) for power in (1, -1, 2, -2, 3, -3, 4, -4))
_COUNTS, _POSITIVE = Domain(1, 2**20), Domain(0, None, None)
_MAY_BE_PRODUCT = re.compile(r"[A-Za-z]{2,5}")
_REST_ON_CONTEXT = (Op.MOD, Op.ABS, Op.LOG, Op.LOG2, Op.EXP, Op.SIN, Op.COS, Op.SUM, Op.ITE)
_ROUNDED_FROM = 100  # a smaller whole coefficient is exact


class FormulaMatch(NamedTuple):
    """`ours` and `theirs` are over the inputs of the outcome's witness. It `is_slip` if one small edit mends it.

    It `drops_name` if theirs depends on a name that ours lacks.
    """

    outcome: Outcome
    ours: Expr
    theirs: Expr
    is_slip: bool = False
    drops_name: bool = False


class Equivalence:
    def __init__(self, model: Model) -> None:
        self._model = model

    def same_value(self, earlier: Expr, later: Expr, *, may_lose_names: bool = False) -> FormulaMatch | None:
        if not _are_numbers(earlier, later):
            return None
        return self._compare(earlier, later, _equal, _nearly_equal, may_lose_names)

    def same_condition(self, earlier: Expr, later: Expr) -> FormulaMatch | None:
        return self._compare(earlier, later, _equivalent, _nearly_equivalent, True)

    def _compare(
        self,
        earlier: Expr,
        later: Expr,
        exact: Callable[[Expr, Expr], Expr],
        loose: Callable[[Expr, Expr], Iterable[Expr]],
        may_lose_names: bool,
    ) -> FormulaMatch | None:
        readings = dict.fromkeys([(earlier, later), (self._spelled_out(earlier), self._spelled_out(later))])
        found = None
        # What could be no finding is not worth the longer tactics, which take seconds on powers and logarithms.
        is_unclear = _is_unclear(earlier, later)
        effort = Effort.QUICK if is_unclear else Effort.HUNT
        for pair in readings:
            if not self._is_comparable(*pair, exact, may_lose_names):
                continue
            theirs, ours, given = self._over(_COUNTS, *pair)
            outcome = prove(exact(theirs, ours), given, effort)
            if not outcome.refuted:
                theirs, ours, given = self._over(_POSITIVE, *pair)
                is_proved = outcome.proved and prove(exact(theirs, ours), given, effort).proved
                return FormulaMatch(outcome, ours, theirs) if is_proved else None
            if is_unclear or not all(prove(claim, given, effort).refuted for claim in loose(theirs, ours)):
                return None
            if not (found and found.is_slip):
                drops_name = not self._is_comparable(*pair, exact, may_lose_names=False)
                this = FormulaMatch(outcome, ours, theirs, differ_by_a_slip(theirs, ours), drops_name)
                found = this if this.is_slip else found or this
        return found

    def _spelled_out(self, expr: Expr) -> Expr:
        """With `bsh` as b·s·h."""
        words = (it for it in references(expr) if _MAY_BE_PRODUCT.fullmatch(it) and it not in self._model.design.names)
        return substitute(expr, {word: reduce(mul, map(ref, word)) for word in words})

    def _is_comparable(
        self, earlier: Expr, later: Expr, exact: Callable[[Expr, Expr], Expr], may_lose_names: bool
    ) -> bool:
        """A name that only one side has may stand for a value or a formula that the text gives in words."""
        theirs, ours = set(references(earlier)), set(references(later))
        declared = self._model.design.names
        if ours - theirs or any(self._model.value(it) is None for it in theirs if it in declared):
            return False
        if may_lose_names and ours:
            return True
        if not (lost := theirs - ours):
            return True
        other = substitute(earlier, {name: ref(f"{name}′") for name in lost})
        one, other, given = self._over(_COUNTS, earlier, other)
        return surely(exact(one, other), given)

    def _over(self, domain: Domain, *exprs: Expr) -> tuple[Expr, ...]:
        """The expressions over inputs, and then what is taken for granted: free names and divisors are positive."""
        model = self._model
        free = {name: variable(name, domain) for name in references(*exprs) if name not in model.design.names}
        values = [model.resolve(substitute(expr, free)) or expr for expr in exprs]
        divisors = [node.args[1] for node in postorder(*values) if node.op is Op.DIV and _subtracts(node.args[1])]
        positive = [*divisors, *(free.values() if domain is _POSITIVE else ())]
        is_declared = len(free) < len(references(*exprs))
        return *values, all_of(*[model.allowed] * is_declared, *(apply(Op.GT, it, 0) for it in positive))


def _are_numbers(*exprs: Expr) -> bool:
    has_text = any(node.op is Op.LITERAL and isinstance(node.data, (str, bool)) for node in postorder(*exprs))
    return not has_text and not any(expr.op.is_condition for expr in exprs)


def _subtracts(expr: Expr) -> bool:
    return any(node.op in (Op.SUB, Op.NEG) for node in postorder(expr))


def _is_unclear(*exprs: Expr) -> bool:
    """Whether a difference may come from notation, or from a fact that the text takes for granted.

    In `bs^2` the power may apply to the last letter alone, and in `a / 4b · c` the `c` may divide. A remainder
    or a magnitude is often dropped because of a range, a logarithm may have any base, and the base of `φ^n` may be a
    known constant.
    """
    for node in postorder(*exprs):
        if node.op is Op.POW and references(node.args[1]):
            return True
        first = node.args[0] if node.args else node
        if node.op is Op.POW and first.op is Op.REF and len(first.data) in (2, 3) and first.data.isalpha():
            return True
        if node.op is Op.MEASURED and first.op is Op.LITERAL and not first.spelling:
            return True  # A unit with no number is part of a name in words, such as "peak FLOPs".
        if node.op in _REST_ON_CONTEXT or (node.op is Op.MUL and first.op is Op.DIV and first.args[1].op is Op.MUL):
            return True
    return False


def _equal(one: Expr, other: Expr) -> Expr:
    return apply(Op.EQ, one, other)


def _equivalent(one: Expr, other: Expr) -> Expr:
    return any_of(all_of(one, other), all_of(negate(one), negate(other)))


def _has_rounded_figure(*exprs: Expr) -> bool:
    numbers = (node for node in postorder(*exprs) if node.op is Op.LITERAL and node.spelling)
    return any(is_decimal(it) or (abs(it.data) >= _ROUNDED_FROM and it.data % 128) for it in numbers)


def _nearly_equal(theirs: Expr, ours: Expr) -> Iterable[Expr]:
    """The other things that `=` may mean: in another unit, with a rounded coefficient, or with a floor left out."""
    for one, other in dict.fromkeys([(theirs, ours), (without_units(theirs), without_units(ours))]):
        if one is not theirs or other is not ours:
            yield _equal(one, other)
        yield any_of(*(_near(one * factor, other) for factor in UNIT_FACTORS))
    if _has_rounded_figure(theirs, ours):
        yield _near(theirs, ours)
    if not any(node.op in (Op.ADD, Op.SUB) for node in postorder(theirs, ours)):
        yield _equal(theirs * -1, ours)  # Some products change sign with their order.
    is_rounded = any(
        node.op.is_rounding or node.op in (Op.FLOOR_DIV, Op.SHIFT_RIGHT) for node in postorder(theirs, ours)
    )
    if is_rounded and (has_open_division(theirs) or has_open_division(ours)):
        yield apply(Op.LT, apply(Op.ABS, theirs - ours), 1)


def _near(one: Expr, other: Expr) -> Expr:
    return apply(Op.LE, apply(Op.ABS, one - other), apply(Op.ABS, one) * ROUGHLY)


def _nearly_equivalent(theirs: Expr, ours: Expr) -> Iterable[Expr]:
    """They may differ where the sides are equal, or where a rounded figure makes them nearly so."""
    if set(units_in(theirs)) != set(units_in(ours)):
        yield _equivalent(without_units(theirs), without_units(ours))
    if ours.op.is_comparison:
        left, right = ours.args
        is_rounded = _has_rounded_figure(theirs, ours) or any(exact_value(it) is not None for it in ours.args)
        yield any_of(_equivalent(theirs, ours), _near(left, right) if is_rounded else _equal(left, right))
