"""Read a figure as it stands in a cell or a sentence: `1,200`, `−25%`, `~1.5 GB`, `3.2x`, `7B`, `↓12%`."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from checker.notation.numerals import SCALES, last_figure, last_place, plain_spelling
from checker.notation.units import NUMBER, binary_twin, parse_unit
from checker.readers.prose.patterns import regex
from checker.terms.expr import Expr, literal, measured
from checker.terms.location import Location
from checker.terms.unit import Dimension, Unit

_MULTIPLES = {"k": 3, "K": 3, "M": 6, "G": 9, "T": 12} | SCALES
FIGURE = regex(
    r"(?<![A-Za-z\d_.^])(?P<rough>[~≈∼约] ?)?(?P<sign>[-+−–](?=\d)|[↑↓▲▼] ?)?(?P<times>[x×](?=\d))?"
    r"(?P<digits>(?:\d{1,3}(?:[,_]\d{3}){1,6}(?!\d)|\d{1,20})(?:\.\d{1,20})?(?:[eE][-+]?\d\d?(?!\d))?)(?!\.?\d)"
    rf"(?: ?(?P<mark>%|[xX](?![A-Za-z\d])|×(?! ?\d)|倍|\\times|times\b)"
    rf"| ?(?P<multiple>[kKMGT](?![A-Za-z\d]|/(?![a-z]{{2}}|(?<=[kKM]/)s\b))|{'|'.join(SCALES)})"
    r"| ?(?P<unit>[A-Za-zμµ]+(?:/[A-Za-z]+)?(?![A-Za-z\d])|[毫微纳]?秒|分钟|小时|字节))?"
)
_SCALED_RATE = regex(r"[kKMGT](?:elem|op|tok|token|row|key|item|pixel|msg|req|sample)s?/s")
BILLION = Unit("B", Fraction(10**9), NUMBER)
# A whole number may be a count, which is exact. So its rounding is trusted less than that of a decimal.
_WHOLE_SLACK = 0.025


@dataclass(frozen=True)
class Figure:
    """`mark` is `%`, `x` or empty. `sign` is `+`, `-` or empty. `label` is a word after it that is no known unit.

    `locate` gives its place in the file. That is slow, so it waits until the figure is used.
    """

    text: str
    digits: str
    locate: Callable[[], Location]
    sign: str = ""
    mark: str = ""
    unit: Unit | None = None
    label: str = ""
    is_rough: bool = False

    @property
    def spelling(self) -> str:
        return self.digits + "%" * (self.mark == "%")

    @cached_property
    def number(self) -> float:
        """As written, without its unit or percent sign."""
        return float(self.digits) * (-1 if self.sign == "-" else 1)

    @cached_property
    def step(self) -> float:
        """What the last digit is worth. The zeros of `76,000` are taken as rounding."""
        zeros = re.fullmatch(r"\d+[1-9](00+)", self.digits)
        return 10.0 ** len(zeros[1]) if zeros else float(last_place(self.digits))

    @property
    def last_figure(self) -> float:
        return float(last_figure(self.digits))

    @cached_property
    def scale(self) -> float:
        return float(self.unit.scale) if self.unit else 0.01 if self.mark == "%" else 1.0

    @cached_property
    def kind(self) -> tuple[str, Dimension | None]:
        """Figures of one kind can be compared."""
        return self.mark, self.unit.dimension if self.unit and any(self.unit.dimension) else None

    @property
    def value(self) -> float:
        return self.number * self.scale

    def slack(self, *, is_rounded: bool = False) -> float:
        """How far the true number may be from the written one. With `is_rounded`, whole numbers are measurements."""
        half = self.step / 2
        if self.is_rough:
            return max(half, abs(self.number) / 20)
        return half if is_rounded or "." in self.digits else min(half, abs(self.number) * _WHOLE_SLACK)

    def may_be(self, low: float, high: float) -> bool:
        """Whether some number between these ends rounds or truncates to this one."""
        toward, away = self.step / 2, self.step
        if self.is_rough:
            toward = away = max(away, abs(self.number) / 19)
        below, above = (toward if self.number > 0 else away), (toward if self.number < 0 else away)
        noise = abs(self.number) * 1e-12
        # Truncation never takes off a whole step.
        below, above = (reach - noise if reach > toward else reach + noise for reach in (below, above))
        return self.number - below <= high and low <= self.number + above

    def rounds(self, low: float, high: float) -> bool:
        """The same without truncation, which would add a whole step to what is already uncertain."""
        half = self.step / 2 + abs(self.number) * 1e-12
        return self.may_be(low, high) if self.is_rough else self.number - half <= high and low <= self.number + half

    def expr(self, *, bare: bool = False, at: Location | None = None) -> Expr:
        value = Fraction(self.digits)
        is_percent = self.mark == "%" and not bare
        number = literal(value / 100, at, self.spelling) if is_percent else literal(value, at, self.digits)
        number = measured(number, self.unit) if self.unit and not bare else number
        return -number if self.sign == "-" else number

    def in_binary(self) -> Figure:
        """With `MiB` for `MB`, and 1024 for `K`."""
        if self.unit and self.unit.spelling in ("k", "K", "M"):
            return replace(self, unit=replace(self.unit, scale=Fraction(1024) ** (1 + (self.unit.spelling == "M"))))
        return replace(self, unit=binary_twin(self.unit) or self.unit) if self.unit else self


def figure_of(found: re.Match[str], locate: Callable[[int, int], Location]) -> Figure:
    """The figure of a match of `FIGURE`. `locate` takes offsets in the text that was searched."""
    multiple, word = found["multiple"], found["unit"] or ""
    unit = Unit(multiple, Fraction(10 ** _MULTIPLES[multiple]), NUMBER) if multiple else parse_unit(word)
    if not unit and _SCALED_RATE.fullmatch(word):
        unit = Unit(word, Fraction(10 ** _MULTIPLES[word[0]]), NUMBER)
    label = "" if unit else word
    if not unit and (unit := parse_unit(word.partition("/")[0])):
        label = word[word.index("/") :]  # as in `70 KB/token`
    sign = found["sign"] or ""
    start, end = found.span("digits")
    return Figure(
        found[0][: end - found.start()] if word and not unit else found[0],
        plain_spelling(found["digits"]),
        lambda: locate(start, end),
        # An arrow may point to what is better, and not to what is larger.
        sign="+" if sign == "+" else "-" if sign in ("-", "−", "–") else "",
        mark="%" if found["mark"] == "%" else "x" if found["mark"] or found["times"] else "",
        unit=unit,
        label=label,
        is_rough=bool(found["rough"]),
    )
