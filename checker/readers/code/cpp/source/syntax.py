"""Parse tokens with tree-sitter into `Node` trees, which keep their tokens and so their locations."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Hashable, Sequence
from functools import cache, cached_property
from itertools import accumulate

import tree_sitter
import tree_sitter_cpp

from checker.readers.code.cpp.source.tokens import InStub, SourceToken, spelled
from checker.terms.location import Location, covering


class Node:
    """`node["left"]` is a field that the grammar requires, and `node.get("left")` one that it does not."""

    def __init__(
        self, raw: tree_sitter.Node, tokens: Sequence[SourceToken], starts: Sequence[int], role: str = ""
    ) -> None:
        self._raw, self._tokens, self._starts = raw, tokens, starts
        self._first = bisect_right(starts, raw.start_byte) - 1
        self.kind = raw.type
        self.role = role
        self.key: Hashable = None  # filled on demand, for matching `given`

    @cached_property
    def children(self) -> list[Node]:
        raw = self._raw
        return [
            Node(child, self._tokens, self._starts, raw.field_name_for_child(number) or "")
            for number, child in enumerate(raw.children)
        ]

    @cached_property
    def named(self) -> list[Node]:
        """The children that are more than a keyword or a sign."""
        return [child for child in self.children if child._raw.is_named]

    @cached_property
    def _fields(self) -> dict[str, Node]:
        return {child.role: child for child in reversed(self.children) if child.role}

    @cached_property
    def tokens(self) -> Sequence[SourceToken]:
        return self._tokens[self._first : bisect_right(self._starts, self._raw.end_byte - 1)]

    @cached_property
    def text(self) -> str:
        return spelled(self.tokens)

    @cached_property
    def first(self) -> SourceToken:
        return self._tokens[self._first]

    @cached_property
    def at(self) -> Location:
        """The span of the node on its first line."""
        return self.around(self)

    def around(self, part: Node) -> Location:
        """The span of the node on the line where a part of it starts, such as its operator."""
        at, tokens = part.first.at, self._tokens
        first, last = self._first, bisect_right(self._starts, self._raw.end_byte - 1) - 1
        if tokens[first].at != at:
            first = next(place for place in range(first, part._first + 1) if tokens[place].at == at)
        if tokens[last].at != at:
            last = next((place - 1 for place in range(part._first, last + 1) if tokens[place].at != at), last)
        return covering(at, tokens[first].at, tokens[last].at)

    @property
    def is_shipped(self) -> bool:
        """Whether it is part of a stub set that ships with specproof."""
        return isinstance(self.first.at, InStub)

    @property
    def written(self) -> str:
        """Its text for messages. For the inside of a shipped stub, that is the project's own call."""
        return (isinstance(self.first.at, InStub) and self.first.at.written) or self.text

    def moved(self, at: Location) -> Node:
        """The same syntax, with all of it at another place."""
        return Node(self._raw, [token._replace(at=at) for token in self._tokens], self._starts, self.role)

    @property
    def is_broken(self) -> bool:
        return self._raw.has_error

    def __getitem__(self, role: str) -> Node:
        return self._fields[role]

    def get(self, role: str) -> Node | None:
        return self._fields.get(role)

    def find(self, *kinds: str) -> Node | None:
        """The first child of one of these kinds."""
        return next((child for child in self.children if child.kind in kinds), None)

    def says(self, *keywords: str) -> bool:
        """Whether one of the node's own specifiers is among these."""
        return not self._specifiers.isdisjoint(keywords)

    @cached_property
    def _specifiers(self) -> frozenset[str]:
        return frozenset(child.first.text for child in self.children if not child.role)

    @cached_property
    def joined(self) -> str:
        """Its tokens with no spaces."""
        return "".join(token.text for token in self.tokens)


@cache
def _parser() -> tree_sitter.Parser:
    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_cpp.language()))


def _shown(token: SourceToken) -> bytes:
    """Literals are read from their tokens, so the parser sees the plainest of each kind."""
    text = token.disguise or token.text
    if text[0].isdigit() or (text[0] == "." and text[1:2].isdigit()):
        return b"0 "
    if len(text) > 1 and text[-1] in "\"'":
        return b'"" ' if text[-1] == '"' else b"'c' "
    return f"{text} ".encode()


def parse(tokens: Sequence[SourceToken], before: str = "", after: str = "") -> Node | None:
    """The one construct that the tokens make between those texts, if they parse."""
    if not tokens:
        return None
    tokens = [*tokens[0].beside(before), *tokens, *tokens[-1].beside(after)]
    parts = [_shown(token) for token in tokens]
    starts = list(accumulate(map(len, parts[:-1]), initial=0))
    root = Node(_parser().parse(b"".join(parts)).root_node, tokens, starts)
    return None if root.is_broken or not root.named else root.named[0]


def parse_expression(tokens: Sequence[SourceToken]) -> Node | None:
    body = parse(tokens, "void f ( ) { return", "; }")
    statements = body["body"].named if body else []
    return statements[0].named[0] if len(statements) == 1 and statements[0].named else None


def without_brackets(node: Node) -> Node:
    while node.kind == "parenthesized_expression" and node.named:
        node = node.named[0]
    return node
