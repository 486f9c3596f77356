"""Find the calls whose results a function does not use. Such a call is made for its effect."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from checker.terms.memo import per_run


@per_run
def dropped_calls(function: ast.AST) -> frozenset[ast.expr]:
    """Those with arguments that are not a whole statement themselves."""
    nodes = list(ast.walk(function))
    used = {it.id for it in nodes if isinstance(it, ast.Name) and not isinstance(it.ctx, ast.Store)}
    used.update(name for it in nodes if isinstance(it, (ast.Global, ast.Nonlocal)) for name in it.names)
    used.update(it.target.id for it in nodes if isinstance(it, ast.AugAssign) and isinstance(it.target, ast.Name))

    def values(node: ast.AST) -> Iterator[ast.expr]:
        match node:
            case ast.Assign([ast.Name(name)], value) if name not in used and "locals" not in used:
                yield value
            case ast.withitem(value, None) | ast.Expr(ast.ListComp(value)):
                yield value
            case ast.Expr(ast.Call(ast.Attribute(ast.Call() as value))):
                yield value

    return frozenset(
        it for node in nodes for it in values(node) if isinstance(it, ast.Call) and (it.args or it.keywords)
    )
