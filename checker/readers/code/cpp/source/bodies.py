"""Parse a function's body. A statement that does not parse becomes one `UNREADABLE` word that holds its tokens."""

import re
from collections.abc import Iterator, Sequence

from checker.readers.code.cpp.source.ambiguity import unambiguous
from checker.readers.code.cpp.source.noise import looks_like_macro
from checker.readers.code.cpp.source.syntax import Node, parse
from checker.readers.code.cpp.source.tokens import (
    JUMPS,
    SourceToken,
    UndecidedIf,
    closing,
    outermost,
    split_at_commas,
    text_at,
)
from checker.readers.code.cpp.source.vocabulary import WordRoles

UNREADABLE = "__unreadable"

_HEAD_MACRO = re.compile(
    r"FOR(?![A-Z])|EACH|LOOP|WHILE|REPEAT|UNLESS|WHEN|(?<![A-Z])IF(?![A-Z])"
)  # may govern what follows
_HEADED = ("if", "for", "while", "switch", "catch")


def parse_body(opener: SourceToken, words: WordRoles) -> Node | None:
    tokens = unambiguous(opener.holds or (), words)
    is_certain = all(token.undecided == opener.undecided for token in tokens)
    return (is_certain and _block(opener, tokens)) or _block(opener, _mended(tokens, opener.undecided))


def _block(opener: SourceToken, tokens: Sequence[SourceToken]) -> Node | None:
    function = parse([*opener.beside("{"), *tokens], "void f ( )", "}")
    return function and function.get("body")


def _mended(tokens: Sequence[SourceToken], undecided: UndecidedIf | None) -> list[SourceToken]:
    return [token for statement in _statements(tokens) for token in _mended_statement(statement, undecided)]


def _mended_statement(tokens: Sequence[SourceToken], undecided: UndecidedIf | None) -> list[SourceToken]:
    first = tokens[0]
    if _is_label(tokens, 0):
        # A label under an undecided `#if` has no meaning alone. With a stray sign the whole `switch` fails to parse.
        return list(tokens) if first.undecided == undecided else first.beside("@")
    own_undecided = first.undecided if all(token.undecided for token in tokens) else undecided
    mended: list[SourceToken] = []
    is_certain = True
    rewritten = _with_checks_spelled_out(tokens)
    is_compound = first.text in (*_HEADED, "do", "try", "{")
    for start, end in outermost(rewritten):
        group = rewritten[start : end + 1]
        if is_compound and group[0].text == "{" and text_at(rewritten, start - 1) in ("", ")", "else", "do", "try"):
            mended += [group[0], *_mended(group[1:-1], own_undecided), group[-1]]
            group = [group[0], group[-1]]
        else:
            mended += group
        is_certain &= all(token.undecided == own_undecided for token in group)
    if is_certain and _block(first, mended):
        return mended
    return [
        first._replace(text=UNREADABLE, holds=tokens, undecided=undecided, disguise=""),
        first._replace(text=";", undecided=undecided),
    ]


def _with_checks_spelled_out(tokens: Sequence[SourceToken]) -> Sequence[SourceToken]:
    """`CHECK(a, return x);`, from a missing header, as `if (CHECK(a)) { return x; }`: it may return, or may not."""
    first = tokens[0]
    if not first.is_word or text_at(tokens, 1) != "(" or first.text in _HEADED:
        return tokens
    end = closing(tokens, 1)
    if end < len(tokens) - 2 or not looks_like_macro(first.text):
        return tokens
    parts = split_at_commas(tokens[2:end])
    jumps = [part for part in parts if any(token.text in JUMPS for token in part)]
    if len(jumps) != 1:
        return [*tokens[: end + 1], *first.beside(";")]
    arguments = [token for part in parts if part is not jumps[0] for token in (*first.beside(","), *part)][1:]
    test = [*first.beside("if ("), *tokens[:2], *arguments, *first.beside(") ) {")]
    return [*test, *jumps[0], *first.beside("; }")]


def _statements(tokens: Sequence[SourceToken]) -> Iterator[Sequence[SourceToken]]:
    start = 0
    while start < len(tokens):
        end = _statement_end(tokens, start)
        yield tokens[start:end]
        start = end


def _statement_end(tokens: Sequence[SourceToken], start: int) -> int:
    text = text_at(tokens, start)
    if text == "{":
        return closing(tokens, start) + 1
    if text in _HEADED or text in ("do", "try"):
        return _compound_end(tokens, start)
    if looks_like_macro(text) and text_at(tokens, start + 1) == "{":
        return closing(tokens, start + 1) + 1
    if looks_like_macro(text) and text_at(tokens, start + 1) == "(":
        end = closing(tokens, start + 1) + 1
        if text_at(tokens, end).isidentifier():
            is_head = _HEAD_MACRO.search(text) or tokens[end].at == tokens[end - 1].at
            is_check = any(token.text in JUMPS for token in tokens[start:end])
            return _statement_end(tokens, end) if is_head and not is_check else end
        if text_at(tokens, end) == "{":
            return closing(tokens, end) + 1
    last = ":" if _is_label(tokens, start) else ";"
    return next((end + 1 for _, end in outermost(tokens, start) if text_at(tokens, end) == last), len(tokens))


def _is_label(tokens: Sequence[SourceToken], start: int) -> bool:
    text = text_at(tokens, start)
    return text in ("case", "default") or (text.isidentifier() and text_at(tokens, start + 1) == ":")


def _compound_end(tokens: Sequence[SourceToken], start: int) -> int:
    keyword = tokens[start].text
    position = start + 1 + (text_at(tokens, start + 1) == "constexpr")
    if keyword in _HEADED and text_at(tokens, position) == "(":
        position = closing(tokens, position) + 1
    end = _statement_end(tokens, position)
    following = text_at(tokens, end)
    if keyword == "if" and following == "else":
        return _statement_end(tokens, end + 1)
    if (keyword == "do" and following == "while") or (keyword in ("try", "catch") and following == "catch"):
        return _statement_end(tokens, end)
    return end
