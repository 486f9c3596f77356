"""Prints an expression as plain text, such as `⌈N/tile⌉`, `(M + N)·K·dt` or `128 MiB`."""

import json
from collections.abc import Mapping
from typing import ClassVar

from checker.terms.domain import Number, Scalar
from checker.terms.expr import Expr, Op
from checker.terms.printing.display import Display
from checker.terms.printing.layout import Level, Piece
from checker.terms.printing.numbers import spell
from checker.terms.printing.view import Expand


class TextNotation(Display):
    ellipsis = "…"
    signs: ClassVar[Mapping[Op, str]] = {
        Op.PI: "pi",
        Op.ADD: " + ",
        Op.SUB: " - ",
        Op.MUL: "·",
        Op.DIV: "/",
        Op.MOD: " % ",
        Op.POW: "^",
        Op.NEG: "-",
        Op.BIT_AND: " & ",
        Op.BIT_OR: " | ",
        Op.BIT_XOR: " xor ",
        Op.LT: " < ",
        Op.LE: " ≤ ",
        Op.GT: " > ",
        Op.GE: " ≥ ",
        Op.EQ: " == ",
        Op.NE: " ≠ ",
        Op.NOT: "not ",
        Op.AND: " and ",
        Op.OR: " or ",
    }
    fences: ClassVar[Mapping[Op, tuple[str, str]]] = {Op.FLOOR: ("⌊", "⌋"), Op.CEIL: ("⌈", "⌉")}

    def name(self, name: str) -> str:
        return name

    def string(self, text: str) -> str:
        return json.dumps(text, ensure_ascii=False)

    def magnitude(self, value: Number) -> Piece:
        digits, exponent, denominator = spell(value)
        if denominator:
            return Piece(f"{digits}/{denominator}", Level.QUOTIENT)
        return Piece(f"{digits}e{exponent}" if exponent else digits)

    def amount(self, number: str, unit: str) -> str:
        return f"{number} {unit}"


def show(expr: Expr, *, expand: Expand | None = None) -> str:
    """A named part is shown as its name, unless `expand` says to open it."""
    return TextNotation().write(expr, expand).text


def show_number(value: Scalar) -> str:
    """Exactly: as a decimal if there is a short one, else as a fraction."""
    return TextNotation().scalar(value).text
