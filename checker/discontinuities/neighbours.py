"""How far apart the allowed values of an input are.

Under `H % tp == 0`, the neighbour of H is H + tp: a remainder gives the input a period. Any other assumption may leave
holes, as `n <= 64 or n >= 128` does, and across those the neighbour has no closed form.
"""

from collections.abc import Iterator
from itertools import product
from math import lcm, prod

from checker.discontinuities.rounding import plain
from checker.prover.portfolio import surely
from checker.terms.conditions import is_met, plainly_equal
from checker.terms.domain import Domain
from checker.terms.evaluate import value_at
from checker.terms.expr import Expr, ExpressionError, Op, all_of, apply, ite, literal, variable
from checker.terms.facts import constant_value, is_integer
from checker.terms.walk import postorder, substitute, unwrapped, written_inputs

MAX_TABULATED = 64  # combinations of inputs for which a common period is worked out


def conjuncts(condition: Expr) -> list[Expr]:
    def parts(node: Expr) -> tuple[Expr, ...]:
        return unwrapped(node).args if unwrapped(node).op is Op.AND else ()

    return [node for node in postorder(condition, children=parts) if not parts(node)]


def period(along: Expr, allowed: Expr) -> tuple[Expr, Expr]:
    """A distance of which any two allowed values are a multiple apart, and the conditions that may not repeat at it."""
    name, step = along.data.name, along.data.domain.step
    distance, others = literal(step), []
    for condition in conjuncts(allowed):
        if name not in written_inputs(condition):
            continue
        modulus = next(_moduli(along, condition), None) if is_integer(along) else None
        common = modulus and _common_multiple(distance, modulus)
        if common:
            distance = common
        else:
            others.append(is_met(condition))
    return distance, all_of(*others)


def _moduli(along: Expr, condition: Expr) -> Iterator[Expr]:
    """The `m` of `(x + offset) % m == rest`, where only x varies."""
    name, test = along.data.name, plain(condition)
    for one, rest in (test.args, test.args[::-1]) if test.op is Op.EQ else ():
        if (remainder := plain(one)).op is not Op.MOD or name in written_inputs(rest, remainder.args[1]):
            continue
        dividend, modulus = remainder.args
        slope = substitute(dividend, {name: along + 1}) - dividend
        try:
            if constant_value(slope) in (1, -1) and is_integer(modulus) and constant_value(modulus) != 0:
                yield modulus if surely(apply(Op.GE, modulus, 0)) else apply(Op.ABS, modulus)
        except ExpressionError:
            return


def _common_multiple(one: Expr, other: Expr) -> Expr | None:
    """The least one, if it can be written down."""
    for small, large in ((one, other), (other, one)):
        if constant_value(small) == 1 or plainly_equal(apply(Op.MOD, large, small), literal(0)):
            return large
    domains: dict[str, Domain] = written_inputs(one, other)
    if prod(domain.size or MAX_TABULATED + 1 for domain in domains.values()) > MAX_TABULATED:
        return None
    table = None
    for values in product(*domains.values()):
        point = dict(zip(domains, values, strict=True))
        first, second = value_at(one, point), value_at(other, point)
        if isinstance(first, int) and isinstance(second, int):
            here = all_of(*(apply(Op.EQ, variable(name, domains[name]), value) for name, value in point.items()))
            multiple = literal(lcm(first, second))
            table = multiple if table is None else ite(here, multiple, table)
    return table
