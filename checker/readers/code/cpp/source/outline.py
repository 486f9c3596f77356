"""Cut a file or a class into its declarations, so that one that does not parse cannot affect the others.

The body of a function, class or namespace is set aside in its `{` token, and parsed only when it is needed.
"""

from collections.abc import Iterator, Sequence

from checker.readers.code.cpp.source.noise import looks_like_macro
from checker.readers.code.cpp.source.tokens import SourceToken, closing, closing_angle, split_at_commas, text_at
from checker.readers.code.cpp.source.vocabulary import CLASS_KEYS

_ACCESS = ("public", "private", "protected")
_NOT_A_FUNCTION = ("decltype", "alignas", "__attribute__")
_AFTER_A_NAME = ("(", "=", "{", ";", "[", ",", ":", "")


def declarations_in(tokens: Sequence[SourceToken]) -> Iterator[list[SourceToken]]:
    start = 0
    while start < len(tokens):
        text = tokens[start].text
        if text in (";", "}", ")"):
            start += 1
        elif text in _ACCESS and text_at(tokens, start + 1) == ":":
            start += 2
        else:
            declaration, start = _next_declaration(tokens, start)
            yield declaration


def _next_declaration(tokens: Sequence[SourceToken], start: int) -> tuple[list[SourceToken], int]:
    end = _macro_line_end(tokens, start)
    if end is not None:
        return list(tokens[start:end]), end
    taken: list[SourceToken] = []
    seen: set[str] = set()
    position = start
    while position < len(tokens):
        token, end = tokens[position], _group_end(tokens, position)
        before = text_at(tokens, position - 1)
        if token.text == "{" and end < len(tokens) and _opens_body(seen, before):
            taken += [token._replace(holds=tokens[position + 1 : end]), token._replace(text="}")]
            if "(" in seen or not seen & CLASS_KEYS:
                return taken, end + 1
            seen.add("=")
        else:
            taken += tokens[position : end + 1]
            if token.text == ";":
                return taken, end + 1
            if before != "operator" and before not in _NOT_A_FUNCTION:
                seen.add(token.text)
        position = end + 1
    return taken, position


def _group_end(tokens: Sequence[SourceToken], position: int) -> int:
    text, before = tokens[position].text, text_at(tokens, position - 1)
    if text in ("(", "[", "{"):
        return closing(tokens, position)
    if text == "<" and before.isidentifier() and before != "operator":
        return closing_angle(tokens, position) or position
    return position


def _opens_body(seen: set[str], before: str) -> bool:
    if "=" in seen:
        return False
    if "(" in seen:
        is_initializer = ":" in seen and (before.isidentifier() or before in (">", ">>"))
        return not is_initializer
    return "enum" not in seen and bool(seen & CLASS_KEYS or "namespace" in seen or before.startswith('"'))


def _macro_line_end(tokens: Sequence[SourceToken], start: int) -> int | None:
    """The end of a missing header's macro that stands alone with no semicolon, as `REGISTER(Op)` does."""
    if not looks_like_macro(tokens[start].text):
        return None
    end = closing(tokens, start + 1) + 1 if text_at(tokens, start + 1) == "(" else start + 1
    after = text_at(tokens, end)
    if end > start + 1:
        return end if after.isidentifier() and after != "noexcept" else None
    return end if after in ("namespace", "using", "typedef", "enum", *CLASS_KEYS, *_ACCESS) else None


def names_declared(tokens: Sequence[SourceToken]) -> list[tuple[str, str]]:
    """A generous guess at what a declaration that does not parse declares: each name, after its class if it has one."""
    names = []
    position, is_initializer = 0, False
    while position < len(tokens):
        token, end = tokens[position], _group_end(tokens, position)
        after = text_at(tokens, end + 1)
        if token.text == "(" and after == ":" and not is_initializer:  # A constructor's list declares nothing.
            end = next((place for place in range(end, len(tokens)) if tokens[place].holds is not None), end)
        elif token.text == "{" and tokens[0].text in ("enum", "typedef"):
            names += [("", part[0].text) for part in split_at_commas(tokens[position + 1 : end]) if part]
        elif token.is_word and not is_initializer and after in _AFTER_A_NAME:
            names.append((text_at(tokens, position - 2) if text_at(tokens, position - 1) == "::" else "", token.text))
        is_initializer = token.text == "=" or (is_initializer and token.text != ",")
        position = end + 1
    return [name for name in names if not looks_like_macro(name[1]) or name[1] != tokens[0].text]
