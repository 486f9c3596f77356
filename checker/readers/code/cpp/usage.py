"""Scan the tokens of a C++ function's body for the variables and members that it reads, writes and tests."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from checker.readers.code.cpp.source.tokens import SourceToken, closing, outermost, spelled, split_at_commas, text_at
from checker.readers.code.cpp.source.vocabulary import KEYWORDS
from checker.readers.code.summaries.survey import Collection

_ASSIGNMENTS = frozenset({"=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "|=", "&=", "++", "--"})
_STATEMENT_STARTS = ("", ";", "{", "}", ")", "else")


class MemberUse(NamedTuple):
    """`text` is a whole chain such as `args_.shape->dims[0]`, and `root` its first word other than `this`."""

    text: str
    root: str
    is_written: bool
    is_declared: bool
    is_called: bool
    is_object: bool


def accesses(tokens: Sequence[SourceToken]) -> list[MemberUse]:
    found = []
    for start, token in enumerate(tokens):
        before = _before(tokens, start)
        if not token.is_word or token.text in KEYWORDS or before in (".", "->", "::"):
            continue
        end = start + 1
        while step := _step(tokens, end):
            end += step
        words, after = [each.text for each in tokens[start:end]], text_at(tokens, end)
        is_through_pointer = before == "*" and _before(tokens, start - 1) in _STATEMENT_STARTS
        follows_type = before == ">" or (before.isidentifier() and before not in KEYWORDS)
        is_declared = (follows_type and after in ("=", ";", "{", ",")) or (
            before in ("*", "&") and after == "=" and not is_through_pointer
        )
        root = words[2] if words[0] == "this" and len(words) > 1 else words[0]
        is_declared &= len(words) == 1 and (before != ">" or after == "=")
        text = "*" * is_through_pointer + "".join(words)
        found.append(
            MemberUse(text, root, after in _ASSIGNMENTS, is_declared, after == "(", len(words) > 1 or after == "[")
        )
    return found


def _step(tokens: Sequence[SourceToken], place: int) -> int:
    """How many tokens a field or a fixed index takes here, or 0."""
    sign, word, end = (text_at(tokens, place + offset) for offset in range(3))
    is_declared = _before(tokens, place - 1).isidentifier() and _before(tokens, place - 1) not in ("return", "else")
    if sign == "[" and word.isdecimal() and end == "]" and not is_declared:
        return 3
    return 2 if sign in (".", "->") and word.isidentifier() else 0


def _before(tokens: Sequence[SourceToken], place: int) -> str:
    return tokens[place - 1].text if place > 0 else ""


def null_tests(tokens: Sequence[SourceToken], pointer: str) -> list[str]:
    text = " ".join(["", *(token.text for token in tokens), ""])
    null, name = "(?:nullptr|NULL)", re.escape(pointer)
    pattern = rf"(?<!\. )(?<!-> )(?<= )(?:{name} [=!]= {null}|{null} [=!]= {name}|! {name}) (?![-.\[])"
    return [test.strip().replace("! ", "!") for test in re.findall(pattern, text)]


def closure_parameters(tokens: Sequence[SourceToken]) -> list[tuple[str, str]] | None:
    """The last word of the type and the name of each parameter, if the function returns a lambda."""
    for start, _ in outermost(tokens):
        if tokens[start].text == "return" and text_at(tokens, start + 1) == "[":
            opener = closing(tokens, start + 1) + 1
            inside = tokens[opener + 1 : closing(tokens, opener)] if text_at(tokens, opener) == "(" else ()
            words = ([it.text for it in part if it.is_word] for part in split_at_commas(inside) if part)
            return [(it[-2:][0], it[-1]) for it in words if it]
    return None


def ranges_iterated(tokens: Sequence[SourceToken]) -> list[Collection]:
    """What each `for (item : items)` goes through, and the fields that the function reads from such an item."""
    found = []
    for start, token in enumerate(tokens):
        head = tokens[start + 2 : closing(tokens, start + 1)] if token.text == "for" and tokens[start + 1 :] else ()
        texts = [it.text for it in head]
        if ":" in texts[1:] and ";" not in texts and text_at(tokens, start + 1) == "(":
            item, source = texts[texts.index(":") - 1], spelled(head[texts.index(":") + 1 :])
            read = (it.text for it in accesses(tokens) if it.root == item and not it.is_called)
            fields = (field for it in read if (field := it.removeprefix(f"{item}.")) != it and field.isidentifier())
            found.append(Collection(source, range(token.at.line, token.at.line + 1), tuple(dict.fromkeys(fields))))
    return found


def placeholders(tokens: Sequence[SourceToken]) -> list[str]:
    """The variables that start as a plain number and are never assigned, which suggests that a call fills them."""
    text = " ".join(token.text for token in tokens)
    declared = re.findall(
        r"(?:^|[;{}] )(?:(?!const|return)[\w:]+ )+(\w+) (?:= (?:- )?\d\S*|\{ (?:\d\S* )?\}) (?=;)", text
    )
    assigned = {it.text for it in accesses(tokens) if it.is_written and not it.is_declared}
    return [name for name in declared if name not in assigned]
