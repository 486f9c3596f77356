"""Rewrites a formula on bare numbers as one on physical values, with each unit shown beside its number.

A formula's unit conversions then cancel, so a reader sees `size / (128 MiB)` and no factor of 2^20.
"""

from __future__ import annotations

from checker.design.declarations import Design
from checker.notation.units import BYTES
from checker.terms.expr import Expr, Op, literal, measured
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
        return not any(it.op is Op.BARE and _converts(it.data) for it in postorder(self(expr), children=operands))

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
            elif node.op in (Op.LITERAL, Op.INPUT) or not _needs_saying(unit):
                pushed[node] = measured(node, unit)
            else:
                pushed[node] = node * measured(literal(1), unit)
        return pushed[expr]


def with_units(condition: Expr, design: Design) -> Expr:
    """A condition on bare numbers, with the unit said wherever an input is compared with a number."""

    def finish(_: Expr, node: Expr) -> Expr:
        inputs = [arg for arg in node.args if arg.op is Op.INPUT]
        if not node.op.is_comparison or len(inputs) != 1 or all(arg.op is not Op.LITERAL for arg in node.args):
            return node
        unit = design.names[inputs[0].data.name].unit
        return node.with_args(tuple(measured(it, unit) for it in node.args)) if unit and _needs_saying(unit) else node

    return rewrite(condition, lambda node: node if node.op is Op.NAMED else None, finish)


def _needs_saying(unit: Unit) -> bool:
    """Whether the unit must be shown. Bytes need not be, since a bare number may count them."""
    return unit.scale != 1 or unit.dimension != BYTES


def _values(node: Expr) -> tuple[Expr, ...]:
    """The arguments whose value the node may have."""
    if node.op is Op.ITE:
        return node.args[1:]
    return node.args[:1] if node.op in (Op.NAMED, Op.GUARD) else ()


def _converts(unit: Unit | None) -> bool:
    return unit is not None and unit.scale != 1
