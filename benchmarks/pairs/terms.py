"""Spell the models as terms of another library, as someone who used it directly would."""

import ast
import inspect
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from benchmarks.pairs import models

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.USub: operator.neg,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
}


@dataclass(frozen=True)
class Library:
    """The operations that a library does not spell as Python does."""

    floor_divide: Callable[[Any, Any], Any]
    maximum: Callable[[Any, Any], Any]
    choose: Callable[[Any, Any, Any], Any]

    def term(self, model: str, inputs: Mapping[str, Any]) -> Any:
        """The model's value inside the ranges, which its first statement tests."""
        (function,) = ast.parse(inspect.getsource(getattr(models, model))).body
        assert isinstance(function, ast.FunctionDef)
        return self._block(function.body[1:], {**vars(models), **inputs})

    def _block(self, statements: Sequence[ast.stmt], names: dict[str, Any]) -> Any:
        match statements:
            case [ast.Assign([ast.Name(name)], value), *rest]:
                return self._block(rest, names | {name: self._value(value, names)})
            case [ast.If(test, body), *rest]:
                return self.choose(self._value(test, names), self._block(body, names), self._block(rest, names))
            case [ast.Return(ast.expr() as value)]:
                return self._value(value, names)
        raise NotImplementedError(ast.unparse(statements[0]))

    def _value(self, node: ast.expr, names: dict[str, Any]) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return names[name]
            case ast.UnaryOp(op, operand):
                return _OPERATORS[type(op)](self._value(operand, names))
            case ast.BinOp(left, ast.FloorDiv(), right):
                return self.floor_divide(self._value(left, names), self._value(right, names))
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
                return _OPERATORS[type(op)](self._value(left, names), self._value(right, names))
            case ast.Call(ast.Name("max"), [left, right]):
                return self.maximum(self._value(left, names), self._value(right, names))
        raise NotImplementedError(ast.unparse(node))
