"""Validate a value against a field's annotation, as pydantic does: `int` turns 2.0 into 2, and refuses 2.5.

Where the outcome is not certain, as for a string in place of a number or for a type that is not listed here, the value
is unread.
"""

from __future__ import annotations

import ast
from collections.abc import Mapping
from contextlib import suppress

from checker.readers.code.python.comparisons import among, equal, ordered
from checker.readers.code.python.frames import Frame
from checker.readers.code.python.iteration import collect
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.mappings import new_dict, put
from checker.readers.code.python.operators import binary
from checker.readers.code.python.records import FieldOptions
from checker.readers.code.python.syntax import dotted_name, parse, spelling
from checker.readers.code.python.values import (
    BOOL,
    EXCEPTIONS,
    FLOAT,
    INT,
    Class,
    Dict,
    DictView,
    Instance,
    Items,
    List,
    PyNumber,
    Raised,
    Text,
    scalar,
)
from checker.readers.code.values import NOTHING, Opaque, Value
from checker.terms.expr import FALSE, TRUE, Expr, Op, negate

VALIDATION_ERROR = Class("ValidationError", EXCEPTIONS["ValueError"].mro)

_BOUNDS = {"gt": Op.GT, "ge": Op.GE, "lt": Op.LT, "le": Op.LE}
CONSTRAINTS = (*_BOUNDS, "multiple_of")
# These only describe a field.
REMARKS = ("description", "title", "examples", "repr", "json_schema_extra", "deprecated", "serialization_alias")
_SIGNS = {"Positive": "gt", "NonNegative": "ge", "Negative": "lt", "NonPositive": "le"}
_SIGNED = {f"pydantic.{sign}{kind}": (kind.lower(), it) for sign, it in _SIGNS.items() for kind in ("Int", "Float")}


def refuse(py: Machine, field: str, when: Expr = TRUE) -> None:
    if when is not FALSE:
        py.propagate(Raised(Instance(VALIDATION_ERROR), py.at, f"raises ValidationError for `{field}`"), when)


def constrained(py: Machine, field: str, settings: Mapping[str, Value], value: Value) -> Value:
    """The value, after raising where it breaks a constraint such as `gt=0`."""

    def check(one: Value) -> None:
        for name in CONSTRAINTS if one is not NOTHING else ():
            if (limit := settings.get(name, NOTHING)) is NOTHING:
                continue
            if name in _BOUNDS:
                refuse(py, field, negate(ordered(py, _BOUNDS[name], one, limit)))
            else:
                refuse(py, field, negate(equal(py, binary(py, ast.Mod, one, limit), scalar(0))))

    py.run.each(value, check)
    return value


