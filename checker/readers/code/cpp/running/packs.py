"""Expand parameter packs, as in `f(xs...)`, and evaluate fold expressions, as in `(xs + ...)`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce

from checker.readers.code.cpp.machine import Machine, unread
from checker.readers.code.cpp.names.lookup import visible
from checker.readers.code.cpp.running.order import OrderedOperand, in_any_order
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.values import Pack
from checker.readers.code.values import Opaque, Value

_FOLDED = ("+", "*", "-", "/", "&", "|", "^")


def values_of(m: Machine, nodes: Sequence[Node], by_value: bool = False) -> list[Value]:
    """The values of arguments or operands, which the compiler may evaluate in any order."""
    operands: list[OrderedOperand] = []
    for node in nodes:
        expanded = _expansions(m, node["pattern"]) if node.kind == "parameter_pack_expansion" else None
        operands += [OrderedOperand(node, partial(m.evaluate, node))] if expanded is None else expanded
    return in_any_order(m, operands, by_value)


def values_in_order(m: Machine, node: Node) -> list[Value]:
    """The values of one item of a list in braces."""
    expanded = _expanded(m, node["pattern"]) if node.kind == "parameter_pack_expansion" else None
    return [m.evaluate(node)] if expanded is None else expanded


def pack_in(m: Machine, pattern: Node) -> tuple[str, Pack] | None:
    words = dict.fromkeys(token.text for token in pattern.tokens if token.is_word)
    packs = [(word, found) for word in words if isinstance(found := visible(m, word), Pack)]
    return packs[0] if len(packs) == 1 else None


def _expanded(m: Machine, pattern: Node) -> list[Value] | None:
    operands = _expansions(m, pattern)
    return None if operands is None else [operand.evaluate() for operand in operands]


def _expansions(m: Machine, pattern: Node) -> list[OrderedOperand] | None:
    def expand(word: str, value: Value) -> Value:
        with m.new_block():
            m.scope.bound[word] = value
            return m.evaluate(pattern)

    found = pack_in(m, pattern)
    return found and [OrderedOperand(pattern, partial(expand, found[0], value)) for value in found[1].values]


def fold(m: Machine, node: Node) -> Value | None:
    sign = next((child.text for child in node.children if child.text in _FOLDED), None)
    sides = [side for side in (node["left"], node["right"]) if side.text != "..."]
    if sign is None or not any(pack_in(m, side) for side in sides):
        return None
    is_from_right = node["left"].text != "..." and pack_in(m, sides[0]) is not None
    operands: list[OrderedOperand] = []
    for side in sides:
        expanded = _expansions(m, side)
        operands += [OrderedOperand(side, partial(m.evaluate, side))] if expanded is None else expanded
    values = in_any_order(m, operands, by_value=True)
    if not values:
        return Opaque(unread(node, "folds an empty pack"))
    if is_from_right:
        return reduce(lambda right, left: m.operate(sign, left, right, node), reversed(values))
    return reduce(lambda left, right: m.operate(sign, left, right, node), values)
