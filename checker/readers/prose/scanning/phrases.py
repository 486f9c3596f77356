"""Join each phrase that acts as one word, such as "if and only if" or "及以上", into one token."""

import re
from collections.abc import Iterator

from checker.notation.tokens import Token, TokenKind
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.masking import CLOSE

_ENDS = rf"(?=\s+(?:inputs|values|sizes)\b|[\s{CLOSE}]*(?:$|[,.;:)，。；：）时]))"
_TEST = r"(?= *\S{1,60} ?(?:[<>≤≥]|\\[lg]e))"  # a comparison follows at once
_MORE = r"(?:more(?!\s+\w+ly\b)|greater|larger|bigger|higher|longer|above|over|beyond|up(?:wards?)?)\b"
_LESS = r"(?:less|fewer|smaller|lower|shorter|below|under)\b"
_PHRASES = {
    "iff": r"\b(?:if|when)(?:,? and only (?:if|when)\b| \(and only (?:if|when)\))"
    r"|\b(?:exactly|precisely|just) (?:if|when)\b|当且仅当|[⇔⟺↔]|<=>|\\iff\b|\\(?:Left|Longleft)rightarrow\b"
    rf"|(?<![,，])(?<!which )(?:\bis equivalent to|等价于|的充(?:分必)?要条件[是为]){_TEST}"
    r"|\bis necessary and sufficient for\b",
    "and conversely": r"\band (?:only then|(?:not|never) (?:otherwise|before)|in no other case|vice versa"
    r"|conversely(?=\.))"
    r"|反之亦然|反之也成立|反过来也成立",
    "whether or not": r"\b(?:whether or not|(?:regardless|independent(?:ly)?|irrespective) of whether|no matter whether"
    r"|not (?:only|just) (?:if|when|for))\b|(?:无论|不论|不管)是否",
    "unless": r"\b(?:except|other than|but not) (?:if|when|where|for|at)\b"
    r"|除了?(?=[^，。；=≈]{1,30}[<>≤≥][^，。；]{1,30}(?:时|[之以]?外))"
    r"(?<![排去扣整删消相乘]除)(?![以法非])",
    "given": r"\b(?:in (?:the )?case(?: of| that| where)?|(?:under the|on) (?:condition"
    rf"|assumption)(?: that)?)\b{_TEST}"
    r"|前提[是为]|仅限于?|适用于",
    "only if": rf"\bonly (?:if\b|when\b|for\b{_TEST})|仅当|只有[当在]"
    r"|[仅只]在(?=[^，。；]{0,80}时)"
    r"|只有(?=[^。；]{0,80}才)",
    "or more": rf"\bor {_MORE}|\band {_MORE}{_ENDS}|\b(?:on|up)wards?\b|(?:或者|[及或和])(?:其?以上|更[大多高长])"
    rf"|(?<=\d)\+{_ENDS}",
    "or less": rf"\bor {_LESS}|\band {_LESS}{_ENDS}|(?:或者|[及或和])(?:其?以[下内]|更[小少低短])|[以之]内",
    "or so": r"\bor (?:so|thereabouts)\b|\b(?:give or take|more or less)\b(?!\s+\w)|左右(?![两矩操侧边])",
    "at most": r"\bat (?:the )?most\b|\b(?:no|not|never) (?:more|greater|larger) than\b|\b(?:never exceeds"
    r"|cannot exceed)\b",
    "at least": r"\bat (?:the )?least\b|\b(?:no|not|never) (?:less|fewer|smaller) than\b",
    "up to": r"(?<!ed )\bup to\b",
    "以上": "以上",
    "以下": "以下(?!条件)",
    "to": r"(?<=\d)\.\.(?=\d)",
}
_ANY = regex("|".join(f"({it})" for it in _PHRASES.values()).replace(" ", r"\s"), re.IGNORECASE)
_VALUES = list(_PHRASES)


def with_phrases_joined(tokens: list[Token], text: str) -> Iterator[Token]:
    """A phrase may take only a part of a run of Chinese. One that overlaps a name or a string is left alone."""
    tokens, place = list(tokens), 0
    for found in _ANY.finditer(text):
        while place < len(tokens) and tokens[place].end <= found.start():
            yield tokens[place]
            place += 1
        end = place
        while end < len(tokens) and tokens[end].start < found.end():
            end += 1
        covered = tokens[place:end]
        if not covered or any(token.kind in (TokenKind.NAME, TokenKind.STRING, TokenKind.NUMBER) for token in covered):
            continue
        first, last = covered[0], covered[-1]
        before = _part(first, text, first.start, found.start())
        yield from before
        value = _VALUES[(found.lastindex or 1) - 1]
        yield Token(TokenKind.WORD, value, *found.span(), spaced=True, text=value if "\\" in found[0] else found[0])
        rest = _part(last._replace(spaced=False), text, found.end(), last.end)
        place = end - len(rest)
        tokens[place:end] = rest
    yield from tokens[place:]


def _part(token: Token, text: str, start: int, end: int) -> list[Token]:
    part = text[start:end]
    return (
        [token._replace(value=part, text=part, start=start, end=end)] if part and token.kind is TokenKind.WORD else []
    )