class Validator:
    """For one field. The names in its annotation are those of the frame `home`."""

    def __init__(self, py: Machine, home: Frame, field: str) -> None:
        self._py, self._home, self._field = py, home, field

    def validated(self, annotation: ast.expr, value: Value) -> Value:
        py = self._py
        return py.run.each(value, lambda it: it if isinstance(it, Opaque) else self._as(_unquoted(annotation), it))

    def may_hold_settings(self, annotation: ast.expr, is_likely: bool) -> bool:
        """Whether a default, an alias or the like may be in an `Annotated`, or if that `is_likely`, in a type alias."""
        annotation = _unquoted(annotation)
        if isinstance(annotation, ast.Subscript) and self._name(annotation) == "typing.Annotated":
            marks = map(self._evaluate, getattr(annotation.slice, "elts", ())[1:])
            return any(isinstance(it, FieldOptions) and not {*it.settings} <= {*CONSTRAINTS, *REMARKS} for it in marks)
        if not (is_likely and isinstance(annotation, (ast.Name, ast.Attribute))):
            return False
        first, library = dotted_name(annotation).partition(".")[0], self._name(annotation).partition(".")[0]
        is_bound = first in self._home.holder(first).keys and library not in ("typing", "pydantic")
        return is_bound and isinstance(self._evaluate(annotation), Opaque)

    def _as(self, annotation: ast.expr, value: Value) -> Value:
        py, name = self._py, self._name(annotation)
        written = annotation.slice if isinstance(annotation, ast.Subscript) else None
        parts = written.elts if isinstance(written, ast.Tuple) else [written] if written else []
        if len(members := self._members(annotation)) > 1:
            return self._as_one_of(members, value)
        if name in _SIGNED:
            return constrained(py, self._field, {_SIGNED[name][1]: scalar(0)}, self._as_scalar(_SIGNED[name][0], value))
        match name.removeprefix("typing."):
            case "Any" | "object":
                return value
            case "int" | "float" | "bool" | "str":
                return self._as_scalar(name, value)
            case "Literal" if not (isinstance(value, PyNumber) and float in value.types):
                refuse(py, self._field, negate(among(py, value, Items.of(map(self._evaluate, parts)))))
                return value
            case "Annotated" if parts:
                return self._as_annotated(parts[0], list(map(self._evaluate, parts[1:])), value)
            case "list" | "List" | "tuple" | "Tuple" if isinstance(value, (List, Items)):
                return self._as_sequence(name.lower().endswith("list"), parts, value)
            case "dict" | "Dict" if isinstance(value, Dict) and len(parts) in (0, 2):
                return self._as_dict(parts, value)
        return self._as_class(annotation, value)

    def _name(self, annotation: ast.expr) -> str:
        with self._py.inside(self._home):
            return self._py.qualified(annotation).replace("typing_extensions.", "typing.")

    def _evaluate(self, node: ast.expr) -> Value:
        with self._py.inside(self._home), self._py.never_raising():
            return self._py.evaluate(node)

    def _members(self, annotation: ast.expr) -> list[ast.expr]:
        """The types of a union, or else the annotation itself."""
        match annotation := _unquoted(annotation):
            case ast.BinOp(left, ast.BitOr(), right):
                return [*self._members(left), *self._members(right)]
            case ast.Subscript(_, inner) if self._name(annotation) == "typing.Optional":
                return [*self._members(inner), ast.Constant(None)]
            case ast.Subscript(_, ast.Tuple(parts)) if self._name(annotation) == "typing.Union":
                return [member for part in parts for member in self._members(part)]
        return [annotation]

    def _as_one_of(self, members: list[ast.expr], value: Value) -> Value:
        others = [it for it in members if spelling(it) != "None"]
        if value is NOTHING and len(others) < len(members):
            return value
        if len(others) == 1:
            return self._as(others[0], value)
        # A value that has exactly one of the types stays as it is.
        exact = [kind.__name__ for kind in value.types] if isinstance(value, PyNumber) else ["str"]
        is_kept = isinstance(value, (PyNumber, Text)) and {*map(self._name, others)}.issuperset(exact)
        return value if is_kept else self._unread(value)

    def _as_scalar(self, kind: str, value: Value) -> Value:
        py = self._py
        if (
            value is NOTHING
            or isinstance(value, (List, Dict, Items))
            or (kind == "str" and isinstance(value, PyNumber))
        ):
            refuse(py, self._field)
        if isinstance(value, Text) and kind == "str":
            return Text(value.expr)
        if not isinstance(value, PyNumber) or value.may_be_numpy or not value.types <= INT | FLOAT | BOOL:
            return self._unread(value)
        converted = py.call(py.builtins.initial[kind], value)
        if (kind == "int" and float in value.types) or (kind == "bool" and value.types != BOOL):
            refuse(py, self._field, negate(equal(py, converted, value)))
        return converted

    def _as_annotated(self, kind: ast.expr, marks: list[Value], value: Value) -> Value:
        known = [it for it in marks if isinstance(it, FieldOptions) and {*it.settings} <= {*CONSTRAINTS, *REMARKS}]
        if any(it not in known and not isinstance(it, Text) for it in marks):
            return self._unread(value, *marks)
        value = self.validated(kind, value)
        for mark in known:
            constrained(self._py, self._field, mark.settings, value)
        return value

    def _as_sequence(self, is_list: bool, parts: list[ast.expr], value: Value) -> Value:
        def copied(items: Items) -> Value:
            kinds = parts
            if is_list or (parts and spelling(parts[-1]) == "..."):
                kinds = parts[:1] * len(items.entries)
            if not parts:
                return items
            if not items.dense:
                return self._unread(items)
            if len(kinds) != len(items.entries):
                refuse(self._py, self._field)
            return Items.of(map(self.validated, kinds, items.parts()))

        content = self._py.with_content(collect(self._py, value), copied)
        return self._py.new_list(content) if is_list else content

    def _as_dict(self, parts: list[ast.expr], value: Dict) -> Value:
        py, made = self._py, new_dict(self._py)

        def copy(pair: Value) -> None:
            both = pair.parts() if isinstance(pair, Items) else [pair, pair]
            put(py, made, *(map(self.validated, parts, both) if parts else both))

        py.iterate(DictView(value, "items"), lambda pair: py.run.each(pair, copy))
        return made

    def _as_class(self, annotation: ast.expr, value: Value) -> Value:
        py, first = self._py, dotted_name(annotation).partition(".")[0]
        is_bound = isinstance(annotation, (ast.Name, ast.Attribute)) and first in self._home.holder(first).keys
        cls = self._evaluate(annotation) if is_bound else None
        if not isinstance(cls, Class):
            return self._unread(value)
        if cls.members:
            return py.call(cls, value)
        if any("model_validate" in base.initial for base in cls.known):
            return py.call(py.attribute(cls, "model_validate"), value)
        return (
            value if isinstance(value, Instance) and (value.sketch or cls in value.cls.known) else self._unread(value)
        )

    def _unread(self, *values: Value) -> Value:
        why = self._py.why(f"has the field `{self._field}`, whose validation cannot be read")
        return Opaque(why, values, havocked=True)


def _unquoted(annotation: ast.expr) -> ast.expr:
    if isinstance(annotation, ast.Constant) and isinstance(annotation.value, str):
        with suppress(SyntaxError):
            tree = parse(annotation.value, "eval")
            assert isinstance(tree, ast.Expression)
            for node in ast.walk(tree.body):
                ast.copy_location(node, annotation)
            return tree.body
    return annotation
