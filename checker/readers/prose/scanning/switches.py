"""Rewrite words that switch a Boolean input, such as "offload is on" or "开启 offload", as `offload = True`."""

from checker.design.declarations import Role
from checker.notation.tokens import Token, TokenKind
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.masking import CLOSE, OPEN
from checker.readers.prose.scanning.names import DocumentNames

_REACH = 40  # characters
_ENDS = rf"(?=[\s{CLOSE}]*(?:$|[,.;:)，。；：）{OPEN}]|(?:and|or|then)\b))"
_CHINESE = r"(?P<denied>未|不|没有)?(?:开启|启用|打开|使能|(?P<off>关闭|禁用))"
_AFTER = (
    regex(
        rf"(?i)[\s{CLOSE}]+(?:is\s+)?(?P<denied>not\s+)?(?:turned\s+|switched\s+)?"
        rf"(?:enabled\b|(?:on|set){_ENDS}|(?P<off>disabled\b|(?:off|unset){_ENDS}))"
    ),
    regex(rf"[\s{CLOSE}]*已?{_CHINESE}(?=[时后则且或的]|\W|$)"),
)
_BEFORE = regex(rf"{_CHINESE}了?[\s{OPEN}]*$")
_EITHER_WAY = regex(r"(?i)\s*(?:or|and|或者?|和)\s*(?:(?:on|off|not|enabled|disabled)\b|(?:开启|关闭)[时，,])")
_CLAUSE_END = regex(_ENDS)
_WITH = regex(rf"(?i)\bwith(?P<off>out|\s+no)?[\s{OPEN}]+$")


def with_switches_spelled(tokens: list[Token], text: str, names: DocumentNames) -> list[Token]:
    kept: list[Token] = []
    start = done = 0
    for token in tokens:
        if token.start < done:
            kept += _outside(token, start, done)
        elif _is_switch(token, names) and (state := _state(token, text)):
            start, done, is_on = state
            kept[-2:] = (part for earlier in kept[-2:] for part in _outside(earlier, start, done))
            sign = Token(TokenKind.RELATION, "=", token.end, token.end, spaced=True, text="=")
            value = Token(TokenKind.KEYWORD, str(is_on), token.end, done, spaced=True, text=str(is_on))
            kept += [token._replace(start=start), sign, value]
        else:
            kept.append(token)
    return kept


def _is_switch(token: Token, names: DocumentNames) -> bool:
    return token.kind is TokenKind.NAME and names.role(token.value) is Role.INPUT and names.is_boolean(token.value)


def _state(name: Token, text: str) -> tuple[int, int, bool] | None:
    """Where the phrase around the name starts and ends, and whether it switches the name on."""
    earliest = max(0, name.start - _REACH)
    for pattern in _AFTER:
        if found := pattern.match(text, name.end):
            if _EITHER_WAY.match(text, found.end()):
                return None
            return name.start, found.end(), bool(found["off"]) == bool(found["denied"])
    if found := _BEFORE.search(text, earliest, name.start):
        return found.start(), name.end, bool(found["off"]) == bool(found["denied"])
    if (found := _WITH.search(text, earliest, name.start)) and _CLAUSE_END.match(text, name.end):
        return name.start, name.end, not found["off"]
    return None


def _outside(token: Token, start: int, end: int) -> list[Token]:
    """What a phrase leaves of a token. It may take only a part of a run of Chinese."""
    if token.kind not in (TokenKind.WORD, TokenKind.KEYWORD) or token.end <= start:
        return [token]
    first, last = (token.start, start) if token.start < start else (end, token.end)
    part = token.text[first - token.start : last - token.start]
    return [token._replace(value=part, text=part, start=first, end=last)] if part else []
