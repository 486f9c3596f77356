"""Write a stale figure's right value in the style of the figure that it replaces.

Only the digits change. The unit, and a scale such as `%`, `万` or `× 10^6`, stay as they are:

    `1,200 GB/s`, right value 1600      ->  `1,600 GB/s`
    `**10.50 us**`, right value 20.992  ->  `**20.99 us**`
"""

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from checker.design.findings import Finding, Fix
from checker.terms.location import Span

ROUGHLY = Fraction(5, 100)  # how far off a constant, or a figure after `≈`, may be
MAX_ADDED_DIGITS = 30

_SEPARATOR = r"[,，_' \u00a0\u2009\u202f]|\{,\}|\\[, ]"
DIGITS = re.compile(
    rf"0[xX](?P<hex>[0-9a-fA-F]+)"
    rf"|(?=[.．]?\d)(?P<whole>\d{{1,3}}(?:(?P<separator>{_SEPARATOR})\d{{3}})+(?!\d)|\d*)(?:(?P<point>[.．])(?P<decimals>\d+))?"
)
_REST_OF_CELL = re.compile(r"(?P<text>[^\d|]*?)(?P<padding> *(?=\|)| {2,}(?=\S))")
_FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")


class Edit(NamedTuple):
    """Replace `old`, which stands at `at`, by `new`."""

    at: Span
    old: str
    new: str
    is_safe: bool


def edit_of(finding: Finding) -> Edit | None:
    """The edit that mends the finding. None if it has no fix, or the figure is not written in digits."""
    fix = finding.fix
    line = next((side.source for side in finding.sides if fix and side.at == fix.at), "")
    digits = fix and DIGITS.search(line, fix.at.start, fix.at.end)
    new = fix and digits and _restyled(digits, fix)
    if not (fix and digits and new) or "sizeof" in line[fix.at.start : fix.at.end]:
        return None
    start, end = digits.span()
    if re.match(r"_\d", line[end:]):
        return None
    if fix.right < 0:
        sign = line[start - 1 : start] if re.search(r"(?<![\w)])[-+−]$", line[:start]) else ""
        start -= len(sign)
        # A signed percentage, or a signed figure in brackets, is a change, which shows its sign either way.
        plus = "+" if re.match(r" ?\\?[%％]", line[end:]) or re.search(r"\w\W* \($|（$", line[:start]) else ""
        new = (plus if sign in ("-", "−") else "-") + new
    edit = Edit(Span(fix.at.path, fix.at.line, start, end), line[start:end], new, fix.is_safe)
    if edit.old == new:
        return None
    return _keeping_columns(edit, line) if fix.at.path.lower().endswith(".rst") and len(new) != end - start else edit


def _keeping_columns(edit: Edit, line: str) -> Edit | None:
    """A table in reStructuredText breaks if its columns move, so the padding of the cell takes up the difference."""
    rest = _REST_OF_CELL.match(line, edit.at.end)
    if rest is None:
        return None if line.lstrip().startswith("|") and line.rstrip().endswith("|") else edit
    padding = len(rest["padding"]) + len(edit.old) - len(edit.new)
    if padding < (0 if line[rest.end()] == "|" else 2):
        return None
    at = Span(edit.at.path, edit.at.line, edit.at.start, rest.end())
    return Edit(at, edit.old + rest[0], edit.new + rest["text"] + " " * padding, edit.is_safe)


def _restyled(digits: re.Match[str], fix: Fix) -> str:
    right = abs(Fraction(fix.right))
    if digits["hex"]:
        form = f"0{len(digits['hex'])}{'x' if digits['hex'].islower() else 'X'}"
        return digits[0][:2] + format(right.numerator, form) if right.denominator == 1 else ""
    places = len(digits["decimals"] or "")
    # The last digit is worth `step`, whatever scale follows it.
    value = right / fix.step / 10**places
    for shown in range(places, places + MAX_ADDED_DIGITS):
        count = int(value * 10**shown + Fraction(1, 2))
        error = abs(Fraction(count, 10**shown) - value)
        if error <= value * ROUGHLY or (count and not fix.is_constant):
            return _spelled(count, shown, digits)
    return ""


def _spelled(count: int, places: int, like: re.Match[str]) -> str:
    whole, decimals = divmod(count, 10**places)
    text = f"{whole:,}".replace(",", like["separator"] or "") if whole or like["whole"] else ""
    text += f"{like['point'] or '.'}{decimals:0{places}}" if places else ""
    return text.translate(_FULL_WIDTH) if unicodedata.east_asian_width(like[0][-1]) == "F" else text
