"""Evaluate string operations and formatting.

They need concrete operands, so each possible value is tried separately.
"""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

from checker.readers.code.python.lookup import written_method
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.type_errors import refuse_types
from checker.readers.code.python.values import (
    BOOL,
    FLOAT,
    INT,
    Infinity,
    Items,
    PyNumber,
    Text,
    UnreadText,
    constant,
    scalar,
    text_of,
)
from checker.readers.code.values import NOTHING, Opaque, Value, options
from checker.terms.domain import Scalar
from checker.terms.expr import TRUE, Expr, ExpressionError, Op, all_of, apply, literal
from checker.terms.facts import bounds, is_integer
from checker.terms.floats import DOUBLE
from checker.terms.location import Location
from checker.terms.walk import postorder, unwrapped

MAX_CASES = 64
MAX_LENGTH = 10_000
_WIDE_FIELD = re.compile(r"\d{4}|\*|\{[^}]*[{.\[]")  # in a format: may make a huge string, or look into an argument


def possible_values(expr: Expr) -> list[Scalar] | None:
    """The values that the expression can have, or None if there are many."""

    def arms(node: Expr) -> list[Expr]:
        return [unwrapped(arm) for arm in node.args[1:]] if node.op is Op.ITE else []

    if (fixed := constant(expr)) is not None:
        return [fixed]
    found: dict[Scalar, None] = {}
    for node in postorder(unwrapped(expr), children=arms):
        values = [] if node.op is Op.ITE else _leaf_values(node)
        if values is None or len(found) > MAX_CASES:
            return None
        found |= dict.fromkeys(values)
    return list(found)


def _leaf_values(node: Expr) -> list[Scalar] | None:
    if (fixed := constant(node)) is not None:
        return [fixed]
    if node.op is Op.INPUT and (node.data.domain.size or math.inf) <= MAX_CASES:
        return list(node.data.domain)
    try:
        span = bounds(node) if is_integer(node) else None
    except ExpressionError:
        return None
    return list(range(math.ceil(span.low), math.floor(span.high) + 1)) if span and span.width < MAX_CASES else None


def by_text(
    py: Machine, text: Value, action: Callable[[str], Value | None], unreadable: Callable[[], Value | None]
) -> Value:
    """Run the action for each string that the text can be."""
    values = possible_values(text.expr) if isinstance(text, Text) else None
    if not values or not isinstance(text, Text):
        return unreadable() or NOTHING
    return py.run.first([(apply(Op.EQ, text.expr, value), partial(action, str(value))) for value in values])


def _cases(value: Value) -> list[tuple[Expr, Any]] | None:
    """Each concrete value with its condition. None for a float, as its digits depend on rounding."""
    if value is NOTHING:
        return [(TRUE, None)]
    if isinstance(value, Items) and value.dense and value.cls is None:
        return _combinations(value.parts())
    if not (isinstance(value, Text) or (isinstance(value, PyNumber) and value.types in (INT, BOOL))):
        return None
    convert = next(iter(value.types)) if isinstance(value, PyNumber) else str
    values = possible_values(value.expr)
    return values and [(apply(Op.EQ, value.expr, it) if len(values) > 1 else TRUE, convert(it)) for it in values]  # type: ignore[return-value]


def _combinations(values: list[Value]) -> list[tuple[Expr, Any]] | None:
    columns, count = [], 1
    for value in values:
        cases = _cases(value)
        if not cases or (count := count * len(cases)) > MAX_CASES:
            return None
        columns.append(cases)
    return [(all_of(*(test for test, _ in row)), tuple(it for _, it in row)) for row in product(*columns)]


