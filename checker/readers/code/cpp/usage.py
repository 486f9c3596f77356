"""Scan the tokens of a C++ function's body for the variables and members that it reads, writes and tests."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from checker.readers.code.cpp.source.tokens import (
    SourceToken,
    closing,
    closing_angle,
    outermost,
    spelled,
    split_at_commas,
    text_at,
)
from checker.readers.code.cpp.source.vocabulary import KEYWORDS
from checker.readers.code.summaries.survey import Collection

_ASSIGNMENTS = frozenset({"=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "|=", "&=", "++", "--"})
_ARITHMETIC = ("+", "-", "*", "/", "%")
_COMPOUND = ("+=", "-=", "*=", "/=", "%=")
_OF_NUMBERS = re.compile(r"(?:std::)?(?:min|max|abs|ceil|floor|round|\w+_t)\b")
_FIXED_INDEX = re.compile(r"\d+|(?:\w+::)*(?:[A-Z][A-Z_\d]+|k[A-Z]\w*)")  # a number, or a name like a constant's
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
    sign, word = text_at(tokens, place), text_at(tokens, place + 1)
    is_declared = _before(tokens, place - 1).isidentifier() and _before(tokens, place - 1) not in ("return", "else")
    if sign == "[" and not is_declared and (word.isdecimal() or word.isidentifier()):
        index = "".join(it.text for it in tokens[place + 1 : closing(tokens, place)])
        return closing(tokens, place) + 1 - place if _FIXED_INDEX.fullmatch(index) else 0
    return 2 if sign in (".", "->") and word.isidentifier() else 0


def _before(tokens: Sequence[SourceToken], place: int) -> str:
    return tokens[place - 1].text if place > 0 else ""


def fields_read(tokens: Sequence[SourceToken]) -> dict[str, list[str]]:
    """For each object, the chains of members that are read from it, such as `limits.sizes[0]`."""
    found: dict[str, list[str]] = {}
    for text, root in dict.fromkeys(it[:2] for it in accesses(tokens) if not (it.is_written or it.is_called)):
        if text.startswith(f"{root}."):
            found.setdefault(root, []).append(text)
    return found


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
            used = [it for it in accesses(tokens) if it.root == item and it.is_object]
            fields = tuple(dict.fromkeys(it.text.removeprefix(f"{item}.") for it in used))
            is_plain = all(it.isidentifier() for it in fields) and not any(it.is_called for it in used)
            found.append(Collection(source, _lines(tokens, start), fields, parts=() if is_plain else ("",)))
    return found


def _lines(tokens: Sequence[SourceToken], start: int) -> range:
    """Those of a loop's head, and of its body if that is a block."""
    body = closing(tokens, start + 1) + 1
    last = tokens[min(closing(tokens, body), len(tokens) - 1)] if text_at(tokens, body) == "{" else tokens[start]
    return range(tokens[start].at.line, last.at.line + 1)


def counted_loops(tokens: Sequence[SourceToken]) -> list[tuple[str, str]]:
    """The `i` and the `n` of each `for (…; i < n; …)`."""
    found = []
    for start, token in enumerate(tokens):
        head = tokens[start + 2 : closing(tokens, start + 1)] if token.text == "for" and tokens[start + 1 :] else ()
        ends = [place for place, it in enumerate(head) if it.text == ";"]
        if len(ends) == 2 and text_at(head, ends[0] + 2) == "<":
            found.append((head[ends[0] + 1].text, spelled(head[ends[0] + 3 : ends[1]])))
    return found


def computed_variables(tokens: Sequence[SourceToken]) -> frozenset[str]:
    """The variables that are assigned the outcome of arithmetic."""
    text = " ".join(token.text for token in tokens)
    return frozenset(re.findall(r"(\w+) (?:[-+*/%]= |= (?=[^;]*[\w)\]] [-+*/%] ))", text))


def terms_of(tokens: Sequence[SourceToken]) -> list[str]:
    """The members and calls that are operands of arithmetic, directly or by way of what they are assigned to."""
    chains = [(start, end) for start in range(len(tokens)) if (end := _chain_end(tokens, start))]

    def is_operand(start: int, end: int) -> bool:
        is_binary = _before(tokens, start - 1) in (")", "]") or _before(tokens, start - 1)[-1:].isalnum()
        follows = _before(tokens, start) in _ARITHMETIC and is_binary and _before(tokens, start - 1) not in KEYWORDS
        return follows or _before(tokens, start) in _COMPOUND or text_at(tokens, end) in _ARITHMETIC

    operands = {spelled(tokens[start:end]) for start, end in chains if is_operand(start, end)}
    feeding = {
        end + 1 for start, end in chains if text_at(tokens, end) == "=" and spelled(tokens[start:end]) in operands
    }
    terms = (tokens[start:end] for start, end in chains if is_operand(start, end) or start in feeding)
    texts = (spelled(it) for it in terms if it[1:] and not any(token.text in _ARITHMETIC for token in it))
    return list(dict.fromkeys(it for it in texts if re.search(r"[.(]|->", it) and not _OF_NUMBERS.match(it)))


def _chain_end(tokens: Sequence[SourceToken], start: int) -> int:
    """Where the name that starts here ends, with its members, subscripts and calls. 0 if none starts here."""
    if not tokens[start].is_word or tokens[start].text in KEYWORDS or _before(tokens, start) in (".", "->", "::"):
        return 0
    end = start + 1
    while (sign := text_at(tokens, end)) in (".", "->", "::", "(", "[", "<"):
        if sign != "<":
            end = closing(tokens, end) + 1 if sign in "([" else end + 2
        elif _before(tokens, end - 1) in (".", "->") and (angle := closing_angle(tokens, end)):
            if text_at(tokens, angle + 1) != "(":
                break
            end = angle + 1  # These are the template arguments of a method.
        else:
            break
    return end


def queries_of(tokens: Sequence[SourceToken]) -> list[str]:
    """The outermost chains that ask an object or a class something, such as `inputs[0]->Shape().rows`."""
    found, done = [], 0
    for start in range(len(tokens)):
        if start >= done and (end := _chain_end(tokens, start)) and text_at(tokens, end) not in _ASSIGNMENTS:
            texts = [it.text for it in tokens[start:end]]
            is_a_statement = _before(tokens, start) in _STATEMENT_STARTS and text_at(tokens, end) == ";"
            asks = "(" in texts and not {".", "->"}.isdisjoint(
                tokens[at].text for at, _ in outermost(tokens[:end], start)
            )
            if asks and not is_a_statement and texts[0] != "this" and set(texts).isdisjoint(_ARITHMETIC):
                found.append(spelled(tokens[start:end]))
                done = end
    return list(dict.fromkeys(found))


def placeholders(tokens: Sequence[SourceToken]) -> list[str]:
    """The variables that start as a plain number and are never assigned, which suggests that a call fills them."""
    text = " ".join(token.text for token in tokens)
    declared = re.findall(
        r"(?:^|[;{}] )(?:(?!const|return)[\w:]+ )+(\w+) (?:= (?:- )?\d\S*|\{ (?:\d\S* )?\}) (?=;)", text
    )
    assigned = {it.text for it in accesses(tokens) if it.is_written and not it.is_declared}
    return [name for name in declared if name not in assigned]
