"""Tell from its syntax whether an expression is arithmetic, and what it is computed from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checker.readers.code.cpp.declarators import template_arguments, word_of
from checker.readers.code.cpp.numeric import numeric_named
from checker.readers.code.cpp.source.syntax import Node, without_brackets

SIGNS = frozenset({"+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^"})

_ORDERINGS = ("<", "<=", ">", ">=")
_NUMBERS = ("number_literal", "char_literal", "true", "false")
_NO_NUMBERS = ("string_literal", "concatenated_string", "null", "initializer_list", "lambda_expression")
_FROM_STD = {"min": 2, "max": 2, "abs": 1, "ceil": 1, "floor": 1}  # with their numbers of arguments


class Part(NamedTuple):
    """It `is_test` if only its truth matters."""

    node: Node
    is_test: bool = False


def is_formula(node: Node) -> bool:
    """A choice is one if both arms are, or are numbers, and if it makes no call twice. Else each arm stands alone."""
    if node.kind == "conditional_expression":
        calls = [it.node.joined for it in operands(node) if it.node.kind == "call_expression"]
        if not all(map(_is_numeric, _arms(node))) or len(set(calls)) < len(calls):
            return False
    return any(operations(node))


def operands(node: Node, *, is_test: bool = False) -> Iterator[Part]:
    """The variables, members, elements and calls that the arithmetic starts from."""
    node = without_brackets(node)
    if parts := _parts(node, is_test=is_test):
        for part in parts:
            yield from operands(part.node, is_test=part.is_test)
    elif node.kind not in _NUMBERS:
        yield Part(node, is_test)


def operations(node: Node, *, is_test: bool = False) -> Iterator[Node]:
    node = without_brackets(node)
    parts = _parts(node, is_test=is_test)
    if parts and _sign(node) in SIGNS and node.get("left"):
        yield node
    for part in parts:
        yield from operations(part.node, is_test=part.is_test)


def casts(node: Node, *, is_test: bool = False) -> Iterator[Node]:
    """What the arithmetic casts to a number type, or hands to a standard function."""
    node = without_brackets(node)
    for part in _parts(node, is_test=is_test):
        if node.kind in ("cast_expression", "call_expression"):
            yield without_brackets(part.node)
        yield from casts(part.node, is_test=part.is_test)


def is_conversion(node: Node) -> bool:
    """Whether it is a cast to a built-in number type, or a standard function that makes one number of another."""
    if node.kind == "cast_expression":
        return _names_a_number(node["type"])
    return node.kind == "call_expression" and _count_of_numbers(node["function"]) == 1


def _sign(node: Node) -> str:
    written = getattr(node.get("operator"), "text", "")
    return written.removesuffix("=") if node.kind == "assignment_expression" else written


def _arms(choice: Node) -> list[Node]:
    return [it for it in (choice.get("consequence"), choice["alternative"]) if it]


def _parts(node: Node, *, is_test: bool = False) -> list[Part]:
    """What the operation is directly computed from. It is empty unless the node is arithmetic or a test of it."""
    numbers: Sequence[Node] = ()
    sign = _sign(node)
    if node.kind == "binary_expression":
        sides = node["left"], node["right"]
        if is_test and sign in ("&&", "||"):
            return [Part(it, True) for it in sides]
        is_compared = sign in _ORDERINGS or (sign in ("==", "!=") and any(map(_is_numeric, sides)))
        if sign in SIGNS and not any(map(has_no_number, sides)):
            # A comparison counts as 0 or 1, as in `n / 8 + (n % 8 != 0)`.
            return [Part(it, _sign(without_brackets(it)) in (*_ORDERINGS, "==", "!=")) for it in sides]
        numbers = sides if is_test and is_compared else ()
    elif node.kind == "unary_expression":
        if is_test and sign == "!":
            return [Part(node["argument"], True)]
        numbers = [node["argument"]] if sign in ("+", "-", "~") else ()
    elif node.kind == "conditional_expression" and len(arms := _arms(node)) == 2:
        return [] if any(map(has_no_number, arms)) else [Part(node["condition"], True), *map(Part, arms)]
    elif node.kind == "cast_expression" and _names_a_number(node["type"]):
        numbers = [node["value"]]
    elif node.kind == "call_expression" and _count_of_numbers(node["function"]) == len(node["arguments"].named):
        numbers = node["arguments"].named
    return [] if any(map(has_no_number, numbers)) else list(map(Part, numbers))


def _count_of_numbers(callee: Node) -> int | None:
    """How many numbers it takes, if it is a cast or one of a few standard functions."""
    if word_of(callee) == "static_cast":
        return 1 if any(map(_names_a_number, template_arguments(callee) or ())) else None
    if callee.first.text == "std" and callee.tokens[2:] and callee.tokens[2].text in _FROM_STD:
        return _FROM_STD[callee.tokens[2].text]
    return 1 if _names_a_number(callee) else None


def _names_a_number(written: Node) -> bool:
    return numeric_named(written.text.removeprefix("std::")) is not None


def _is_numeric(node: Node) -> bool:
    node = without_brackets(node)
    return node.kind in _NUMBERS or bool(_parts(node))


def has_no_number(node: Node) -> bool:
    """Whether it is plainly something else, such as a string, a sum with a string, or output to a stream."""
    node = without_brackets(node)
    if node.kind == "binary_expression" and _sign(node) in ("+", "<<"):
        return has_no_number(node["right"]) or has_no_number(node["left"])
    return node.kind in _NO_NUMBERS
