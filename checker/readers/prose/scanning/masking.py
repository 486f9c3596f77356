"""Strip markup, and blot out what only looks like a formula. Line ends are kept, so lines stay exact."""

import html
import re

from checker.notation.units import parse_unit
from checker.notation.vocabulary import UNSPACED_START
from checker.readers.prose.blocks import GLUE

# Private characters, which the lexer passes through: the ends of inline code or maths, and what was blotted out.
OPEN, CLOSE, MASK = "\ue000", "\ue001", "\ue002"

# In Chinese, a full-width comma never separates thousands, and a full-width bracket needs no space to open a remark.
_PLAIN_FORMS = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "，（）"}
    | dict.fromkeys(map(ord, "\u00a0\u2002\u2003\u2007\u2009\u202f\u3000"), ord(" "))
    | dict.fromkeys(map(ord, f"\u200b\u200c\u200d\u00ad\ufeff{GLUE}{OPEN}{CLOSE}{MASK}"))
    | dict.fromkeys(map(ord, "≡≜≔"), ord("="))
)
_CHINESE_PUNCTUATION = str.maketrans("，（）", ",()")
SPACED_THOUSANDS = re.compile(r"(?<=\d)(?<!\d{4})[\u00a0\u2007\u2009\u202f](?=\d{3}(?![\d-]))")
_COLON_AFTER_NUMBER = re.compile(r"(?<=\d)：(?![\d=＝\s])")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_HIDDEN = re.compile(
    r"(?P<code>(?<!`)(`+)(?!`)[^`]{1,2000}\2)"
    r"|<!--.*?(?:-->|\Z)|(?<!~)~~(?=[^\s~]).{1,4000}?~~|(?<!\S)~(?=[^\s\d~])[^~\n=]{1,80}=[^~\n]{0,200}[^\s~]~(?![\w~])"
    r"|<(del|s|strike)>.{0,4000}?</\3>",
    re.DOTALL | re.IGNORECASE,
)
_SPAN = re.compile(
    r"""\$`(?P<quoted>[^`]+)`\$
    | (?<![`\\])(?P<ticks>`+)(?!`)(?P<code>.{1,2000}?)(?<!`)(?P=ticks)(?!`)
    | \$\$(?P<display>.+?)\$\$
    | \\\[(?P<bracketed>\s[^$]{1,8000}?|[^$\]]*=[^$]{1,8000}?)\\\]
    | \\\((?P<inline>[^$]{1,2000}?)\\\)
    | (?<!\\)\$(?P<dollar>[ ][^$`]*|[^\s$`](?:[^$`]*[^\s$`(])?|[^\s\d$`][^$`]*[\\=][^$`]*)\$(?!\d)""",
    re.DOTALL | re.VERBOSE,
)
_WORD = r"[!#-'*-;=?-_a-~]"  # printable ASCII, less the quotes and brackets that surround an address
_NOT_FORMULAS = re.compile(
    rf"""<?(?:\b[a-z][a-z+]{{1,12}}://|\bwww\.){_WORD}+(?<![.,;:])>?
    | (?<![\w.+-])[\w.+-]{{1,64}}@[a-z\d-]+(?:\.[a-z\d-]+)+
    | [?&][a-z_][a-z_\d]*={_WORD}*(?<![.,;:])
    | (?<![a-z\d)\]-])(?:--[a-z][\w-]*(?:={_WORD}*|[ ](?:[\w.]+=)?\d[\w.]*|[ ][\w.]+={_WORD}+)?|-[a-z][\w-]*={_WORD}*)
      (?<![.,;:])
    | (?<![\w.])(?:19[789]\d|20[0-3]\d)(?:([-/.])(?:0?[1-9]|1[0-2])\1[0-3]?\d|-0[1-9]|-1[0-2])(?![\d.]*\d)
    | (?<![\w.])[0-3]?\d([-/])[0-3]?\d\2(?:19[789]\d|20[0-3]\d)\b
    | (?<![\w.])\d+(?::\d+)+
    | (?<![\w.])(?:v\d+\.\d+(?:\.\d+)*|\d+(?:\.\d+){{2,}})(?:[/:]\d+)?
    | \b(?:version|release)[ ]\d+(?:\.\d+)*
    | (?<![^\s("'=])(?:\.{{1,2}}/|~/|/[a-z_]{{2,}}/|[a-z]:\\){_WORD}*(?<![.,;:])
    | (?<![\w/=.-])[\w=.-]+(?:/[\w=.-]+)+\.(?-i:[a-z]{{1,5}})\b
    | (?<![\w=])[a-z_]\w*(?:(?:->|::)[a-z_]\w*)+
    | \\?[$€£¥￥]\d[\d,]*(?:\.\d+)?[kmb]?\b | \$\{{?[a-z_]\w*\}}?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_PROGRAMS = "export|set|env|sudo|make|cmake|git|pip3?|python3?|bash|sh|docker|curl|dd|mpirun|srun|npm|cargo|echo|gcc"
_COMMAND = re.compile(
    rf"""\s*(?:[$>]+\s+[a-z./]|(?:{_PROGRAMS})\s+(?:-|[^\s=]+(?:=\S|\s+[a-z-]|$))|(?:\w+=\S+\s+)*\.{{1,2}}/\w
    | (?:for|while)\s*\(.*; | (?:[A-Z_\d]+=\S+\s+)+(?:{_PROGRAMS})\b | [\w./-]+(?:\s+[\w.=/-]+)*?\s+--[a-z])""",
    re.VERBOSE | re.ASCII,
)
_LOG_LINE = re.compile(
    r"\s*\[?(?:\d{4}[-/]\d\d[-/]\d\d[ T_-]|[IWEF]\d{4} )?\d\d:\d\d:\d\d"
    r"|\s*\[?(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)[\]: ]"
)
_TAG = re.compile(
    r"""</?[a-z][a-z\d-]*(?:\s+[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+)(?:\s+[a-z]+(?=[\s>]))*)*\s*/?>"""
    r"|\{%.*?%\}|\{\{[^{}]*\}\}",
    re.IGNORECASE | re.DOTALL,
)
_BEFORE_EMPHASIS = rf"(?<![A-Za-z\d)\]⌉⌋*_\\{CLOSE}])"
_MARKUP = [
    (re.compile(pattern, re.IGNORECASE | re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"\\([_*|<>~#+.=-])", r"\1"),
        (r"\[\^\w+\]", ""),
        (r"(\d ?[A-Za-z]+) per second\b", r"\1/s"),
        (r"!\[[^\]\n]*\]\([^)\n]*\)", MASK),
        (r"\]\((?:[^()\s]*[./#][^()\s]*)(?: \"[^\"\n]*\")?\)", "]\0"),
        (r"<sub>([^<>\n]*)</sub>", r"_{\1}"),
        (r"<sup>([^<>\n]*)</sup>", r"^{\1}"),
        (r"</?(?:b|i|em|strong|code|var|tt|u|mark|ins)>", ""),
        (r"<br\s*/?>(?=\s*[=≈])", " "),
        (r"<br\s*/?>|</(?:td|th|li|p)>", " ; "),
    )
]
_LINK = re.compile(r"\[([^\[\]]*)\]\0")
_EMPHASIS = re.compile(rf"{_BEFORE_EMPHASIS}(\*{{1,3}}|_{{1,2}})(?=[^\s*_])(.{{0,400}}?[^\s*\\])\1(?![A-Za-z\d(*_])")
LATEX_ASIDES = re.compile(r"\\(?:[bx]?cancel|sout|tag\*?|label)\{(?:[^{}]|\{[^{}]*\})*\}|(?<!\\)~")
_UNIT_AFTER_SPAN = re.compile(rf"(?<=\d){CLOSE}( ?[A-Za-zμµ]+(?:/[A-Za-z]+)?| ?字节| ?[毫微纳]?秒)")
_KEPT = 0xF0000  # spans wait as characters from here on, out of the reach of the rules for prose


def plain_forms(text: str) -> str:
    text = (
        SPACED_THOUSANDS.sub("", _COLOUR_CODE.sub("", _COLON_AFTER_NUMBER.sub(": ", text)))
        .translate(_PLAIN_FORMS)
        .replace(":=", "=")
        .replace(" -- ", " — ")
    )
    return text if UNSPACED_START.search(text) else text.translate(_CHINESE_PUNCTUATION)


def clean_prose(text: str) -> str:
    spans: list[str] = []

    def keep(match: re.Match[str]) -> str:
        inside = match[match.lastgroup or 0]
        spans.append(OPEN + (clean_code(inside) if match["code"] else clean_math(inside)) + CLOSE)
        return chr(_KEPT + len(spans) - 1) if len(spans) <= 0x1FFFF else spans[-1]

    text = re.sub("[\U000f0000-\U0010ffff]", MASK, plain_forms(text))
    text = _HIDDEN.sub(lambda match: match["code"] or _hidden(match), text)
    text = _SPAN.sub(keep, text)
    for pattern, replacement in _MARKUP:
        text = pattern.sub(lambda match, new=replacement: _keeping_lines(match, new), text)  # type: ignore[misc]
    text = _TAG.sub(_masked, _LINK.sub(r"\1", text))
    for _ in range(2):
        text = _EMPHASIS.sub(r"\2", text)
    text = re.sub(r"&#?\w{1,12};", lambda match: plain_forms(html.unescape(match[0])).replace("\n", " "), text)
    text = "\n".join(MASK if _LOG_LINE.match(line) else line for line in text.split("\n"))
    text = _NOT_FORMULAS.sub(_masked, text).translate(dict(enumerate(spans, _KEPT)))
    return _UNIT_AFTER_SPAN.sub(lambda match: match[1] + CLOSE if parse_unit(match[1]) else match[0], text)


def clean_code(text: str) -> str:
    """Inline code, or a line of a fence."""
    if _LOG_LINE.match(text) or _COMMAND.match(text):
        return MASK + "\n" * text.count("\n")
    return _NOT_FORMULAS.sub(_masked, text)


def clean_math(text: str) -> str:
    return LATEX_ASIDES.sub(lambda match: " " + _line_ends(match), re.sub(r"&&(?=\s*\\text)", "&", text))


def readable(text: str) -> str:
    """Cleaned text on one line, for a message."""
    return " ".join(text.translate({ord(OPEN): None, ord(CLOSE): None, ord(MASK): "…"}).split())


def _keeping_lines(match: re.Match[str], replacement: str) -> str:
    return match.expand(replacement) + _line_ends(match)


def _hidden(match: re.Match[str]) -> str:
    """A value that is struck out with none in its place takes its statement with it."""
    before, after = match.string[max(0, match.start() - 3) : match.start()], match.string[match.end() : match.end() + 3]
    is_whole_value = before.rstrip().endswith("=") and not re.match(r"\s*[\w(⌈⌊`$*]", after)
    return (f" {MASK}" if is_whole_value else " ") + _line_ends(match)


def _masked(match: re.Match[str]) -> str:
    return MASK + _line_ends(match)


def _line_ends(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")
