"""Turns LaTeX, full-width characters, subscripts and superscripts into plain text for the lexer.

Each character remembers where it came from, so that a message can point into the original.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

from checker.notation.latex import (
    ACCENTS,
    BOND,
    CASES,
    COMMANDS,
    EDGE,
    END_CASES,
    FRACTION,
    ROW,
    STYLES,
    THOUSANDS,
    WIDE,
)

_MAX_NESTED_STYLES = 4
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱᵏ"
_SUBSCRIPTS = "₀-₉ₐ-ₜᵢ-ᵥⱼ"
_LOOK_ALIKES = {
    **dict.fromkeys("−–‐‑", "-"),
    **dict.fromkeys("·⋅∙∗・", "*"),
    **dict.fromkeys("✕⨯✖", "×"),
    **dict.fromkeys("÷∕⁄", "/"),
    **dict.fromkeys("⩽≦", "≤"),
    **dict.fromkeys("⩾≧", "≥"),
    **dict.fromkeys("≃≅≒", "≈"),
    **dict.fromkeys("∼〜", "~"),
    **dict.fromkeys("⇒⟹⟶", "→"),
    **dict.fromkeys("“”", '"'),
    **dict.fromkeys("‘’′", "'"),
    **dict.fromkeys("\u200b\u200c\u200d\u2060\u00ad\ufeff", ""),
    **dict.fromkeys((EDGE, BOND, FRACTION, CASES, END_CASES, ROW, THOUSANDS), "\ufffd"),
    "⎡": "⌈",
    "⎤": "⌉",
    "⎣": "⌊",
    "⎦": "⌋",
    "【": "[",
    "】": "]",
    "…": "…",
    "ℓ": "ℓ",
    "，": ", ",
}
_SPECIAL = re.compile(
    rf"(?P<raised>[{_SUPERSCRIPTS}]+)|(?P<lowered>[{_SUBSCRIPTS}]+)|(?<=\d)(?P<thin>[\u2009\u202f])(?=\d{{3}}(?!\d))"
    r"|[A-Za-z][\u0300-\u036f]+|[^\x00-\x7f\u4e00-\u9fff]"
)
_BRACED = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]{0,200}\}){0,200}\}){0,400})\}"
_PROSE = re.compile(r"\b(?:if|else|and|or|not|when|where|for|otherwise|is|with|then)\b", re.IGNORECASE)


class Plain(NamedTuple):
    """`starts` and `ends` give the stretch of the original that each character stands for."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    def replace(self, pattern: re.Pattern[str], new: Callable[[re.Match[str]], str]) -> Plain:
        parts: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        done = 0
        for match in pattern.finditer(self.text):
            first, last, text = match.start(), match.end(), new(match)
            parts += (self.text[done:first], text)
            starts += (*self.starts[done:first], *[self.starts[first]] * len(text))
            ends += (*self.ends[done:first], *[self.ends[last - 1]] * len(text))
            done = last
        if not parts:
            return self
        return Plain("".join(parts) + self.text[done:], [*starts, *self.starts[done:]], [*ends, *self.ends[done:]])


def make_plain(text: str) -> Plain:
    plain = Plain(text, range(len(text)), range(1, len(text) + 1))
    if not text.isascii():
        plain = plain.replace(_SPECIAL, _ordinary)
    if "\\" in plain.text or "{" in plain.text:
        for pattern, new in _LATEX_STEPS:
            plain = plain.replace(re.compile(pattern), new)
    return plain


def _ordinary(match: re.Match[str]) -> str:
    text = unicodedata.normalize("NFKC", match[0]).replace("−", "-")
    if match["raised"]:
        return f"^{{{text}}}"
    if match["lowered"]:
        return f"_{text}{EDGE}"
    if "⁄" in text and len(text) > 1:
        return f"({text.replace('⁄', '/')})"
    return THOUSANDS if match["thin"] else _LOOK_ALIKES.get(match[0], text)


