"""Evaluate the arguments of `where(test, a / b, 0)`, in NumPy and JAX.

Both arms are computed, but the `inf` or `nan` of the one that is not chosen is dropped, and so is no failure.
"""

from __future__ import annotations

import ast
from collections.abc import Sequence

from checker.readers.code.python.comparisons import truth
from checker.readers.code.python.exceptions import guarded
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.values import PyNumber
from checker.readers.code.values import Value
from checker.terms.expr import Expr, literal, negate


def where_arguments(py: Machine, nodes: Sequence[ast.expr]) -> list[Value]:
    test, then, otherwise = py.evaluate(nodes[0]), nodes[1], nodes[2]
    if not isinstance(test, PyNumber):
        return [test, py.evaluate(then), py.evaluate(otherwise)]
    holds = truth(py, test)
    return [test, _arm(py, then, holds), _arm(py, otherwise, negate(holds))]


def _arm(py: Machine, node: ast.expr, is_chosen: Expr) -> Value:
    """An arm that raises one of Python's exceptions, or that changes anything, is computed everywhere."""
    run = py.run
    if not any(isinstance(it, (ast.BinOp, ast.Call)) for it in ast.walk(node)):
        return py.evaluate(node)
    with run.trial() as trial:
        ends = run.follow(run.state, lambda: guarded(py, lambda: py.evaluate(node), lambda raised: raised))
        value = ends[0].value if len(ends) == 1 and trial.failures else None
        changes = trial.changes(ends[0].state) if value else {}
    if not isinstance(value, PyNumber) or changes:
        return py.evaluate(node)
    stand_in = value.with_expr(literal(0))
    return run.fork(is_chosen, lambda: py.evaluate(node), lambda: stand_in)
