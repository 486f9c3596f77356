"""Formulas between physical values, in which no conversion of units is left to hide."""

from __future__ import annotations

from checker.design.declarations import Design
from checker.terms.expr import Expr, Op, measured
from checker.terms.unit import Unit
from checker.terms.walk import operands, postorder, rewrite


class Physical:
    """Moves each unit inwards until it cancels a conversion or reaches a number or an input."""

    def __init__(self, design: Design) -> None:
        self._design = design
        self._done: dict[Expr, Expr] = {}
        self._pushed: dict[Unit, dict[Expr, Expr]] = {}

    def __call__(self, expr: Expr) -> Expr:
        """The physical value of a name's node, or of a condition."""
        inner = rewrite(expr, finish=self._finish, done=self._done)
        unit = self._unit(expr)
        return self._push(inner, unit) if unit else inner

    def reads_true(self, expr: Expr) -> bool:
        """Whether the result is right when every name in it is read as a physical value."""
        for node in postorder(expr, children=operands):
            if node.op is not Op.MEASURED and any(_converts(self._unit(arg)) for arg in operands(node)):
                return False
        return not any(
            _converts(node.data) and (node.op is Op.BARE or node.args[0].op not in (Op.LITERAL, Op.INPUT))
            for node in postorder(self(expr), children=operands)
            if node.op in (Op.MEASURED, Op.BARE)
        )

    def _unit(self, node: Expr) -> Unit | None:
        if node.op is not Op.INPUT and node.op is not Op.NAMED:
            return None
        declared = self._design.names.get(node.data.name if node.op is Op.INPUT else node.data)
        return declared.unit if declared else None

    def _finish(self, node: Expr, copy: Expr) -> Expr:
        return self._push(copy.args[0], node.data) if node.op is Op.MEASURED else copy

    def _push(self, expr: Expr, unit: Unit) -> Expr:
        pushed = self._pushed.setdefault(unit, {})
        for node in postorder(expr, children=lambda it: () if it in pushed else _values(it)):
            if node in pushed:
                continue
            if node.op is Op.BARE and node.data.scale == unit.scale:
                pushed[node] = node.args[0]
            elif node.op is Op.ITE:
                pushed[node] = node.with_args((node.args[0], *(pushed[arm] for arm in node.args[1:])))
            elif _values(node):
                pushed[node] = node.with_args((pushed[node.args[0]], *node.args[1:]))
            else:
                pushed[node] = measured(node, unit)
        return pushed[expr]


def _values(node: Expr) -> tuple[Expr, ...]:
    """The arguments whose value the node may have."""
    if node.op is Op.ITE:
        return node.args[1:]
    return node.args[:1] if node.op in (Op.NAMED, Op.GUARD) else ()


def _converts(unit: Unit | None) -> bool:
    return unit is not None and unit.scale != 1
