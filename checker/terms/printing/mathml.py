"""Prints an expression as MathML, which browsers typeset with no script. Users' text is escaped."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import ClassVar

from checker.terms.domain import Number
from checker.terms.expr import Expr, Op
from checker.terms.printing.display import Typeset
from checker.terms.printing.layout import Arms, Level, Piece
from checker.terms.printing.numbers import spell
from checker.terms.printing.text import TextNotation
from checker.terms.printing.view import Expand


def _sign(text: str) -> str:
    return f"<mo>{escape(text)}</mo>"


def _words(text: str) -> str:
    return f"<mtext>{escape(text).replace(' ', '&#160;')}</mtext>"


class MathML(Typeset):
    ellipsis = "<mi>…</mi>"
    brackets = (_sign("("), _sign(")"))
    signs: ClassVar[Mapping[Op, str]] = {
        **{
            op: _words(sign) if sign.strip().isalpha() else _sign(sign.strip())
            for op, sign in TextNotation.signs.items()
        },
        Op.PI: "<mi>π</mi>",
        Op.SUB: _sign("\N{MINUS SIGN}"),
        Op.NEG: _sign("\N{MINUS SIGN}"),
        Op.MOD: _words(" mod "),
        Op.EQ: _sign("="),
    }
    fences: ClassVar[Mapping[Op, tuple[str, str]]] = {
        **{op: (_sign(left), _sign(right)) for op, (left, right) in TextNotation.fences.items()},
        Op.ABS: (_sign("|"), _sign("|")),
        Op.SQRT: ("<msqrt>", "</msqrt>"),
    }

    def row(self, text: str) -> str:
        return f"<mrow>{text}</mrow>"

    def mark(self, piece: Piece) -> Piece:
        return Piece(f'<mrow class="differs">{piece.text}</mrow>', piece.level)

    def name(self, name: str) -> str:
        return f"<mi>{escape(name)}</mi>"

    def string(self, text: str) -> str:
        return _words(f'"{text}"')

    def magnitude(self, value: Number) -> Piece:
        digits, exponent, denominator = spell(value)
        number = f"<mn>{digits}</mn>"
        if denominator:
            return Piece(self.fraction(number, f"<mn>{denominator}</mn>"), Level.POWER)
        if exponent:
            scale = self.power("<mn>10</mn>", self.scalar(exponent).text)
            return Piece(self.row(number + _sign("\N{MULTIPLICATION SIGN}") + scale), Level.PRODUCT)
        return Piece(number)

    def amount(self, number: str, unit: str) -> str:
        return self.row(number + _words(f" {unit}"))

    def call(self, function: str, parts: Sequence[Piece]) -> Piece:
        arguments = _sign(",").join(part.text for part in parts)
        return Piece(self.row(self.name(function) + self.row(arguments.join(self.brackets))))

    def choice(self, arms: Arms) -> Piece:
        rows = "".join(
            f"<mtr><mtd>{value.text}</mtd><mtd>{_words('if ') + when.text if when else _words('otherwise')}</mtd></mtr>"
            for value, when in arms
        )
        return Piece(self.row(f'{_sign("{")}<mtable columnalign="left">{rows}</mtable>'), Level.CHOICE, tuple(arms))

    def fraction(self, top: str, bottom: str) -> str:
        return f"<mfrac>{top}{bottom}</mfrac>"

    def power(self, base: str, exponent: str) -> str:
        return f"<msup>{base}{exponent}</msup>"

    def series(self, term: str, index: str, first: str, last: str) -> str:
        return self.row(f"<munderover>{_sign('∑')}{self.row(index + _sign('=') + first)}{last}</munderover>{term}")


def mathml(expr: Expr, *, expand: Expand | None = None, marked: Expr | None = None) -> str:
    """A whole `<math>` element, with the part `marked` in class "differs"."""
    return f'<math displaystyle="true">{MathML().write(expr, expand, marked).text}</math>'
