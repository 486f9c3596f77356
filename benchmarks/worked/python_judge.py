"""Run an edited Python model with CPython. Floats are exact fractions, as they are to the checker."""

import ast
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from benchmarks.worked.edits import FILES, NO_RETURN, Edit, Judgement, Point
from benchmarks.worked.rulebook import rulebook


class PythonJudge:
    def prepare(self, edits: Sequence[Edit]) -> list[Edit]:
        return [edit for edit in edits if _is_well_formed(edit)]

    def judge(self, edit: Edit, points: Sequence[Point]) -> Judgement:
        run, differing = _program(edit), set()
        for point in points:
            given, expected = run(point), _original_values(edit.path, tuple(point.items()))
            if not given:
                return NO_RETURN
            differing |= {name for name in expected if given[name] != expected[name]}
        return Judgement(frozenset(differing))


def _is_well_formed(edit: Edit) -> bool:
    """What a compiler would refuse shows here on the first points."""
    try:
        run = _program(edit)
        for point in rulebook(FILES[edit.path]).points[:20]:
            run(point)
    except (SyntaxError, NameError, TypeError, AttributeError):
        return False
    return True


@cache
def _original_values(path: str, point: tuple[tuple[str, Fraction], ...]) -> dict[str, Any]:
    return _original_program(path)(dict(point))


@cache
def _original_program(path: str) -> Callable[[Point], dict[str, Any]]:
    return _program(Edit.none(path))


def _program(edit: Edit) -> Callable[[Point], dict[str, Any]]:
    """The values that the file's entry gives at a point; none if it raises."""
    (entry,) = (entry for entry in rulebook(FILES[edit.path]).code if entry["file"] == edit.path)
    called = entry["call"].split(").")[-1].partition("(")[0]
    scope: dict[str, Any] = {}
    module = {"__name__": "edited", "_Fraction": Fraction, "_scope": scope}
    exec(compile(ast.fix_missing_locations(_Exact(called).visit(ast.parse(edit.text))), edit.path, "exec"), module)
    call = compile(entry["call"], "<call>", "eval")
    gives = {name: compile(source, "<gives>", "eval") for name, source in entry["gives"].items()}

    def run(point: Point) -> dict[str, Any]:
        try:
            scope["result"] = eval(call, module, {name: int(value) for name, value in point.items()})
            return {name: eval(source, module, scope) for name, source in gives.items()}
        except (ZeroDivisionError, ValueError):
            return {}

    return run


class _Exact(ast.NodeTransformer):
    """Also makes the called function record its locals before its last statement."""

    def __init__(self, called: str) -> None:
        self._called = called

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        if node.name == self._called:
            node.body[-1:-1] = ast.parse("_scope.update(locals())").body
        return self.generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return _fraction(ast.Constant(repr(node.value))) if isinstance(node.value, float) else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Div):
            node.left = _fraction(node.left)
        return node


def _fraction(value: ast.expr) -> ast.expr:
    return ast.Call(ast.Name("_Fraction", ast.Load()), [value], [])
