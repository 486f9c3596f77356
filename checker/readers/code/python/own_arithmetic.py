"""Find from its syntax the arithmetic that a Python function does itself, apart from that of its helpers.

rows = lib.rows(cfg)                 # `rows` is a term, and so is the call of `overhead`
size = rows * 4 + overhead(cfg)      # `size` is computed
"""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterable, Iterator

from checker.readers.code.python.syntax import Def, own_nodes, spelling
from checker.readers.code.python.usage import word_of

_OF_NUMBERS = ("min", "max", "abs", "int", "float", "round", "ceil", "floor")
_NO_NUMBERS = (ast.List, ast.Tuple, ast.ListComp, ast.JoinedStr)


def _is_arithmetic(node: ast.AST) -> bool:
    if not isinstance(node, ast.BinOp | ast.AugAssign) or isinstance(node.op, ast.MatMult):
        return False
    return not any(isinstance(it, _NO_NUMBERS) or isinstance(getattr(it, "value", 0), str) for it in _sides(node))


def _sides(node: ast.AST) -> list[ast.expr]:
    """What a number is directly computed from."""
    match node:
        case ast.BinOp(left, _, right) | ast.IfExp(_, left, right) | ast.AugAssign(left, _, right):
            return [left, right]
        case ast.UnaryOp(ast.USub(), operand):
            return [operand]
        case ast.Call(callee, arguments) if word_of(callee) in _OF_NUMBERS:
            return [] if word_of(callee) in ("min", "max") and not arguments[1:] else arguments
    return []


def operands_in(nodes: Iterable[ast.AST]) -> Iterator[ast.expr]:
    """The leaves of all arithmetic among the nodes."""
    pending = [side for node in nodes if _is_arithmetic(node) for side in _sides(node)]
    for node in pending:
        if not (sides := _sides(node)):
            yield node
        elif not _is_arithmetic(node):
            pending += sides


def factors_in(nodes: Iterable[ast.AST]) -> Iterator[ast.expr]:
    """The same without sums that may join two lists or strings, as no other operation is in them or around them."""
    arithmetic = [it for it in nodes if isinstance(it, ast.BinOp) and _is_arithmetic(it)]
    for node in arithmetic:
        if any(isinstance(it, ast.BinOp) and not isinstance(it.op, ast.Add) for it in _below(node)):
            yield from (it for it in _below(node) if not _sides(it))


def _below(node: ast.expr) -> list[ast.expr]:
    found = [node]
    for one in found:
        found += _sides(one)
    return found


def _computes(node: ast.AST) -> bool:
    return _is_arithmetic(node) or any(map(_computes, _sides(node)))


def computed_in(function: Def) -> frozenset[str]:
    """The variables that are assigned the outcome of arithmetic."""
    found = set()
    for node in own_nodes(function.body):
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                found |= {name} if _computes(value) else set()
            case ast.AugAssign(ast.Name(name)) if _is_arithmetic(node):
                found.add(name)
    return frozenset(found)


def terms_in(function: Def) -> list[str]:
    """The operands that one key can stand for: calls, attributes, and variables that are set once, outside any loop."""
    nodes = list(own_nodes(function.body))
    loops = (it for it in nodes if isinstance(it, ast.For | ast.While | ast.comprehension))
    repeated = {inner for loop in loops for inner in ast.walk(loop)}
    stores = [it for it in nodes if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store)]
    times = Counter(it.id for it in stores) + Counter(it.id for it in stores if it in repeated)
    times.update(it.arg for it in ast.walk(function.args) if isinstance(it, ast.arg) for _ in range(2))
    once = {name for name, count in times.items() if count == 1} - computed_in(function)
    operands = sorted(operands_in(nodes), key=lambda it: (it.lineno, it.col_offset))
    kept = (it for it in operands if isinstance(it, ast.Call | ast.Attribute) or getattr(it, "id", "") in once)
    return list(dict.fromkeys(map(spelling, kept)))


def counts_in(function: Def) -> list[str]:
    """The `n` of each `range(n)`."""
    calls = (it for it in ast.walk(function) if isinstance(it, ast.Call) and spelling(it.func) == "range")
    return [spelling(it.args[0]) for it in calls if len(it.args) == 1]