def concretely(py: Machine, function: Callable[..., object], *operands: Value) -> Value:
    """Apply one of Python's own functions on strings and integers."""

    def compute(arguments: tuple[object, ...]) -> Value:
        try:
            result = function(*arguments)
        except (ValueError, IndexError) as error:
            py.fail("IndexError" if isinstance(error, IndexError) else "ValueError", f"raises {type(error).__name__}")
        except (TypeError, KeyError, OverflowError) as error:
            # A value of the rule file may stand for an enum's member.
            if not isinstance(error, OverflowError) and not any(map(_is_loose_text, operands)):
                py.fail(type(error).__name__, f"raises {type(error).__name__} ({error})")
            return py.unread_scalar()
        return lifted(py, result, py.at)

    def spread(*chosen: Value) -> Value:
        cases = _combinations(list(chosen))
        if cases is None:
            refuse_types(py, function, *chosen, any_text=False)
            return py.unread_scalar(*chosen)
        return py.run.first([(condition, partial(compute, arguments)) for condition, arguments in cases])

    few_choices = math.prod(len(getattr(operand, "options", "1")) for operand in operands) <= MAX_CASES
    return py.each_of(operands, spread) if few_choices else py.unread_scalar(*operands)


def _is_loose_text(value: Value) -> bool:
    return any(isinstance(it, Text) and it.loose for _, it in options(value))


def as_text(value: Value) -> Value:
    """The result of an operation that gives a string, even where it is unread."""
    if isinstance(value, Opaque):
        return UnreadText(value.why, havocked=value.havocked, varies=value.varies)
    return value


def lifted(py: Machine, value: object, at: Location, loose: bool = False) -> Value:
    """Convert a concrete Python value to a symbolic one. A float becomes the decimal that spells it."""
    if value is None:
        return NOTHING
    if isinstance(value, float) and value.is_integer() and (spelled := Fraction(repr(value))) != value:
        # Whole as it is, `1e23` is no double.
        return PyNumber(py.run.floats.converted(literal(spelled, at), DOUBLE, at), FLOAT, loose)
    if isinstance(value, float) and not math.isnan(value):
        return Infinity(1 if value > 0 else -1) if math.isinf(value) else scalar(Fraction(repr(value)), at, loose)
    if isinstance(value, int) or (isinstance(value, str) and len(value) <= MAX_LENGTH):
        return scalar(value, at, loose)
    if isinstance(value, (tuple, list)):
        items = Items.of(lifted(py, item, at) for item in value)
        return items if isinstance(value, tuple) else py.new_list(items)
    return py.unread_scalar()


def with_safe_format(function: Callable[..., object]) -> Callable[..., object]:
    """For a function whose first argument is a format. What it gives for a risky one is unread."""
    return lambda template, *rest: NotImplemented if _WIDE_FIELD.search(template) else function(template, *rest)


def as_string(py: Machine, value: Value, conversion: Callable[[object], str] = str) -> Value:
    def convert(one: Value) -> Value:
        hooks = ("__str__", "__repr__") if conversion is str else ("__repr__",)
        method = next(filter(None, (written_method(py, one, hook) for hook in hooks)), None)
        if method:
            return py.call(method)
        return one if isinstance(one, Text) and conversion is str else as_text(concretely(py, conversion, one))

    return py.run.each(value, convert)


def formatted_string(py: Machine, node: ast.JoinedStr) -> Value:
    parts = [py.evaluate(part) for part in node.values]
    return as_text(concretely(py, lambda *texts: "".join(texts), *parts))


def formatted_value(py: Machine, node: ast.FormattedValue) -> Value:
    value = py.evaluate(node.value)
    with py.inside(py.frame, ast.copy_location(ast.JoinedStr([node]), node)):
        if node.conversion != -1:
            value = as_string(py, value, {"s": str, "r": repr, "a": ascii}[chr(node.conversion)])
        if node.format_spec is None:
            return py.unread_scalar() if written_method(py, value, "__format__") else as_string(py, value)
        spec = py.evaluate(node.format_spec)
        if isinstance(value, PyNumber) and value.rounds and (text_of(spec) or " ")[-1] in "bcdoxX" and value.is_float:
            py.throw("ValueError", "formats a float as an integer", value.is_float)
        return concretely(py, with_safe_format(lambda spec, it: format(it, spec)), spec, value)
