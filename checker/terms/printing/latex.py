"""Prints an expression as LaTeX, using only what MathJax and KaTeX also accept."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from checker.terms.domain import Number
from checker.terms.expr import Expr, Op
from checker.terms.printing.display import Typeset
from checker.terms.printing.layout import Arms, Level, Piece
from checker.terms.printing.numbers import spell
from checker.terms.printing.view import Expand

_ESCAPES = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "_{}%&#$"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "\n": " ",
    }
)
_BUILT_IN = frozenset({"min", "max", "log", "exp", "sin", "cos"})


def escape(text: str) -> str:
    return text.translate(_ESCAPES)


class Latex(Typeset):
    ellipsis = r"\ldots"
    brackets = (r"\left(", r"\right)")
    signs: ClassVar[Mapping[Op, str]] = {
        Op.PI: r"\pi",
        Op.ADD: " + ",
        Op.SUB: " - ",
        Op.MUL: r" \cdot ",
        Op.MOD: r" \bmod ",
        Op.NEG: "-",
        Op.BIT_AND: r" \mathbin{\&} ",
        Op.BIT_OR: r" \mathbin{|} ",
        Op.BIT_XOR: r" \oplus ",
        Op.LT: " < ",
        Op.LE: r" \le ",
        Op.GT: " > ",
        Op.GE: r" \ge ",
        Op.EQ: " = ",
        Op.NE: r" \ne ",
        Op.NOT: r"\lnot ",
        Op.AND: r" \land ",
        Op.OR: r" \lor ",
    }
    fences: ClassVar[Mapping[Op, tuple[str, str]]] = {
        Op.FLOOR: (r"\left\lfloor ", r" \right\rfloor"),
        Op.CEIL: (r"\left\lceil ", r" \right\rceil"),
        Op.ABS: (r"\left|", r"\right|"),
        Op.SQRT: (r"\sqrt{", "}"),
    }

    def name(self, name: str) -> str:
        if not (name.isascii() and name.isidentifier()):
            return rf"\text{{{escape(name)}}}"
        return name if len(name) == 1 and name.isalpha() else rf"\mathrm{{{escape(name)}}}"

    def string(self, text: str) -> str:
        return rf'\text{{"{escape(text)}"}}'

    def magnitude(self, value: Number) -> Piece:
        digits, exponent, denominator = spell(value)
        if denominator:
            return Piece(self.fraction(digits, denominator), Level.POWER)
        return Piece(rf"{digits} \times 10^{{{exponent}}}", Level.PRODUCT) if exponent else Piece(digits)

    def amount(self, number: str, unit: str) -> str:
        return rf"{number}\,\text{{{escape(unit)}}}"

    def call(self, function: str, parts: Sequence[Piece]) -> Piece:
        if function == "log2":
            head = r"\log_2"
        else:
            head = rf"\{function}" if function in _BUILT_IN else rf"\operatorname{{{escape(function)}}}"
        return Piece(head + ", ".join(part.text for part in parts).join(self.brackets))

    def choice(self, arms: Arms) -> Piece:
        """Prints nested `cases`, because a reader takes each row to hold whatever the rows before it say."""
        rest = arms[-1][0]
        for arm in reversed(arms[:-1]):
            rest = Piece(self.cases([arm, (rest, None)]))
        return Piece(rest.text, Level.CHOICE, tuple(arms))

    def cases(self, arms: Arms) -> str:
        rows = [
            rf"{value.text} & \text{{if }} {condition.text}" if condition else rf"{value.text} & \text{{otherwise}}"
            for value, condition in arms
        ]
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"

    def fraction(self, top: str, bottom: str) -> str:
        return rf"\frac{{{top}}}{{{bottom}}}"

    def power(self, base: str, exponent: str) -> str:
        return f"{base}^{{{exponent}}}"

    def series(self, term: str, index: str, first: str, last: str) -> str:
        return rf"\sum_{{{index}={first}}}^{{{last}}} {term}"


def latex(expr: Expr, *, expand: Expand | None = None) -> str:
    return Latex().write(expr, expand).text
