"""Match the keys of `given` whose arguments are parameters or literals.

With `lib.div_up(x, y): ceil(x / y)`, the call `lib.div_up(n + 1, 8)` is `ceil((n + 1) / 8)`. With `shape.dim(0): B`,
the call `shape.dim(i)` is `B` wherever `i` is 0.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple

from checker.readers.code.python.comparisons import equal
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.syntax import spelling
from checker.readers.code.values import Opaque, Value
from checker.terms.expr import FALSE, TRUE, Expr, all_of


class Match(NamedTuple):
    """The code's expression for each parameter of the key, and for each of its literal arguments."""

    key: str
    parameters: list[tuple[str, ast.expr]]
    literals: list[tuple[ast.expr, ast.expr]]

    @property
    def operands(self) -> list[ast.expr]:
        return [node for _, node in (*self.parameters, *self.literals)]


class CallPattern(NamedTuple):
    tree: ast.expr
    parameters: Collection[str]

    @property
    def is_open(self) -> bool:
        """Whether it matches more than its own spelling."""
        found = self.match(self.tree)
        return bool(found and found.operands)

    def match(self, node: ast.expr) -> Match | None:
        found = Match(spelling(self.tree), [], [])
        return found if self._fits(self.tree, node, found) else None

    def _fits(self, key: ast.expr, node: ast.expr, found: Match) -> bool:
        match key, node:
            case ast.Call(), ast.Call():
                pairs = _paired(key, node)
                return (
                    pairs is not None
                    and self._fits(key.func, node.func, found)
                    and all(self._argument_fits(*pair, found) for pair in pairs)
                )
            case ast.Attribute(), ast.Attribute():
                return key.attr == node.attr and self._fits(key.value, node.value, found)
            case ast.Subscript(), ast.Subscript():
                return self._fits(key.value, node.value, found) and self._fits(key.slice, node.slice, found)
        return type(key) is type(node) and spelling(key) == spelling(node)

    def _argument_fits(self, key: ast.expr, node: ast.expr, found: Match) -> bool:
        if isinstance(node, ast.Starred):
            return self._fits(key, node, found)
        if isinstance(key, ast.Name) and key.id in self.parameters:
            found.parameters.append((key.id, node))
        elif isinstance(key.operand if isinstance(key, ast.UnaryOp) else key, ast.Constant):
            found.literals.append((key, node))
        else:
            return self._fits(key, node, found)
        return True


def _paired(key: ast.Call, call: ast.Call) -> list[tuple[ast.expr, ast.expr]] | None:
    """The arguments side by side. A keyword of the call may stand for the key's argument of that name."""
    named = {getattr(it, "id", place): it for place, it in enumerate(key.args[len(call.args) :])}
    named |= {it.arg: it.value for it in key.keywords}
    if len(call.args) > len(key.args) or named.keys() != {it.arg for it in call.keywords}:
        return None
    return [*zip(key.args, call.args, strict=False), *((named[it.arg], it.value) for it in call.keywords)]


def first_matching(
    py: Machine,
    matches: Sequence[Match],
    value_of: Callable[[str, dict[str, Value]], Value],
    otherwise: Callable[[dict[ast.expr, Value]], Value],
) -> Value:
    """The value of the first key whose literals equal the arguments. `otherwise` gets those, already evaluated."""
    nodes = sorted({it for match in matches for it in match.operands}, key=lambda it: (it.lineno, it.col_offset))

    def choose(*chosen: Value) -> Value:
        values = dict(zip(nodes, chosen, strict=True))
        cases = []
        for match in matches:
            arguments = {name: values[node] for name, node in match.parameters}
            pairs = [(py.evaluate(written), values[node]) for written, node in match.literals]
            pairs += [
                (arguments[name], values[it]) for name, it in match.parameters if arguments[name] is not values[it]
            ]
            cases.append((all_of(*(_is_equal(py, *pair) for pair in pairs)), partial(value_of, match.key, arguments)))
        return py.run.first([*cases, (TRUE, partial(otherwise, values))])

    return py.each_of([py.evaluate(node) for node in nodes], choose)


def _is_equal(py: Machine, wanted: Value, found: Value) -> Expr:
    """An unread argument matches no literal, so the call stays unread under its own spelling."""
    return FALSE if isinstance(found, Opaque) else py.run.decide(equal(py, wanted, found))
