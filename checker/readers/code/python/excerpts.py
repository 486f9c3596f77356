"""Read an entry with `inside`: each of `gives` is one formula of a function, which is evaluated on its own.

Neither the function nor its module is run. So every name is unknown unless `given` has it, but for the functions of
numbers, and for a variable whose arithmetic stands before it in a straight line.
"""

from __future__ import annotations

import ast

from checker.design.claims import Reading, Unread
from checker.design.context import RunContext
from checker.design.declarations import Snippet
from checker.design.errors import InvalidProject, Problem
from checker.readers.code.names import suggestion
from checker.readers.code.python.demand import Needs
from checker.readers.code.python.formulas import Formulas
from checker.readers.code.python.given_keys import Plan
from checker.readers.code.python.interpreter import Interpreter
from checker.readers.code.python.library.modules import library_module
from checker.readers.code.python.read import parse_all
from checker.readers.code.python.syntax import read_module, spelling
from checker.readers.code.python.variables import settled, with_name
from checker.readers.code.reading import EntryReader
from checker.readers.code.values import Bundle, Opaque, Value
from checker.terms.expr import Expr
from checker.terms.location import Location

_OPERANDS = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.Compare, ast.BinOp)


def read_excerpts(reader: EntryReader, formulas: Formulas, context: RunContext) -> Reading:
    trees = parse_all(reader.entry, reader.model)
    wanted = {snippet: _named(snippet, trees[snippet]) for snippet in reader.entry.gives.values()}
    py = _Alone(reader, context, trees, formulas)
    reader.place = Location(reader.entry.file, formulas.function.lineno)
    return reader.conclude(lambda: None, lambda snippet: py.formula(*wanted[snippet]))


def _named(snippet: Snippet, tree: ast.expr) -> tuple[str, int]:
    """The label and the number in `formula(size, 2)`. The number is 0 if there is none."""
    match tree:
        case ast.Call(ast.Name("formula"), [label], []):
            return spelling(label), 0
        case ast.Call(ast.Name("formula"), [label, ast.Constant(int(number))], []) if number > 0:
            return spelling(label), number
    message = f"with `inside`, `gives` takes `formula(NAME)` or `formula(NAME, 2)`, and not `{snippet.text}`"
    raise InvalidProject([Problem(snippet.at, message)])


class _Alone(Interpreter):
    """No storage exists here, so each key of `given` is matched as syntax."""

    def __init__(
        self, reader: EntryReader, context: RunContext, trees: dict[Snippet, ast.expr], formulas: Formulas
    ) -> None:
        super().__init__(reader, context, trees, Plan(), Needs())
        self.frame.module.lines = context.once(read_module, reader.entry.file).split("\n")
        self._accesses = None
        self._formulas = formulas
        self._math = library_module(self, "math", Bundle())
        self._followed: dict[tuple[ast.expr, Expr], Value] = {}

    def formula(self, label: str, number: int) -> Value:
        formulas, name = self._formulas, self._formulas.function.name
        found = [it for it in formulas.all if it.label == label]
        if number > len(found) or not found:
            nearest = suggestion(label, {it.label for it in formulas.all} - {label}) * (not found)
            which = f"formula {number}" if found else "formula"
            return Opaque(Unread(self._reader.place, f"`{name}` has no {which} for `{label}`{nearest}"))
        if found[1:] and not number:
            hint = f"Say which, as in `formula({label}, 1)`."
            return Opaque(Unread(self._reader.place, f"`{name}` has {len(found)} formulas for `{label}`", hint=hint))
        node = found[max(number - 1, 0)].node
        if rebound := formulas.rebound_in(node):
            return Opaque(Unread(self.span(node), f"`{rebound}` has two values in this formula"))
        self._followed.clear()
        self.run.assume(self.span(node), f"this formula is read on its own, without the rest of `{name}`")
        return self.evaluate(node)

    def evaluate(self, node: ast.expr) -> Value:
        is_bound_here = isinstance(node, ast.Name) and self.frame.holder(node.id) is not self.frame.module
        if node in self.preset or is_bound_here or not isinstance(node, _OPERANDS):
            return super().evaluate(node)
        if key := next((it for it in (spelling(node), self._formulas.key(node)) if it in self._given), ""):
            return self._value_of(key)
        if not isinstance(node, ast.Name):
            return super().evaluate(node)
        library, _, word = self._formulas.library_name(node).partition(".")
        if library:
            module = self.builtins if library == "builtins" else self._math
            assert module
            return self.cell(module, word) if word else module
        if value := self._formulas.definition(node):
            if (value, self.run.path) not in self._followed:
                with self.inside(self.frame, value):
                    self._followed[value, self.run.path] = with_name(self, node.id, self.evaluate(value))
            return self._followed[value, self.run.path]
        with self.inside(self.frame, node):
            return settled(self, self.outside("is unknown, as the function is not run"))
