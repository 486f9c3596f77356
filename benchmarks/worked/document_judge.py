"""Evaluate the statements of an edited document, with the allowances that documents have."""

import math
import operator
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction
from itertools import pairwise, product
from typing import Any

from benchmarks.worked.edits import FILES, Edit, Judgement, Point, original
from benchmarks.worked.formulas import DIGITS, NUMBER, UNITS, evaluate, has_names, plain_name
from benchmarks.worked.rulebook import Rulebook, rulebook
from benchmarks.worked.statements import RELATION, Statement, read_statements

_ABOUT = Fraction(5, 100)
_ORDERS = {"≤": operator.le, "≥": operator.ge, "<": operator.lt, ">": operator.gt}
_EXAMPLE_POINTS = 60


class Fit(IntEnum):
    RIGHT = 0
    EXCUSED = 1
    WRONG = 2


class DocumentJudge:
    def prepare(self, edits: Sequence[Edit]) -> list[Edit]:
        return [edit for edit in edits if _is_well_formed(edit)]

    def judge(self, edit: Edit, points: Sequence[Point]) -> Judgement:
        book = rulebook(FILES[edit.path])
        fits = [(_subject(statement), _fit(statement, book, points)) for statement in _changed_statements(edit)]
        wrong = frozenset(subject for subject, fit in fits if fit is Fit.WRONG)
        return Judgement(wrong, excused=any(fit is Fit.EXCUSED for _, fit in fits))


def _changed_statements(edit: Edit) -> list[Statement]:
    """All of them, for the edit that changes nothing."""
    kept, lines = set(original(edit.path).splitlines()), edit.text.splitlines()
    statements = read_statements(edit.text, rulebook(FILES[edit.path]))
    return [it for it in statements if lines[it.line - 1] not in kept or kept.issuperset(lines)]


def _is_well_formed(edit: Edit) -> bool:
    """Whether a changed statement has a value at some allowed input."""
    book = rulebook(FILES[edit.path])
    try:
        statements = _changed_statements(edit)
        fits = [next(_fits(it, book, book.around(it.setting, _EXAMPLE_POINTS)), None) for it in statements]
    except (SyntaxError, NameError, TypeError):
        return False
    return any(fit is not None for fit in fits)


def _subject(statement: Statement) -> str:
    return plain_name(RELATION.split(statement.text)[0])


def _fit(statement: Statement, book: Rulebook, points: Sequence[Point]) -> Fit:
    rest = RELATION.split(statement.text)[1:]
    if statement.condition or rest[0] in _ORDERS or any(map(has_names, rest[1::2])):
        return max(_fits(statement, book, points), default=Fit.RIGHT)
    # A worked example: an input that it leaves out may take any value that fits.
    return min(_fits(statement, book, book.around(statement.setting, len(book.points))))


def _fits(statement: Statement, book: Rulebook, points: Sequence[Point]) -> Iterator[Fit]:
    """The fit at each point that meets the condition, and at which the statement has a value."""
    parts = RELATION.split(statement.text)
    links = list(zip(pairwise(parts[::2]), parts[1::2], strict=True))
    for values in map(book.values, points):
        with suppress(ZeroDivisionError, ValueError):
            if not statement.condition or evaluate(statement.condition, values):
                yield max(_link(left, relation, right, values) for (left, right), relation in links)


def _link(left: str, relation: str, right: str, values: dict[str, Any]) -> Fit:
    true, written = evaluate(left, values), evaluate(right, values)
    if relation in _ORDERS:
        return Fit.RIGHT if _ORDERS[relation](true, written) else Fit.WRONG
    if true == written or (relation == "≈" and abs(true - written) <= _ABOUT * min(abs(true), abs(written))):
        return Fit.RIGHT
    if relation == "≈" and abs(true - written) <= _ABOUT * max(abs(true), abs(written)):
        return Fit.EXCUSED
    if number := re.fullmatch(NUMBER, right):
        step = _last_place(number["digits"]) * UNITS[number["unit"] or "B"]
        if written - step / 2 <= true < written + step:
            return Fit.RIGHT
        extremes = [evaluate(variant, values) for variant in _unrounded(left)]
        return Fit.EXCUSED if written - step / 2 <= max(extremes) and min(extremes) < written + step else Fit.WRONG
    divides = "/" in right or r"\frac" in right
    return Fit.EXCUSED if divides and true == math.floor(written) else Fit.WRONG


def _last_place(digits: str) -> Fraction:
    return Fraction(10) ** int(Decimal(digits.replace(",", "")).as_tuple().exponent)


def _unrounded(formula: str) -> Iterator[str]:
    """The formula with each decimal at either end of what rounds to it."""
    pieces = re.split(f"({DIGITS})", formula)
    choices = [
        [f"({piece} {sign} {_last_place(piece) / 2})" for sign in "+-"] if place % 2 and "." in piece else [piece]
        for place, piece in enumerate(pieces)
    ]
    return map("".join, product(*choices))
