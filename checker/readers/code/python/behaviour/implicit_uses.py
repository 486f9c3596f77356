"""Find the code that depends on a class without naming a member: on the order of its fields, or on its operators."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence

from checker.readers.code.names import is_logging
from checker.readers.code.python.operators import BINARY
from checker.readers.code.python.syntax import Def, bound_names, chain, dotted_name, names_of, spelling
from checker.terms.memo import per_run

_PLAIN_TYPES = frozenset({"int", "float", "bool", "str", "None", "Optional"})
_BY_POSITION = ("min", "max", "sorted", "sort", "tuple", "list", "zip", "enumerate", "astuple", "heappush", "heapify")
_TRUTH, _ITEMS, _ORDER = "bool len", "iter next getitem len", "lt le gt ge eq"
_TEXT, _NUMBER = "str repr format", "int float index trunc"
_UNARY = {ast.Not: _TRUTH, ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert"}
# The special methods that each built-in function may run on its arguments.
_BUILT_IN = {
    **{it: it for it in ("len", "abs", "round", "hash", "next", "divmod", "pow", "ceil", "floor", "trunc")},
    **dict.fromkeys(("str", "repr", "format", "print"), _TEXT),
    **dict.fromkeys(("int", "float", "range"), _NUMBER),
    **dict.fromkeys(("list", "tuple", "zip", "enumerate", "iter", "map", "filter", "any", "all", "join"), _ITEMS),
    **dict.fromkeys(("min", "max", "sorted"), f"{_ITEMS} {_ORDER}"),
    **dict.fromkeys(("set", "frozenset", "dict"), f"{_ITEMS} hash eq"),
    **dict.fromkeys(("getattr", "hasattr"), "getattr getattribute get"),
    "bool": _TRUTH,
    "reversed": f"reversed {_ITEMS}",
    "sum": f"{_ITEMS} add radd",
    "prod": f"{_ITEMS} mul rmul",
}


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


def operand_classes(function: Def) -> set[str]:
    """The words in the annotations of the parameters that it tests, compares, indexes or computes with."""
    if not any(isinstance(it, ast.arg) and _may_be_class(it.annotation) for it in ast.iter_child_nodes(function.args)):
        return set()
    uses = (use for node in ast.walk(function) for use in _operations(node) if not isinstance(node, ast.Attribute))
    operands = {it.id for methods, each in uses if methods != _TEXT for it in each if isinstance(it, ast.Name)}
    parameters = (it for it in ast.walk(function.args) if isinstance(it, ast.arg) and it.arg in operands)
    return {word for it in parameters if it.annotation for word in words_in(it.annotation)}


def _may_be_class(annotation: ast.expr | None) -> bool:
    return annotation is not None and not _PLAIN_TYPES.issuperset(words_in(annotation))


@per_run
def special_methods(function: Def) -> frozenset[str]:
    """Those that it may run without naming them, on whatever is not plainly a number or a string.

    `calls ?` stands for a call of a variable, `calls x` for one of `self.x`, and `calls a member x` for one of `it.x`.
    """
    nodes = list(ast.walk(function))
    plain = {it.arg for it in nodes if isinstance(it, ast.arg) and it.annotation and not _may_be_class(it.annotation)}
    plain -= {it.id for it in nodes if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store)}

    def is_open(operand: ast.AST) -> bool:
        if isinstance(operand, ast.BinOp):
            return is_open(operand.left) or is_open(operand.right)
        return not isinstance(operand, (ast.Constant, ast.Compare)) and getattr(operand, "id", "") not in plain

    calls = [it for it in nodes if isinstance(it, ast.Call)]
    logged = {part for it in calls if is_logging(dotted_name(it.func)) for part in ast.walk(it)}
    used = (
        methods
        for node in nodes
        for methods, operands in _operations(node)
        if any(map(is_open, operands)) and not (methods == _TEXT and node in logged)
    )
    held = filter(None, (_held_callee(it.func, names_of(function).local) for it in calls))
    return frozenset([*(f"__{it}__" for methods in used for it in methods.split()), *held])


def _held_callee(callee: ast.expr, local: frozenset[str]) -> str:
    if not isinstance(callee, ast.Attribute):
        return "" if isinstance(callee, ast.Name) and callee.id not in local else "calls ?"
    if isinstance(callee.value, ast.Name) and callee.value.id == "self":
        return f"calls {callee.attr}"
    is_built_in = any(hasattr(it, callee.attr) for it in (str, list, dict, set))
    return f"calls a member {callee.attr}" if getattr(chain(callee)[-1], "id", "") in local and not is_built_in else ""


def _operations(node: ast.AST) -> Iterator[tuple[str, Sequence[ast.AST]]]:
    """The special methods that the node may run, with the operands that would have them."""
    match node:
        case ast.BinOp(left, operator, right) | ast.AugAssign(left, operator, right):
            word = BINARY[type(operator)][1]
            yield f"{word} r{word} i{word}", [left, right]
        case ast.UnaryOp(operator, operand):
            yield _UNARY[type(operator)], [operand]
        case ast.Compare(_, [ast.Is() | ast.IsNot()]):
            pass
        case ast.Compare(left, [ast.In() | ast.NotIn()], others):
            yield f"contains hash eq {_ITEMS}", [left, *others]
        case ast.Compare(left, [ast.Eq() | ast.NotEq()], others):
            yield "eq ne", [left, *others]
        case ast.Compare(left, _, others):
            yield _ORDER, [left, *others]
        case ast.BoolOp(_, values):
            yield _TRUTH, values
        case ast.If(test) | ast.IfExp(test) | ast.While(test) | ast.Assert(test):
            yield _TRUTH, [test]
        case ast.Subscript(whole, index, context):
            yield {ast.Load: "getitem missing", ast.Store: "setitem getitem"}.get(type(context), "delitem"), [whole]
            yield "index hash", [index]
        case ast.Attribute(owner, _, context):
            yield "getattr getattribute get" + " setattr set delattr" * (not isinstance(context, ast.Load)), [owner]
        case ast.comprehension(_, items, tests):
            yield _ITEMS, [items]
            yield _TRUTH, tests
        case ast.For(_, items) | ast.Starred(items) | ast.YieldFrom(items) | ast.Assign([ast.Tuple()], items):
            yield _ITEMS, [items]
        case ast.withitem(manager):
            yield "enter exit", [manager]
        case ast.FormattedValue(value):
            yield _TEXT, [value]
        case ast.Call(callee, arguments):
            methods = _BUILT_IN.get(getattr(callee, "id", "") or getattr(callee, "attr", ""))
            yield (methods, arguments) if methods else ("call", [callee])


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
