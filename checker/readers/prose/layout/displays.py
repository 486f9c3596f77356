"""Join a condition that is set apart, in a display formula, fence or list, to the "if" or "当满足：" before it.

If the following hold:
- M > 64                    is read as    if M > 64 and N > 64, then x = 2
- N > 64

then x = 2
"""

import re

from checker.readers.prose.blocks import BlockKind
from checker.readers.prose.layout.passages import Passage
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.masking import CLOSE, readable

_ENGLISH = (
    r"\b(?:if|when|whenever|as long as|under the conditions?|(?:provided|suppose|assume|assuming)(?: that)?)"
    r"(?: (?:\w+ of )?(?:the following|these|this)(?: conditions?)?(?: holds?| (?:is|are) (?:true|met|satisfied))?"
    r"| we have| [\w ,]{1,60}?(?:satisf(?:y|ies)|that is,?|i\.e\.,?))?|^\W*conditions?"
)
_CHINESE = (
    r"(?:当|若|如果|假设)(?:[^，。；=当]{0,8}满足[^，。；=]{0,10}|[^。；=当]{1,16}即)?"
    r"|满足[以如]?下[^，。；=]{0,8}|(?:前提|条件)[是为]|^\W*(?:适用|前提)?条件"
)
_OPENER = regex(rf"(?:{_ENGLISH}|{_CHINESE})\s*:?\s*$", re.IGNORECASE)
_ONLY_CONDITIONS = regex(r"(?i)if|when|[当若如]")  # after "suppose" an equation may define a name
_ANY_OF = regex(r"(?i)\b(?:any|either|one) of\b|任[一意何]|之一")
_COMPARES = regex(r"[<>≤≥≠⩽⩾]|==|\\(?:[lg]eq?|neq?|[lg]t|leqslant|geqslant)\b")
_SETS = regex(r"(?<![<>=!])=(?!=)")
_PUNCTUATION = regex(rf"[,;，；.。]?(?=[\s{CLOSE}]*$)")
_STARTS_AFRESH = regex(r"(?i)\W*(?:(?:if|when|otherwise|else|unless|for)\b|[当若]|如果|否则|反之)")


def with_displayed_conditions(passages: list[Passage]) -> list[Passage]:
    """Joins each such condition to the sentence that opens it, which the next paragraph then continues."""
    kept: list[Passage] = []
    merged: dict[Passage | None, Passage] = {}
    place = 0
    while place < len(passages):
        passage = passages[place]
        passage.lead = merged.get(passage.lead, passage.lead)
        passage.earlier = merged.get(passage.earlier, passage.earlier)
        kept.append(passage)
        place += 1
        if parts := _conditions_after(passages, place):
            _join(passage, parts)
            merged |= dict.fromkeys(parts, passage)
            place += len(parts)
            for following in passages[place : place + 1]:
                is_prose = following.block.shape is BlockKind.PROSE and following.lead is None
                if is_prose and not _STARTS_AFRESH.match(readable(following.text)):
                    following.lead, following.continues = passage, True
    return kept


def _opener_in(passage: Passage) -> re.Match[str] | None:
    return _OPENER.search(passage.text, max(0, len(passage.text) - 100))


def _conditions_after(passages: list[Passage], start: int) -> list[Passage]:
    """The passages of the display, fence or list that follows an opener, if each of them is a comparison."""
    opener = passages[start - 1]
    found = _opener_in(opener)
    if opener.block.shape is not BlockKind.PROSE or not found:
        return []
    parts: list[Passage] = []
    for place in range(start, len(passages)):
        block = passages[place].block
        if (
            block.lead is not opener.block
            or block.shape is BlockKind.TABLE
            or block.group != passages[start].block.group
        ):
            break
        parts.append(passages[place])
        if block.is_display:
            break
    may_set = bool(_ONLY_CONDITIONS.match(found[0]))
    are_tests = all(may_set if _SETS.search(it.text) else _COMPARES.search(it.text) for it in parts)
    return parts if are_tests else []


def _join(opener: Passage, parts: list[Passage]) -> None:
    """Append the conditions to the opener's text. Each stays on its own line, so locations stay exact."""
    found = _opener_in(opener)
    assert found
    joint = " or" if _ANY_OF.search(found[0]) else " and"
    text = opener.text[: found.start()]
    text += "当" if text.endswith(("仅", "只有")) else "if" if text[-1:].isspace() else " if"
    for part in parts:
        text += "\n" * max(1, part.line - opener.line - text.count("\n"))
        text += _PUNCTUATION.sub("", part.text, count=1) + (" ," if part is parts[-1] else joint)
    opener.text, opener.displays_condition = text, True
