"""The words that may stand beside a number in a sum: multiples, spans of time, and the names of what is counted."""

import re

from checker.notation.numerals import SCALES
from checker.readers.prose.lexicon.words import COUNTS
from checker.readers.prose.patterns import regex

# The power of ten of each. `B` may as well be bytes.
MULTIPLES = {"k": 3, "K": 3, "M": 6, "G": 9, "B": 9, "T": 12, "mil": 6, "mln": 6, "bil": 9, "bn": 9}
MULTIPLES |= {spelled: power for word, power in SCALES.items() for spelled in (word, word.capitalize(), word.upper())}

_DAY = 86400
_SECONDS = {
    word: seconds
    for seconds, words in {
        1: "s sec second 秒",
        60: "min minute 分钟",
        3600: "h hr hour 小时",
        _DAY: "d day daily 天 日",
        7 * _DAY: "week wk 周 星期",
        365 * _DAY // 12: "month mo monthly 月",
        365 * _DAY: "year yr 年",
    }.items()
    for word in words.split()
}
_RATE = regex(r"(?i)[qrtf]ps|iops")
# These carry the sentence on, or calculate, so they are no part of a label.
_NO_LABEL = regex(
    r"(?i)is|are|was|were|be|an|the|(?:in)?to|from|than|by|over|per|about|approx\w*|roughly|around|equals?|gives?|so|but|not"
    r"|divided|multiplied|mod|modulo|div|xor|choose|squared|cubed|twice|double|half|dozens?|percent|out|every"
    r"|.*(?:[平立次]方|取整|对齐|一半|等于|分之|[乘除加减]以?$).*|约为?|大约|[为是即每到至成折]"
)


def is_label(word: str) -> bool:
    """A lone letter, or a name such as `n_head`, is more likely a variable."""
    is_word = re.fullmatch(r"[A-Za-z][A-Za-z\d ]+|[\u3400-\u9fff]{1,12}", word)
    return bool(is_word) and not _NO_LABEL.fullmatch(word)


def in_digits(word: str) -> tuple[str, str] | None:
    """The number that a word spells, and the label that is joined to it, as in 三台."""
    if word.lower() in COUNTS:
        return str(COUNTS[word.lower()]), ""
    found = re.fullmatch("([两二三四五六七八九十])([个张条台块颗名次层组份路卡核天周年].{0,3})", word)
    return (str(max(2, "两一二三四五六七八九十".index(found[1]))), found[2]) if found else None


def stem(label: str) -> str:
    """The label without its plural or its measure word."""
    return re.sub(r"^[个张条台块颗名](?=.)|(?<=\w\w)e?s\b|e\b", "", label.lower())


def are_alike(one: str, other: str) -> bool:
    """Whether two labels may name the same thing, as "cards" and "card in all" do."""
    if one.isascii() and other.isascii():
        return not set(stem(one).split()).isdisjoint(stem(other).split())
    return bool(one and other) and (stem(one) in stem(other) or stem(other) in stem(one))


def seconds_in(word: str) -> int | None:
    """How long the span of time is that the word names."""
    word = word.lower().removeprefix("个")
    return _SECONDS.get(word) or (_SECONDS.get(word.removesuffix("s")) if len(word) > 2 else None)


def is_rate(label: str) -> bool:
    """Whether it counts something for each second, as "QPS" does."""
    return bool(_RATE.match(label))
