"""Find the constants that a function compares its inputs with, and the limits that its guards put on them."""

from collections.abc import Iterator
from typing import NamedTuple

from checker.design.claims import Failure, Reading
from checker.prover.portfolio import surely
from checker.terms.domain import Domain, Number, Scalar
from checker.terms.expr import Expr, Op, any_of, apply, negate, variable
from checker.terms.facts import constant_value
from checker.terms.walk import operands, postorder, written_inputs

_MAX_CONSTANTS = 12


class Limits(NamedTuple):
    """Outside `low` to `high`, or outside `values`, the code always ends in a failure such as `failure`."""

    failure: Failure
    low: Number | None = None
    high: Number | None = None
    values: tuple[Number, ...] = ()

    def text(self, name: str) -> str:
        if self.values:
            return f"{name} in [{', '.join(map(str, self.values))}]"
        if self.high is None:
            return f"{name} >= {self.low}"
        return f"{name} <= {self.high}" if self.low is None else f"{self.low} <= {name} <= {self.high}"


def tested_values(*readings: Reading) -> dict[str, list[Scalar]]:
    """For each input, the constants that a branch or a guard compares the input itself with."""
    values = [claim.value for reading in readings for claim in reading.claims.values()]
    nodes = postorder(*values, *(reading.returns for reading in readings), children=operands)
    found: dict[str, list[Scalar]] = {}
    for name, _, limit in _comparisons(*(node for node in nodes if node.op is Op.BRANCH)):
        found.setdefault(name, []).append(limit)
    return found


def guarded_limits(reading: Reading) -> dict[str, Limits]:
    """The limits of each whole number that has any, as after `assert 8 <= n <= 64` or `assert n in (1, 2, 4)`."""
    compared: dict[tuple[str, Domain], dict[Number, Failure]] = {}
    for failure in reading.failures:
        for name, domain, limit in _comparisons(failure.condition):
            if isinstance(limit, int) and domain.is_range and not domain.is_real:
                compared.setdefault((name, domain), {}).setdefault(limit, failure)
    found = {name: _limits(variable(name, domain), it, reading) for (name, domain), it in compared.items()}
    return {name: limits for name, limits in found.items() if limits}


def _limits(number: Expr, constants: dict[Number, Failure], reading: Reading) -> Limits | None:
    def is_required(condition: Expr) -> bool:
        return surely(condition, reading.returns)

    ordered = sorted(constants)[:_MAX_CONSTANTS]
    equal = {it: apply(Op.EQ, number, it) for it in ordered}
    if is_required(any_of(*equal.values())):
        values = tuple(it for it in ordered if not is_required(negate(equal[it])))
        return Limits(constants[values[0]], values=values) if values else None
    lows = [(end, it) for it in ordered for end in (it, it + 1) if is_required(apply(Op.GE, number, end))]
    highs = [(end, it) for it in ordered for end in (it, it - 1) if is_required(apply(Op.LE, number, end))]
    if not lows and not highs:
        return None
    low, high = max(lows, default=None), min(highs, default=None)
    return Limits(constants[(min(highs) if highs else max(lows))[1]], low and low[0], high and high[0])


def _comparisons(*tests: Expr) -> Iterator[tuple[str, Domain, Scalar]]:
    """Each input that is itself compared with a constant, and that constant."""
    for test in postorder(*tests, children=operands):
        for side, other in (test.args, test.args[::-1]) if test.op.is_comparison else ():
            if _is_an_input(side) and (limit := constant_value(other)) is not None:
                yield from ((name, domain, limit) for name, domain in written_inputs(side).items())


def _is_an_input(value: Expr) -> bool:
    while value.op in (Op.NAMED, Op.WRAP):
        value = value.args[0]
    return value.op is Op.INPUT
