"""Pair a constant with a comment on its line that is only a size, power, product or sum, perhaps with a short label.

constexpr uint32_t kPool = 96 * 1024;  // scratch, 96 KB
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from checker.readers.code.comments import Comment
from checker.readers.constants.amounts import NUMBER, SIZE_UNIT
from checker.readers.constants.values import Holder, NamedValue, StatedValue
from checker.terms.location import Location, Span

_DEFINITION = re.compile(
    r"""\#\s*define\s+(?P<macro>\w+)\s+(?P<body>.+)
    | (?:[\w:<>.]+\s+)*?(?:\w+(?:\.|->))*["']?(?P<name>[A-Za-z_]\w*)
      (?: ["']\s*: | \s*(?::\s*[\w.\[\] |]+?\s*)?=(?!=) | (?=\{) )
      \s*\{?(?P<value>[^;,={}]+?)\}?\s*[;,]?""",
    re.VERBOSE,
)
_OPERAND = rf"\(*{NUMBER}[⁰¹²³⁴-⁹]*\)*(?: ?(?:{SIZE_UNIT}))?\)*"
_VALUE = re.compile(rf"(?<![A-Za-z\d_.]){_OPERAND}(?: *(?:\*\*|<<|[-+*×xX^/]) *{_OPERAND})*(?![A-Za-z\d_])")
_CALCULATES = re.compile(rf"[+*×^⁰¹²³⁴-⁹]|<<|(?<!\b0)[xX]|{SIZE_UNIT}")
_LABEL_WORD = re.compile(r"[A-Za-z][A-Za-z\d_]*|[\u4e00-\u9fff]{1,2}")
_LABEL = re.compile(r"(?:[A-Za-z][A-Za-z\d_]*+|[\u4e00-\u9fff]|[\s:：,，.。()（）=]|(?<=\w)-(?=[A-Za-z])|- )*+")
# With one of these, the figure is that of something else: a part, a bound, an earlier value or another unit.
_RELATES = re.compile(
    r"""(?ix)\b(?: half|halves|quarter|double|twice|times|each|every|per|of|out|in|at|on|for|from|to|with|within|if
    |when|or|and|not|no|but|than|less|more|least|most|over|under|below|above|up|plus|minus|extra|add\w*|sub\w*
    |align\w*|multiples?|round\w*|pad\w*|reserv\w*|leav\w*|left|remain\w*|was|were|old|previous\w*|original\w*|orig
    |e\.?g|example|i\.?e|about|approx\w*|around|roughly|todo|fixme|bits?|elements?|elems?|words?|offset|stride
    |granularity|chunks|blocks|pages|units?|[mun]?s|secs?|seconds?|min|mins|minutes?|hours?|days?)\b
    |[每半倍对预剩约按以个次位除减加超原到至]|单位|元素|偏移|[大小]于|保留|如"""
)
_MAX_LABEL_WORDS = 4


def value_comments(comments: Iterable[Comment], path: str) -> Iterator[tuple[NamedValue, StatedValue]]:
    for comment in comments:
        written = comment.lines[0]
        if not comment.code or len(comment.lines) > 1:
            continue
        figures = list(_VALUE.finditer(written.text))
        if len(figures) != 1 or not _CALCULATES.search(figures[0][0]):
            continue
        start, end = _without_brackets(figures[0])
        label = f"{written.text[:start]} {written.text[end:]}"
        if constant := _constant(comment.code, Location(path, written.line)):
            is_plain = _LABEL.fullmatch(label) and len(_LABEL_WORD.findall(label)) <= _MAX_LABEL_WORDS
            text = written.text[start:end] if is_plain and not _RELATES.search(label) else ""
            at = Span(path, written.line, written.columns[start], written.columns[end - 1] + 1)
            yield constant, StatedValue(constant.name, text, at)


def constants_in(lines: Sequence[str], path: str) -> dict[str, str]:
    """The source of each value that one line of the file defines, under a name that is spelt as constants are."""
    code = (re.split(r"\s(?:#|//|/\*)", line)[0].strip() for line in lines if len(line) < 200)
    found = [it for line in code if (it := _constant(line, Location(path, 1)))]
    counts = Counter(it.name for it in found)
    return {it.name: it.text for it in found if counts[it.name] == 1 and re.match(r"_?[A-Z]|k[A-Z\d]", it.name)}


def _constant(code: str, at: Location) -> NamedValue | None:
    match = _DEFINITION.fullmatch(code) if len(code) < 200 else None
    return match and NamedValue(match["macro"] or match["name"], match["body"] or match["value"], at, Holder.CONSTANT)


def _without_brackets(figure: re.Match[str]) -> tuple[int, int]:
    """In `(64 KB scratch)`, the bracket belongs to the label."""
    unclosed = figure[0].count("(") - figure[0].count(")")
    is_whole = bool(re.fullmatch(r"\([^()]*\)", figure[0]))
    return figure.start() + max(is_whole, unclosed), figure.end() + min(-is_whole, unclosed)
