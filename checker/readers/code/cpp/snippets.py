"""Parse the pieces of C++ in a rule file: `call`, `gives` and the keys of `given`."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Sequence

from checker.design.declarations import Snippet
from checker.design.errors import InvalidProject, Problem
from checker.readers.code.cpp.declarators import last_word
from checker.readers.code.cpp.names.index import TranslationUnit
from checker.readers.code.cpp.numeric import numeric_named
from checker.readers.code.cpp.source.ambiguity import unambiguous
from checker.readers.code.cpp.source.noise import without_noise
from checker.readers.code.cpp.source.syntax import Node, parse, parse_expression, without_brackets
from checker.readers.code.cpp.source.tokens import SourceToken, closing, text_at, tokens_of
from checker.readers.code.cpp.source.vocabulary import CASTS, KEYWORDS, vocabulary_of

RULE_NAME = "__rule_"  # starts a name of the rule file in `call`, so that no macro, keyword or variable takes it


def parse_snippet(unit: TranslationUnit, snippet: Snippet, tokens: Sequence[SourceToken] | None = None) -> Node:
    written = tokens_of(snippet.text, snippet.at) if tokens is None else tokens
    node = parse_expression(_ready_to_parse(unit, written))
    if node is None:
        raise InvalidProject([Problem(snippet.at, f"`{snippet.text}` is not a C++ expression")])
    return node


def parse_setup(unit: TranslationUnit, setup: Snippet, declared: Collection[str]) -> list[Node]:
    """The statements of `setup`. Where each is on a line of its own, the semicolons may be left out."""
    for text in (setup.text, setup.text.replace("\n", "\n;")):
        tokens = _with_rule_names(tokens_of(f"{text}\n;", setup.at), declared)
        function = parse(_ready_to_parse(unit, tokens), "void f ( ) {", "}")
        if function and (body := function.get("body")) and _is_one_block(tokens):
            return body.named
    raise InvalidProject([Problem(setup.at, "`setup` is not a sequence of C++ statements")])


def _is_one_block(tokens: Sequence[SourceToken]) -> bool:
    return closing([*tokens[0].beside("{"), *tokens], 0) > len(tokens)


def _ready_to_parse(unit: TranslationUnit, written: Sequence[SourceToken]) -> list[SourceToken]:
    expanded = without_noise(unit.macros.expand(written))
    words = vocabulary_of(expanded, unit.words)
    words.values |= {token.text for token in expanded if token.text.startswith(RULE_NAME)}
    return unambiguous(expanded, words)


def call_tokens(call: Snippet, declared: Collection[str], variables: Collection[str]) -> list[SourceToken]:
    """The tokens of `call`, with the rule file's names marked. With no bracket in it, it is one of the file's names.

    `variables` are those of `setup`. Before any other name, `.Method(obj(...))` means `::Method(obj(...))`.
    """
    tokens = tokens_of(call.text, call.at)
    start = next((place for place, token in enumerate(tokens) if token.text in ("(", "<", "{")), None)
    if start is None:
        return tokens
    if (
        text_at(tokens, start - 2) == "."
        and text_at(tokens, start + 1) in ("obj", "_")
        and tokens[0].text not in variables
    ):
        tokens[start - 2] = tokens[start - 2]._replace(text="::")
    first = start - 1 if text_at(tokens, start) == "<" else None  # the name of a template
    return [
        own if place == first else it
        for place, (own, it) in enumerate(zip(tokens, _with_rule_names(tokens, declared), strict=True))
    ]


def _with_rule_names(tokens: Sequence[SourceToken], declared: Collection[str]) -> list[SourceToken]:
    def is_marked(place: int) -> bool:
        before, after = text_at(tokens, place - 1), text_at(tokens, place + 1)
        if tokens[place].text not in declared or before in (".", "->", "::"):
            return False
        is_declared_here = before.isidentifier() and before not in KEYWORDS
        return is_declared_here or after not in ("(", "::", "{", "=", ".", "->")

    return [
        it._replace(text=RULE_NAME + it.text, disguise="name") if is_marked(place) else it
        for place, it in enumerate(tokens)
    ]


def called_in(expression: Node) -> Node:
    """The call whose function `gives` and `given` see into: the first in the expression that is not a cast."""
    pending = [expression]
    while pending:
        node = pending.pop()
        callee = node.get("function") if node.kind == "call_expression" else None
        if (
            callee
            and last_word(callee) not in (*CASTS, "load")
            and not numeric_named(last_word(callee))
            and callee.first.text != "std"
        ):
            return node
        pending += reversed(node.named)
    return expression


def syntax_key(node: Node) -> Hashable:
    """A key that is equal for expressions that differ only in spaces, comments and needless brackets."""
    node = without_brackets(node)
    if node.key is None:
        is_leaf = len(node.tokens) == 1 or not node.children
        node.key = node.first.text if is_leaf else tuple(map(syntax_key, node.children))
    return node.key


def nodes_in(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += node.named


def without_this(key: Hashable) -> tuple[str, Hashable]:
    """The word that an expression starts with, and its key, both after any `this->`."""
    if not isinstance(key, tuple):
        return str(key), key
    if key[:2] == ("this", "->"):
        return without_this(key[2])
    word, first = without_this(key[0])
    return word, (first, *key[1:])
