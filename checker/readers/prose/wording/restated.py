"""Compare a figure with the way in which the text restates it: "128 MiB (131072 KiB)", "32 (4 × 8)", "32, i.e. 2^5"."""

import math
import re
from fractions import Fraction

from checker.notation.parser import parse
from checker.notation.tokens import NotationError, Token, TokenKind
from checker.notation.units import parse_unit
from checker.readers.prose.arithmetic.amounts import SumSide, side_at
from checker.readers.prose.formulas.runs import Run
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.stream import TokenStream
from checker.terms.evaluate import value_at

_FIGURE = r"\d[\d,]*(?:\.\d+)?"
_OPENS = r"\s*[(（]=? ?|[\s,，(（]*(?:i\.e\.,?|that is,?|即|也就是) ?"
_CLOSES = r"[).,;）。，；]|$"
_AMOUNT = regex(rf"(?:{_OPENS}|, or )({_FIGURE}) ?([\w/]+)(?:{_CLOSES})")
_BARE_FIGURE = regex(rf"\s*[(（]({_FIGURE})[)）]")
_WITHIN = 0.1  # enough for rounding, and for GB written for GiB
_WITHIN_BARE = 0.05
_LONGEST_OPENER = 6  # tokens
_SCALES = [Fraction(base) ** power for base in (1000, 1024) for power in range(-4, 5)]


def wrongly_restated(stream: TokenStream, run: Run) -> str:
    """The second figure or calculation, if it is another amount than the first."""
    if not run.is_number or not re.fullmatch(_FIGURE, run.core[0].text):
        return ""
    figure = Fraction(run.core[0].text.replace(",", ""))
    return _other_amount(stream, run, figure) or _other_calculation(stream, run, figure)


def wrongly_evaluated(stream: TokenStream, run: Run) -> str:
    """The bare figure of `16 × 11 (192)`, if it is another value. One that is far off may number the equation."""
    found = _BARE_FIGURE.match(stream.after(run.end))
    side = side_at(stream, run.start, may_start_with_name=False) if found else None
    value = _bare_value(stream, side) if side and side.end >= run.end else None
    if not (found and value):
        return ""
    figure = Fraction(found[1].replace(",", ""))
    return found[1] if abs(value - figure) >= 1 and Fraction(1, 4) <= figure / value <= 4 else ""


def _other_amount(stream: TokenStream, run: Run, figure: Fraction) -> str:
    found = _AMOUNT.match(stream.after(run.end)) if run.core[-1].kind is TokenKind.UNIT else None
    own, unit = run.core[-1].value, parse_unit(found[2]) if found else None
    if not found or not unit or unit.dimension != own.dimension:
        return ""
    is_same = math.isclose(figure * own.scale, Fraction(found[1].replace(",", "")) * unit.scale, rel_tol=_WITHIN)
    return "" if is_same else f"{found[1]} {found[2]}"


def _other_calculation(stream: TokenStream, run: Run, figure: Fraction) -> str:
    """Units are left out on both sides, so a calculation may be off by their factors. A quotient may be rounded."""
    end = run.end + (stream[run.end].kind is TokenKind.WORD and not re.match(_OPENS, stream.after(run.end)))
    starts = (at for at in range(end + 1, end + _LONGEST_OPENER) if stream[at].kind is TokenKind.NUMBER)
    start = next(starts, None)
    if start is None or not re.fullmatch(_OPENS, stream.text[stream[end - 1].end : stream[start].start]):
        return ""
    side = side_at(stream, start, may_start_with_name=False)
    if side is None or not re.match(_CLOSES, stream.after(side.end)) or side.operators == {"-"}:
        return ""
    value = _bare_value(stream, side) if side.calculates or stream[start].text.startswith("0x") else None
    if value is None or abs(value - figure) < 1:
        return ""
    has_scale = run.core[-1].kind is TokenKind.UNIT or any(it.unit or it.multiple for it in side.amounts)
    scales, within = (_SCALES, _WITHIN) if has_scale else ([Fraction(1)], _WITHIN_BARE)
    is_same = any(abs(value * it - figure) <= figure * Fraction(within) for it in scales)
    return "" if is_same else stream.source(start, side.end)


def _bare_value(stream: TokenStream, side: SumSide) -> Fraction | None:
    tokens = [part if isinstance(part, Token) else part.token for part in side.parts]
    try:
        value = value_at(parse(tokens, stream.names.vocabulary), {})
    except NotationError:
        return None
    return Fraction(value) if isinstance(value, (int, Fraction)) else None
