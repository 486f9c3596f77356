"""Find the inputs that an operator such as `*=` changes in place, as it does an array or a list."""

from __future__ import annotations

from checker.design.claims import Unread
from checker.readers.code.behaviour.symbols import Symbol, Symbolic, SymbolKind
from checker.readers.code.python.behaviour.machine import SymbolicMachine
from checker.readers.code.python.behaviour.parts import hand_over
from checker.readers.code.python.values import Dict, List, Set
from checker.readers.code.values import Value
from checker.terms.walk import written_inputs

_LOOKING_INSIDE = (".", "[", "item(", "length")


def note_augmented(py: SymbolicMachine, name: str, target: Symbolic, operand: Value) -> None:
    symbols = py.run.symbols_in(py.stable(target.expr))
    if isinstance(operand, (List, Dict, Set)):
        hand_over(py, [target], py.view(f"{name} in place({{}})", target, operand).expr)
        for symbol in symbols:
            symbol.is_extended = True
    else:
        py.augmented |= {it: py.at for it in symbols if it.origin is SymbolKind.INPUT and not py.is_text(target)}


def changed_array(py: SymbolicMachine) -> Unread | None:
    """An input is read as a number, which no operator changes. That proves nothing if the code shows it to be none."""
    for symbol, at in py.augmented.items():
        if symbol.node in py.arrays or (not symbol.is_whole and _is_used_as_array(py, symbol)):
            return Unread(at, f"`{symbol.label}` may be an array or a list, which this operator changes in place")
    return None


def _is_used_as_array(py: SymbolicMachine, symbol: Symbol) -> bool:
    for it in (it for it in py.run.symbols.values() if it.operands):
        if it.head.startswith("array(") and symbol.name in written_inputs(it.operands[0]):
            return True
        is_inside = it.head.startswith(_LOOKING_INSIDE) and not hasattr(int, it.head[1:].partition("(")[0])
        if is_inside and symbol in py.run.symbols_in(py.stable(it.operands[0])):
            return True
    return False
