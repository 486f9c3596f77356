"""Tables of the signs and keywords of formulas, in each of their spellings."""

import re

from checker.notation.latex import CASES, END_CASES, FRACTION, ROW
from checker.notation.tokens import TokenKind

KEYWORDS = {word: word for word in ("and", "or", "not", "in", "if", "else", "True", "False")}
# A declared name of the same spelling wins over these.
SOFT_KEYWORDS = {"true": "True", "false": "False", "pi": "pi", "π": "pi", "AND": "and", "OR": "or", "NOT": "not"}
SYMBOLS: dict[str, tuple[TokenKind, str]] = {
    **{sign: (TokenKind.SIGN, sign) for sign in ("//", "**", "<<", ">>", *"+-*/%()[]{}⌈⌉⌊⌋|√∑,?:→&")},
    **{sign: (TokenKind.RELATION, sign) for sign in ("==", "!=", "<=", ">=", *"=<>≈~")},
    **{sign: (TokenKind.SIGN, plain) for sign, plain in (("^", "**"), ("×", "*"), ("->", "→"), ("=>", "→"))},
    **{sign: (TokenKind.RELATION, plain) for sign, plain in (("≤", "<="), ("≥", ">="), ("≠", "!="), ("~=", "≈"))},
    **dict.fromkeys(("&&", "∧", "并且", "而且", "且"), (TokenKind.KEYWORD, "and")),
    **dict.fromkeys(("||", "∨", "或者", "或"), (TokenKind.KEYWORD, "or")),
    **{sign: (TokenKind.KEYWORD, plain) for sign, plain in (("¬", "not"), ("∈", "∈"), ("∉", "∉"))},
    FRACTION: (TokenKind.SIGN, "\\frac"),
    CASES: (TokenKind.SIGN, "\\cases"),
    END_CASES: (TokenKind.SIGN, "\\end"),
    ROW: (TokenKind.SIGN, "\\\\"),
    "\n": (TokenKind.NEWLINE, "\n"),
}
SYMBOL = re.compile("|".join(map(re.escape, sorted(SYMBOLS, key=len, reverse=True))))
