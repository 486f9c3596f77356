"""The labels of a function's body, and the statements that may jump to them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from checker.readers.code.cpp.source.noise import looks_like_macro
from checker.readers.code.cpp.source.syntax import Node


def labels_of(statement: Node) -> list[str]:
    labels = []
    while statement.kind == "labeled_statement":
        labels.append(statement["label"].text)
        statement = statement.named[-1]
    return labels


def targets_in(node: Node) -> set[str]:
    """The words that it may jump to: those after `goto`, and those that are a whole argument of a macro."""
    texts = _texts(node)
    targets = {word for before, word in pairwise(texts) if before == "goto"}
    if any(looks_like_macro(word) and after == "(" for word, after in pairwise(texts)):
        spans = zip(texts, texts[1:], texts[2:], strict=False)
        targets |= {word for before, word, after in spans if before in ("(", ",") and after in (",", ")")}
    return targets


def only_jumps_ahead(body: Node) -> bool:
    """Whether each jump to a label is a statement, and leads to a later statement of a block around it."""
    texts = _texts(body)
    spans = zip(texts, texts[1:], texts[2:], strict=False)
    labels = {word for before, word, after in spans if before == "goto" or (before in ";{}:" and after == ":")}
    return not labels or not any(_stray_jumps(body, labels, set()))


def _stray_jumps(node: Node, labels: set[str], reachable: set[str]) -> Iterator[str]:
    if not (targets := labels & targets_in(node)):
        return
    if node.kind == "compound_statement":
        for place, statement in enumerate(node.named):
            yield from _stray_jumps(statement, labels, reachable | _labels_among(node.named[place + 1 :], node))
    elif inner := [it for it in node.named if it.kind.endswith(("_statement", "else_clause", "for_range_loop"))]:
        # The cases of a `switch` are not run as one block.
        for part in (*(it for it in node.named if it not in inner), *_cases(node, inner)):
            yield from _stray_jumps(part, labels, reachable)
    else:
        yield from targets - reachable if node.kind in ("goto_statement", "expression_statement") else targets


def _cases(node: Node, inner: Sequence[Node]) -> Sequence[Node]:
    return [part for it in inner for part in it.named] if node.kind == "switch_statement" else inner


def _labels_among(later: Sequence[Node], block: Node) -> set[str]:
    return {word for it in later if it.first.undecided == block.first.undecided for word in labels_of(it)}


def _texts(node: Node) -> list[str]:
    return [it.text for token in node.tokens for it in token.holds or [token]]
