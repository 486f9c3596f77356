"""Respell ambiguous C++, keeping its meaning, so that tree-sitter parses it rightly without a symbol table."""

import re
from collections import defaultdict
from collections.abc import Sequence

from checker.readers.code.cpp.numeric import numeric_named
from checker.readers.code.cpp.source.tokens import (
    SourceToken,
    closing,
    closing_angle,
    outermost,
    split_at_commas,
    text_at,
)
from checker.readers.code.cpp.source.vocabulary import KEYWORDS, WordRoles, ends_a_type

PLAIN_LIST = "__list"  # a type for `= {}`, which the parser does not take as a parameter's default

LAUNCH = "__launch_kernel"  # takes copies of a kernel's arguments
_NO_TYPE = re.compile(r"\b(?:\d|(?:true|false|sizeof)\b)|[-+/%!~|]|\* (?!const)[\w(]")
_UNARY_OR_BINARY = frozenset({"+", "-", "*", "&", "&&", "(", "++", "--"})
_BEFORE_AN_EXPRESSION = frozenset({"return", "case", "else", "sizeof", "throw"})


def unambiguous(tokens: Sequence[SourceToken], words: WordRoles) -> list[SourceToken]:
    tokens = _with_bare_names(_with_launches_as_calls(_with_operator_names_joined(tokens)), words)
    result = list(tokens)
    inserted: dict[int, str] = defaultdict(str)
    for position, token in enumerate(tokens):
        if token.text == "<" and _passes_values_to_a_method(tokens, position, words):
            inserted[position - 1] += " template"
        elif token.text == "<" and _is_comparison(tokens, position, words):
            result[position] = token._replace(disguise="<=")
        elif token.text == "(" and text_at(tokens, position + 1).isidentifier():
            for place, text in _bracket_mends(tokens, position, words):
                inserted[place] += f" {text}"
        elif token.text == "{" and text_at(tokens, position - 2) == "." and text_at(tokens, position - 3) in "{,":
            inserted[position] += " ="
        elif token.text == "{" and text_at(tokens, position - 1) == "=" and _ends_an_argument(tokens, position):
            inserted[position] += f" {PLAIN_LIST}"
    for place in sorted(inserted, reverse=True):
        result[place:place] = [token._replace(is_added=True) for token in tokens[place - 1].beside(inserted[place])]
    return result


def _with_operator_names_joined(tokens: Sequence[SourceToken]) -> Sequence[SourceToken]:
    for start in reversed([place for place, token in enumerate(tokens) if token.text == "operator"]):
        if (name := text_at(tokens, start + 1) + text_at(tokens, start + 2)) in ("()", "[]"):
            tokens = [*tokens[: start + 1], tokens[start + 1]._replace(text=name), *tokens[start + 3 :]]
    return tokens


def _with_bare_names(tokens: Sequence[SourceToken], words: WordRoles) -> Sequence[SourceToken]:
    """`int (k) = 5;` declares `k`, and the parser takes it for an assignment to a cast."""
    for start in reversed([place for place, it in enumerate(tokens[:-3]) if it.text == "(" and place]):
        if tokens[start + 2].text == ")" and tokens[start + 3].text == "=" and tokens[start + 1].is_word:
            written, is_first = tokens[start - 1].text, start == 1 or tokens[start - 2].text in (";", "{", "}", "const")
            if is_first and numeric_named(written) and not words.is_value(written):
                tokens = [*tokens[:start], tokens[start + 1], *tokens[start + 3 :]]
    return tokens


def _with_launches_as_calls(tokens: Sequence[SourceToken]) -> Sequence[SourceToken]:
    """`kernel<<<grid, block>>>(x)` as `LAUNCH::kernel(grid, block, x)`."""
    for start in reversed(
        [place for place, it in enumerate(tokens) if it.text == "<<" and text_at(tokens, place + 1) == "<"]
    ):
        texts = [token.text for token in tokens]
        end = next((at for at, _ in outermost(tokens, start) if texts[at : at + 3] == [">>", ">", "("]), None)
        first = start
        while first and texts[first - 1] not in (";", "{", "}", ")", ":", "else"):
            first -= 1
        is_name = all(it.isidentifier() or it in ("::", "<", ">", ",") or it[0].isdigit() for it in texts[first:start])
        if end and first < start and is_name:
            comma = tokens[end].beside("," if text_at(tokens, end + 3) != ")" else "")
            name = [*tokens[first].beside(f"{LAUNCH} ::"), *tokens[first + (texts[first] == "::") : start]]
            head = [*name, tokens[end + 2], *tokens[start + 2 : end], *comma]
            tokens = [*tokens[:first], *head, *tokens[end + 3 :]]
    return tokens


