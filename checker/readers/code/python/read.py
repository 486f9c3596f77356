"""Read one call of Python code, or the values of a JSON, YAML or TOML file.

The module is run symbolically, then the call, and then each wanted expression is evaluated in the called function's
scope. Which storage a `given` key names is only known after a run, so the run is repeated until that stops changing.
"""

from __future__ import annotations

import ast
from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from itertools import count

from checker.design.claims import Reading, Unread
from checker.design.context import RunContext
from checker.design.declarations import CodeEntry, Snippet
from checker.design.errors import InvalidProject, Problem
from checker.design.model import Model
from checker.readers.code.executor import Label
from checker.readers.code.python import expressions
from checker.readers.code.python.attributes import sketch
from checker.readers.code.python.data import load_data
from checker.readers.code.python.demand import Needs, TooCostly
from checker.readers.code.python.enums import as_term
from checker.readers.code.python.formulas import TESTS
from checker.readers.code.python.frames import Frame, TextOrigin
from checker.readers.code.python.given_keys import Plan
from checker.readers.code.python.interpreter import CALLED, Interpreter
from checker.readers.code.python.library.registry import native
from checker.readers.code.python.machine import Machine, Overspent
from checker.readers.code.python.parts import parts_of
from checker.readers.code.python.skipped_constructors import skip_constructor
from checker.readers.code.python.snippets import (
    as_identifier,
    free_names,
    from_rules,
    line_in,
    parse_setup,
    parse_snippet,
)
from checker.readers.code.python.strings import by_text
from checker.readers.code.python.syntax import Bindings, bindings_in, chain, dotted_name
from checker.readers.code.python.values import OBJECT, Class, Descriptor, Instance, Module
from checker.readers.code.python.variables import find
from checker.readers.code.reading import EntryReader
from checker.readers.code.values import UNBOUND, UNSET, Opaque, Record, Value, options
from checker.terms.location import Location
from checker.terms.memo import per_run

_MODULE = "module"  # the entry of a `call` that runs no function of the project
MAX_WIDENINGS = 24  # Past these readings, nothing is put off.
MAX_READINGS = 4  # and one more for each key of `given`


def read_python(reader: EntryReader, context: RunContext) -> Reading:
    plan = Plan()
    for _ in range(MAX_READINGS + len(reader.entry.given)):
        session, reading = _read_on_demand(reader, context, plan)
        if plan == (plan := session.next_plan()):
            return reading
        reader = EntryReader(reader.entry, reader.model, reader.candidates)
    why = Unread(reader.entry.at, "what the keys of `given` name depends on their own values")
    return Reading(reader.entry, reading.applies, unread=dict.fromkeys(reader.entry.gives, why))


def _read_on_demand(reader: EntryReader, context: RunContext, plan: Plan) -> tuple[_Session, Reading]:
    """Read the entry until it depends on nothing that was put off."""
    entry = reader.entry
    needs = _needs(context.root, entry.at.path, entry.file, entry.call.text.partition("(")[0] if entry.call else "")
    for attempt in count(1):
        needs.wants_all |= attempt > MAX_WIDENINGS
        session = _Session(reader, context, plan, needs)
        reader.parts_of = partial(parts_of, session.py)
        try:
            reading = reader.conclude(session.run_module, session.wanted)
        except TooCostly:
            pass
        except Overspent:
            session.py.demand.widen(None)
        except InvalidProject:
            if not session.py.demand.widen(None):
                raise
        else:
            if not session.py.demand.widen(reading):
                break
        reader = EntryReader(entry, reader.model, reader.candidates)
    return session, reading


@per_run
def _needs(*call: Hashable) -> Needs:
    """Readings of one function for one rule file share these, since a summary or a hint takes many."""
    return Needs()


def read_data(reader: EntryReader, context: RunContext) -> Reading:
    entry = reader.entry
    if entry.call:
        raise InvalidProject([Problem(entry.call.at, f"`{entry.file}` is data, so it has nothing to `call`")])
    if extra := entry.setup or next(iter(entry.stubs), None):
        raise InvalidProject([Problem(extra.at, f"`{entry.file}` is data, so it takes no `setup` and no `stubs`")])
    session = _Session(reader, context, Plan(), Needs())
    return session.reader.conclude(
        lambda: session.hold(load_data(session.py, entry.file, context, entry.at)), session.wanted
    )


