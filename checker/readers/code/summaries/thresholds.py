"""Find the constants that a function's branches compare its inputs with, so that ranges can reach every branch."""

from collections.abc import Iterator
from fractions import Fraction

from checker.design.claims import Reading
from checker.terms.domain import Number, Scalar
from checker.terms.evaluate import value_at
from checker.terms.expr import Expr, Op, variable
from checker.terms.facts import Sort, constant_value, sort_of
from checker.terms.walk import operands, postorder, written_inputs


def thresholds(reading: Reading, high: int) -> list[tuple[str, Number]]:
    """Each constant that a branch tests for and that inputs from 1 to `high` do not pass, with those inputs."""
    found: list[tuple[str, Number]] = []
    for side, limit in _comparisons(*(claim.value for claim in reading.claims.values())):
        inputs = written_inputs(side)
        numbers = [name for name, domain in inputs.items() if sort_of(variable(name, domain)) is Sort.NUMBER]
        if limit == 0 and _is_an_input(side):
            found += [(name, 0) for name in numbers]
        elif isinstance(limit, int | Fraction) and limit >= high and len(numbers) == len(inputs):
            reached = value_at(side, dict.fromkeys(numbers, high))
            if isinstance(reached, int | Fraction) and reached <= limit:
                found += [(name, limit) for name in numbers]
    return found


def tested_values(*readings: Reading) -> dict[str, list[Scalar]]:
    """For each input, the constants that a branch or a guard compares the input itself with."""
    found: dict[str, list[Scalar]] = {}
    values = [claim.value for reading in readings for claim in reading.claims.values()]
    for side, limit in _comparisons(*values, *(reading.returns for reading in readings)):
        for name in written_inputs(side) if _is_an_input(side) else ():
            found.setdefault(name, []).append(limit)
    return found


def _comparisons(*values: Expr) -> Iterator[tuple[Expr, Scalar]]:
    """Each expression that the test of a branch compares with a constant, and that constant."""
    branches = (node for node in postorder(*values, children=operands) if node.op is Op.BRANCH)
    for test in postorder(*branches, children=operands):
        for side, other in (test.args, test.args[::-1]) if test.op.is_comparison else ():
            if (limit := constant_value(other)) is not None:
                yield side, limit


def _is_an_input(value: Expr) -> bool:
    return all(node.op in (Op.INPUT, Op.NAMED, Op.WRAP) for node in postorder(value, children=operands))