def _ends_an_argument(tokens: Sequence[SourceToken], start: int) -> bool:
    return text_at(tokens, closing(tokens, start) + 1) in (",", ")")


def _is_comparison(tokens: Sequence[SourceToken], position: int, words: WordRoles) -> bool:
    before = text_at(tokens, position - 1)
    if not before.isidentifier() or before in KEYWORDS or text_at(tokens, position - 3) == "std":
        return False
    # No comparison has a bare type on its right, as in `pair<int, int>` where some variable is called `pair`.
    has_a_type = numeric_named(text_at(tokens, position + 1)) and text_at(tokens, position + 2) in (",", ">", ">>")
    if words.is_value(before) and not has_a_type:
        return True
    end = closing_angle(tokens, position)
    if end is None:
        return True
    inside = tokens[position + 1 : end - 1]
    is_logic = any(inside[start].text in ("&&", "||") for start, _ in outermost(inside))
    return is_logic and before.isupper()


def _passes_values_to_a_method(tokens: Sequence[SourceToken], position: int, words: WordRoles) -> bool:
    """The parser takes `data.Fill<64>(n)` for two comparisons, though it knows `data.Fill<int>(n)` for a call."""
    end = closing_angle(tokens, position) if text_at(tokens, position - 2) in (".", "->") else None
    if end is None or text_at(tokens, end + 1) != "(":
        return False
    inside = tokens[position + 1 : end]
    if words.is_value(tokens[position - 1].text):  # A variable has that name too, so only `.size<0>(` is sure.
        return len(inside) == 1
    text = " ".join(it.text for it in inside)
    return bool(_NO_TYPE.search(text)) and not any(it.text in ("&&", "||", "?") for it in inside)


def _bracket_mends(tokens: Sequence[SourceToken], start: int, words: WordRoles) -> list[tuple[int, str]]:
    end = closing(tokens, start)
    if end == len(tokens):
        return []
    before, after = text_at(tokens, start - 1), text_at(tokens, end + 1)
    inside = tokens[start + 1 : end]
    if before == "decltype":
        is_cast = after == "(" and text_at(tokens, start - 2) != "operator"
        return [(start - 1, "static_cast <"), (end + 1, ">")] if is_cast else []
    if before.isidentifier() and before not in _BEFORE_AN_EXPRESSION:
        declares = before not in KEYWORDS and ends_a_type(text_at(tokens, start - 2)) and after in ";,"
        if declares and words.is_value(inside[0].text) and text_at(inside, 1) != "::" and not _has_two_words(inside):
            return [(start + 1, "("), (start + 1 + len(split_at_commas(inside)[0]), ")")]
        return []
    if before == "]" or (after not in _UNARY_OR_BINARY and before != "sizeof"):
        return []
    if _is_type(inside, words):
        return [] if inside[0].text in KEYWORDS or inside[-1].text in "*&" else [(start + 1, "const")]
    is_one_value = len(split_at_commas(inside)) == 1 and not _has_two_words(inside)
    return [(start + 1, "("), (end, ")")] if is_one_value else []


def _has_two_words(tokens: Sequence[SourceToken]) -> bool:
    return len(tokens) > 1 and tokens[0].is_word and tokens[1].is_word


def _is_type(tokens: Sequence[SourceToken], words: WordRoles) -> bool:
    if tokens[-1].text in ("*", "&", "const") or tokens[0].text in ("const", "typename", "struct", "enum"):
        return True
    position = 0
    while text_at(tokens, position).isidentifier():
        name = tokens[position].text
        if text_at(tokens, position + 1) == "<":
            position = closing_angle(tokens, position + 1) or len(tokens)
        if position == len(tokens) - 1:
            return words.is_type(name)
        position += 2 if text_at(tokens, position + 1) == "::" else 1
    return False
