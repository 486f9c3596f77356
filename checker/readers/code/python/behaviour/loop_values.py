"""Tell the reader of loops what the cells of a Python loop hold."""

from __future__ import annotations

from collections.abc import Sequence

from checker.readers.code.behaviour.loops import NewSymbol
from checker.readers.code.behaviour.symbols import Flat
from checker.readers.code.python.behaviour.conversions import as_number
from checker.readers.code.python.behaviour.machine import SymbolicMachine
from checker.readers.code.python.values import (
    BOOL,
    PyNumber,
)
from checker.readers.code.store import Cell
from checker.readers.code.values import Value
from checker.terms.domain import BOOLEANS, REALS
from checker.terms.expr import Expr


class PythonLoopValues:
    def __init__(self, py: SymbolicMachine) -> None:
        self._py = py

    def flatten_cell(self, cell: Cell) -> Flat:
        return self._py.flatten(self._py.run.read(*cell))

    def stand_in(self, cell: Cell, held: Sequence[Value], new_symbol: NewSymbol) -> Value:
        numbers = [it for it in held if isinstance(it, PyNumber)]
        if numbers and len(numbers) == len(held):
            widest = numbers[0]
            for other in numbers:
                widest = widest.widened(other)
            return widest.with_expr(new_symbol(BOOLEANS if widest.types == BOOL else widest.domain))
        node = new_symbol(REALS if any(float in it.types for it in numbers) else None)
        for symbol in self._py.run.symbols_in(node):
            symbol.is_text = any(map(self._py.is_text, held))
        return self._py.symbolic(node)

    def owner_of(self, cell: Cell) -> Expr | None:
        is_part = cell[0] is self._py.stores or cell[0] is self._py.versions
        return self._py.run.symbols[str(cell[1])].node if is_part else self._py.objects.get(cell[0])

    def as_number(self, cell: Cell) -> Value:
        return as_number(self._py, self._py.run.read(*cell))
