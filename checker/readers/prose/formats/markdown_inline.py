"""Markdown's inline syntax: code and maths spans, emphasis, links, comments, struck-out text and HTML."""

import html
import re

from checker.readers.prose.blocks import Markup
from checker.readers.prose.patterns import regex
from checker.readers.prose.scanning.masking import CLOSE, MASK, line_ends, masked, plain_forms

_HIDDEN = regex(
    r"(?P<code>(?<!`)(`+)(?!`)[^`]{1,2000}\2)"
    r"|<!--.*?(?:-->|\Z)|(?<!~)~~(?=[^\s~]).{1,4000}?~~|(?<!\S)~(?=[^\s\d~])[^~\n=]{1,80}=[^~\n]{0,200}[^\s~]~(?![\w~])"
    r"|<(del|s|strike)>.{0,4000}?</\3>",
    re.DOTALL | re.IGNORECASE,
)
_SPAN = regex(
    r"""\$`(?P<quoted>[^`]+)`\$
    | (?<![`\\])(?P<ticks>`+)(?!`)(?P<code>.{1,2000}?)(?<!`)(?P=ticks)(?!`)
    | \$\$(?P<display>.+?)\$\$
    | \\\[(?P<bracketed>\s[^$]{1,8000}?|[^$\]]*=[^$]{1,8000}?)\\\]
    | \\\((?P<inline>[^$]{1,2000}?)\\\)
    | (?<!\\)\$(?P<dollar>[ ][^$`]*|[^\s$`](?:[^$`]*[^\s$`(])?|[^\s\d$`][^$`]*[\\=][^$`]*)\$(?!\d)""",
    re.DOTALL | re.VERBOSE,
)
_TAG = regex(
    r"""</?[a-z][a-z\d-]*(?:\s+[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+)(?:\s+[a-z]+(?=[\s>]))*)*\s*/?>"""
    r"|\{%.*?%\}|\{\{[^{}]*\}\}",
    re.IGNORECASE | re.DOTALL,
)
_BEFORE_EMPHASIS = rf"(?<![A-Za-z\d)\]⌉⌋*_\\{CLOSE}])"
_MARKUP = [
    (regex(pattern, re.IGNORECASE | re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"\\([_*|<>~#+.=-])", r"\1"),
        (r"\[\^\w+\]", ""),
        (r"(\d ?[A-Za-z]+)\sper\ssecond\b", r"\1/s"),
        (r"!\[[^\]\n]*\]\([^)\n]*\)", MASK),
        (r"\]\((?:[^()\s]*[./#][^()\s]*)(?: \"[^\"\n]*\")?\)", "]\0"),
        (r"<sub>([^<>\n]*)</sub>", r"_{\1}"),
        (r"<sup>([^<>\n]*)</sup>", r"^{\1}"),
        (r"</?(?:b|i|em|strong|code|var|tt|u|mark|ins)>", ""),
        (r"<br\s*/?>(?=\s*[=≈+×])", " "),
        (r"<br\s*/?>|</(?:td|th|li|p)>", " ; "),
    )
]
_LINK = regex(r"\[([^\[\]]*)\]\0")
_EMPHASIS = regex(rf"{_BEFORE_EMPHASIS}(\*{{1,3}}|_{{1,2}})(?=[^\s*_])(.{{0,400}}?[^\s*\\])\1(?![A-Za-z\d(*_])")
_UNSEEN = regex(
    r"<!--.*?(?:-->|$)|(?<!~)~~(?=[^\s~]).{1,4000}?~~|<(del|s|strike)>.{0,4000}?</\1>|\[\^\w+\]"
    r"""|!\[[^\]]*\]\([^)]*\)|(?<=\])\([^()\s]*[./#][^()\s]*(?: "[^"]*")?\)|\\(?=[_*|<>~#+.=-])"""
    r"""|</?[a-z][a-z\d-]*(?:\s+[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'))+\s*/?>""",
    re.IGNORECASE,
)
_RESPELLED = regex(r"</?su[bp]>| per second\b|&#?\w{1,12};")
_SPELLINGS = {"<sub>": "_{", "<sup>": "^{", "</sub>": "}", "</sup>": "}", " per second": "/s"}


def _drop_hidden(text: str) -> str:
    return _HIDDEN.sub(lambda match: match["code"] or _hidden(match), text)


def _drop_formatting(text: str) -> str:
    for pattern, replacement in _MARKUP:
        text = pattern.sub(lambda match, new=replacement: _keeping_lines(match, new), text)  # type: ignore[misc]
    text = _TAG.sub(masked, _LINK.sub(r"\1", text))
    for _ in range(2):
        text = _EMPHASIS.sub(r"\2", text)
    return re.sub(r"&#?\w{1,12};", lambda match: plain_forms(html.unescape(match[0])).replace("\n", " "), text)


def _keeping_lines(match: re.Match[str], replacement: str) -> str:
    return match.expand(replacement) + line_ends(match)


def _hidden(match: re.Match[str]) -> str:
    """Blank out hidden text. A struck-out value with no replacement is masked, so its statement is not read."""
    before, after = match.string[max(0, match.start() - 3) : match.start()], match.string[match.end() : match.end() + 3]
    is_whole_value = before.rstrip().endswith("=") and not re.match(r"\s*[\w(⌈⌊`$*]", after)
    return (f" {MASK}" if is_whole_value else " ") + line_ends(match)


MARKDOWN = Markup(
    _drop_hidden,
    _SPAN,
    _drop_formatting,
    rewrites=(
        (_UNSEEN, lambda it: "" if it == "\\" else " "),
        (_RESPELLED, lambda it: _SPELLINGS.get(it) or plain_forms(html.unescape(it))),
    ),
)
