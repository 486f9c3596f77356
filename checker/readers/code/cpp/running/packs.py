"""Parameter packs: `f(xs...)` and `(xs + ...)`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from checker.readers.code.cpp.machine import Machine, unread
from checker.readers.code.cpp.names.lookup import visible
from checker.readers.code.cpp.source.syntax import Node
from checker.readers.code.cpp.values import Pack
from checker.readers.code.values import Opaque, Value

_FOLDED = ("+", "*", "-", "/", "&", "|", "^")


def values_of(m: Machine, nodes: Sequence[Node]) -> list[Value]:
    values: list[Value] = []
    for node in nodes:
        expanded = _expanded(m, node["pattern"]) if node.kind == "parameter_pack_expansion" else None
        values += [m.evaluate(node)] if expanded is None else expanded
    return values


def pack_in(m: Machine, pattern: Node) -> tuple[str, Pack] | None:
    words = dict.fromkeys(token.text for token in pattern.tokens if token.is_word)
    packs = [(word, found) for word in words if isinstance(found := visible(m, word), Pack)]
    return packs[0] if len(packs) == 1 else None


def _expanded(m: Machine, pattern: Node) -> list[Value] | None:
    found = pack_in(m, pattern)
    if found is None:
        return None
    values = []
    for value in found[1].values:
        with m.new_block():
            m.scope.bound[found[0]] = value
            values.append(m.evaluate(pattern))
    return values


def fold(m: Machine, node: Node) -> Value | None:
    sign = next((child.text for child in node.children if child.text in _FOLDED), None)
    sides = [side for side in (node["left"], node["right"]) if side.text != "..."]
    if sign is None or not any(pack_in(m, side) for side in sides):
        return None
    is_from_right = node["left"].text != "..." and pack_in(m, sides[0]) is not None
    parts = [_expanded(m, side) for side in sides]
    values = [
        it for side, part in zip(sides, parts, strict=True) for it in (part if part is not None else [m.evaluate(side)])
    ]
    if not values:
        return Opaque(unread(node, "folds an empty pack"))
    if is_from_right:
        return reduce(lambda right, left: m.operate(sign, left, right, node), reversed(values))
    return reduce(lambda left, right: m.operate(sign, left, right, node), values)
