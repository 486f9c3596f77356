"""Note what annotations and defaults say of the types of symbols."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from checker.readers.code.python.behaviour.implicit_uses import words_in
from checker.readers.code.python.behaviour.machine import SymbolicMachine
from checker.readers.code.python.frames import Frame
from checker.readers.code.python.syntax import dotted_name, parse
from checker.readers.code.python.values import (
    Class,
    List,
    Module,
    PyNumber,
    Text,
)
from checker.readers.code.values import UNSET, Value
from checker.terms.expr import Expr

_ARRAY = re.compile(r"(?i)\w*(?:array|tensor|sequence)|arraylike|list|set|dict|deque|counter|series|dataframe")


def declare(
    py: SymbolicMachine, node: Expr, module: Module | None, annotation: ast.expr | None, default: Value
) -> None:
    """Note what an annotation or a default says of a symbol's type."""
    symbol = py.run.symbol_of(node)
    if symbol is None:
        return
    names = list(_type_names(annotation))
    py.reordered |= py.request.reordered.intersection(words_in(annotation) if annotation else ())
    if names and module and isinstance(cls := named(py, module, names[0]), Class) and cls.node and len(names) == 1:
        py.classes[symbol.name] = cls
    kinds = {it.__name__ for it in default.types} if isinstance(default, PyNumber) else set()
    kinds = {*names} or ({"str"} if isinstance(default, Text) else kinds)
    symbol.is_real |= "float" in kinds
    symbol.is_whole |= names == ["int"]
    symbol.is_boolean |= kinds == {"bool"}
    symbol.is_text |= kinds == {"str"}
    if names and all(it.rpartition(".")[2].lower() in ("list", "tuple", "sequence") for it in names):
        py.sequences.add(node)
    if isinstance(default, List) or any(_ARRAY.fullmatch(it.rpartition(".")[2]) for it in names):
        py.arrays.add(node)
    inner = {dotted_name(it) for it in ast.walk(annotation) if isinstance(it, ast.Name)} if annotation else set()
    if "float" in inner - kinds and "int" not in inner:
        py.holding_floats.add(node)


def _type_names(annotation: ast.expr | None) -> Iterator[str]:
    match annotation:
        case ast.Constant(str() as text) if text.replace(".", "_").isidentifier():
            yield text
        case ast.BinOp(left, _, right):
            yield from (*_type_names(left), *_type_names(right))
        case ast.Subscript(outer, inner) if dotted_name(outer).endswith(("Optional", "Union")):
            for each in inner.elts if isinstance(inner, ast.Tuple) else [inner]:
                yield from _type_names(each)
        case ast.Name() | ast.Attribute():
            yield dotted_name(annotation)
        case ast.Subscript(outer):
            yield dotted_name(outer)


def named(py: SymbolicMachine, module: Module, dotted: str) -> Value:
    """What a name in an annotation means. One that is imported only for type checkers means nothing."""
    found: list[Value] = []
    with py.run.trial() as trial, py.inside(Frame(module, module)):
        ends = py.run.follow(py.run.state, lambda: py.evaluate_plainly(parse_text(dotted)))
        found += [it.value for it in ends]
        trial.kept = bool(ends) and not trial.failures and not trial.jumps
    return found[0] if trial.kept else UNSET


def parse_text(text: str) -> ast.expr:
    tree = parse(text, "eval")
    return tree.body if isinstance(tree, ast.Expression) else ast.Constant(None)
