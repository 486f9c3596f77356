"""Tables that map LaTeX's commands to the plain text that the lexer reads."""

import unicodedata

# Private characters: a word's invisible end, a space inside one name, and the commands that have no sign of their own.
EDGE, BOND, FRACTION, CASES, END_CASES, ROW, THOUSANDS = map(chr, range(0xF8F0, 0xF8F7))
WIDE = "   "

_GREEK_NAMES = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho pi sigma tau upsilon phi"
GREEK = {
    spelled: unicodedata.lookup(f"GREEK {case} LETTER {name.replace('lambda', 'lamda')}")
    for name in f"{_GREEK_NAMES} chi psi omega".split()
    for spelled, case in ((name, "SMALL"), (name.capitalize(), "CAPITAL"))
}

_SIGNS = {
    "×": "times",
    "*": "cdot cdotp ast",
    "/": "div slash",
    " % ": "bmod mod",
    "%": "%",
    "_": "_ textunderscore",
    "≤": "le leq leqslant leqq",
    "≥": "ge geq geqslant geqq",
    "<": "lt",
    ">": "gt",
    "≠": "ne neq",
    "=": "coloneqq triangleq equiv",
    "≈": "approx approxeq simeq cong",
    "~": "sim",
    "∧": "land wedge",
    "∨": "lor vee",
    "¬": "lnot neg",
    "∈": "in",
    "∉": "notin",
    "→": "to rightarrow Rightarrow longrightarrow Longrightarrow implies",
    "⌈": "lceil",
    "⌉": "rceil",
    "⌊": "lfloor",
    "⌋": "rfloor",
    "|": "vert lvert rvert |",
    "{": "{ lbrace",
    "}": "} rbrace",
    "[": "lbrack",
    "]": "rbrack",
    "√": "sqrt",
    "∑": "sum",
    "…": "ldots cdots dots",
    "∞": "infty",
    "ℓ": "ell",
    "$": "$",
    "#": "#",
    FRACTION: "frac dfrac tfrac cfrac",
    ROW: "\\ newline cr",
    WIDE: "quad qquad",
    " ": ", ; : > enspace thinspace space",
    EDGE: "! left right big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr limits nolimits displaystyle "
    "textstyle nonumber notag rm it bf small",
}
_FUNCTIONS = ("min", "max", "log", "ln", "exp", "sin", "cos")
COMMANDS = (
    {command: sign for sign, commands in _SIGNS.items() for command in commands.split()}
    | {name: EDGE + letter + EDGE for name, letter in GREEK.items()}
    | {f"var{name}": EDGE + GREEK[name] + EDGE for name in ("epsilon", "theta", "rho", "phi", "sigma")}
    | {name: EDGE + name + EDGE for name in _FUNCTIONS}
    | {" ": " ", "\n": "\n"}
)

# These change only how their argument looks.
STYLES = (
    "text|textrm|textit|textbf|texttt|textsf|textnormal|mathrm|mathit|mathbf|mathtt|mathsf|mathcal|mathnormal|"
    r"boldsymbol|bm|operatorname\*?|mbox|mathbin|mathop"
)
# These make another name of their argument.
ACCENTS = "hat|widehat|bar|overline|tilde|widetilde|dot|vec"
