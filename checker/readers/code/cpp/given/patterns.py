"""Compare a key of `given` with an expression of the code, part by part.

The key `shape.Dim(0)` fits `shape.Dim(i)` if `i` is 0, and `DivUp(x, y)` fits `DivUp(rows, 16)` with `x` and `y` bound.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from checker.readers.code.cpp.declarators import last_word
from checker.readers.code.cpp.given.keys import GivenKey
from checker.readers.code.cpp.running.calls import NAME_KINDS
from checker.readers.code.cpp.snippets import syntax_key
from checker.readers.code.cpp.source.syntax import Node, without_brackets

_CONSTANTS = ("_literal", "true", "false", "qualified_identifier")
_CHAINS = ("call_expression", "field_expression", "subscript_expression", "pointer_expression")


@dataclass
class Fit:
    """What must hold besides: `names` must mean one thing, and each pair in `equal` must have one value.

    In each pair, the key's part comes first. `others` are the code's arguments whose values the key does not need.
    """

    key: GivenKey
    names: tuple[Node, Node] | None = None
    equal: list[tuple[Node, Node]] = field(default_factory=list)
    bound: dict[str, Node] = field(default_factory=dict)
    others: list[Node] = field(default_factory=list)


def last_name(node: Node) -> str | None:
    """The last name in a chain of calls, fields and subscripts. Only expressions that have the same one can fit."""
    node = without_brackets(node)
    if node.kind == "field_expression" or node.kind in NAME_KINDS:
        return last_word(node.get("field") or node)
    return last_name(node.get("function") or node["argument"]) if node.kind in _CHAINS else None


def fit_of(key: GivenKey, node: Node) -> Fit | None:
    fit = Fit(key)
    if key.node.kind not in _CHAINS and node.kind not in _CHAINS:
        return fit if key.syntax == syntax_key(node) else None
    return fit if _fits(key.node, node, fit) else None


def _without_this(node: Node) -> Node:
    node = without_brackets(node)
    return node["field"] if node.kind == "field_expression" and node["argument"].kind == "this" else node


def _fits(own: Node, node: Node, fit: Fit) -> bool:
    own, node = _without_this(own), _without_this(node)
    if all(it.kind in (*NAME_KINDS, "field_identifier") for it in (own, node)):
        fit.names = own, node
        return syntax_key(own) == syntax_key(node) or not any("<" in it.text for it in (own, node))
    if own.kind != node.kind or own.kind not in _CHAINS:
        return syntax_key(own) == syntax_key(node)
    if own.kind in ("call_expression", "subscript_expression"):
        head, rest = ("function", "arguments") if own.get("function") else ("argument", "indices")
        wanted, written = own[rest].named, node[rest].named
        return (
            len(wanted) == len(written)
            and _fits(own[head], node[head], fit)
            and all(_argument_fits(without_brackets(a), b, fit) for a, b in zip(wanted, written, strict=True))
        )
    if not _fits(own["argument"], node["argument"], fit):
        return False
    # An object that has another name may be reached by a pointer under that one.
    is_renamed = fit.names == (own["argument"], node["argument"]) and own["argument"].text != node["argument"].text
    is_same_sign = is_renamed or own["operator"].text == node["operator"].text
    return is_same_sign and syntax_key(own.get("field") or own["operator"]) == syntax_key(
        node.get("field") or node["operator"]
    )


def _argument_fits(own: Node, node: Node, fit: Fit) -> bool:
    if own.text in fit.key.parameters:
        if (first := fit.bound.setdefault(own.text, node)) is not node:
            fit.equal.append((first, node))
        return True
    fit.others.append(node)
    if own.text == "_" or syntax_key(own) == syntax_key(node):
        return True
    fit.equal.append((own, node))
    return (own.get("argument") or own if own.kind == "unary_expression" else own).kind.endswith(_CONSTANTS)
