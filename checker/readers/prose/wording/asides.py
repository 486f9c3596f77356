"""Find an aside that may change the statement before it.

    tile = 176 (deprecated)                withdraws it
    tile = 176 (256 for fp8)               gives a rival value
    tile = 16 × 11 (192)                   restates it as another figure
    m_cnt = ceil(M / tile) (tile is 128)   gives one of its constants a value

Each function gives the words as written, or "" if there are none.
"""

from checker.design.declarations import Role
from checker.notation.tokens import TokenKind
from checker.readers.prose.formulas.chains import Chain
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.stream import TokenStream
from checker.readers.prose.wording.restated import wrongly_evaluated

_LABEL = r"(?: ?[A-Za-z]+){0,2}?"
_BRACKET = regex(rf"{_LABEL}\s*[(（]([^()（）=≈<>≤≥]*)[)）]")
_WITHDRAWS = regex(
    r"(?i)^(?:now |since )?(?:deprecated|obsolete|outdated|out of date|stale|superseded|no longer|wrong|was \d"
    r"|(?:the )?(?:old|former|previous|legacy)(?: value| formula| design| default)?$)"
    r"|^(?:only (?:for|on|in|with|if|when)|except|unless)\b|^(?:for|on|in|with) .* only$"
    r"|^(?:已?(?:废弃|弃用|过时|作废)|旧(?:值|版|公式)|原值|[仅只](?:限|适用|针对|对|在|用于))"
)
_RIVAL = regex(
    rf"(?i)(?:{_LABEL}| by default)\s*[(（;；] ?(?:but |or )?"
    r"(\d[\d,.]* ?\w{0,3} (?:for|on|with|if|when|under)(?! each| every| all)\b"
    r"|[^,，;；。()（）=<>≤≥]{1,12}[时下][为是取] ?\d+)(?![^,.;，。；)）]*[=<>≤≥])"
)
_GIVES_VALUE = ("is", "为", "是", "取")


def doubtful_aside(stream: TokenStream, chain: Chain) -> str:
    after, last = stream.after(chain.end, 80), chain.runs[-1]
    if (bracket := _BRACKET.match(after)) and withdraws(bracket[1]):
        return bracket[1].strip()
    is_figure = not stream.names.named_in(last.tokens) and stream.names.named_in(chain.tokens)
    if is_figure and not chain.is_order and (rival := _RIVAL.match(after)):
        return rival[1]
    return wrongly_evaluated(stream, last) or _constant_given(stream, chain)


def withdraws(remark: str) -> bool:
    """Whether it says that the statement is out of date, or holds only in some cases."""
    return bool(_WITHDRAWS.search(remark.strip(" .。")))


def _constant_given(stream: TokenStream, chain: Chain) -> str:
    closer = stream.partners.get(chain.end, 0)
    used = stream.names.named_in(chain.runs[-1].tokens) if closer > chain.end else ()
    for at in range(chain.end + 1, closer):
        is_constant = stream[at].kind is TokenKind.NAME and stream.names.role(stream[at].value) is Role.CONSTANT
        has_figure = stream.word(at + 1) in _GIVES_VALUE and stream[at + 2].kind is TokenKind.NUMBER
        if is_constant and has_figure and stream[at].value in used:
            return stream.source(at, at + 3)
    return ""
