"""Tell formulas over plain numbers from the rest of mathematics, which the grammar would misread as such.

`f(x)` and `a[i]` would be products, `W^T` a power, `dy/dx` a quotient, and `0110` a hundred and ten.
"""

import re
from itertools import pairwise

from checker.notation.tokens import Token, TokenKind
from checker.readers.prose.formulas.runs import Run
from checker.readers.prose.lexicon.functions import FUNCTIONS
from checker.readers.prose.lexicon.harmless import word_set
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.names import NAMES
from checker.readers.prose.scanning.stream import TokenStream

_FUNCTION_LETTERS = word_set("f g E O P σ Θ")
_OTHER_MATHS = regex(
    r"""(?x)
      \\(?:mathbf|mathbb|boldsymbol|bm|bf|vec|overrightarrow|top|partial|nabla|mathrm\{d\}|bmod|pmod|equiv|i*int
        |star|circ|otimes|oplus|odot|begin\{\w?matrix\})(?![a-z])
    | [∂∇≡∫⋆∘⊗⊕⊙]
    """
)
_NOT_SCALAR = regex(
    _OTHER_MATHS.pattern
    + r"""
    | \\mathcal | ∣ | \^\{?(?:\(\w\)|T\b|[*+]) | _\{[^{}]*[-+][^{}]*\} | (?<![\w\\])d[ ]?[xyztuv]\b(?<!dt)
    | \{d(?:\^\S{1,4})?\} | \{d[ ]?t\} | (?<![\w.,{])(?:0\d|(?=(?:0*1){3})[01]{5,}\b) | \d_\{?\d
    """
)
# In `47,814 req/second` and `30,000M reads`, the word is no factor.
_COUNTS_THINGS = regex(r"\d[\d,.]*[kKMGTB]? [A-Za-z]{3,}(?![\w(])")


def holds_other_maths(text: str) -> bool:
    """Whether the text has vectors, calculus or congruences. A plain letter near it may then be no plain number."""
    return bool(_OTHER_MATHS.search(text))


def _is_per_name(tokens: list[Token]) -> bool:
    """Whether they are the `/day` of `60 GB/day`."""
    return (
        len(tokens) == 2 and tokens[0].spells("/") and tokens[1].kind in NAMES and not any(it.spaced for it in tokens)
    )


def is_scalar(stream: TokenStream, run: Run) -> bool:
    opening = re.split(r"[=\u4e00-\u9fff]", stream.before(run.start, 10))[-1]
    if _NOT_SCALAR.search(opening + stream.source(run.start, run.end)):
        return False
    if re.search(r"[Σ∑∏Π][^\n,;，；。]*$", stream.before(run.start, 30)):
        return False
    # Even where `M` is a name, `N = 1M` may be a million.
    if re.fullmatch(r"[\d.]+[kKMGTB]", stream.source(run.start, run.end)) and run.tokens[-1].kind in NAMES:
        return False
    if re.search(r"(?<![\w.])1[KMGB]\b", stream.source(run.start, run.end)) and stream.names.named_in(run.tokens):
        return False
    # In `r-x = 5`, the dash may be a part of a word.
    if re.fullmatch(r"[a-z]*(?:-[a-z]*)+", stream.source(run.start, run.end)) and stream[run.end].spells("="):
        return False
    # In `size / 8(TP)`, the name may only say what the 8 is.
    if re.search(r"(?<![\w{])\d+[(（][A-Za-z_]\w*[)）]", stream.source(run.start, run.end)):
        return False
    if not stream.span(run.start) and _COUNTS_THINGS.match(stream.source(run.start, run.end + 1)):
        return not stream.names.named_in(run.tokens[:3])
    # A row of dashes is the bar of a fraction, and a bracket with an `=` holds statements of its own.
    if re.search(r"---|\([^()]*=", stream.source(run.start, run.end)):
        return False
    if any(it.kind is TokenKind.UNIT and _is_per_name(run.tokens[at + 1 : at + 3]) for at, it in enumerate(run.tokens)):
        return False
    last_sum = max((at for at, token in enumerate(run.tokens) if token.spells("+", "-")), default=-1)
    for place, (token, following) in enumerate(pairwise(run.tokens)):
        if token.text in FUNCTIONS and token.kind is not TokenKind.FUNCTION:
            return False
        is_applied = token.kind in NAMES and following.spells("(", "[") and not following.spaced
        if is_applied and (following.value == "[" or last_sum < place or token.text in _FUNCTION_LETTERS):
            return False
    return True
