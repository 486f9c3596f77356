"""Clean text for the lexer: strip its markup, and mask what only looks like a formula.

URLs, dates, versions, paths, shell commands and log lines each become one `MASK` character. Line ends are kept, so line
numbers stay exact.
"""

import re

from checker.notation.numerals import SCALES
from checker.notation.units import parse_unit
from checker.notation.vocabulary import UNSPACED_START
from checker.readers.prose.blocks import Markup
from checker.readers.prose.patterns import regex

# Private characters, which the lexer passes through: the ends of inline code or maths, and what was blotted out.
OPEN, CLOSE, MASK = "\ue000", "\ue001", "\ue002"

# In Chinese, a full-width comma never separates thousands, and a full-width bracket needs no space to open a remark.
_PLAIN_FORMS = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "，（）"}
    | dict.fromkeys(map(ord, "\u00a0\u2002\u2003\u2007\u2009\u202f\u3000"), ord(" "))
    | dict.fromkeys(map(ord, f"\u200b\u200c\u200d\u00ad\ufeff\u2060{OPEN}{CLOSE}{MASK}"))
    | dict.fromkeys(map(ord, "≡≜≔"), ord("="))
)
_CHINESE_PUNCTUATION = str.maketrans("，（）", ",()")
SPACED_THOUSANDS = regex(r"(?<=\d)(?<!\d{4})[\u00a0\u2007\u2009\u202f](?=\d{3}(?![\d-]))")
_COLON_AFTER_NUMBER = regex(r"(?<=\d)：(?![\d=＝\s])")
_COLOUR_CODE = regex(r"\x1b\[[\d;]*m")
_WORD = r"[!#-'*-;=?-_a-~]"  # printable ASCII, less the quotes and brackets that surround an address
_NOT_FORMULAS = regex(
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
_COMMAND = regex(
    rf"""\s*(?:[$>]+\s+[a-z./]|(?:{_PROGRAMS})\s+(?:-|[^\s=]+(?:=\S|\s+[a-z-]|$))|(?:\w+=\S+\s+)*\.{{1,2}}/\w
    | (?:for|while)\s*\(.*; | (?:[A-Z_\d]+=\S+\s+)+(?:{_PROGRAMS})\b | [\w./-]+(?:\s+[\w.=/-]+)*?\s+--[a-z])""",
    re.VERBOSE | re.ASCII,
)
_LOG_LINE = regex(
    r"\s*\[?(?:\d{4}[-/]\d\d[-/]\d\d[ T_-]|[IWEF]\d{4} )?\d\d:\d\d:\d\d"
    r"|\s*\[?(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)[\]: ]"
)
LATEX_ASIDES = regex(r"\\(?:[bx]?cancel|sout|tag\*?|label)\{(?:[^{}]|\{[^{}]*\})*\}|(?<!\\)~")
_UNIT_AFTER_SPAN = regex(rf"(?<=\d){CLOSE}( ?[A-Za-zμµ]+(?:/[A-Za-z]+)?| ?字节| ?[毫微纳]?秒| ?[万亿%])")
_WRAPPED_UNIT = regex(
    rf"(?:(?<=\d)|(?<=\d{CLOSE})) *\n *([A-Za-zμµ]{{2,}}(?:/[A-Za-z]+)?|字节|[毫微纳]秒)(?![A-Za-z\d_(-]| ?[=:≈]| \d)"
)
_KEPT = 0xF0000  # spans wait as characters from here on, out of the reach of the rules for prose


def plain_forms(text: str) -> str:
    """Replace full-width characters, unusual spaces and variants of `=` with their plain forms."""
    text = (
        SPACED_THOUSANDS.sub("", _COLOUR_CODE.sub("", _COLON_AFTER_NUMBER.sub(": ", text)))
        .translate(_PLAIN_FORMS)
        .replace(":=", "=")
        .replace(" -- ", " — ")
    )
    return text if UNSPACED_START.search(text) else text.translate(_CHINESE_PUNCTUATION)


def clean_prose(text: str, markup: Markup) -> str:
    """Strip the markup, put `OPEN` and `CLOSE` around inline code and maths, and mask what is no formula."""
    spans: list[str] = []

    def keep(match: re.Match[str]) -> str:
        inside = match[match.lastgroup or 0]
        spans.append(OPEN + (clean_code(inside) if match["code"] else clean_math(inside)) + CLOSE)
        return chr(_KEPT + len(spans) - 1) if len(spans) <= 0x1FFFF else spans[-1]

    text = re.sub("[\U000f0000-\U0010ffff]", MASK, plain_forms(text))
    text = markup.drop_formatting(markup.spans.sub(keep, markup.drop_hidden(text)))
    text = "\n".join(MASK if _LOG_LINE.match(line) else line for line in text.split("\n"))
    text = _NOT_FORMULAS.sub(masked, text).translate(dict(enumerate(spans, _KEPT)))
    text = _WRAPPED_UNIT.sub(_unwrapped, text)
    return _UNIT_AFTER_SPAN.sub(_into_span, text)


def _into_span(match: re.Match[str]) -> str:
    """A unit or a multiple after maths or code belongs to the number that ends it, as in `$8 × 4 = 32$K`."""
    word = match[1].strip().partition("/")[0]
    is_scale = parse_unit(word) or word in SCALES or match[1] in ("k", "K", "M", "G", "T", "%")
    return match[1] + CLOSE if is_scale else match[0]


def _unwrapped(match: re.Match[str]) -> str:
    """A unit or a multiple at the start of a line goes back to its number."""
    return f" {match[1]}\n" if parse_unit(match[1]) or match[1] in SCALES else match[0]


def clean_code(text: str) -> str:
    """Clean inline code, or a line of a fence."""
    if _LOG_LINE.match(text) or _COMMAND.match(text):
        return MASK + "\n" * text.count("\n")
    return _NOT_FORMULAS.sub(masked, text)


def clean_math(text: str) -> str:
    return LATEX_ASIDES.sub(lambda match: " " + line_ends(match), re.sub(r"&&(?=\s*\\text)", "&", text))


def readable(text: str) -> str:
    """Cleaned text on one line, for a message."""
    return " ".join(text.translate({ord(OPEN): None, ord(CLOSE): None, ord(MASK): "…"}).split())


def masked(match: re.Match[str]) -> str:
    return MASK + line_ends(match)


def line_ends(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")
