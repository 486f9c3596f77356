"""Drop what vendors and missing headers add to declarations: attributes, address spaces and specifier macros."""

import re
from collections.abc import Sequence

from checker.readers.code.cpp.numeric import numeric_named
from checker.readers.code.cpp.source.pragmas import of_operator
from checker.readers.code.cpp.source.tokens import SourceToken, closing, closing_angle, outermost, text_at
from checker.readers.code.cpp.source.vocabulary import KEYWORDS, SPECIFIERS

_MARKER = re.compile(r"__[a-z][a-z0-9_]*__|__restrict|__inline|__forceinline|__cdecl|__stdcall|register|restrict")
_WITH_ARGUMENTS = frozenset({"__attribute__", "__declspec", "__launch_bounds__", "_Pragma", "__pragma"})
_ACTIVE = frozenset({"packed", "aligned", "mode", "vector_size", "cleanup", "weak"})
_LAYOUT = frozenset({"packed", "aligned", "__packed__", "__aligned__"})
_AFTER_MARKER = frozenset({"*", "&", "[", "::", ":"})
_MEANINGFUL = frozenset({"__func__", "__asm__"})
_MACRO_NAME = re.compile(r"_*[A-Z][A-Z0-9_]{2,}")


def looks_like_macro(word: str) -> bool:
    return bool(_MACRO_NAME.fullmatch(word))


def changes_layout(tokens: Sequence[SourceToken]) -> bool:
    """Whether an attribute that is dropped, or one on a `typedef`, may move the fields of a struct."""
    in_typedef = False
    for position, token in enumerate(tokens):
        in_typedef = token.text == "typedef" or (in_typedef and token.text not in ";{")
        is_standard_syntax = text_at(tokens, position - 2) == "gnu" if token.text in _LAYOUT else False
        if token.text == "no_unique_address" or is_standard_syntax or (in_typedef and token.text in _LAYOUT):
            return True
    return False


def without_noise(tokens: Sequence[SourceToken]) -> list[SourceToken]:
    kept: list[SourceToken] = []
    position, pragma = 0, ""
    while position < len(tokens):
        end = _noise_end(tokens, position)
        if end is None:
            kept.append(tokens[position].after(pragma) if pragma else tokens[position])
            pragma = ""
        else:
            is_pragma = tokens[position].text in ("_Pragma", "__pragma")
            own = of_operator(tokens[position : end + 1]) if is_pragma else ""
            pragma = " ".join(filter(None, (pragma, tokens[position].pragma, own)))
        position = 1 + (position if end is None else end)
    return [token for position, token in enumerate(kept) if not _is_specifier_macro(kept, position)]


def _noise_end(tokens: Sequence[SourceToken], position: int) -> int | None:
    text = tokens[position].text
    if text == "[" and text_at(tokens, position + 1) == "[":
        return closing(tokens, position)
    if text == "template" and text_at(tokens, position - 1) in (".", "->") and text_at(tokens, position + 2) != "<":
        return position
    if text[0] not in "_r":
        return None
    after = text_at(tokens, position + 1)
    if text in _WITH_ARGUMENTS and after == "(":
        end = closing(tokens, position + 1)
        # These change a type, run code or give way to another definition, so they stay, and leave it unread.
        return None if _ACTIVE & {token.text.strip("_") for token in tokens[position:end]} else end
    is_marker = _MARKER.fullmatch(text) and text not in _MEANINGFUL and (after.isidentifier() or after in _AFTER_MARKER)
    return position if is_marker else None


def _is_specifier_macro(tokens: Sequence[SourceToken], position: int) -> bool:
    """Whether a word in capitals is one too many for a declaration, as `API` is in `API Size f()`."""
    after = text_at(tokens, position + 1)
    if not (after.isidentifier() or after == "~") or not looks_like_macro(tokens[position].text):
        return False
    if text_at(tokens, position - 1) in ("::", ".", "->"):
        return False
    if text_at(tokens, position - 1) in ("struct", "class"):
        return after != "final" and text_at(tokens, position + 2) in ("{", ":", "final")
    if after in SPECIFIERS or after in ("void", "auto", "template", "typename", "~") or numeric_named(after):
        return True
    position += 1 + (after == "const")
    while text_at(tokens, position).isidentifier() and text_at(tokens, position) not in KEYWORDS:
        position += 1
        if text_at(tokens, position) == "<":
            position = (closing_angle(tokens, position) or position) + 1
        following = text_at(tokens, position)
        if following != "::":
            return following.isidentifier() or following in ("*", "&")
        position += 1
    return False


def without_annotations(declaration: Sequence[SourceToken]) -> list[SourceToken]:
    """Without the macros behind a function's parameters, and any such as `GUARDED_BY(lock)` behind a variable."""
    kept: list[SourceToken] = []
    is_function, is_dropped = False, False
    for start, end in outermost(declaration):
        text, before = declaration[start].text, kept[-1].text if kept else ""
        if text in ("=", ":", "{", "->"):
            return [*kept, *declaration[start:]]
        is_behind = is_function or (before.isidentifier() and "GUARDED" in text)
        is_dropped = (is_dropped and text == "(") or (is_behind and looks_like_macro(text))
        if not is_dropped:
            is_function |= (
                text == "(" and not looks_like_macro(before) and before not in _WITH_ARGUMENTS | {"decltype", "alignas"}
            )
            kept += declaration[start : end + 1]
    return kept
