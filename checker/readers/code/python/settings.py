"""Read the values that Python code writes down for a setting: defaults, `argparse` flags and annotated fields."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from checker.readers.code.python.syntax import parse
from checker.readers.code.summaries.ranges import ANOTHER, Guess, InputShape
from checker.terms.domain import Scalar, magnitude, tidy

SHAPES = {"int": InputShape.WHOLE, "float": InputShape.REAL, "bool": InputShape.TRUTH, "str": InputShape.CHOICE}
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: Fraction,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: lambda base, exponent: Fraction(base) ** exponent,
    ast.LShift: operator.lshift,
}
_MAX_DEPTH = 8
_MAX_CALL_LINES = 20


def constant(node: ast.AST | None, names: Mapping[str, ast.expr] = {}, depth: int = 0) -> Scalar | None:
    """The value of a literal, of arithmetic on literals such as `128 * 2**20`, or of `field(default=…)`."""
    match node if depth < _MAX_DEPTH else None:
        case ast.Constant(str() | bool() | int() as value):
            return value
        case ast.Constant(float() as value) if abs(value) < 1e300:
            return tidy(Fraction(repr(value)))
        case ast.Name(name):
            return constant(names.get(name), names, depth + 1)
        case ast.UnaryOp(ast.USub(), operand):
            return constant(ast.BinOp(ast.Constant(0), ast.Sub(), operand), names, depth + 1)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            first, second = constant(left, names, depth + 1), constant(right, names, depth + 1)
            if isinstance(first, int | Fraction) and isinstance(second, int | Fraction) and magnitude(first) < 2**256:
                is_huge = isinstance(sign, ast.Pow | ast.LShift) and not (isinstance(second, int) and abs(second) < 99)
                with suppress(ArithmeticError, TypeError, ValueError):
                    return None if is_huge else tidy(_OPERATORS[type(sign)](first, second))
        case ast.Call(ast.Name("field" | "Field") | ast.Attribute(_, "field" | "Field" | "ib"), arguments, keywords):
            default = next((it.value for it in keywords if it.arg == "default"), next(iter(arguments), None))
            return constant(default, names, depth + 1)
    return None


def with_settings(guess: Guess, word: str, texts: Sequence[str]) -> Guess:
    """The guess with what these files' flags and fields of that name say. The first to declare a type settles it."""
    for text in texts:
        for keywords in _flags(word, text):
            guess = _with_flag(guess, keywords)
        for field in _fields(word, text):
            types = [it for it in re.findall(r"\w+", ast.unparse(field.annotation)) if it not in ("Optional", "None")]
            if types and types[0] in SHAPES:
                default = constant(field.value)
                guess = _declared(guess, SHAPES[types[0]]).taking([] if default is None else [default], "its default")
    return guess


def _with_flag(guess: Guess, keywords: dict[str | None, ast.expr]) -> Guess:
    if "nargs" in keywords:
        return guess
    if constant(keywords.get("action")) in ("store_true", "store_false"):
        return _declared(guess, InputShape.TRUTH)
    choices = [it for item in getattr(keywords.get("choices"), "elts", ()) if (it := constant(item)) is not None]
    seen = [*choices, *(it for it in [constant(keywords.get("default"))] if it is not None)]
    kind = getattr(keywords.get("type"), "id", "str" if seen and isinstance(seen[0], str) else "")
    guess = _declared(guess, SHAPES[kind]) if kind in SHAPES else guess
    if guess.shape is InputShape.WHOLE and choices and all(type(it) is int for it in choices):
        values = sorted({it for it in (*choices, *guess.numbers) if isinstance(it, int)})
        return guess.citing("argparse")._replace(shape=InputShape.CHOICE, values=tuple(values))
    return guess.taking(seen, "argparse")


def _declared(guess: Guess, shape: InputShape) -> Guess:
    """A name that the code itself shows to be a string, a Boolean or a number keeps that."""
    is_a_number = shape in (InputShape.WHOLE, InputShape.REAL)
    if guess.is_declared or guess.shape is not InputShape.WHOLE or (guess.is_counted and not is_a_number):
        return guess
    return guess._replace(
        shape=shape, values=(ANOTHER,) if shape is InputShape.CHOICE else guess.values, is_declared=True
    )


def _flags(word: str, text: str) -> Iterator[dict[str | None, ast.expr]]:
    flag = "[-_]".join(map(re.escape, word.split("_")))
    for found in re.finditer(rf"""add_argument\(\s*(?:["']-[\w-]+["'],\s*)?["']--{flag}["']""", text):
        lines = text[found.start() :].split("\n", _MAX_CALL_LINES)[:_MAX_CALL_LINES]
        if isinstance(call := getattr(_first_statement(lines), "value", None), ast.Call):
            yield {it.arg: it.value for it in call.keywords}


def _fields(word: str, text: str) -> Iterator[ast.AnnAssign]:
    for found in re.finditer(rf"(?m)^    {re.escape(word)}: .*[^,\s]$", text):
        lines = text[found.start() :].lstrip().split("\n", _MAX_CALL_LINES)[:_MAX_CALL_LINES]
        if isinstance(field := _first_statement(lines), ast.AnnAssign):
            yield field


def _first_statement(lines: list[str]) -> ast.stmt | None:
    for count in range(1, len(lines) + 1):
        with suppress(SyntaxError):
            tree = parse("\n".join(lines[:count]))
            return tree.body[0] if isinstance(tree, ast.Module) else None
    return None
