"""Turn the formulas of the worked designs into Python over exact fractions, in base units."""

import math
import re
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from types import CodeType
from typing import Any

UNITS = {
    "B": Fraction(1),
    "KiB": Fraction(2**10),
    "MiB": Fraction(2**20),
    "B/s": Fraction(1),
    "TB/s": Fraction(10**12),
    "GHz": Fraction(10**9),
    "us": Fraction(1, 10**6),
}
FUNCTIONS: dict[str, Any] = {
    "min": min,
    "max": max,
    "ceil": lambda x: Fraction(math.ceil(x)),
    "floor": lambda x: Fraction(math.floor(x)),
    "log2": lambda x: Fraction(math.log2(x)),
    "align_up": lambda x, step: math.ceil(x / step) * step,
    "align_down": lambda x, step: math.floor(x / step) * step,
}
DIGITS = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e-?\d+)?"
NUMBER = rf"(?P<digits>{DIGITS})(?: (?P<unit>{'|'.join(sorted(UNITS, key=len, reverse=True))})\b)?"
NAME = r"\\mathrm\{[\w\\]+\}|[A-Za-z]\w*_\{\w+\}|[A-Za-z]\w*"
_LATEX = {r"\left(": "(", r"\frac{": "((", "}{": ")/(", "}": "))", r"\min": "min", r"\max": "max"}
_OPERATORS = {"−": "-", "÷": "/", "^": "**", "²": "**2", "≤": "<=", "≥": ">="}
SIGNS = {
    **dict.fromkeys(("·", "×", r"\cdot", r"\times"), "*"),
    **dict.fromkeys(("⌈", r"\left\lceil", r"\lceil"), "ceil("),
    **dict.fromkeys(("⌊", r"\left\lfloor", r"\lfloor"), "floor("),
    **dict.fromkeys(("⌉", "⌋", r"\right\rceil", r"\right\rfloor", r"\rceil", r"\rfloor", r"\right)"), ")"),
    **_LATEX,
    **_OPERATORS,
}
SIGN = "|".join(map(re.escape, sorted(SIGNS, key=len, reverse=True)))
TOKEN = re.compile(rf"""(?P<string>"\w*"|'\w*')|(?P<name>{NAME})|(?P<number>{NUMBER})|(?P<sign>{SIGN})|\S""")


def plain_name(spelling: str) -> str:
    """Letter case matters only in names of one letter."""
    name = re.sub(r"\\mathrm|[\\{}]", "", spelling)
    return name if len(name) == 1 else name.lower()


def has_names(formula: str) -> bool:
    return any(token["name"] and token[0] not in FUNCTIONS for token in TOKEN.finditer(formula))


def evaluate(formula: str, names: Mapping[str, Any]) -> Any:
    code, numbers = _compiled(formula)
    return eval(code, numbers, names)


@cache
def _compiled(formula: str) -> tuple[CodeType, dict[str, Any]]:
    numbers = dict(FUNCTIONS)

    def translate(token: re.Match[str]) -> str:
        if token["number"]:
            key = f"_{len(numbers)}"
            numbers[key] = Fraction(token["digits"].replace(",", "")) * UNITS[token["unit"] or "B"]
            return key
        return plain_name(token[0]) if token["name"] else SIGNS.get(token[0], token[0])

    return compile(TOKEN.sub(translate, formula).strip(), "<formula>", "eval"), numbers
