"""Tell the uses of a given expression from those that only share its spelling.

If the called function spells the key `x.numel()`, the key is about that function's `x` as it is there. It is not
about a helper's `x` that holds another tensor, nor about what `x = x.half()` leaves.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable

from checker.readers.code.python.frames import Frame, TextOrigin
from checker.readers.code.python.syntax import CHANGING, bound_names, chain, own_nodes, spelling
from checker.readers.code.values import UNSET
from checker.terms.memo import per_run

_COMPUTED = (ast.Call, ast.Attribute, ast.Subscript, ast.BinOp, ast.Compare)
OTHER_OPERANDS = (
    "`given` is about the first place where the called function has this expression, and its variables hold other "
    "values here. Give the variable that it is assigned to, or make its arguments parameters of the key."
)


# What a variable holds in a frame, as a key that is equal for the same object.
Identity = Callable[[Frame, str], Hashable]


def has_other_operands(here: Frame, called: Frame, key: str, node: ast.expr, identity: Identity) -> bool:
    """Whether a variable in the node, which is spelled as the key, holds something else than the key means."""
    if here.role is not TextOrigin.CODE or called.function is None:
        return False
    if (first := _first_places(called.function.node).get(key)) is None:
        return _is_of_another_argument(here, called, node, identity)
    names = sorted({it.id for it in ast.walk(node) if isinstance(it, ast.Name)} & called.names.local)
    if any(it.function is called.function for it in here.outwards()):
        ends = (end for name in names for end in _assignments(called.function.node, name))
        return any(_end(first) <= end <= _start(node) for end in ends)
    return any(identity(called, it) not in (UNSET, identity(here, it)) for it in names)


def _is_of_another_argument(here: Frame, called: Frame, node: ast.expr, identity: Identity) -> bool:
    """Whether a helper's `x` is the called function's `w`, although that function has an `x` too."""
    name = getattr(chain(node)[-1], "id", "")
    parameters = called.function.signature.positional if called.function else ()
    if name not in parameters or name in ("self", "cls"):
        return False
    holders = [it for it in parameters if identity(called, it) == identity(here, name)]
    return bool(holders) and name not in holders


def _start(node: ast.expr) -> tuple[int, int]:
    return node.lineno, node.col_offset


def _end(node: ast.expr | ast.stmt) -> tuple[int, int]:
    return node.end_lineno or 0, node.end_col_offset or 0


def _nodes(function: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> list[ast.AST]:
    return list(own_nodes(function.body if isinstance(function.body, list) else [function.body]))


@per_run
def _first_places(function: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> dict[str, ast.expr]:
    found = (it for it in _nodes(function) if isinstance(it, _COMPUTED))
    return {spelling(it): it for it in sorted(found, key=_start, reverse=True)}


@per_run
def _assignments(function: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda, name: str) -> list[tuple[int, int]]:
    """Where each statement that assigns the variable, or changes its items, ends."""

    def changes(node: ast.AST) -> bool:
        match node:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(owner), method))):
                return owner == name and method in CHANGING
            case ast.Assign([ast.Subscript(ast.Name(owner))]):
                return owner == name
        return isinstance(node, (ast.Assign, ast.AugAssign, ast.AnnAssign)) and name in bound_names([node])

    return [_end(it) for it in _nodes(function) if isinstance(it, ast.stmt) and changes(it)]
