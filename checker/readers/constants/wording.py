"""Find the default that a description states, as in "Tokens in one block. Defaults to 16." or "块大小，默认值为16"."""

import re
from collections.abc import Sequence

from checker.readers.code.comments import SourceLine
from checker.readers.code.names import words_of
from checker.readers.constants.amounts import NUMBER, SIZE_UNIT
from checker.readers.constants.values import StatedValue
from checker.terms.location import Location, Span

_VALUE = rf"""(?P<open>[`*]{{0,2}}+)(?P<value>
    [-+]?{NUMBER}(?:\ ?(?:\*\*|<<|[*×^/])\ ?-?{NUMBER})*+(?:\ ?(?:{SIZE_UNIT}))?
    | (?i:true|false)\b | "[^"\n]*" | '[^'\n]*' | (?<=`)[A-Za-z][\w.-]*(?=`) )(?P=open)"""
_DEFAULT = re.compile(
    rf"""(?P<cue>(?i: \bdefaults?(?:\ value)?(?:\s+(?:is|to|set\ to)\b\s*:?|\s*[:：=]|(?=\s+[\d`"']))
        | (?:默认|缺省)(?:取?值)?(?:为|是|取|[:：=])* ))\s*(?:{_VALUE})?""",
    re.VERBOSE,
)
_CELL = re.compile(rf"\s*{_VALUE}|\s*(?P<word>[A-Za-z][\w-]*)\s*$", re.VERBOSE)
_SENTENCE_END = r"\.(?:\s|$)|[。;；\n]|<(?:br|/?li|/?p)\b"
# What may stand before "default" in its clause. Anything else may say whose default it is, or when it applies.
_OWN = re.compile(r"(?i)(?:^|[,，:：(（\[、>*•-]|\b(?:the|its|it|this|which|and|optional|with(?: a)?)|[其则])[\s*_]*$")
_OTHERS = re.compile(r"(?:['’]s|\b[A-Z]\w*|的)\s*$")
_SUCCESSOR = re.compile(
    r"(?i)\b(?:renamed|replaced|superseded|moved|deprecated|removed|use|see|alias)\b.*`[\w.-]+`|(?:更名|改名|替[代换]|改用).*`"
)
_CONDITION = re.compile(
    r"(?i)\b(?:if|when|unless|for|on|in|with|but|else|otherwise|except|or|per|plus|times|while|whereas)\b"
    r"|[若时当但或]|如果|场景|否则"
)
_IF_UNSET = re.compile(
    r"(?i)\b(?:if|when) (?:not (?:specified|provided|given|set)|unset|omitted)"
    r"|(?:若|如果?)?[不未](?:指定|传入?|设置)时?"
)
_CONDITIONAL = re.compile(r"(?i)^\W*(?:if|when|unless|for|on|in|with|otherwise)\b|[若当]|如果|时[，,]?\s*$|场景")
_NO_VALUE = frozenset(
    {"none", "null", "nil", "auto", "required", "yes", "no", "on", "off", "n", "na", "empty", "unset"}
)


def stated_default(name: str, description: Sequence[SourceLine], path: str) -> StatedValue | None:
    """None if the description gives no value as a default."""
    # A line that starts with a capital opens a sentence, as under a NumPy docstring's line of types.
    text = "".join(("\n" if re.match(r"[A-Z][a-z]*\b", it.text) else " ") + it.text for it in description)[1:]
    cues = list(_DEFAULT.finditer(text))
    if not (match := next((it for it in cues if it["value"]), None)):
        return None
    sentence = _IF_UNSET.sub("", re.split(_SENTENCE_END, text[: match.start()])[-1])
    is_label = match["cue"].rstrip().endswith((":", "：", "="))
    is_own = _OWN.search(sentence) or (not _OTHERS.search(sentence) and (is_label or "ts to" in match["cue"].lower()))
    is_bracketed = re.search(r"[(\[（][^)\]）]*$", sentence)
    is_own = is_own and not _SUCCESSOR.search(sentence)
    is_plain = len(cues) == 1 and is_own and (is_bracketed or is_label or not _CONDITIONAL.search(sentence))
    value = _value(match) if is_plain and _ends(text[match.end() :], name) else ""
    return StatedValue(name, value, _place(description, *match.span("value"), path))


def cell_value(name: str, cell: SourceLine, path: str) -> StatedValue | None:
    """The value in a table's column of defaults."""
    match = _CELL.match(cell.text)
    if not match:
        return None
    group = "word" if match["word"] else "value"
    value = _quoted(match["word"]) if match["word"] else _value(match)
    is_whole = not cell.text[match.end() :].strip(" .。")
    return StatedValue(name, value if is_whole else "", _place([cell], *match.span(group), path))


def _value(match: re.Match[str]) -> str:
    is_word = match["value"][0].isalpha() and match["value"].lower() not in ("true", "false")
    return _quoted(match["value"]) if is_word else match["value"]


def _quoted(word: str) -> str:
    return "" if word.lower() in _NO_VALUE else f'"{word}"'


def _ends(rest: str, name: str) -> bool:
    """Whether the words after a value leave it as it is. In "16 tokens", they name what is counted."""
    if label := re.match(r" ([a-z]{3,}?)s?\b", rest):
        counted = {word.removesuffix("s") for word in words_of(name)}
        rest = rest[label.end() :] if label[1] in counted else rest
    clause = re.split(rf"{_SENTENCE_END}|[)\]）<]", rest.lstrip(" "), maxsplit=1)[0]
    return not clause.strip(" .") or (
        clause[0] in ",，(（" and not re.search(r"\d", clause) and not _CONDITION.search(clause)
    )


def _place(lines: Sequence[SourceLine], start: int, end: int, path: str) -> Location:
    """Where a part of the joined lines stands."""
    for line in lines:
        if start <= len(line.text):
            if end > len(line.columns):
                break
            return Span(path, line.line, line.columns[start], line.columns[end - 1] + 1)
        start, end = start - len(line.text) - 1, end - len(line.text) - 1
    return Location(path, line.line)
