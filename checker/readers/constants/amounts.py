"""Work out the value of a short text, such as `48u << 10` in code or `48 KB` in a comment."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from checker.notation.parser import parse_text
from checker.notation.tokens import NotationError
from checker.notation.vocabulary import Vocabulary
from checker.terms.evaluate import value_at
from checker.terms.expr import Expr, ExpressionError
from checker.terms.walk import postorder

NUMBER = r"(?:0[xX][\da-fA-F]+|\d{1,3}(?:,\d{3})+(?!\d)|\d[\d_]*(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
SIZE_UNIT = r"(?:(?i:[kmgt]i?b(?:ytes?)?|bytes?)|[KMGT]i?|[kB])(?![A-Za-z\d_])|字节"

_UNIT = re.compile(rf"(?<=[\d)])\s*({SIZE_UNIT})")
_CAST = re.compile(
    r"\b(?:static_cast<[\w: ]+>|(?:std::)?(?:u?int\d*(?:_t)?|size_t|float|double))(?=\()"
    r"|\([a-z_][\w ]*\)(?=[\d(])"
)
_SUFFIX = re.compile(r"(?i)\b(0x[\da-f]+?|[\d.]+(?:e[-+]?\d+)?)(?:u?l{0,2}|l{1,2}u|(?<=[\d.])f)(?![\w.])")
_IDENTIFIER = re.compile(r"(?<![\w.])[A-Za-z_]\w*")
_OTHER_MEANING = re.compile(r"[\^%,]|(?<![\w.])(?<![eE][-+])0\d")  # exclusive or, a format, a tuple, octal
_MAX_LENGTH = 200
_NO_NAMES = Vocabulary({}, {})


class ConstantValue(NamedTuple):
    """It has two `readings` if `K` may be 1024 or 1000. `parts` are the values of its operands, at any depth."""

    readings: tuple[Fraction, ...]
    parts: frozenset[Fraction]
    is_size: bool = False


def code_amount(source: str, constants: Mapping[str, str]) -> ConstantValue | None:
    """The value of a Python or C++ expression over literals, and over `constants`, which are given by their source."""
    text = _SUFFIX.sub(lambda it: it[0] if re.fullmatch(r"(?i)0x[\da-f]+", it[0]) else it[1], source.replace("'", ""))
    text = re.sub(r"(?<=\d)\.(?!\d)", ".0", _CAST.sub("", text))
    others = {name: it for name, it in constants.items() if name not in text}

    def inlined(name: re.Match[str]) -> str:
        amount = code_amount(constants[name[0]], others) if name[0] in constants else None
        return f"({amount.readings[0]})" if amount else "?"

    amount = None if _OTHER_MEANING.search(text) else _amount(_IDENTIFIER.sub(inlined, text))
    # C++ would truncate such a quotient, and Python would not.
    is_open = amount and "/" in text and "." not in text and any(it.denominator > 1 for it in _all_values(amount))
    return None if is_open else amount


def stated_amount(text: str) -> ConstantValue | None:
    """The value of a number, size or sum as people write it."""
    units = [it.upper() for it in _UNIT.findall(text)]
    if not units:
        return _amount(text)
    if "/" in text:
        return None

    def scaled(base: int) -> ConstantValue | None:
        return _amount(_UNIT.sub(lambda it: f" * {base ** ('KMGT'.find(it[1][0].upper()) + 1)}", text))

    binary, decimal = scaled(1024), scaled(1000)
    if not (binary and decimal):
        return None
    is_size = any("B" in it or it == "字节" for it in units)
    return ConstantValue(
        tuple(dict.fromkeys(binary.readings + decimal.readings)), binary.parts | decimal.parts, is_size
    )


def _all_values(amount: ConstantValue) -> list[Fraction]:
    return [*amount.readings, *amount.parts]


def _amount(text: str) -> ConstantValue | None:
    try:
        expr = parse_text(text, _NO_NAMES) if len(text) <= _MAX_LENGTH else None
    except (NotationError, ExpressionError):
        return None
    if expr is None or (value := _number(expr)) is None:
        return None
    parts = (_number(node) for node in postorder(expr) if node is not expr)
    return ConstantValue((value,), frozenset(it for it in parts if it is not None))


def _number(expr: Expr) -> Fraction | None:
    value = value_at(expr, {})
    return Fraction(value) if isinstance(value, int | Fraction) and not isinstance(value, bool) else None
