"""Evaluate what only a rule file may write in C++: `_`, `obj(a=A)`, `load("a.json")` and `&input`."""

from __future__ import annotations

from checker.design.errors import InvalidProject, Problem
from checker.readers.code.cpp.given.literals import loaded, part_of
from checker.readers.code.cpp.literals import string_literal
from checker.readers.code.cpp.machine import Machine
from checker.readers.code.cpp.names.lookup import visible
from checker.readers.code.cpp.running.scalars import load
from checker.readers.code.cpp.source.syntax import Node, without_brackets
from checker.readers.code.cpp.values import OMITTED, Initializer, Item, is_loose
from checker.readers.code.names import not_found
from checker.readers.code.values import Primitive, Value
from checker.terms.facts import constant_value


def rule_file_value(m: Machine, node: Node) -> Value | None:
    """None for ordinary C++."""
    if node.kind == "identifier" and node.text == "_":
        return OMITTED
    if node.kind == "call_expression" and node["function"].text == "obj":
        fields = node["arguments"].named
        if all(field.kind == "assignment_expression" for field in fields):
            return Initializer(tuple(Item(m.evaluate(it["right"]), it["left"].text) for it in fields), is_sketch=True)
    if node.kind == "call_expression" and node["function"].text == "load" and visible(m, "load") is None:
        return _file(m, node)
    if node.kind == "pointer_expression" and node["operator"].text == "&":
        value = visible(m, node["argument"].text)
        return Initializer((Item(value),)) if isinstance(value, Value) and is_loose(value) else None
    return _part(m, node) if node.kind in ("field_expression", "subscript_expression") else None


def _file(m: Machine, call: Node) -> Value:
    paths = [string_literal(node.text) if node.kind == "string_literal" else None for node in call["arguments"].named]
    if len(paths) != 1 or not paths[0]:
        raise InvalidProject([Problem(call.at, '`load` takes one path in quotes, as in `load("configs/a.json")`')])
    return loaded(m, paths[0], call.at)


def _part(m: Machine, node: Node) -> Value | None:
    """`table.name`, `table["name"]` or `list[0]`, in what `load` gave."""
    inner = without_brackets(node["argument"])
    whole = visible(m, inner.text) if inner.kind == "identifier" else None
    whole = rule_file_value(m, inner) if whole is None else whole
    if not isinstance(whole, Initializer):
        return None
    key: object = node["field"].text if node.get("field") else None
    for index in node["indices"].named[:1] if key is None else ():
        value = load(m, m.evaluate(index), index)
        key = constant_value(value.expr) if isinstance(value, Primitive) else None
    if key is not None and (part := part_of(whole, key)) is None:
        known = [str(item.designator) for item in whole.items if item.designator]
        raise not_found(node.at, f"`{inner.text}` has no `{key}`", str(key), known)
    return None if key is None else part
