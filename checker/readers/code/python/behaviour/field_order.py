"""Find the classes whose order of fields has a meaning, and the code that may depend on that order."""

from __future__ import annotations

import ast
import re

from checker.readers.code.python.syntax import bound_names, dotted_name, spelling

_BY_POSITION = ("min", "max", "sorted", "sort", "tuple", "list", "zip", "enumerate", "astuple", "heappush", "heapify")


def positional_fields(node: ast.AST) -> tuple[str, tuple[str, ...]] | None:
    """The name and fields of the named tuple or ordered class that the node defines."""
    match node:
        case ast.ClassDef(name, bases, _, body, decorators):
            if any(re.search(r"NamedTuple$|order=True", spelling(it)) for it in (*bases, *decorators)):
                return name, tuple(bound_names([it for it in body if isinstance(it, ast.AnnAssign)]))
        case ast.Assign([ast.Name(name)], ast.Call(callee, [_, fields, *_])):
            if dotted_name(callee).lower().endswith("namedtuple"):
                return name, words_in(fields)
    return None


def words_in(annotation: ast.expr) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", spelling(annotation)))


def uses_positions(function: ast.AST) -> bool:
    """Whether it unpacks, indexes, iterates over or orders anything."""
    return any(map(_is_positional, ast.walk(function)))


def _is_positional(node: ast.AST) -> bool:
    match node:
        case ast.Tuple(_, ast.Store()) | ast.Starred() | ast.MatchSequence() | ast.For() | ast.comprehension():
            return True
        case ast.MatchClass(_, [_, *_]):
            return True
        case ast.Subscript(_, index):
            return not isinstance(getattr(index, "value", None), str)
        case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE(), *_], others):
            return not any(isinstance(it, (ast.Constant, ast.BinOp)) for it in (left, *others))
        case ast.Call(callee):
            return dotted_name(callee).rpartition(".")[2] in _BY_POSITION
    return False
