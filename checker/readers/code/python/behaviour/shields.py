"""Spell what a `try` or a `suppress` does about an error of unread code, so that two sides can be compared by it."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator, Sequence

from checker.readers.code.names import is_logging
from checker.readers.code.python.syntax import dotted_name

_EVERYTHING = frozenset({"Exception", "BaseException"})


def shielded_blocks(statement: ast.stmt, changed: Collection[str]) -> Iterator[tuple[Sequence[ast.stmt], str]]:
    """The statement's blocks, each with what happens if it raises. A handler that only logs and raises does nothing."""
    match statement:
        case ast.Try(body, handlers, otherwise, final):
            cleanup = "".join(f"finally {it};" for it in _effects(final))
            catching = [it for it in handlers if not isinstance(it.body[-1], ast.Raise)]
            passing = (it for it in handlers if it not in catching and _effects(it.body[:-1]))
            steps = "".join(_caught([it.type], changed) + _text(it.body[:-1]) for it in passing)
            yield body, _caught([it.type for it in catching], changed) + steps + cleanup
            yield from ((it, cleanup) for it in (otherwise, *(one.body for one in handlers)))
        case ast.With(items, body):
            calls = (it.context_expr for it in items if isinstance(it.context_expr, ast.Call))
            kinds = [kind for it in calls if dotted_name(it.func).endswith("suppress") for kind in it.args]
            yield body, _caught(kinds, changed)


def _caught(kinds: Sequence[ast.expr | None], changed: Collection[str]) -> str:
    names = set()
    for kind in (one for it in kinds for one in (it.elts if isinstance(it, ast.Tuple) else [it])):
        word = (dotted_name(kind).rpartition(".")[2] or ast.unparse(kind)) if kind else "Exception"
        # A name that has another meaning must not be spelled alike on both sides.
        names.add(f"{word} {id(kind)}" if word in changed else word)
    return "".join(f"except {it};" for it in (sorted(names) if names.isdisjoint(_EVERYTHING) else [""]))


def _acting(block: Sequence[ast.stmt]) -> list[ast.stmt]:
    def logs(node: ast.stmt) -> bool:
        is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
        name = dotted_name(node.value.func) if is_call else ""  # type: ignore[attr-defined]
        return is_logging(name) or name == "print" or name.startswith("traceback.")

    return [it for it in block if not logs(it)]


def _text(block: Sequence[ast.stmt]) -> str:
    return "; ".join(map(ast.unparse, _acting(block)))


def _effects(block: Sequence[ast.stmt]) -> list[str]:
    """What it stores and calls. A `finally` also runs where nothing fails, and its values are compared there."""
    found = []
    for node in (it for statement in _acting(block) for it in ast.walk(statement)):
        match node:
            case ast.Attribute(_, word, ast.Store() | ast.Del()) | ast.Call(ast.Attribute(_, word) | ast.Name(word)):
                found.append(word)
            case ast.Subscript(_, _, ast.Store() | ast.Del()) | ast.Return() | ast.Break() | ast.Continue():
                found.append(type(node).__name__)
            case ast.Name(word, ast.Store()):
                found.append("a variable")
    return sorted(found)
