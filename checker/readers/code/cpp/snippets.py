"""Parse the pieces of C++ in a rule file: `call`, `gives` and the keys of `given`."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Sequence

from checker.design.declarations import Snippet
from checker.design.errors import InvalidProject, Problem
from checker.readers.code.cpp.names.index import TranslationUnit
from checker.readers.code.cpp.source.ambiguity import unambiguous
from checker.readers.code.cpp.source.noise import without_noise
from checker.readers.code.cpp.source.syntax import Node, parse_expression, without_brackets
from checker.readers.code.cpp.source.tokens import SourceToken, text_at, tokens_of
from checker.readers.code.cpp.source.vocabulary import WordRoles

RULE_NAME = "__rule_"  # starts a name of the rule file in `call`, so that no macro, keyword or variable takes it


def parse_snippet(unit: TranslationUnit, snippet: Snippet, tokens: Sequence[SourceToken] | None = None) -> Node:
    written = tokens_of(snippet.text, snippet.at) if tokens is None else tokens
    expanded = without_noise(unit.macros.expand(written))
    values = {token.text for token in expanded if token.text.startswith(RULE_NAME)}
    node = parse_expression(unambiguous(expanded, WordRoles(values=values, outer=unit.words)))
    if node is None:
        raise InvalidProject([Problem(snippet.at, f"`{snippet.text}` is not a C++ expression")])
    return node


def call_tokens(call: Snippet, declared: Collection[str]) -> list[SourceToken]:
    """The tokens of `call`, with the rule file's names marked in its arguments."""
    tokens = tokens_of(call.text, call.at)
    start = next((place for place, token in enumerate(tokens) if token.text in ("(", "<", "{")), len(tokens))
    for place in range(start, len(tokens)):
        token, before, after = tokens[place], text_at(tokens, place - 1), text_at(tokens, place + 1)
        if token.text in declared and before not in (".", "->", "::") and after not in ("(", "::", "{", "="):
            tokens[place] = token._replace(text=RULE_NAME + token.text, disguise="name")
    is_method_of_class = text_at(tokens, start - 2) == "." and text_at(tokens, start + 1) in ("obj", "_")
    if is_method_of_class:
        tokens[start - 2] = tokens[start - 2]._replace(text="::")
    return tokens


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
