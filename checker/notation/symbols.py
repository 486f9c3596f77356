"""The signs and keywords of formulas, in each of their spellings."""

import re

from checker.notation.latex import CASES, END_CASES, FRACTION, ROW
from checker.notation.tokens import Kind

KEYWORDS = {word: word for word in ("and", "or", "not", "in", "if", "else", "True", "False")}
# A declared name of the same spelling wins over these.
SOFT_KEYWORDS = {"true": "True", "false": "False", "pi": "pi", "π": "pi", "AND": "and", "OR": "or", "NOT": "not"}
SYMBOLS: dict[str, tuple[Kind, str]] = {
    **{sign: (Kind.SIGN, sign) for sign in ("//", "**", "<<", ">>", *"+-*/%()[]{}⌈⌉⌊⌋|√∑,?:→&")},
    **{sign: (Kind.RELATION, sign) for sign in ("==", "!=", "<=", ">=", *"=<>≈~")},
    **{sign: (Kind.SIGN, plain) for sign, plain in (("^", "**"), ("×", "*"), ("->", "→"), ("=>", "→"))},
    **{sign: (Kind.RELATION, plain) for sign, plain in (("≤", "<="), ("≥", ">="), ("≠", "!="), ("~=", "≈"))},
    **dict.fromkeys(("&&", "∧", "并且", "而且", "且"), (Kind.KEYWORD, "and")),
    **dict.fromkeys(("||", "∨", "或者", "或"), (Kind.KEYWORD, "or")),
    **{sign: (Kind.KEYWORD, plain) for sign, plain in (("¬", "not"), ("∈", "∈"), ("∉", "∉"))},
    FRACTION: (Kind.SIGN, "\\frac"),
    CASES: (Kind.SIGN, "\\cases"),
    END_CASES: (Kind.SIGN, "\\end"),
    ROW: (Kind.SIGN, "\\\\"),
    "\n": (Kind.NEWLINE, "\n"),
}
SYMBOL = re.compile("|".join(map(re.escape, sorted(SYMBOLS, key=len, reverse=True))))
