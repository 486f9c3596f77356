"""Work out the value and type of number, character and string literals."""

import re
from fractions import Fraction
from typing import NamedTuple

from checker.readers.code.cpp.numeric import (
    CHAR,
    DOUBLE,
    FLOAT,
    INT,
    INT64,
    LONG_DOUBLE,
    LONG_LONG,
    UINT,
    UINT64,
    ULONG_LONG,
    Numeric,
)
from checker.terms.domain import Number, tidy

MAX_LITERAL_LENGTH = 200

_INTEGER = re.compile(r"(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)(u?(?:ll?|z)?|(?:ll?|z)u)")
_DECIMAL = re.compile(r"((?:\d+\.\d*|\.\d+|\d+(?=e))(?:e[+-]?\d{1,3})?)([fl]?)")
_HEXADECIMAL = re.compile(r"0x([\da-f]*)\.?([\da-f]*)p([+-]?\d{1,4})([fl]?)")
_REAL_TYPES = {"f": FLOAT, "": DOUBLE, "l": LONG_DOUBLE}
_ESCAPES = {"n": 10, "t": 9, "r": 13, "0": 0, "\\": 92, "'": 39, '"': 34}


class Literal(NamedTuple):
    value: Number
    type: Numeric


def number_literal(spelling: str) -> Literal | None:
    """The literal's value and type. None if it is no plain literal, as with a user-defined suffix."""
    if spelling.endswith("'"):
        return _character(spelling[1:-1])
    text = spelling.lower().replace("'", "")
    if len(text) > MAX_LITERAL_LENGTH:
        return None
    if match := _INTEGER.fullmatch(text):
        return _integer(*match.groups())
    if match := _DECIMAL.fullmatch(text):
        return Literal(tidy(Fraction(match[1])), _REAL_TYPES[match[2]])
    if match := _HEXADECIMAL.fullmatch(text):
        whole, fraction, exponent, suffix = match.groups()
        value = int(f"0{whole}{fraction}", 16) * Fraction(2) ** (int(exponent) - 4 * len(fraction))
        return Literal(tidy(value), _REAL_TYPES[suffix])
    return None


def _integer(digits: str, suffix: str) -> Literal | None:
    value = int(digits, 8) if digits.isdigit() and digits[0] == "0" else int(digits, 0)
    for candidate in (LONG_LONG, ULONG_LONG) if "ll" in suffix else (INT, UINT, INT64, UINT64):
        too_short = candidate.bits < 64 and suffix.strip("u")
        wrong_sign = "u" in suffix if candidate.signed else "u" not in suffix and digits[0] != "0"
        if not too_short and not wrong_sign and value <= candidate.width.high:
            return Literal(value, candidate)
    return None


def _character(text: str) -> Literal | None:
    if len(text) == 1 and text.isascii():
        return Literal(ord(text), CHAR)
    return Literal(_ESCAPES[text[1:]], CHAR) if text[:1] == "\\" and text[1:] in _ESCAPES else None


def string_literal(spelling: str) -> str | None:
    """The literal's text. None if it has a prefix or an escape."""
    return spelling[1:-1] if spelling[0] == '"' and "\\" not in spelling else None
