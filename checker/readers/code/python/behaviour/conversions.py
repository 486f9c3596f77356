"""Take a symbol as a number, and a computed number as an array."""

from __future__ import annotations

import ast
import re
from functools import partial

from checker.readers.code.behaviour.symbols import ARITHMETIC, Symbol, Symbolic
from checker.readers.code.python.behaviour.machine import SymbolicMachine, varies
from checker.readers.code.python.syntax import dotted_name
from checker.readers.code.python.values import (
    FLOAT,
    INT,
    PyNumber,
)
from checker.readers.code.values import Choice, Value
from checker.terms.domain import Domain
from checker.terms.expr import Expr, Op, variable
from checker.terms.walk import unwrapped

_SHARE = re.compile(r"(?i)(?<![a-z])(?:eff|efficiency|util|utili[sz]ation|mfu|fraction|probability|sparsity)(?:'\])?$")


def as_number(py: SymbolicMachine, value: Value, *, is_real: bool = False, may_be_none: bool = False) -> Value:
    """A symbol as a number. Any other value stays as it is."""
    if isinstance(value, Choice) and any(isinstance(it, Symbolic) for _, it in value.options):
        return py.run.each(value, lambda it: as_number(py, it, is_real=is_real, may_be_none=may_be_none))
    if not isinstance(value, Symbolic):
        return value
    symbols = py.run.symbols_in(value.expr)
    for symbol in symbols:
        symbol.is_real |= is_real or (symbol.name not in py.run.numbers and _seems_real(py, symbol))
        py.run.numbers.add(symbol.name)
    if not may_be_none:
        converts = isinstance(py.node, ast.Call) and dotted_name(py.node.func) in ("int", "float")  # a string too
        py.run.need(value.expr, py.at, "converts None to a number" if converts else ARITHMETIC)
    if not any(it.is_real for it in symbols):
        return PyNumber(value.expr, INT)
    return PyNumber(py.run.for_each(value.expr, partial(_over_reals, py)), FLOAT)


def _seems_real(py: SymbolicMachine, symbol: Symbol) -> bool:
    """Whether it is named as a share, or is an item of something that is declared to hold floats."""
    whole: Symbol | None = symbol
    while whole and whole.operands and whole.head.startswith(("[", "item(", "values()", "items()")):
        whole = py.run.symbol_of(whole.operands[0])
    is_item = whole is not None and whole is not symbol and whole.node in py.holding_floats
    return is_item or bool(_SHARE.search(symbol.label))


def _over_reals(py: SymbolicMachine, node: Expr) -> Expr:
    """A symbol is made before its type is known, as an integer. A real one must not be simplified as that."""
    symbol = py.run.symbol_of(node)
    if symbol is None or not symbol.is_real or not node.data.domain.is_range:
        return node
    return variable(symbol.name, Domain(node.data.domain.low, node.data.domain.high, None))


def as_array(py: SymbolicMachine, value: Value) -> Value:
    """A computed number that the code treats as an array or an object, as it may a tensor."""
    is_open = isinstance(value, PyNumber) and py.is_calling and varies(value.expr)
    if not (is_open and isinstance(value, PyNumber)):
        return value
    # Lists and dicts are joined by these operators too, and then the order of the operands counts.
    node = unwrapped(value.expr)
    is_joined = node.op in (Op.ADD, Op.BIT_OR) and all(map(py.run.symbol_of, node.args))
    return py.view("array({})", value, *(map(py.symbolic, node.args) if is_joined else ()))
