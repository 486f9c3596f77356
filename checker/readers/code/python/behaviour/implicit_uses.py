"""Find the code that depends on a class without naming a member: on the order of its fields, or on its operators."""

from __future__ import annotations

import ast
import re

from checker.readers.code.python.syntax import bound_names, dotted_name, spelling

_PLAIN_TYPES = frozenset({"int", "float", "bool", "str", "None", "Optional"})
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


def is_operator(method: str) -> bool:
    return bool(re.fullmatch(r"__(?!(?:init|post_init|new|repr|str|format)__)\w+__", method))


def operand_classes(function: ast.FunctionDef) -> set[str]:
    """The words in the annotations of the parameters that it tests, compares, indexes or computes with."""
    if not any(isinstance(it, ast.arg) and _may_be_class(it.annotation) for it in ast.iter_child_nodes(function.args)):
        return set()
    operands = {it.id for node in ast.walk(function) for it in _operands(node) if isinstance(it, ast.Name)}
    parameters = (it for it in ast.walk(function.args) if isinstance(it, ast.arg) and it.arg in operands)
    return {word for it in parameters if it.annotation for word in words_in(it.annotation)}


def _may_be_class(annotation: ast.expr | None) -> bool:
    return annotation is not None and not _PLAIN_TYPES.issuperset(words_in(annotation))


def _operands(node: ast.AST) -> list[ast.AST]:
    match node:
        case ast.Compare(_, [ast.Is() | ast.IsNot()]):
            return []
        case ast.BinOp() | ast.BoolOp() | ast.UnaryOp() | ast.Compare() | ast.AugAssign() | ast.Subscript():
            return list(ast.iter_child_nodes(node))
        case ast.If(one) | ast.IfExp(one) | ast.While(one) | ast.For(_, one) | ast.comprehension(_, one):
            return [one]
        case ast.Call(ast.Name("len" | "bool" | "int" | "float" | "abs" | "sum" | "min" | "max"), arguments):
            return [*arguments]
    return []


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
