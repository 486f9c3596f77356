"""Interpret assignment to names, attributes and items, including unpacking and `+=`."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from checker.readers.code.python.iteration import collect
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.operators import in_place
from checker.readers.code.python.sequences import item_at, length, sliced
from checker.readers.code.python.syntax import spelling
from checker.readers.code.python.values import Items, scalar
from checker.readers.code.python.variables import delete, store, with_name
from checker.readers.code.values import NOTHING, UNSET, Opaque, Value
from checker.terms.expr import Op, apply, literal
from checker.terms.memo import per_run


def assign(py: Machine, target: ast.expr, value: Value) -> None:
    """Assign the value to the target. Assigning `UNSET` deletes it."""
    match target:
        case ast.Name() if value is UNSET:
            delete(py, target.id)
        case ast.Name():
            store(py, target.id, with_name(py, target.id, value))
        case ast.Attribute() | ast.Subscript():
            _assign_part(py, target, *_place(py, target), value)
        case ast.Tuple() | ast.List() if value is UNSET:
            for element in target.elts:
                assign(py, element, UNSET)
        case ast.Tuple() | ast.List():
            py.run.each(collect(py, value), lambda content: _unpack(py, target.elts, content))
        case _:
            assert isinstance(target, ast.Starred)
            assign(py, target.value, py.new_list(value))


def by_items(py: Machine, target: ast.expr, source: ast.expr, value: Value) -> Value:
    """What to unpack. In `rows, columns = x.shape`, an unread `x.shape` gives `x.shape[0]` and `x.shape[1]`.

    `given` can then name each of them.
    """
    is_plain = isinstance(target, (ast.Tuple, ast.List)) and not any(isinstance(it, ast.Starred) for it in target.elts)
    if not (
        is_plain
        and isinstance(value, Opaque)
        and isinstance(source, (ast.Name, ast.Attribute, ast.Call, ast.Subscript))
    ):
        return value
    py.unread(value)  # It may have another length, or be no sequence.
    count = len(getattr(target, "elts", ()))
    py.on_symbols("unpack", value, scalar(count))
    return Items.of([py.item_of(_item(source, place), value) for place in range(count)])


@per_run
def _item(source: ast.expr, place: int) -> ast.Subscript:
    return ast.copy_location(ast.Subscript(source, ast.copy_location(ast.Constant(place), source), ast.Load()), source)


def _place(py: Machine, target: ast.Attribute | ast.Subscript) -> tuple[Value, Value]:
    return py.evaluate(target.value), py.evaluate(target.slice) if isinstance(target, ast.Subscript) else NOTHING


def _assign_part(py: Machine, target: ast.Attribute | ast.Subscript, whole: Value, index: Value, value: Value) -> None:
    value = with_name(py, target.attr if isinstance(target, ast.Attribute) else spelling(target), value)
    py.write_part(target, whole, index, value)


def _unpack(py: Machine, targets: Sequence[ast.expr], content: Value) -> None:
    for target, value in zip(targets, unpacked(py, targets, content), strict=True):
        assign(py, target, value)


def unpacked(py: Machine, targets: Sequence[ast.AST], content: Value) -> list[Value]:
    """Split the content into one value for each target. A starred target gets the items that are left over."""
    if not isinstance(content, Items) or not content.ordered:
        is_plain = not any(isinstance(it, (ast.Starred, ast.MatchStar)) for it in targets)
        if is_plain:
            py.on_symbols("unpack", content, scalar(len(targets)))
        items = (py.on_symbols("item", content, scalar(place)) if is_plain else None for place in range(len(targets)))
        return [item or py.unread(content) for item in items]
    star = next((place for place, it in enumerate(targets) if isinstance(it, (ast.Starred, ast.MatchStar))), None)
    misfit = (
        apply(Op.NE, length(content), len(targets)) if star is None else apply(Op.LT, length(content), len(targets) - 1)
    )
    py.throw("ValueError", "unpacks the wrong number of values", misfit)
    if star is None:
        return [item_at(py, content, literal(place)) for place in range(len(targets))]
    after = len(targets) - star - 1
    return [
        *(item_at(py, content, literal(place)) for place in range(star)),
        sliced(py, content, scalar(star), scalar(-after) if after else NOTHING, NOTHING),
        *(item_at(py, content, literal(place)) for place in range(-after, 0)),
    ]


def augment(py: Machine, node: ast.AugAssign) -> None:
    target = node.target
    if isinstance(target, ast.Name):
        old = py.evaluate(target)
        return assign(py, target, in_place(py, type(node.op), old, py.evaluate(node.value)))
    whole, index = _place(py, target)
    with py.inside(py.frame, target):
        old = py.read_part(target, whole, index)
    return _assign_part(py, target, whole, index, in_place(py, type(node.op), old, py.evaluate(node.value)))