def _styled(match: re.Match[str]) -> str:
    inside = match[1] or match[2] or ""
    if re.fullmatch(r" ?[A-Za-z]\w*(?: \w+)+ ?", inside) and not _PROSE.search(inside):
        inside = re.sub(r"(?<=\w) (?=\w)", BOND, inside)
    return EDGE + inside + EDGE


def _subscript(match: re.Match[str]) -> str:
    return "_" + re.sub(f"[ ,{BOND}]+", "_", match[1].replace(EDGE, "").strip()) + EDGE


def _becomes(template: str) -> Callable[[re.Match[str]], str]:
    return lambda match: match.expand(template)


_ENVIRONMENT = r"\{[A-Za-z]+\*?\}"
_COLUMNS = r"(?:\{[lcr|@{} ]{1,20}?\}|\{\d\})?"
_LATEX_STEPS: list[tuple[str, Callable[[re.Match[str]], str]]] = [
    # Some site generators need each backslash doubled.
    (r"(?<!\\)\\(?=\\(?:_|(?:frac|times|cdot|text|mathrm|left|right|approx|[lr]ceil|[lr]floor)\b))", _becomes("")),
    (r"\\\\(?:\[[\d.]+[a-z]{2}\])?", _becomes(ROW)),
    (r"(?<=\d)(?:\{,\}|\\,|,\\!)(?=\d{3}(?!\d))", _becomes(THOUSANDS)),
    (rf"\\begin\{{d?cases\*?\}}|\\left\s*\\(?:\{{|lbrace)\s*\\begin{_ENVIRONMENT}{_COLUMNS}", _becomes(CASES)),
    (rf"\\end\{{d?cases\*?\}}|\\end{_ENVIRONMENT}\s*\\right\s*\.", _becomes(END_CASES)),
    (rf"\\begin{_ENVIRONMENT}{_COLUMNS}|\\end{_ENVIRONMENT}|\\hspace\{{[^{{}}]{{0,20}}\}}", _becomes(WIDE)),
    (r"\\(?:left|right)\s*\.|\\(?:text)?color\{#?\w{1,20}\}|\\boxed", _becomes(EDGE)),
    (rf"\\(?:under|over)brace{_BRACED}(?:[_^]{_BRACED})?", _becomes(r"{\1}")),
    (r"(?<! ) ?\\left(?=[(\[])", _becomes(EDGE)),
    (r"\\[dtc]?frac ?(\d) ?(\d)", _becomes(rf"{FRACTION}{{\1}}{{\2}}")),
    (r"\\log_(\d)", _becomes(rf"{EDGE}log_\1{EDGE}")),
    (r"\\not *(?:=|\\in\b)", lambda match: "≠" if "=" in match[0] else "∉"),
    (r"\\(mu|micro) ?(?:\\[,!] ?)?(?:\\(?:text|mathrm)\{ ?s\}|s\b)", _becomes(f"{EDGE}μs{EDGE}")),
    (r"\\([A-Za-z]+|[^A-Za-z])", lambda match: COMMANDS.get(match[1], match[0])),
    *[(rf"\\(?:{STYLES})(?: ?\{{([^{{}}]{{0,200}})\}}| ([A-Za-z]))", _styled)] * _MAX_NESTED_STYLES,
    (rf"\\({ACCENTS})[ {{]{EDGE}?(\w+){EDGE}?\}}?", _becomes(rf"{EDGE}\1_\2{EDGE}")),
    (r"_\{\w*(?:\{\w+\}\w*){1,4}\}", lambda match: f"_{{{re.sub('[{}]', '', match[0][1:])}}}"),
    (rf"(?<![\w}}{FRACTION}{EDGE}^])\{{([^\W\d]\w*)\}}(?=_)", _becomes(r"\1")),
    (rf"(?<=[\w{EDGE}])_\{{([\w ,{EDGE}{BOND}]{{1,80}})\}}", _subscript),
    (rf"{EDGE}+_{EDGE}*|_{EDGE}+", _becomes("_")),
    (rf"(?<=[\w{EDGE}])_\{{([\w ,{EDGE}{BOND}]{{1,80}})\}}", _subscript),
    (rf"\\(?:{STYLES}) ?(?=\{{)", _becomes(EDGE)),
]