class _Session:
    """One run of the module and the call, under one plan of what the `given` keys name."""

    def __init__(self, reader: EntryReader, context: RunContext, plan: Plan, needs: Needs) -> None:
        self.reader, self._plan, self._context = reader, plan, context
        entry, model = reader.entry, reader.model
        self._trees = parse_all(entry, model)
        self._setup = parse_setup(entry.setup, model.design.names) if entry.setup else []
        self._variables = Record()  # those of `setup`
        self._bindings = bindings_in(self._setup)
        self.py = Interpreter(self.reader, context, self._trees, plan, needs)
        self._declared = {as_identifier(name): name for name in model.design.names}
        self._scope: Value = self.py.frame
        self._result: Value = UNSET
        self._has_ended = False

    def next_plan(self) -> Plan:
        return replace(self._storage_plan(), early_calls=self.py.functions.early)

    def _storage_plan(self) -> Plan:
        py = self.py
        if not py.storage.keys:
            return self._plan
        # A call that fails on its way shows nothing about where the called function starts.
        is_elsewhere = py.entered_at != py.entry and (self._has_ended or py.called_name)
        entry = (py.entered_at or _MODULE) if is_elsewhere and py.entry != _MODULE else self._plan.entry
        return py.storage.next_plan(entry)

    def hold(self, result: Value) -> None:
        self._result = result
        self.reader.note_result(result)

    def run_module(self) -> None:
        py, call = self.py, self.reader.entry.call
        py.entry = self._plan.entry if call else _MODULE
        module = py.importer.entry_module(lambda it: py.start(Frame(it, it)) if py.entry == _MODULE else None)
        self._scope = py.run.each(module, lambda it: Frame(it, it) if isinstance(it, Module) else it)
        try:
            if self._setup:
                py.run.each(self._scope, lambda it: self._run_setup(it) if isinstance(it, Frame) else None)
            if call:
                self.hold(py.run.each(self._scope, lambda it: self._call(call, it) if isinstance(it, Frame) else it))
            self._has_ended = True
        finally:
            py.match_unreached_given()
        if call:
            self._scope = py.or_else(py.run.read(py.notes, CALLED), lambda: self._scope)
        functions = [it.function for it in (self._scope, *self._scope.parts()) if isinstance(it, Frame) and it.function]
        if functions:
            self.reader.place = Location(functions[0].home.module.path, functions[0].node.lineno)

    def _frame_at(self, at: Location, file: Frame) -> Frame:
        return Frame(file.module, self._variables, self._bindings, file, role=TextOrigin.CALL, snippet_at=at)

    def _run_setup(self, file: Frame) -> None:
        py, setup = self.py, self.reader.entry.setup
        assert setup
        for name in sorted(self._bindings.local):
            # So that `n = 2 * n` starts from the rule file's `n`, or else the file's.
            declared = self.reader.declared(self._declared.get(name, name), setup.at)
            py.run.write(self._variables, name, from_rules(declared) if declared else py.run.read(file.module, name))
        for statement in self._setup:
            at = line_in(setup, statement.lineno)
            with py.inside(self._frame_at(at, file), statement):
                self._preset_names(statement, at)
                py.execute([statement])
        py.run.write(py.notes, CALLED, UNSET)
        py.entered_at = None

    def _preset_names(self, tree: ast.AST, at: Location) -> None:
        for node, leads in free_names(tree, self._bindings.local):
            self._preset_name(node, leads, at)
        for inner in ast.walk(tree):
            if isinstance(inner, ast.Call) and inner.args and dotted_name(inner.args[0]) == "obj":
                self.py.preset[inner.args[0]] = partial(self._receiver, inner)

    def _call(self, call: Snippet, file: Frame) -> Value:
        py, tree = self.py, self._trees[call]
        with py.inside(self._frame_at(call.at, file), tree):
            py.entry = py.entry or py.site
            self._preset_names(tree, call.at)
            if not isinstance(tree, ast.Call):
                return py.evaluate(tree)
            return self._outermost(tree)

    def _outermost(self, tree: ast.Call) -> Value:
        """Make the call. Its operands go first, so that a function they call is not taken for the called one."""
        py = self.py
        operands = [tree.func, *(it.value if isinstance(it, ast.Starred) else it for it in tree.args)]
        operands += [keyword.value for keyword in tree.keywords]
        for operand in operands:
            py.preset[operand] = partial(lambda value: value, py.evaluate(operand))
        py.run.write(py.notes, CALLED, UNSET)
        py.entered_at = None
        py.called_name = dotted_name(tree.func).rpartition(".")[2]
        result = py.evaluate(tree)
        py.called_name = ""
        if isinstance(result, Opaque):
            py.run.write(py.notes, CALLED, py.or_else(py.run.read(py.notes, CALLED), lambda: result))
        return result

    def _preset_name(self, node: ast.Name, leads: bool, at: Location) -> None:
        py = self.py
        declared = self.reader.declared(self._declared.get(node.id, node.id), at)
        if declared is not None and (not leads or find(py, node.id) is UNSET):
            py.preset[node] = partial(from_rules, declared)
        elif node.id == "_":
            py.preset[node] = py.outside
        elif node.id == "obj" and leads:
            py.preset[node] = partial(native, "obj", lambda py, /, **attributes: sketch(py, attributes))
        elif node.id == "load" and leads and py.own_load() is UNSET:
            py.preset[node] = partial(native, "load", self._load, spread=True)

    def _load(self, py: Machine, /, *operands: Value) -> Value:
        def refuse() -> Value:
            raise InvalidProject([Problem(py.at, '`load` takes one path, as in `load("configs/a.json")`')])

        if len(operands) != 1:
            return refuse()
        return by_text(py, operands[0], lambda path: load_data(py, path, self._context, py.at), refuse)

    def _receiver(self, call: ast.Call) -> Value:
        """The first argument of `Cls.method(obj(...))` has the methods of `Cls`."""
        py = self.py
        value = expressions.evaluate(py, call.args[0])
        names = [link for link in chain(call.func)[1:] if not any(isinstance(it, ast.Call) for it in chain(link))]
        for place, name in enumerate(names):
            if isinstance(cls := py.evaluate(name), Class) and isinstance(value, Instance) and value.cls is OBJECT:
                method = getattr(chain(call.func)[place], "attr", "")
                found = next((py.run.read(base, method) for base in cls.known if method in base.keys), UNSET)
                if not (isinstance(found, Descriptor) and found.kind in ("staticmethod", "classmethod")):
                    value.cls = cls
                    skip_constructor(py, value, self._context)
                    if py.importer.unrun.is_pending:
                        py.importer.unrun.havoc()
                break
        return value

    def wanted(self, snippet: Snippet) -> Value:
        py = self.py
        py.nearest_spelling = ""
        value = py.run.each(self._scope, lambda it: self._read_in(it, snippet) if isinstance(it, Frame) else it)
        if value in (UNSET, UNBOUND) and py.nearest_spelling:
            return Opaque(Unread(self.reader.place, f"`{snippet.text}` is never assigned{py.nearest_spelling}"))
        if not any(isinstance(it, Instance) for _, it in options(value)):
            return value
        return py.run.each(value, lambda it: as_term(py, it) if isinstance(it, Instance) and it.cls.members else it)

    def _read_in(self, scope: Frame, snippet: Snippet) -> Value:
        py, tree = self.py, self._trees[snippet]
        # A variable of `setup` hides one of the file, but none of the called function.
        own = {it: py.run.read(self._variables, it) for it in self._bindings.local if scope.holder(it) is scope.module}
        own |= {"result": self._result} if self._result is not UNSET else {}
        names = Bindings(frozenset(own))
        frame = Frame(scope.module, py.run.create(Record()), names, scope, scope.owner, TextOrigin.GIVES, snippet.at)
        for name in sorted(own):
            py.run.write(frame.cells, name, own[name])

        def read(unassigned: Label) -> Value:
            py.unassigned = unassigned
            with py.inside(frame):
                return py.evaluate(tree)

        return py.run.gather(read)


def parse_all(entry: CodeEntry, model: Model) -> dict[Snippet, ast.expr]:
    trees, problems, labels = {}, [], TESTS if entry.inside else ()
    for snippet in (*filter(None, [entry.call]), *entry.gives.values(), *(key for key, _ in entry.given)):
        try:
            trees[snippet] = parse_snippet(snippet, model.design.names if snippet is entry.call else labels)
        except InvalidProject as error:
            problems += error.problems
    if problems:
        raise InvalidProject(problems)
    return trees
