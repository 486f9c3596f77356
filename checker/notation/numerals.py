"""Reads numbers as people write them: `131,328`, `30%`, `8.1 × 10^11`, `0x100`."""

import re
from fractions import Fraction

from checker.notation.latex import BOND, EDGE, THOUSANDS
from checker.terms.domain import Number, tidy

MAX_DIGITS = 1000

_DIGITS = rf"[0-9]+(?:[_{THOUSANDS}][0-9]+)*"
_TAIL = r"(?:\.[0-9]+|\.(?= ?[/+)]| \* |[eE][-+]?[0-9]))?(?:[eE][-+]?[0-9]+)?"
NUMERAL = re.compile(rf"0[xX][0-9a-fA-F]+\b|0b[01]+\b|{_DIGITS}{_TAIL}|(?<![\w.)])\.[0-9]+(?:[eE][-+]?[0-9]+)?")
GROUPED = re.compile(rf"(?<![0-9],)[1-9][0-9]{{0,2}}(?:,[0-9]{{3}})+(?!,?[0-9]){_TAIL}")
POWER_OF_TEN = re.compile(
    rf"[ {EDGE}]*(?P<sign>[×*x])[ {EDGE}]*10 ?(?:\^|\*\*) ?(?:\{{ ?([-+]?[0-9]+) ?\}}|\(([-+]?[0-9]+)\)|([-+]?[0-9]+))"
    r"(?![0-9]|\.[0-9]| ?(?:\^|\*\*))"
)
# Before an operand, `%` is a remainder if it is spaced alike on both sides, or a whole number follows.
PERCENT = re.compile(rf"{EDGE}*(?:%(?![A-Za-z0-9(_]| [0-9]+(?![0-9.%]))| %(?! +-?[\w(⌈⌊{EDGE}]|[A-Za-z0-9(_]))")
PERCENT_WORD = re.compile(r" per ?cent\b")
SCALES = {
    "万亿": 12,
    "千亿": 11,
    "百亿": 10,
    "十亿": 9,
    "亿": 8,
    "千万": 7,
    "百万": 6,
    "十万": 5,
    "万": 4,
    "千": 3,
    "百": 2,
}
SCALES |= {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
# 千 also starts the names of units, and 百 those of percentages.
SCALE = re.compile(f" ?({'|'.join(SCALES)})(?!(?<=[a-z])[A-Za-z0-9_]|(?<=[千百])[字赫兆瓦克米分])")

# The types whose size is the same on every usual platform.
_SIZES = {
    1: "char|bool",
    2: "short|_{0,2}half|bf16|(?:__nv_)?bfloat16(?:_t)?",
    4: "float|int|unsigned",
    8: "double|long long",
}
_SIZES = {size: rf"{names}|(?:u?int|float|fp){8 * size}(?:_t)?|[iuf]{8 * size}" for size, names in _SIZES.items()}
SIZEOF = re.compile(
    rf"sizeof[ {EDGE}]*\([ {EDGE}]*(?:std::|(?:un)?signed[ {BOND}])?"
    rf"(?:{'|'.join(f'(?P<of{size}>{names})' for size, names in _SIZES.items())})[ {EDGE}]*\)"
)


def size_of(found: re.Match[str]) -> str:
    """The number of bytes of a match of `SIZEOF`."""
    return (found.lastgroup or "").removeprefix("of")


def plain_spelling(written: str) -> str:
    """The numeral without separators, and with a small `e`."""
    return re.sub(f"[,_{THOUSANDS}]", "", written).lower()


def value_of(spelling: str) -> Number | None:
    """The exact value of a plain spelling. None if it has more digits than the limit."""
    if len(spelling) > MAX_DIGITS:
        return None
    if spelling.startswith(("0x", "0b")):
        return int(spelling.removesuffix("%"), 0)
    digits, exponent = _parts(spelling)
    return None if abs(exponent) > MAX_DIGITS else tidy(Fraction(digits) * Fraction(10) ** exponent)


def last_place(spelling: str) -> Number:
    """What one step of the last written digit is worth: 1/100 for `16.80`, 10^10 for `8.1e11`."""
    if spelling.startswith(("0x", "0b")):
        return 1
    digits, exponent = _parts(spelling)
    return tidy(Fraction(10) ** (exponent - len(digits.partition(".")[2])))


def _parts(spelling: str) -> tuple[str, int]:
    digits, _, exponent = spelling.removesuffix("%").partition("e")
    return digits, int(exponent or 0) - 2 * spelling.endswith("%")


def last_figure(spelling: str) -> Number:
    """Like `last_place`, but the zeros at the end of a whole number do not count."""
    zeros = re.fullmatch(r"\d*[1-9](0+)", spelling)
    return 10 ** len(zeros[1]) if zeros else last_place(spelling)
