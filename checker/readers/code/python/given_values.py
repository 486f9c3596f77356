"""Turn the values under `given` into Python values: formulas, `obj(...)`, tuples, lists, `None` and `load(...)`."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from checker.design.context import RunContext
from checker.design.declarations import GivenFile, GivenItems, GivenNone, GivenObject, GivenOptional, GivenValue
from checker.readers.code.python.attributes import sketch
from checker.readers.code.python.comparisons import truth
from checker.readers.code.python.data import load_data
from checker.readers.code.python.machine import Machine
from checker.readers.code.python.snippets import from_rules
from checker.readers.code.python.values import Items, Raised, scalar, unboxed
from checker.readers.code.reading import EntryReader
from checker.readers.code.store import BORN
from checker.readers.code.values import NOTHING, UNSET, Opaque, Primitive, Value, choose
from checker.terms.definedness import undefinedness_in
from checker.terms.expr import Expr
from checker.terms.location import Location
from checker.terms.walk import postorder, references


class GivenValues:
    """`own_load` gives the `load` that the entry's file defines, or `UNSET`."""

    def __init__(self, py: Machine, reader: EntryReader, context: RunContext, own_load: Callable[[], Value]) -> None:
        self._py, self._reader, self._context, self._own_load = py, reader, context, own_load
        self._shared: dict[str, Value] = {}

    def shared(self, key: str) -> Value:
        """The key's value, as the same object each time, so that what the code writes into it stays."""
        found = self._reader.given(key)
        assert found is not None
        if isinstance(found[1], Expr):
            return self.fresh(key, {})
        if key not in self._shared:
            run = self._py.run
            with run.trial() as trial:
                self._shared[key] = self.fresh(key, {})
                cells = run.state.changes_since(trial.base)
            # The object is then there on every path, whichever asked for it first.
            for (record, name), value in cells.items():
                if name is not BORN and (record, BORN) in cells:
                    record.initial[name] = value
                record.is_created = False
        return self._shared[key]

    def fresh(self, key: str, arguments: Mapping[str, Value]) -> Value:
        """The key's value as a new object. `arguments` has a value, and no `Choice`, for each parameter."""
        found = self._reader.given(key)
        assert found is not None
        return self._made(found[1], found[0].at, arguments)

    def _made(self, value: GivenValue, at: Location, arguments: Mapping[str, Value]) -> Value:
        py = self._py
        match value:
            case GivenNone():
                return NOTHING
            case GivenObject(attributes):
                return sketch(py, {name: self._made(part, at, arguments) for name, part in attributes})
            case GivenItems(parts, is_tuple):
                items = Items.of([self._made(part, at, arguments) for part in parts])
                return items if is_tuple else py.new_list(items)
            case GivenOptional(is_absent, present):
                test = truth(py, self._formula(is_absent, at, arguments))
                return choose(py.run.decide(test), NOTHING, self._made(present, at, arguments))
            case GivenFile(path):
                return py.run.each(
                    self._own_load(),
                    lambda it: load_data(py, path, self._context, at) if it is UNSET else py.call(it, scalar(path)),
                )
        return self._formula(value, at, arguments)

    def _formula(self, formula: Expr, at: Location, arguments: Mapping[str, Value]) -> Value:
        used = {name: unboxed(arguments[name]) for name in references(formula) if name in arguments}
        terms = {name: it.expr for name, it in used.items() if isinstance(it, Primitive)}
        if len(terms) < len(used):
            return self._py.unread_scalar(*used.values())
        if any(it.op.is_decision for it in postorder(formula)):
            terms = {name: self._py.run.floats.as_held(it) for name, it in terms.items()}
        resolved = self._reader.resolve(formula, at, terms)
        for failure in undefinedness_in(resolved) if terms and not isinstance(resolved, Opaque) else ():
            # What the real function raises there is not known.
            raised = Raised(Opaque(self._py.why()), self._py.at, failure.reason, failure.node)
            self._py.propagate(raised, failure.condition)
        return from_rules(resolved)
