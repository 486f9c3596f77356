"""Make the symbol for an `isinstance`, and note what the code shows of the symbols that are strings."""

from __future__ import annotations

import re

from checker.readers.code.behaviour.symbols import ARITHMETIC, Symbolic
from checker.readers.code.python.behaviour.machine import SymbolicMachine
from checker.readers.code.python.values import Class, Native, PyNumber, scalar
from checker.readers.code.values import Value
from checker.terms.domain import BOOLEANS
from checker.terms.expr import FALSE, Expr

_SEQUENCE = ("Sequence", "Collection", "Iterable", "Sized")
_BASES = {
    "bool": ("int", "Integral", "Real", "Number"),
    "int": ("Integral", "Real", "Number"),
    "Integral": ("Real", "Number"),
    "float": ("Real", "Number"),
    "Real": ("Number",),
    **dict.fromkeys(("str", "bytes", "list", "tuple"), _SEQUENCE),
    "dict": ("Mapping", "MutableMapping", *_SEQUENCE[1:]),
    "set": _SEQUENCE[1:],
}
_OF_A_STRING = re.compile(r"\.?(?:startswith|endswith|r?split|splitlines|lower|upper|[lr]?strip|isdigit)(?:\(|$)")
_HOLDING_STRINGS = re.compile(r"\.?(?:r?split|splitlines)\(|os\.environ$")


def type_test(py: SymbolicMachine, value: Value, kind: Value) -> Expr:
    run = py.run
    library = run.symbol_of(kind.expr) if isinstance(kind, Symbolic) else None
    name = kind.name if isinstance(kind, (Class, Native)) else library.label if library else ""
    subject = run.symbol_of(value.expr) if isinstance(value, Symbolic) else None
    # A class's constants play no part.
    flat = py.as_now("isinstance({})", [value, scalar(name) if isinstance(kind, Class) else kind])
    label = f"isinstance({subject.label}, {name})" if subject and name else py.label
    is_foreign = isinstance(value, PyNumber) and not re.search(
        r"(?i)int|float|real|number|rational|scalar|generic", name
    )
    node = run.view(flat, label, py.at, BOOLEANS, usual=FALSE if is_foreign and name else None)
    if isinstance(value, Symbolic) and name and (test := run.symbol_of(node)):
        word = name.rpartition(".")[2]
        if isinstance(kind, Class):
            test.tested_type = tuple(it.name for it in kind.known)
        else:
            test.tested_type = (word if isinstance(kind, Native) or word[:1].isupper() else name, *_BASES.get(word, ()))
    return node


def note_strings(py: SymbolicMachine) -> None:
    """Set `seems_text` once the function has been read. What is an operand of arithmetic is a number."""
    run = py.run
    for symbol in run.symbols.values():
        symbol.seems_text |= symbol.is_text or symbol.head.startswith("os.getenv(")
        for owner in run.symbols_in(symbol.operands[0]) if symbol.operands else ():
            owner.seems_text |= bool(_OF_A_STRING.match(symbol.head))
            symbol.seems_text |= symbol.head.startswith(("[", "item(")) and bool(_HOLDING_STRINGS.match(owner.head))
    for tests in (run.symbols_in(test) for test, failure in run.needed if failure.reason == ARITHMETIC):
        for symbol in (it for test in tests for it in run.symbols_in(test.operands[0])):
            symbol.seems_text = False
