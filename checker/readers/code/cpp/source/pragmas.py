"""Tell the pragmas that may change a result, such as OpenMP's, from those that only concern messages or speed."""

from __future__ import annotations

import re
from collections.abc import Sequence

from checker.readers.code.cpp.source.tokens import SourceToken, closing, text_at, texts_of

# Those that the preprocessor obeys itself are among them.
_IDLE = re.compile(
    r"(?:once|pack|(?:push|pop)_macro|warning|message|comment|mark|(?:end)?region|(?:no_?)?unroll\w*|(?:nv_)?diag\w*"
    r"|(?:nv_exec_check|hd_warning)_disable|deprecated|intrinsic|no_?vector|(?:no|force)?inline|IWYU"
    r"|(?:GCC|clang) (?:diagnostic|system_header|visibility|poison|warning|error|unroll|loop unroll\w*))(?!\w)"
)
_LASTING = re.compile(
    r"(?:STDC|float_control|fp_contract|fenv_access|optimize|GCC (?:optimize|target|\w+_options)|clang fp"
    r"|omp threadprivate)(?!\w)"
)
_LOOPS = ("for", "while", "do")


def acting_text(words: Sequence[str]) -> str:
    """The text of a pragma. Empty if it changes no result."""
    text = " ".join(words)
    return "" if _IDLE.match(text) else text


def is_lasting(text: str) -> bool:
    """Whether it governs all the code that follows, and not one statement."""
    return bool(_LASTING.match(text))


def of_operator(tokens: Sequence[SourceToken]) -> str:
    """The acting text of a whole `_Pragma("…")` or `__pragma(…)`."""
    inside = [it.text for it in tokens[2:-1]]
    return acting_text(texts_of(inside[0][1:-1]) if inside and tokens[0].text == "_Pragma" else inside)


def placed_in(body: Sequence[SourceToken]) -> list[tuple[str, str]]:
    """Each pragma of a function with what it governs: a loop by its number, and anything else by its text."""
    found = []
    for place, token in ((place, it) for place, it in enumerate(body) if it.pragma):
        if token.text in _LOOPS:
            governed = f"loop {sum(it.text in _LOOPS for it in body[:place])}"
        else:
            ends = (end for end in range(place, len(body)) if text_at(body, end) in (";", "{", "}"))
            end = next(ends, len(body))
            end = closing(body, end) if text_at(body, end) == "{" else end
            governed = " ".join(it.text for it in body[place:end])
        found.append((token.pragma, governed))
    return found
